/* Shows where buying on the first bar and selling on the last loses against the ceiling. */
#include <max_profit.h>
#include <stdio.h>

int main(void) {
    enum { LEN = 6 };
    const double prices[LEN] = {7, 1, 5, 3, 6, 4};
    const int strategy[LEN] = {1, 1, 1, 1, 1, 0}; /* what it holds after each bar */

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 1;

    double regrets[9 * LEN], ceiling, lost = 0;
    max_profit_status status = max_profit_regrets(prices, prices, LEN, &rules, regrets);
    if (status == MAX_PROFIT_OK) status = max_profit_f64(prices, LEN, &rules, &ceiling);
    if (status != MAX_PROFIT_OK) {
        fprintf(stderr, "regrets: %s\n", max_profit_status_message(status));
        return 1;
    }

    for (int i = 0, from = 0; i < LEN; from = strategy[i++]) {
        double regret = regrets[9 * i + 3 * (from + 1) + (strategy[i] + 1)];
        if (regret > 0) printf("bar %d at %g: going from %d to %d gave up %g\n", i, prices[i], from, strategy[i], regret);
        lost += regret;
    }
    printf("it earned %g of a ceiling of %g\n", ceiling - lost, ceiling);
    return 0;
}
