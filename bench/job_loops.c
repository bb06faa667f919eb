#include "job_loops.h"

#include <math.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* The first loop leaves each signed move in the copy. */
static inline void copy_path(const double *prices, size_t len, const uint8_t *coins, double *restrict copy, int in_logs) {
    const double first = in_logs ? log(prices[0]) : prices[0];
    double level = first, signed_total = 0;
    int64_t count = 0, signs = 0;
    for (size_t i = 1; i < len; i++) {
        double next = in_logs ? log(prices[i]) : prices[i];
        int sign = 1 - 2 * (coins[i] & 1), moves = prices[i] != prices[i - 1];
        signed_total += copy[i] = sign * (next - level);
        count += moves, signs += moves * sign, level = next;
    }
    const double mean = (level - first) / (double)count, shift = mean - (signed_total - (double)signs * mean) / (double)count;
    const double drifts[2][2] = {{0, 0}, {shift - mean, shift + mean}};
    copy[0] = prices[0], level = first;
    for (size_t i = 1; i < len; i++) {
        level += copy[i] + drifts[prices[i] != prices[i - 1]][coins[i] & 1];
        copy[i] = in_logs ? exp(level) : level;
    }
}

void copy_by_logs(const double *prices, size_t len, const uint8_t *coins, double *copy) { copy_path(prices, len, coins, copy, 1); }
void copy_by_differences(const double *prices, size_t len, const uint8_t *coins, double *copy) { copy_path(prices, len, coins, copy, 0); }

void copy_bars(const double *ohlc, size_t len, const uint8_t *coins, double *path, double *restrict copy) {
    double *new_path = path + 2 * len;
    for (size_t i = 0; i < len; i++) path[2 * i] = ohlc[4 * i], path[2 * i + 1] = ohlc[4 * i + 3];
    copy_by_logs(path, 2 * len, coins, new_path);
    for (size_t i = 0; i < len; i++, ohlc += 4, copy += 4) {
        double open = new_path[2 * i], close = new_path[2 * i + 1];
        double wicks[2] = {ohlc[1] / MAX(ohlc[0], ohlc[3]), -MAX(-ohlc[0], -ohlc[3]) / ohlc[2]};
        int is_turned = coins[2 * i + 1] & 1;
        copy[0] = open, copy[3] = close;
        copy[1] = MAX(open, close) * wicks[is_turned];
        copy[2] = -MAX(-open, -close) / wicks[!is_turned];
    }
}

double earned_and_ceiling(const double *prices, size_t len, double rate, const double *positions, double *ceiling) {
    double cash = 0, held = -INFINITY, fee = log1p(rate) - log1p(-rate), earned = 0, before = 0;
    for (size_t i = 0; i < len; i++) {
        double level = log(prices[i]), sold = held + level, bought = cash - (level + fee);
        cash = MAX(cash, sold);
        held = MAX(held, bought);
        earned -= (positions[i] - before) * level + fabs(positions[i] - before) * fee / 2;
        before = positions[i];
    }
    *ceiling = cash;
    return earned;
}

int are_valid_prices(const double *prices, size_t len) {
    int64_t faults = 0;
    for (size_t i = 0; i < len; i++) faults |= (prices[i] <= 0) | (prices[i] == INFINITY);
    return !faults;
}

int are_valid_fills(const max_profit_fill *fills, size_t count, size_t len) {
    for (size_t i = 0, bar = 0; i < count; bar = fills[i++].bar) {
        const max_profit_fill *f = &fills[i];
        if (f->bar < bar || f->bar >= len || f->asset || f->price <= 0 || !isfinite(f->price + f->size + f->fee)) return 0;
    }
    return 1;
}

void fill_positions(const max_profit_trade *trades, size_t count, int8_t *positions, size_t len) {
    memset(positions, 0, len);
    for (const max_profit_trade *t = trades; t < trades + count; t++) memset(positions + t->entry, t->side, t->exit - t->entry);
}

double least_cash_of_longs(const max_profit_fill *fills, size_t count) {
    double spent = 0, least = 0;
    for (size_t i = 0; i < count; i++) {
        spent += fills[i].size * fills[i].price + fills[i].fee;
        least = MAX(least, spent);
    }
    return least;
}

/* The bar of the best price to buy at, for a direction of 1, or to sell at for -1. */
static size_t best_bar(const double *closes, size_t from, size_t to, double direction) {
    size_t best = from;
    for (size_t i = from; i <= to; i++) best = direction * closes[i] < direction * closes[best] ? i : best;
    return best;
}

size_t grade_longs(const double *closes, size_t len, const max_profit_fill *fills, size_t count, max_profit_graded_trade *rows) {
    double wealth = 1;
    for (size_t i = 0; i < count; i += 2) {
        const max_profit_fill *in = &fills[i], *out = in + 1;
        size_t entry = best_bar(closes, i ? in[-1].bar : 0, out->bar - 1, 1);
        size_t exit = best_bar(closes, in->bar, i + 2 < count ? out[1].bar - 1 : len - 1, -1);
        double profit = in->size * (out->price - in->price) - in->fee - out->fee;
        rows[i / 2] = (max_profit_graded_trade){0, in->bar, out->bar, 1, 1, log1p(profit / wealth), entry, exit,
                                                log(in->price / closes[entry]), log(closes[exit] / out->price),
                                                (in->size * in->price + in->fee) / wealth, in->price, out->price};
        wealth += profit;
    }
    return count / 2;
}
