/* Runs a small backtest whose stop fills inside a bar, and grades it by its fills. */
#include <math.h>
#include <max_profit.h>
#include <stdio.h>

enum { LEN = 9 };
static const double LOWS[LEN] = {99, 100, 96, 94, 95, 98, 103, 106, 104};
static const double CLOSES[LEN] = {100, 102, 97, 95, 99, 104, 109, 107, 105};
static const double CASH = 1000, FEE = 1;

/* Buys 8 units at a close that is above the one before, with a stop 4 below. It sells at that stop,
 * or at a close that is below the one before. Returns the number of fills. */
static size_t backtest(max_profit_fill fills[2 * LEN]) {
    size_t count = 0;
    double held = 0, stop = 0;
    for (size_t bar = 1; bar < LEN; bar++) {
        int has_risen = CLOSES[bar] > CLOSES[bar - 1];
        if (held > 0 && (LOWS[bar] <= stop || !has_risen)) {
            double price = LOWS[bar] <= stop ? stop : CLOSES[bar];
            fills[count++] = (max_profit_fill){.bar = bar, .price = price, .size = -held, .fee = FEE};
            held = 0;
        }
        if (held == 0 && has_risen) {
            held = 8;
            stop = CLOSES[bar] - 4;
            fills[count++] = (max_profit_fill){.bar = bar, .price = CLOSES[bar], .size = held, .fee = FEE};
        }
    }
    return count;
}

int main(void) {
    max_profit_fill fills[2 * LEN];
    size_t count = backtest(fills);

    max_profit_account account = MAX_PROFIT_ACCOUNT_INIT;
    account.cash = CASH;
    account.warm_up = 1;
    max_profit_summary grade;
    max_profit_graded_trade rows[2 * LEN]; /* one for each fill is always enough */
    size_t found = 0;
    max_profit_status status = max_profit_grade_run(CLOSES, LEN, 1, fills, count, &account, &grade);
    if (!status) status = max_profit_grade_trades(CLOSES, LEN, 1, fills, count, &account, rows, 2 * LEN, &found);
    if (status) {
        fprintf(stderr, "run: %s\n", max_profit_status_message(status));
        return 1;
    }

    /* The amounts are logs of a multiple of the cash. */
    printf("%g trades ended with %.0f, of a fair ceiling of %.0f: capture %.2f\n", grade.trades,
           CASH * exp(grade.earned), CASH * exp(grade.fair_ceiling), grade.capture);
    for (const max_profit_graded_trade *row = rows; row < rows + found; row++)
        printf("bar %zu at %g -> bar %zu at %g: stake %.2f, best entry on bar %zu, best exit on bar %zu\n", row->entry,
               row->entry_price, row->exit, row->exit_price, row->stake, row->best_entry, row->best_exit);
    return 0;
}
