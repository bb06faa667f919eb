/* Prints the best trades for a series of bids and asks, and a label for each bar. */
#include <math.h>
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>

static void check(max_profit_status status) {
    if (status == MAX_PROFIT_OK) return;
    fprintf(stderr, "quotes: %s\n", max_profit_status_message(status));
    exit(1);
}

int main(void) {
    /* Oldest first. On bar 2 nothing is offered, so a unit can be sold but not bought. */
    const double bid[] = {100, 103, 95, 96, 106};
    const double ask[] = {101, 104, NAN, 97, 107};
    enum { LEN = sizeof bid / sizeof *bid };

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 0.5;
    rules.flags = MAX_PROFIT_ALLOW_SHORT;

    double profit;
    max_profit_trade trades[LEN];
    size_t count;
    int8_t labels[LEN];
    check(max_profit_bid_ask(bid, ask, LEN, &rules, &profit));
    check(max_profit_trades_bid_ask(bid, ask, LEN, &rules, trades, LEN, &count));
    check(max_profit_labels(bid, ask, LEN, &rules, labels));

    for (const max_profit_trade *t = trades; t < trades + count; t++) {
        const double *in = t->side > 0 ? ask : bid, *out = t->side > 0 ? bid : ask;
        printf("%s bar %zu at %.2f -> bar %zu at %.2f\n", t->side > 0 ? "long" : "short", t->entry,
               in[t->entry], t->exit, out[t->exit]);
    }
    printf("profit %.2f\nlabels", profit);
    for (size_t i = 0; i < LEN; i++) printf(" %d", labels[i]);
    putchar('\n');
    return 0;
}
