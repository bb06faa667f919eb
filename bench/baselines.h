/* The loops that people write by hand. Each is compiled apart from its caller. */
#ifndef BASELINES_H
#define BASELINES_H

#include <max_profit.h>

/* textbook.c, at -O2 */
uint64_t textbook_if(const uint32_t *prices, size_t len);

/* baselines.c, at -O3 -march=native */
uint64_t branch_free(const uint32_t *prices, size_t len);
uint64_t read_only(const uint32_t *prices, size_t len);
uint64_t cash_held_u32(const uint32_t *prices, size_t len, int64_t fee);
double cash_held_f64(const double *prices, size_t len, double rate);
double cash_held_bid_ask(const double *bid, const double *ask, size_t len, double rate);
double cash_held_logs(const double *prices, size_t len, double rate);
double sum_rises_f64(const double *prices, size_t len);
size_t valleys_and_peaks_u32(const uint32_t *prices, size_t len, max_profit_trade *trades);
size_t valleys_and_peaks_f64(const double *prices, size_t len, max_profit_trade *trades);
/* For a limit of 1 or 2. */
uint64_t table_of_trades(const uint32_t *prices, size_t len, size_t limit);
/* As that, under any rules. `scratch` has (min_gap + 3) * (max_trades + 1) slots. */
double table_with_rules(const double *prices, size_t len, const max_profit_rules *rules, double *scratch);
/* With shorts, and a gap of 1 to 4. */
uint64_t cash_held_gap(const uint32_t *prices, size_t len, int64_t fee, size_t gap);
/* These return the profit too. */
double label_loop(const double *prices, size_t len, double fee, double rate, int8_t *labels);
double label_loop_bid_ask(const double *bid, const double *ask, size_t len, double rate, int8_t *labels);
/* For long trades, with a gap of 1 to 4. */
double gap_loop(const double *prices, size_t len, double rate, size_t gap, int8_t *labels);
double cash_held_gap_f64(const double *prices, size_t len, double rate, size_t gap);
/* For long trades. `ring` has `hold` slots. */
double hold_loop(const double *prices, size_t len, double rate, size_t hold, double *ring, int8_t *labels);
/* For long trades. */
void regret_loop(const double *prices, size_t len, double rate, double *regrets);
void grade_loop(const double *prices, size_t len, double rate, const double *positions, double *regret);

#endif
