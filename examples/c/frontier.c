/* Holds a strategy against the best that its own number of trades could do. */
#include <max_profit.h>
#include <stdio.h>

int main(void) {
    enum { LEN = 6, COUNT = 4, ITS_TRADES = 1 };
    const double prices[LEN] = {7, 1, 5, 3, 6, 4};

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 1;
    const double earned = prices[4] - prices[3] - rules.fee;

    double profits[COUNT];
    max_profit_status status = max_profit_frontier(prices, prices, LEN, &rules, profits, COUNT);
    if (status != MAX_PROFIT_OK) {
        fprintf(stderr, "frontier: %s\n", max_profit_status_message(status));
        return 1;
    }

    for (int trades = 0; trades < COUNT; trades++) printf("at most %d: %g\n", trades, profits[trades]);
    printf("its %d trade earned %g, which is %.0f%%\n", ITS_TRADES, earned, 100 * earned / profits[ITS_TRADES]);
    return 0;
}
