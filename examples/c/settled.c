/* Prints each label, and the bar from which on a model may be trained on it. */
#include <max_profit.h>
#include <stdio.h>

int main(void) {
    enum { LEN = 6 };
    const double prices[LEN] = {7, 1, 5, 3, 6, 4};

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 2;

    int8_t labels[LEN];
    size_t known[LEN];
    max_profit_status status = max_profit_labels(prices, prices, LEN, &rules, labels);
    if (status == MAX_PROFIT_OK) status = max_profit_settled_at(prices, prices, LEN, &rules, known);
    if (status != MAX_PROFIT_OK) {
        fprintf(stderr, "settled: %s\n", max_profit_status_message(status));
        return 1;
    }

    for (int i = 0; i < LEN; i++) {
        if (known[i] < LEN) printf("bar %d: label %d, final on bar %zu\n", i, labels[i], known[i]);
        else printf("bar %d: label %d, which may still change\n", i, labels[i]);
    }
    return 0;
}
