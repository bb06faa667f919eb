/* Whichever way the host rounds, and if it flushes subnormals to zero, the trades stay the same and overflow is refused. */
#include "check.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <max_profit.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { LEN = 700, FLUSH = -1 };
static double bid[LEN], ask[LEN], huge[LEN];

typedef struct {
    double profit;
    int8_t labels[LEN];
} answer;

/* FLUSH is what -ffast-math sets: subnormal results and operands are both zero. */
static void set_mode(int mode) {
    CHECK(fesetround(mode == FLUSH ? FE_TONEAREST : mode) == 0);
#ifdef __x86_64__
    _mm_setcsr(mode == FLUSH ? _mm_getcsr() | 0x8040 : _mm_getcsr() & ~0x8040u);
#endif
}

static answer solve(int mode, const double *asks, size_t len, const max_profit_rules *rules) {
    answer found = {0, {0}};
    set_mode(mode);
    CHECK(max_profit_bid_ask(bid, asks, len, rules, &found.profit) == MAX_PROFIT_OK);
    CHECK(max_profit_labels(bid, asks, len, rules, found.labels) == MAX_PROFIT_OK);
    CHECK(mode == FLUSH || fegetround() == mode);
    set_mode(FE_TONEAREST);
    return found;
}

static void same_answers(int mode, const double *asks, size_t len, const max_profit_rules *rules) {
    answer expected = solve(FE_TONEAREST, asks, len, rules), found = solve(mode, asks, len, rules);
    CHECK(fabs(found.profit - expected.profit) <= 1e-11 * expected.profit);
    /* A limit may cut through swings that are equal in decimal. */
    CHECK(rules->max_trades != MAX_PROFIT_UNLIMITED || rules->min_gap || !memcmp(found.labels, expected.labels, len));
}

int main(void) {
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FLUSH};
    for (size_t m = 0; m < 4; m++) {
        max_profit_rules rules = MAX_PROFIT_RULES_INIT;
        rules.fee = 1;
        for (size_t i = 0; i < LEN; i++) bid[i] = i < 6 ? (const double[]){-7, 1, 5, 3, 6, 4}[i] : 4;
        CHECK(solve(modes[m], bid, 6, &rules).profit == 13 && solve(modes[m], bid, LEN, &rules).profit == 13);

        for (unsigned mix = 0; mix < 256; mix++) {
            int compound = (mix & 3) == 3, all_in = compound && mix & 4 && !(mix & 16);
            rules.flags = compound ? MAX_PROFIT_COMPOUND | (unsigned)all_in : mix & 1;
            double ticks_a_unit = mix & 128 ? 1e289 : 100;
            rules.fee = mix & 4 && !compound ? 2 / ticks_a_unit : 0;
            rules.fee_rate = mix & 8 ? 0.001 : 0;
            rules.max_trades = mix & 16 ? 3 : MAX_PROFIT_UNLIMITED;
            rules.min_gap = mix & 32 ? 2 : 0;
            for (uint32_t i = 0, state = mix; i < LEN; i++) {
                state = state * 1664525 + 1013904223;
                double cents = (state >> 29) + (mix & 2 ? 1000.0 : -4.0);
                bid[i] = i % 17 ? cents / ticks_a_unit : NAN;
                ask[i] = i % 5 ? (cents + 1) / ticks_a_unit : DBL_MAX;
                huge[i] = i % 2 * 8e307;
            }
            size_t len = mix & 64 ? LEN : 20;
            same_answers(modes[m], bid, len, &rules);
            same_answers(modes[m], ask, len, &rules);

            double profit;
            size_t count;
            max_profit_status expected = compound ? MAX_PROFIT_NON_POSITIVE_PRICE : MAX_PROFIT_OVERFLOW;
            set_mode(modes[m]);
            CHECK(max_profit_f64(huge, len, &rules, &profit) == expected);
            CHECK(max_profit_trades_f64(huge, len, &rules, NULL, 0, &count) == expected);
            set_mode(FE_TONEAREST);
        }
    }
    return 0;
}
