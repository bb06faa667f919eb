/* Totals at and past 2^64, on one small buffer mapped many times. */
#define _DEFAULT_SOURCE
#include "check.h"

#include <max_profit.h>
#include <sys/mman.h>

int main(void) {
    const size_t piece = (size_t)4 << 20, pieces = ((size_t)1 << 35) / piece + 1;
    const uint32_t pair[] = {0, UINT32_MAX};
    FILE *file = tmpfile();
    CHECK(file);
    for (size_t i = 0; i < piece / sizeof pair; i++) CHECK(fwrite(pair, sizeof pair, 1, file) == 1);
    CHECK(fflush(file) == 0);

    char *base = mmap(NULL, piece * pieces, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(base != MAP_FAILED);
    for (size_t i = 0; i < pieces; i++)
        CHECK(mmap(base + i * piece, piece, PROT_READ, MAP_SHARED | MAP_FIXED, fileno(file), 0) != MAP_FAILED);
    const uint32_t *prices = (const void *)base;

    /* 2^32 + 1 rises of 2^32 - 1 make 2^64 - 1, and one more is too many. */
    const size_t rises = (size_t)1 << 32, too_long = 2 * (rises + 2);
    CHECK(max_profit(prices, 2 * rises) == rises * UINT32_MAX);
    CHECK(max_profit(prices, too_long) == MAX_PROFIT_NO_ANSWER);

    uint64_t profit = 0;
    size_t count = 7;
    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    CHECK(max_profit_u32(prices, too_long - 2, NULL, &profit) == MAX_PROFIT_OK && profit == UINT64_MAX);
    CHECK(max_profit_trades_u32(prices, too_long, NULL, NULL, 0, &count) == MAX_PROFIT_OVERFLOW && count == 7);
    rules.fee = 1;
    CHECK(max_profit_u32(prices, 2 * (rises + 3), &rules, &profit) == MAX_PROFIT_OVERFLOW && profit == UINT64_MAX);
    return 0;
}
