/* Under an address-space cap, each call answers or reports that memory ran out. */
#define _DEFAULT_SOURCE
#include "check.h"

#include <max_profit.h>
#include <sys/resource.h>

enum { LEN = 1 << 21, LIMIT = LEN / 4 };
static uint32_t ticks[LEN];
static double doubles[LEN];
static max_profit_trade trades[LIMIT];
static int8_t positions[LEN];

/* Makes the four calls that can allocate. Each must give `expected`. */
static void call_all(const max_profit_rules *rules, uint64_t best, size_t fewest, max_profit_status expected) {
    uint64_t whole = 0;
    double real = 0;
    size_t counts[2] = {0, 0};
    CHECK(max_profit_u32(ticks, LEN, rules, &whole) == expected);
    CHECK(max_profit_f64(doubles, LEN, rules, &real) == expected);
    CHECK(max_profit_trades_u32(ticks, LEN, rules, trades, LIMIT, &counts[0]) == expected);
    CHECK(max_profit_trades_f64(doubles, LEN, rules, trades, LIMIT, &counts[1]) == expected);
    if (expected != MAX_PROFIT_OK) best = fewest = 0;
    CHECK(whole == best && real == (double)best && counts[0] == fewest && counts[1] == fewest);
}

int main(void) {
    for (size_t i = 0; i < LEN; i++) doubles[i] = ticks[i] = 5 * (i % 2);
    max_profit_rules limited = MAX_PROFIT_RULES_INIT, spaced = limited, single = limited;
    limited.max_trades = LIMIT;
    spaced.min_gap = LEN / 2;
    single.max_trades = 1;

    struct rlimit before, capped;
    CHECK(getrlimit(RLIMIT_AS, &before) == 0);
    capped = before, capped.rlim_cur = 1 << 20;
    CHECK(setrlimit(RLIMIT_AS, &capped) == 0);
    call_all(&limited, 0, 0, MAX_PROFIT_NO_MEMORY);
    call_all(&spaced, 0, 0, MAX_PROFIT_NO_MEMORY);
    call_all(&single, 5, 1, MAX_PROFIT_OK);
    CHECK(max_profit(ticks, LEN) == 5 * LEN / 2);
    CHECK(max_profit_positions(trades, 1, positions, LEN) == MAX_PROFIT_OK);

    CHECK(setrlimit(RLIMIT_AS, &before) == 0);
    call_all(&limited, 5 * LIMIT, LIMIT, MAX_PROFIT_OK);
    call_all(&spaced, 10, 2, MAX_PROFIT_OK);
    return 0;
}
