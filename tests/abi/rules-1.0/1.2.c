/* A program from version 1.2, built against the header beside it and run against every new
 * library. It uses every function, constant and rule that 1.2 added. Never edit either file. */
#include "max_profit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))
#define NEAR(found, multiple) (fabs(exp(found) - (multiple)) < 1e-9)

static const max_profit_rules FREE = MAX_PROFIT_RULES_INIT;

static void all_in(void) {
    const double prices[] = {100, 120, 90, 99}, falling[] = {100, 50, 50, 25}, shorting[] = {-1, -1, -1, 0};
    max_profit_rules rules = FREE;
    max_profit_trade trades[4] = {{0, 0, 0}};
    int8_t labels[4] = {0};
    double profit = 0, regret[4] = {0};
    size_t count = 0;

    rules.flags = MAX_PROFIT_ALLOW_SHORT | MAX_PROFIT_COMPOUND;
    PIN(max_profit_f64(prices, 4, &rules, &profit) == MAX_PROFIT_OK && NEAR(profit, 1.65));
    PIN(max_profit_trades_f64(prices, 4, &rules, trades, 4, &count) == MAX_PROFIT_OK && count == 3);
    PIN(trades[1].entry == 1 && trades[1].exit == 2 && trades[1].side == -1);
    PIN(max_profit_labels(falling, falling, 4, &rules, labels) == MAX_PROFIT_OK && memcmp(labels, "\377\0\377\0", 4) == 0);
    PIN(max_profit_grade(falling, falling, 4, &rules, shorting, regret) == MAX_PROFIT_OK);
    PIN(regret[0] == 0 && NEAR(regret[1], 2.25 / 1.75) && regret[2] == 0 && regret[3] == 0);
    rules.min_gap = 2;
    PIN(max_profit_bid_ask(falling, falling, 4, &rules, &profit) == MAX_PROFIT_OK && NEAR(profit, 1.75));
}

static void grades(void) {
    const double prices[] = {10, 12, 11, 15}, sized[] = {0.5, 0.5, 1, 0}, open[] = {0, 0, 1, 1};
    double regret[4] = {0};

    PIN(max_profit_grade(prices, prices, 4, NULL, sized, regret) == MAX_PROFIT_OK);
    PIN(regret[0] == 1 && regret[1] == 0.5 && regret[2] == 0 && regret[3] == 0);
    PIN(max_profit_grade(prices, prices, 4, &FREE, open, regret) == MAX_PROFIT_OK && regret[3] == INFINITY);
    PIN(MAX_PROFIT_BAD_POSITION == 20 && max_profit_grade(prices, prices, 4, NULL, prices, regret) == 20);
}

int main(void) {
    PIN(MAX_PROFIT_VERSION_MAJOR == 1 && MAX_PROFIT_VERSION_MINOR >= 2);
    all_in();
    grades();
    return failures > 0;
}
