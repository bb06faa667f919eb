/* Tells skill from chance by two questions. Only a yes to both suggests skill.
 *  1. Did the strategy make money after its costs?
 *  2. With no costs, does it beat its runs on copies whose direction cannot be predicted? */
#include <math.h>
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEN = 1000, COPIES = 99, LOOK_BACK = 20 };

static void check(max_profit_status status) {
    if (status == MAX_PROFIT_OK) return;
    fprintf(stderr, "skill: %s\n", max_profit_status_message(status));
    exit(1);
}

/* It takes the top bits of its state, since the lowest ones only take turns. */
static uint8_t random_byte(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint8_t)(state >> 56);
}

/* The strategy is long while the price is above that of some bars ago, and otherwise short. It
 * makes its positions from the prices that it is given, so each copy gets its own. */
static void play(const double *prices, double *positions) {
    for (size_t bar = 0; bar < LEN; bar++)
        positions[bar] = bar < LOOK_BACK ? 0 : prices[bar] > prices[bar - LOOK_BACK] ? 1 : -1;
}

static double after_costs(const double *prices) {
    double positions[LEN];
    play(prices, positions);
    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.flags = MAX_PROFIT_COMPOUND | MAX_PROFIT_ALLOW_SHORT;
    rules.fee_rate = 0.001;
    max_profit_summary summary;
    check(max_profit_summarize(prices, prices, LEN, &rules, positions, 1, &summary));
    return summary.earned;
}

/* The positions times the log moves. */
static double score(const double *prices) {
    double positions[LEN], total = 0;
    play(prices, positions);
    for (size_t bar = 0; bar + 1 < LEN; bar++) total += positions[bar] * log(prices[bar + 1] / prices[bar]);
    return total;
}

/* The share of all the runs, the real one included, that score at least as well as the real one. */
static double share_as_good(const double *prices) {
    /* The bars before the first position are not scored, so they stay real. */
    double positions[LEN], copy[LEN], real = score(prices);
    size_t warm_up = 0;
    play(prices, positions);
    while (warm_up < LEN && positions[warm_up] == 0) warm_up++;
    memcpy(copy, prices, warm_up * sizeof *copy);

    uint8_t coins[LEN];
    int as_good = 1;
    for (int made = 0; made < COPIES; made++) {
        for (size_t bar = 0; bar < LEN; bar++) coins[bar] = random_byte();
        check(max_profit_surrogate(prices + warm_up, LEN - warm_up, MAX_PROFIT_COMPOUND, coins, copy + warm_up));
        as_good += score(copy) >= real - 1e-9; /* Rounding must not break a tie. */
    }
    return as_good / (COPIES + 1.0);
}

/* Makes up prices whose drift changes every 100 bars, and asks both questions on them. */
static void ask(const char *name, double even_drift, double odd_drift) {
    double prices[LEN] = {100};
    for (size_t bar = 1; bar < LEN; bar++) {
        double noise = 0.03 * (random_byte() / 255.0 - 0.5);
        prices[bar] = prices[bar - 1] * (1 + noise + (bar / 100 % 2 ? odd_drift : even_drift));
    }
    double earned = after_costs(prices), share = share_as_good(prices);
    printf("%s: after costs %.2f, share %.2f: %s\n", name, earned, share,
           earned > 0 && share < 0.05 ? "it suggests skill" : "not clear of chance");
}

int main(void) {
    ask("trends that turn", 0.003, -0.003);
    ask("one steady drift", 0.002, 0.002);
    return 0;
}
