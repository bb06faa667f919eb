#include "baselines.h"

#include <math.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define BRANCH_FREE(name)                                           \
    uint64_t name(const uint32_t *prices, size_t len) {             \
        uint64_t total = 0;                                         \
        for (size_t i = 1; i < len; i++)                            \
            total += MAX(prices[i], prices[i - 1]) - prices[i - 1]; \
        return total;                                               \
    }

BRANCH_FREE(branch_free)
#ifdef __x86_64__
__attribute__((target("no-avx512f"))) BRANCH_FREE(branch_free_without_avx512)
#endif

uint64_t read_only(const uint32_t *prices, size_t len) {
    uint32_t bits = 0;
    for (size_t i = 0; i < len; i++) bits |= prices[i];
    return bits;
}

uint64_t cash_held_u32(const uint32_t *prices, size_t len, int64_t fee) {
    int64_t cash = 0, held = INT64_MIN / 2;
    for (size_t i = 0; i < len; i++) {
        int64_t sold = held + prices[i], bought = cash - (prices[i] + fee);
        cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    return (uint64_t)cash;
}

double cash_held_f64(const double *prices, size_t len, double rate) {
    double cash = 0, held = -INFINITY;
    for (size_t i = 0; i < len; i++) {
        double sold = held + prices[i] * (1 - rate), bought = cash - prices[i] * (1 + rate);
        cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    return cash;
}

double cash_held_logs(const double *prices, size_t len, double rate) {
    double cash = 0, held = -INFINITY, fee = log1p(rate) - log1p(-rate);
    for (size_t i = 0; i < len; i++) {
        double level = log(prices[i]), sold = held + level, bought = cash - (level + fee);
        cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    return cash;
}

double sum_rises_f64(const double *prices, size_t len) {
    double total = 0;
    for (size_t i = 1; i < len; i++) total += MAX(prices[i - 1], prices[i]) - prices[i - 1];
    return total;
}

size_t valleys_and_peaks(const uint32_t *prices, size_t len, max_profit_trade *trades) {
    size_t count = 0, i = 0;
    while (i + 1 < len) {
        while (i + 1 < len && prices[i + 1] <= prices[i]) i++;
        size_t valley = i;
        while (i + 1 < len && prices[i + 1] >= prices[i]) i++;
        if (i > valley) trades[count++] = (max_profit_trade){valley, i, 1};
    }
    return count;
}

/* The inner loop runs downwards, so that its steps are independent and vectorise. */
static inline uint64_t table(const uint32_t *prices, size_t len, size_t limit,
                             int64_t *restrict cash, int64_t *restrict held) {
    for (size_t k = 0; k <= limit; k++) cash[k] = 0, held[k] = INT64_MIN / 2;
    for (size_t i = 0; i < len; i++) {
        int64_t price = prices[i];
        for (size_t k = limit; k > 0; k--) {
            cash[k] = MAX(cash[k], held[k] + price);
            held[k] = MAX(held[k], cash[k - 1] - price);
        }
    }
    return (uint64_t)cash[limit];
}

/* Limits of 1 and 2 are constants, so that their tables stay in registers. */
uint64_t table_of_trades(const uint32_t *prices, size_t len, size_t limit, int64_t *scratch) {
    int64_t cash[3], held[3];
    if (limit == 1) return table(prices, len, 1, cash, held);
    if (limit == 2) return table(prices, len, 2, cash, held);
    return table(prices, len, limit, scratch, scratch + limit + 1);
}
