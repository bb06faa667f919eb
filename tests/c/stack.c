/* The stack that the calls need stays under the manual's figure. With any argument, it is printed. */
#define _DEFAULT_SOURCE
#include "check.h"

#include <max_profit.h>
#include <pthread.h>
#include <string.h>

enum { LEN = 40000, STACK = 1 << 20, PAINT = 0x5A, ALLOWED = 32 * 1024 };
static uint32_t ticks[LEN];
static double bid[LEN], ask[LEN], flat[LEN], values[9 * LEN];
static max_profit_trade trades[LEN];
static int8_t labels[LEN];
static size_t bars[LEN];
static uintptr_t top;

/* Some calls refuse some of the rules, which is no fault here. */
static void every_call(const double *asks, size_t len, const max_profit_rules *rules) {
    uint64_t whole;
    size_t count;
    max_profit_stream stream;
    max_profit_u32(ticks, len, rules, &whole);
    max_profit_trades_u32(ticks, len, rules, trades, len, &count);
    max_profit_bid_ask(bid, asks, len, rules, values);
    max_profit_trades_bid_ask(bid, asks, len, rules, trades, len, &count);
    max_profit_labels(bid, asks, len, rules, labels);
    max_profit_settled_at(bid, asks, len, rules, bars);
    max_profit_grade(bid, asks, len, rules, flat, values);
    max_profit_frontier(bid, asks, len, rules, values, 4);
    max_profit_frontier(bid, asks, len, rules, values, 200);
    max_profit_regrets(bid, asks, len, rules, values);
    const max_profit_fill fills[] = {{0, 0, 1000, 1, 0}, {50, 0, 1000, -2, 0}};
    max_profit_account account = MAX_PROFIT_ACCOUNT_INIT;
    account.cash = 2000;
    max_profit_summary summary;
    max_profit_summarize(bid, asks, len, rules, flat, 1, &summary);
    max_profit_check(bid, asks, len, rules, flat, &count);
    max_profit_surrogate(bid, len, rules->flags, (const uint8_t *)ticks, values);
    max_profit_surrogate_bars(bid, len / 4, rules->flags, (const uint8_t *)ticks, values);
    max_profit_grade_run(bid, len, 1, fills, 2, &account, &summary);
    if (max_profit_stream_init(&stream, rules) == MAX_PROFIT_OK) max_profit_stream_push(&stream, bid, asks, len, trades, len, &count);
}

static void *every_mix(void *unused) {
    top = (uintptr_t)&unused;
    for (unsigned mix = 0; mix < 256; mix++) {
        max_profit_rules rules = MAX_PROFIT_RULES_INIT;
        rules.flags = mix & 3;
        rules.fee_rate = mix & 4 ? 0.001 : 0;
        rules.max_trades = mix & 8 ? 50 : MAX_PROFIT_UNLIMITED;
        rules.min_gap = mix & 16 ? 3 : 0;
        rules.min_hold = mix & 32 ? 5 : 0;
        every_call(mix & 64 ? ask : bid, mix & 128 ? LEN : 100, &rules);
    }
    return NULL;
}

int main(int argc, char **argv) {
    for (uint32_t bar = 0, state = 1, price = 100000; bar < LEN; bar++) {
        state = state * 1664525 + 1013904223;
        ticks[bar] = price = price + (state >> 16) % 41 - 20;
        bid[bar] = price / 100.0;
        ask[bar] = (price + 1) / 100.0;
    }
    void *memory;
    CHECK(posix_memalign(&memory, 1 << 16, STACK) == 0);
    const unsigned char *deepest = memset(memory, PAINT, STACK);
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstack(&attributes, memory, STACK) == 0);
    CHECK(pthread_create(&thread, &attributes, every_mix, NULL) == 0 && pthread_join(thread, NULL) == 0);
    while (*deepest == PAINT) deepest++;
    size_t used = top - (uintptr_t)deepest;
    if (argc > 1) printf("%s: %zu bytes\n", argv[0], used);
    CHECK(used < ALLOWED);
    free(memory);
    return 0;
}
