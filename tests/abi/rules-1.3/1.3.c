/* A program from version 1.3, built against the header beside it and run against every new
 * library. It uses every function and rule that 1.3 added. Never edit either file. */
#include "max_profit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))
#define NEAR(found, multiple) (fabs(exp(found) - (multiple)) < 1e-9)

static const max_profit_rules FREE = MAX_PROFIT_RULES_INIT;
static const double PRICES[] = {7, 1, 5, 3, 6, 4};

static void frontiers(void) {
    max_profit_rules rules = FREE;
    double profits[4] = {9, 9, 9, 9};

    PIN(max_profit_frontier(PRICES, PRICES, 6, NULL, NULL, 0) == MAX_PROFIT_OK);
    PIN(max_profit_frontier(PRICES, PRICES, 6, NULL, profits, 4) == MAX_PROFIT_OK);
    PIN(profits[0] == 0 && profits[1] == 5 && profits[2] == 7 && profits[3] == 7);
    rules.flags = MAX_PROFIT_ALLOW_SHORT | MAX_PROFIT_COMPOUND;
    PIN(max_profit_frontier(PRICES, PRICES, 6, &rules, profits, 3) == MAX_PROFIT_OK);
    PIN(profits[0] == 0 && NEAR(profits[1], 6) && NEAR(profits[2], 78.0 / 7) && profits[3] == 7);
}

static void settled_labels(void) {
    const size_t expected[] = {1, 2, 4, 4, 6, 6};
    max_profit_rules rules = FREE;
    size_t bars[6] = {0};

    rules.fee = 2;
    PIN(max_profit_settled_at(PRICES, PRICES, 6, &rules, bars) == MAX_PROFIT_OK);
    PIN(memcmp(bars, expected, sizeof bars) == 0);
}

static void holds(void) {
    const uint32_t ticks[] = {7, 1, 5, 3, 6, 4};
    max_profit_rules rules = FREE;
    max_profit_trade trades[6] = {{0, 0, 0}};
    int8_t labels[6] = {0};
    uint64_t whole = 0;
    double profit = 0;
    size_t count = 0;

    PIN(rules.min_hold == 0);
    rules.min_hold = 4;
    PIN(max_profit_u32(ticks, 6, &rules, &whole) == MAX_PROFIT_OK && whole == 3);
    PIN(max_profit_labels(PRICES, PRICES, 6, &rules, labels) == MAX_PROFIT_OK && memcmp(labels, "\0\1\1\1\1\0", 6) == 0);
    rules.min_hold = 5;
    rules.flags = MAX_PROFIT_ALLOW_SHORT | MAX_PROFIT_COMPOUND;
    PIN(max_profit_f64(PRICES, 6, &rules, &profit) == MAX_PROFIT_OK && NEAR(profit, 10.0 / 7));
    PIN(max_profit_trades_f64(PRICES, 6, &rules, trades, 6, &count) == MAX_PROFIT_OK && count == 1);
    PIN(trades[0].entry == 0 && trades[0].exit == 5 && trades[0].side == -1);
}

int main(void) {
    PIN(MAX_PROFIT_VERSION_MAJOR == 1 && MAX_PROFIT_VERSION_MINOR >= 3);
    frontiers();
    settled_labels();
    holds();
    return failures > 0;
}
