#include "baselines.h"

#include <math.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

uint64_t branch_free(const uint32_t *prices, size_t len) {
    uint64_t total = 0;
    for (size_t i = 1; i < len; i++) total += MAX(prices[i], prices[i - 1]) - prices[i - 1];
    return total;
}

/* Unrolled, and four quarters at once, which is the fastest way that we found. */
uint64_t read_only(const uint32_t *prices, size_t len) {
    const size_t part = len / 4;
    uint32_t bits = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < part; i++) bits |= prices[i] | prices[part + i] | prices[2 * part + i] | prices[3 * part + i];
    for (size_t i = 4 * part; i < len; i++) bits |= prices[i];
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

static inline double cash_held(const double *bid, const double *ask, size_t len, double rate) {
    double cash = 0, held = -INFINITY;
    for (size_t i = 0; i < len; i++) {
        double sold = held + bid[i] * (1 - rate), bought = cash - ask[i] * (1 + rate);
        cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    return cash;
}

double cash_held_f64(const double *prices, size_t len, double rate) { return cash_held(prices, prices, len, rate); }
double cash_held_bid_ask(const double *bid, const double *ask, size_t len, double rate) { return cash_held(bid, ask, len, rate); }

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

#define VALLEYS_AND_PEAKS(name, type)                                           \
    size_t name(const type *prices, size_t len, max_profit_trade *trades) {     \
        size_t count = 0, i = 0;                                                \
        while (i + 1 < len) {                                                   \
            while (i + 1 < len && prices[i + 1] <= prices[i]) i++;              \
            size_t valley = i;                                                  \
            while (i + 1 < len && prices[i + 1] >= prices[i]) i++;              \
            if (i > valley) trades[count++] = (max_profit_trade){valley, i, 1}; \
        }                                                                       \
        return count;                                                           \
    }

VALLEYS_AND_PEAKS(valleys_and_peaks_u32, uint32_t)
VALLEYS_AND_PEAKS(valleys_and_peaks_f64, double)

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

/* The limits are constants, so that the tables stay in registers. */
uint64_t table_of_trades(const uint32_t *prices, size_t len, size_t limit) {
    int64_t cash[3], held[3];
    return limit == 1 ? table(prices, len, 1, cash, held) : table(prices, len, 2, cash, held);
}

static inline void table_row(size_t limit, double buy, double sell, double fee, int shorts,
                             const double *restrict rested, double *restrict cash,
                             double *restrict held, double *restrict owed) {
    for (size_t k = 1; k <= limit; k++) {
        double best = MAX(cash[k], held[k] + sell);
        cash[k] = shorts ? MAX(best, owed[k] - buy) : best;
    }
    for (size_t k = 1; k <= limit; k++) {
        double free = rested ? rested[k - 1] : cash[k - 1];
        held[k] = MAX(held[k], free - (buy + fee));
        if (shorts) owed[k] = MAX(owed[k], free + (sell - fee));
    }
}

double table_with_rules(const double *prices, size_t len, const max_profit_rules *rules, double *scratch) {
    const size_t limit = rules->max_trades, gap = rules->min_gap, row = limit + 1;
    const int shorts = rules->flags & MAX_PROFIT_ALLOW_SHORT, logs = rules->flags & MAX_PROFIT_COMPOUND;
    const double rate = logs ? 0 : rules->fee_rate;
    const double fee = logs ? log1p(rules->fee_rate) - log1p(-rules->fee_rate) : rules->fee;
    double *held = scratch, *owed = held + row, *cash = owed + row, *ring = cash + row;
    for (size_t k = 0; k < (gap + 3) * row; k++) scratch[k] = k < 2 * row ? -INFINITY : 0;
    for (size_t i = 0, slot = 0; i < len; i++, slot = slot + 1 < gap ? slot + 1 : 0) {
        double price = logs ? log(prices[i]) : prices[i], *rested = gap ? ring + slot * row : NULL;
        table_row(limit, price * (1 + rate), price * (1 - rate), fee, shorts, rested, cash, held, owed);
        if (gap) memcpy(rested, cash, row * sizeof *cash);
    }
    return cash[limit];
}

uint64_t cash_held_gap(const uint32_t *prices, size_t len, int64_t fee, size_t gap) {
    int64_t cash = 0, held = INT64_MIN / 2, owed = held, ring[4] = {0};
    for (size_t i = 0; i < len; i++) {
        int64_t price = prices[i], rested = ring[(i - gap) % 4] - fee, closed = MAX(held + price, owed - price);
        ring[i % 4] = cash = MAX(cash, closed);
        held = MAX(held, rested - price);
        owed = MAX(owed, rested + price);
    }
    return (uint64_t)cash;
}

/* Bit 0 of a decision says that being flat came from selling, and bit 1 that holding came from buying. */
static inline double labels_of(const double *bid, const double *ask, size_t len, double fee, double rate,
                               int8_t *restrict labels) {
    double cash = 0, held = -INFINITY;
    for (size_t i = 0; i < len; i++) {
        double sold = held + bid[i] * (1 - rate), bought = cash - (ask[i] * (1 + rate) + fee);
        labels[i] = (int8_t)(isgreater(sold, cash) | isgreater(bought, held) << 1);
        cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    for (size_t i = len, holding = 0; i-- > 0;) {
        size_t decision = (size_t)labels[i];
        labels[i] = (int8_t)holding;
        holding ^= decision >> holding & 1;
    }
    return cash;
}

double label_loop(const double *prices, size_t len, double fee, double rate, int8_t *labels) {
    return labels_of(prices, prices, len, fee, rate, labels);
}

double label_loop_bid_ask(const double *bid, const double *ask, size_t len, double rate, int8_t *labels) {
    return labels_of(bid, ask, len, 0, rate, labels);
}

/* As the label loop. On the way back, an entry is followed by the rest of its gap. */
double gap_loop(const double *prices, size_t len, double rate, size_t gap, int8_t *restrict labels) {
    double cash = 0, held = -INFINITY, ring[4] = {0};
    for (size_t i = 0; i < len; i++) {
        double sold = held + prices[i] * (1 - rate), bought = ring[(i - gap) % 4] - prices[i] * (1 + rate);
        labels[i] = (int8_t)(isgreater(sold, cash) | isgreater(bought, held) << 1);
        ring[i % 4] = cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    for (size_t i = len, holding = 0, free_from = len; i-- > 0;) {
        size_t moves = (size_t)labels[i] >> holding & (i <= free_from);
        labels[i] = (int8_t)holding;
        free_from = moves & holding ? (i > gap ? i - gap : 0) : free_from;
        holding ^= moves;
    }
    return cash;
}

/* The mirror of that: an exit is followed by the rest of its hold. */
double hold_loop(const double *prices, size_t len, double rate, size_t hold, double *restrict ring, int8_t *restrict labels) {
    double cash = 0, held = -INFINITY;
    for (size_t slot = 0; slot < hold; slot++) ring[slot] = held;
    for (size_t i = 0, slot = 0; i < len; i++, slot = slot + 1 < hold ? slot + 1 : 0) {
        double sold = ring[slot] + prices[i] * (1 - rate), bought = cash - prices[i] * (1 + rate);
        labels[i] = (int8_t)(isgreater(sold, cash) | isgreater(bought, held) << 1);
        cash = MAX(cash, sold);
        ring[slot] = held = MAX(held, bought);
    }
    for (size_t i = len, holding = 0, free_from = len; i-- > 0;) {
        size_t moves = (size_t)labels[i] >> holding & (i <= free_from);
        labels[i] = (int8_t)holding;
        free_from = moves & ~holding ? i - hold : free_from;
        holding ^= moves;
    }
    return cash;
}

double cash_held_gap_f64(const double *prices, size_t len, double rate, size_t gap) {
    double cash = 0, held = -INFINITY, ring[4] = {0};
    for (size_t i = 0; i < len; i++) {
        double sold = held + prices[i] * (1 - rate), bought = ring[(i - gap) % 4] - prices[i] * (1 + rate);
        ring[i % 4] = cash = MAX(cash, sold);
        held = MAX(held, bought);
    }
    return cash;
}

void regret_loop(const double *prices, size_t len, double rate, double *regrets) {
    double flat = 0, held = -INFINITY;
    for (size_t i = len; i-- > 0;) {
        double bought = held - prices[i] * (1 + rate), sold = flat + prices[i] * (1 - rate);
        double best_flat = MAX(flat, bought), best_held = MAX(held, sold), *row = regrets + 9 * i;
        row[0] = row[1] = row[2] = row[3] = row[6] = INFINITY;
        row[4] = best_flat - flat, row[5] = best_flat - bought;
        row[7] = best_held - sold, row[8] = best_held - held;
        flat = best_flat, held = best_held;
    }
}

void grade_loop(const double *prices, size_t len, double rate, const double *positions, double *restrict regret) {
    double flat = 0, held = -INFINITY;
    for (size_t i = len; i-- > 0;) {
        double bought = held - prices[i] * (1 + rate), sold = flat + prices[i] * (1 - rate);
        const double moves[2][2] = {{flat, bought}, {sold, held}};
        const double *from = moves[i > 0 ? (int)positions[i - 1] : 0];
        regret[i] = MAX(from[0], from[1]) - from[(int)positions[i]];
        flat = MAX(flat, bought), held = MAX(held, sold);
    }
}
