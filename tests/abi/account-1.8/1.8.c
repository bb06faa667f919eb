/* A program from version 1.8, built against the header beside it and run against every new
 * library. It uses every function, struct and constant that 1.8 added. Never edit either file. */
#include "max_profit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))

static int near(double found, double expected) { return fabs(found - expected) < 1e-9; }

static void a_run(void) {
    const double closes[] = {1, 1, 1, 1, 1, 100, 120, 100, 110, 100};
    max_profit_fill fills[] = {{0, 1, 100, 10, 0}, {1, 1, 120, -10, 0}, {2, 1, 100, 6, 0}, {4, 1, 100, -6, 12}};
    max_profit_account account = {sizeof account, 1000, 0, 0, MAX_PROFIT_REPLACE_FEES};
    max_profit_summary grade;
    PIN(max_profit_grade_run(closes, 5, 2, fills, 4, &account, &grade) == 0);
    PIN(grade.trades == 2 && near(grade.earned, log(1.2)) && near(grade.ceiling, log(1.32)));
    PIN(near(grade.fair_ceiling, log(1.26)) && near(grade.capture, log(1.2) / log(1.26)));

    max_profit_graded_trade rows[2];
    size_t found = 0;
    account.flags = 0;
    PIN(max_profit_grade_trades(closes, 5, 2, fills, 4, &account, rows, 1, &found) == 13 && found == 2);
    PIN(max_profit_grade_trades(closes, 5, 2, fills, 4, &account, rows, 2, &found) == 0);
    const max_profit_graded_trade last = rows[1];
    PIN(last.asset == 1 && last.entry == 2 && last.exit == 4 && last.side == 1 && last.trades == 1);
    PIN(near(last.earned, log(0.99)) && last.best_entry == 2 && last.best_exit == 3);
    PIN(last.missed_at_entry == 0 && near(last.missed_at_exit, log(1.1)));
    PIN(last.stake == 0.5 && last.entry_price == 100 && last.exit_price == 100);

    double cash = 0;
    PIN(max_profit_least_cash(closes, 5, 2, fills, 4, &cash) == 0 && cash == 1000);
    account.cash = 0;
    PIN(max_profit_grade_run(closes, 5, 2, fills, 4, &account, &grade) == 22 && MAX_PROFIT_BAD_CASH == 22);
    fills[2].price = 0;
    PIN(max_profit_check_fills(5, 2, fills, 4, &found) == 21 && found == 2 && MAX_PROFIT_BAD_FILL == 21);
}

static void summaries_and_checks(void) {
    const double prices[] = {7, 1, 5, 3, 6, 4}, positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 1, 1, -1, 0};
    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    max_profit_summary found[2];
    size_t bar = 0;
    PIN(max_profit_check(prices, prices, 6, &rules, positions + 6, &bar) == 20 && bar == 4);
    PIN(max_profit_check(prices, prices, 6, &rules, NULL, &bar) == 0 && bar == 6);
    rules.flags = MAX_PROFIT_ALLOW_SHORT;
    PIN(max_profit_summarize(prices, prices, 6, &rules, positions, 2, found) == 0);
    PIN(found[0].capture == 0.5 && found[1].trades == 2 && found[1].earned == 7 && found[1].fair_ceiling == 11);
}

static void surrogates(void) {
    const double prices[] = {10, 12, 9, 13, 14}, expected[] = {10, 10, 13, 15, 14};
    const double bars[] = {10, 13, 9, 12, 9, 13, 9, 13, 14, 14, 14, 14};
    const double expected_bars[] = {10, 11, 9, 10, 13, 15, 13, 15, 14, 14, 14, 14};
    const uint8_t coins[] = {0, 2, 255, 0, 0, 0};
    double copy[12];
    PIN(max_profit_surrogate(prices, 5, 0, coins, copy) == 0 && !memcmp(copy, expected, sizeof expected));
    PIN(max_profit_surrogate_bars(bars, 3, 0, coins, copy) == 0 && !memcmp(copy, expected_bars, sizeof copy));
}

int main(void) {
    a_run();
    summaries_and_checks();
    surrogates();
    return failures != 0;
}
