/* Holds a strategy's positions against the best that its own number of trades could do. */
#include <max_profit.h>
#include <stdio.h>

int main(void) {
    const double prices[] = {7, 1, 5, 3, 6, 4};
    const double positions[] = {0, 0, 0, 1, 0, 0}; /* what it held from each bar to the next */
    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 1;

    double best[3];
    max_profit_summary found;
    max_profit_status status = max_profit_frontier(prices, prices, 6, &rules, best, 3);
    if (!status) status = max_profit_summarize(prices, prices, 6, &rules, positions, 1, &found);
    if (status) {
        fprintf(stderr, "frontier: %s\n", max_profit_status_message(status));
        return 1;
    }
    printf("one trade can earn %g, and two %g\n", best[1], best[2]);
    printf("trades %g, earned %g, ceiling %g, fair ceiling %g, capture %g\n", found.trades, found.earned,
           found.ceiling, found.fair_ceiling, found.capture);
    return 0;
}
