/* The loops that people write by hand for the jobs around a ceiling. None checks its input. */
#ifndef JOB_LOOPS_H
#define JOB_LOOPS_H

#include <max_profit.h>

/* As the library's calls, for prices with no NaN. */
void copy_by_logs(const double *prices, size_t len, const uint8_t *coins, double *copy);
void copy_by_differences(const double *prices, size_t len, const uint8_t *coins, double *copy);
/* It compounds. `path` has room for four prices a bar. */
void copy_bars(const double *ohlc, size_t len, const uint8_t *coins, double *path, double *copy);
/* The log that some long positions earn. It gives the ceiling too, but no fair ceiling. */
double earned_and_ceiling(const double *prices, size_t len, double rate, const double *positions, double *ceiling);
int are_valid_prices(const double *prices, size_t len);
int are_valid_fills(const max_profit_fill *fills, size_t count, size_t len);
void fill_positions(const max_profit_trade *trades, size_t count, int8_t *positions, size_t len);
/* These take one asset's long trades, each of which is a purchase and then a sale. */
double least_cash_of_longs(const max_profit_fill *fills, size_t count);
size_t grade_longs(const double *closes, size_t len, const max_profit_fill *fills, size_t count, max_profit_graded_trade *rows);

#endif
