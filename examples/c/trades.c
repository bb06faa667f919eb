/* Prints the best trades for a series with a fee, and the position after each bar. */
#include <math.h>
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>

static void check(max_profit_status status) {
    if (status == MAX_PROFIT_OK) return;
    fprintf(stderr, "trades: %s\n", max_profit_status_message(status));
    exit(1);
}

int main(void) {
    const double prices[] = {10.00, 9.50, 10.40, 10.30, NAN, 11.20, 9.80, 10.60};
    enum { LEN = sizeof prices / sizeof *prices };

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 0.25;

    double profit;
    max_profit_trade trades[LEN]; /* one slot a price is always enough */
    size_t count;
    int8_t positions[LEN];
    check(max_profit_f64(prices, LEN, &rules, &profit));
    check(max_profit_trades_f64(prices, LEN, &rules, trades, LEN, &count));
    check(max_profit_positions(trades, count, positions, LEN));

    for (size_t i = 0; i < count; i++) {
        max_profit_trade t = trades[i];
        printf("%s bar %zu at %.2f -> bar %zu at %.2f\n", t.side > 0 ? "long" : "short", t.entry,
               prices[t.entry], t.exit, prices[t.exit]);
    }
    printf("profit %.2f\npositions", profit);
    for (size_t i = 0; i < LEN; i++) printf(" %d", positions[i]);
    putchar('\n');
    return 0;
}
