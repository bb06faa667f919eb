/* The regrets of a long and short strategy that stakes all its wealth on each trade. */
#include <math.h>
#include <max_profit.h>
#include <stdio.h>

int main(void) {
    enum { LEN = 6 };
    const double prices[LEN] = {100, 120, 90, 72, 90, 99};
    const double positions[LEN] = {1, 1, -1, -1, 1, 0}; /* what it held from each bar to the next */

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.flags = MAX_PROFIT_ALLOW_SHORT | MAX_PROFIT_COMPOUND;

    double regret[LEN], ceiling, lost = 0;
    max_profit_status status = max_profit_grade(prices, prices, LEN, &rules, positions, regret);
    if (status == MAX_PROFIT_OK) status = max_profit_f64(prices, LEN, &rules, &ceiling);
    if (status != MAX_PROFIT_OK) {
        fprintf(stderr, "grade: %s\n", max_profit_status_message(status));
        return 1;
    }

    /* When compounding, the ceiling and the regrets are logs. */
    for (int i = 0; i < LEN; i++) {
        if (regret[i] > 0) printf("bar %d at %g: holding %g gave up a multiple of %.3f\n", i, prices[i], positions[i], exp(regret[i]));
        lost += regret[i];
    }
    printf("it multiplied wealth by %.3f, of a ceiling of %.3f\n", exp(ceiling - lost), exp(ceiling));
    return 0;
}
