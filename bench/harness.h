/* Seeded series, and timing of calls side by side. */
#ifndef HARNESS_H
#define HARNESS_H

#include <max_profit.h>

typedef enum { WALK, FLAT, RISING, ZIGZAG, DECLINE, SHAPES } shape;

/* The fills of a strategy that starts with a cash of 1, stakes all of it, and pays a rate of 0.0001. */
typedef struct {
    max_profit_fill *fills;
    size_t count;
} run;

/* The same prices as ticks and as doubles in hundredths, with asks 1 to 3 ticks above those,
 * the positions of a long strategy and of one that also shorts, their runs, and room for every output. */
typedef struct {
    size_t len;
    uint32_t *ticks;
    double *doubles, *asks, *long_only, *long_short, *regrets;
    max_profit_trade *trades;
    int8_t *labels;
    size_t *bars;
    run runs[2];
} series;

/* A call to be timed. `run` returns an answer that another call can be checked against.
 * If there is a `score`, that makes the answer from the outputs instead, and is not timed. */
typedef struct call {
    double (*run)(const struct call *);
    double (*score)(const struct call *);
    series prices;
    max_profit_rules rules;
    uint64_t (*plain)(const uint32_t *, size_t);
    const void *context; /* whatever else `run` needs */
    size_t repeats; /* passes over the prices that one `run` makes */
    double answer, ns_per_price;
} call;

void *allocate(size_t bytes);
/* 31 random bits. */
uint32_t next_bits(uint64_t *state);
uint32_t *make_ticks(shape kind, size_t len, uint64_t seed);
series make_series(shape kind, size_t len, uint64_t seed);
/* Writes a seeded walk whose log moves by `step`, as a standard deviation. */
void walk_in_logs(double *prices, size_t len, double step);
void free_series(series *prices);

/* Times the calls in turn, round after round, and keeps each one's median. */
void race(call *calls, size_t count);
double answer_of(call *c);
void must_agree(double a, double b);
void must_succeed(max_profit_status status);
/* Prints the cells of a call and its baseline, to two digits. */
void print_speed(const call calls[2], int with_times);

#endif
