/* A program from version 1.0, built against the header beside it and run against every new
 * library. It uses every function, constant and field. Never edit either file. */
#include "max_profit.h"

#include <stdio.h>
#include <string.h>

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))

static const uint32_t TICKS[] = {7, 1, 5, 3, 6, 4};
static const double QUOTES[] = {7, 1, 5, 3, 6, 4};
static const max_profit_rules FREE = MAX_PROFIT_RULES_INIT;

static void layouts(void) {
    const size_t word = sizeof(size_t);
    PIN(sizeof(max_profit_status) == 4 && sizeof(max_profit_trade) == 3 * word);
    PIN(offsetof(max_profit_trade, entry) == 0 && offsetof(max_profit_trade, exit) == word);
    PIN(offsetof(max_profit_trade, side) == 2 * word);
    PIN(offsetof(max_profit_rules, struct_size) == 0 && offsetof(max_profit_rules, max_trades) == word);
    PIN(offsetof(max_profit_rules, min_gap) == 2 * word);
    if (word == 8) {
        PIN(offsetof(max_profit_rules, fee) == 24 && offsetof(max_profit_rules, fee_rate) == 32);
        PIN(offsetof(max_profit_rules, flags) == 40);
        /* Only a later header's struct may be longer. */
        PIN(MAX_PROFIT_VERSION_MINOR == 0 ? sizeof FREE == 48 : sizeof FREE >= 48);
    }
    PIN(FREE.struct_size == sizeof FREE && FREE.max_trades == MAX_PROFIT_UNLIMITED);
    PIN(MAX_PROFIT_UNLIMITED == SIZE_MAX && MAX_PROFIT_NO_ANSWER == UINT64_MAX);
    PIN(MAX_PROFIT_ALLOW_SHORT == 1 && MAX_PROFIT_COMPOUND == 2);
    PIN(MAX_PROFIT_VERSION_MAJOR == 1 && MAX_PROFIT_VERSION_PATCH + 1 > 0);
}

static int earns(max_profit_rules rules, double expected) {
    double profit = -1;
    return max_profit_f64(QUOTES, 6, &rules, &profit) == MAX_PROFIT_OK && profit > expected - 1e-8 &&
           profit < expected + 1e-8;
}

static void answers(void) {
    max_profit_rules rules;
    max_profit_trade trades[6] = {{0, 0, 0}};
    int8_t positions[6] = {0};
    uint64_t profit = 0;
    size_t count = 0;

    PIN(strncmp(max_profit_version(), "1.", 2) == 0 && strlen(max_profit_backend()) > 0);
    PIN(max_profit(TICKS, 6) == 7 && max_profit(TICKS, SIZE_MAX) == MAX_PROFIT_NO_ANSWER);
    PIN(max_profit_u32(TICKS, 6, NULL, &profit) == MAX_PROFIT_OK && profit == 7);
    PIN((rules = FREE, rules.max_trades = 1, earns(rules, 5)));
    PIN((rules = FREE, rules.min_gap = 2, earns(rules, 5)));
    PIN((rules = FREE, rules.fee = 2, earns(rules, 3)));
    PIN((rules = FREE, rules.fee_rate = 0.01, earns(rules, 6.85)));
    PIN((rules = FREE, rules.flags = MAX_PROFIT_COMPOUND, earns(rules, 2.302585093)));
    PIN((rules = FREE, rules.flags = MAX_PROFIT_ALLOW_SHORT, earns(rules, 17)));

    PIN(max_profit_trades_u32(TICKS, 6, &rules, trades, 6, &count) == MAX_PROFIT_OK && count == 5);
    PIN(trades[2].entry == 2 && trades[2].exit == 3 && trades[2].side == -1);
    PIN(max_profit_trades_f64(QUOTES, 6, &FREE, trades, 6, &count) == MAX_PROFIT_OK && count == 2);
    PIN(max_profit_positions(trades, count, positions, 6) == MAX_PROFIT_OK);
    PIN(memcmp(positions, "\0\1\0\1\0\0", 6) == 0);
}

static max_profit_status on_pair(double first, double second, const max_profit_rules *rules) {
    const double prices[] = {first, second};
    double profit;
    return max_profit_f64(prices, 2, rules, &profit);
}

static void statuses(void) {
    const max_profit_status in_order[] = {
        MAX_PROFIT_OK,           MAX_PROFIT_NULL_POINTER,      MAX_PROFIT_MISALIGNED,     MAX_PROFIT_BAD_LENGTH,
        MAX_PROFIT_BAD_STRUCT_SIZE, MAX_PROFIT_UNKNOWN_FLAG,   MAX_PROFIT_BAD_FEE,        MAX_PROFIT_BAD_FEE_RATE,
        MAX_PROFIT_NEEDS_F64,    MAX_PROFIT_CONFLICTING_RULES, MAX_PROFIT_INFINITE_PRICE, MAX_PROFIT_NON_POSITIVE_PRICE,
        MAX_PROFIT_OVERFLOW,     MAX_PROFIT_SHORT_BUFFER,      MAX_PROFIT_BAD_TRADES,     MAX_PROFIT_NO_MEMORY,
        MAX_PROFIT_INTERNAL_ERROR,
    };
    for (int32_t number = 0; number <= 16; number++) PIN(in_order[number] == number);

    const max_profit_trade backwards = {2, 1, 1};
    volatile double huge = 1e308;
    max_profit_rules rules;
    int8_t positions[6];
    uint64_t profit;
    size_t count;
    PIN(max_profit_u32(NULL, 6, NULL, &profit) == 1);
    PIN(max_profit_u32((const uint32_t *)((uintptr_t)TICKS + 1), 2, NULL, &profit) == 2);
    PIN(max_profit_u32(TICKS, SIZE_MAX, NULL, &profit) == 3);
    PIN((rules = FREE, rules.struct_size = 0, on_pair(1, 2, &rules) == 4));
    PIN((rules = FREE, rules.flags = (uint64_t)1 << 63, on_pair(1, 2, &rules) == 5));
    PIN((rules = FREE, rules.fee = -1, on_pair(1, 2, &rules) == 6));
    PIN((rules = FREE, rules.fee_rate = 1, on_pair(1, 2, &rules) == 7));
    PIN((rules = FREE, rules.fee = 0.5, max_profit_u32(TICKS, 6, &rules, &profit) == 8));
    PIN((rules.flags = MAX_PROFIT_COMPOUND, on_pair(1, 2, &rules) == 9));
    PIN(on_pair(1, huge * 10, NULL) == 10);
    PIN((rules.fee = 0, on_pair(0, 2, &rules) == 11));
    PIN(on_pair(-huge, huge, NULL) == 12);
    PIN(max_profit_trades_u32(TICKS, 6, NULL, NULL, 0, &count) == 13);
    PIN(max_profit_positions(&backwards, 1, positions, 6) == 14);
    PIN(strstr(max_profit_status_message(15), "memory") && strstr(max_profit_status_message(16), "bug"));
}

int main(void) {
    layouts();
    answers();
    statuses();
    return failures > 0;
}
