#define _POSIX_C_SOURCE 200809L
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 51, MAX_CALLS = 2 };
static const double RACE_NS = 1e9;

static void fail(const char *why) {
    fprintf(stderr, "bench: %s\n", why);
    exit(1);
}

void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) fail("out of memory");
    return memory;
}

uint32_t next_bits(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 33);
}

void walk_in_logs(double *prices, size_t len, double step) {
    uint64_t state = 1;
    double price = 100;
    for (size_t i = 0; i < len; i++) prices[i] = price *= exp(step * sqrt(12) * (ldexp(next_bits(&state), -31) - 0.5));
}

uint32_t *make_ticks(shape kind, size_t len, uint64_t seed) {
    uint32_t *ticks = allocate(len * sizeof *ticks), price = 100000;
    for (size_t i = 0; i < len; i++) {
        if (kind == WALK) price += next_bits(&seed) % 41 - 20;
        if (kind == RISING) price += 1;
        if (kind == ZIGZAG) price = i % 2 ? 100050 : 100000;
        if (kind == DECLINE) price = (uint32_t)(100 + len + len / 2 - i);
        if (price < 100) price += 40;
        ticks[i] = price;
    }
    return ticks;
}

static run make_run(const double *prices, const double *positions, size_t len) {
    const double rate = 1e-4;
    run made = {allocate(2 * len * sizeof(max_profit_fill)), 0};
    double cash = 1, units = 0;
    for (size_t bar = 1; bar < len; bar++) {
        if (positions[bar] == positions[bar - 1]) continue;
        /* It closes what it holds, and then opens what it wants. */
        for (int opens = 0; opens < 2; opens++) {
            double size = opens ? positions[bar] * cash / (prices[bar] * (1 + rate)) : -units;
            double fee = rate * fabs(size) * prices[bar];
            if (size != 0) made.fills[made.count++] = (max_profit_fill){bar, 0, prices[bar], size, fee};
            cash -= size * prices[bar] + fee;
            units += size;
        }
    }
    return made;
}

series make_series(shape kind, size_t len, uint64_t seed) {
    series made = {len,
                   make_ticks(kind, len, seed),
                   allocate(len * sizeof(double)),
                   allocate(len * sizeof(double)),
                   allocate(len * sizeof(double)),
                   allocate(len * sizeof(double)),
                   allocate(9 * len * sizeof(double)),
                   allocate(len * sizeof(max_profit_trade)),
                   allocate(len),
                   allocate(len * sizeof(size_t)),
                   {{NULL, 0}, {NULL, 0}}};
    for (size_t i = 0; i < len; i++) {
        made.doubles[i] = made.ticks[i] / 100.0;
        made.asks[i] = (made.ticks[i] + 1 + i % 3) / 100.0;
        /* They follow the change over ten bars, and end flat. */
        made.long_short[i] = i < 10 || i + 1 == len ? 0 : made.ticks[i] >= made.ticks[i - 10] ? 1 : -1;
        made.long_only[i] = made.long_short[i] > 0;
    }
    made.runs[0] = make_run(made.doubles, made.long_only, len);
    made.runs[1] = make_run(made.doubles, made.long_short, len);
    return made;
}

void free_series(series *prices) {
    free(prices->ticks);
    free(prices->doubles);
    free(prices->asks);
    free(prices->long_only);
    free(prices->long_short);
    free(prices->regrets);
    free(prices->trades);
    free(prices->labels);
    free(prices->bars);
    for (int i = 0; i < 2; i++) free(prices->runs[i].fills);
}

static double now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void race(call *calls, size_t count) {
    double times[MAX_CALLS][MAX_ROUNDS], deadline = now_ns() + RACE_NS;
    size_t rounds = 0;
    if (count > MAX_CALLS) fail("too many calls in one race");
    for (; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && now_ns() < deadline); rounds++) {
        for (size_t i = 0; i < count; i++) {
            double start = now_ns();
            calls[i].answer = calls[i].run(&calls[i]);
            times[i][rounds] = now_ns() - start;
        }
    }
    for (size_t i = 0; i < count; i++) {
        qsort(times[i], rounds, sizeof(double), ascending);
        calls[i].ns_per_price = times[i][rounds / 2] / (double)(calls[i].prices.len * calls[i].repeats);
    }
}

double answer_of(call *c) {
    c->answer = c->run(c);
    return c->score ? c->score(c) : c->answer;
}

/* Ticks are compared exactly: their totals here are far below 10^9. */
void must_agree(double a, double b) {
    if (!(fabs(a - b) <= 1e-9 * fmax(1, fabs(b)))) {
        fprintf(stderr, "bench: %.17g against %.17g\n", a, b);
        fail("the answers differ");
    }
}

void must_succeed(max_profit_status status) {
    if (status != MAX_PROFIT_OK) fail(max_profit_status_message(status));
}

static void print_figure(double figure, const char *unit) {
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.1e", figure);
    int decimals = 1 - atoi(strchr(rounded, 'e') + 1);
    printf(" %.*f%s |", decimals > 0 ? decimals : 0, atof(rounded), unit);
}

void print_speed(const call calls[2], int with_times) {
    for (int i = 0; with_times && i < 2; i++) print_figure(calls[i].ns_per_price, "");
    print_figure(calls[1].ns_per_price / calls[0].ns_per_price, "x");
}
