/* Seeded series, and timing of calls side by side. */
#ifndef HARNESS_H
#define HARNESS_H

#include <max_profit.h>

typedef enum { WALK, FLAT, RISING, ZIGZAG, SHAPES } shape;

/* The same prices as ticks and as doubles in hundredths, with room for their trades. */
typedef struct {
    size_t len;
    uint32_t *ticks;
    double *quotes;
    max_profit_trade *trades;
} series;

/* A call to be timed. `run` returns an answer that another call can be checked against. */
typedef struct call {
    double (*run)(const struct call *);
    const series *prices;
    max_profit_rules rules;
    uint64_t (*plain)(const uint32_t *, size_t);
    size_t repeats; /* passes over the prices that one `run` makes */
    double answer, ns_per_price;
} call;

void *allocate(size_t bytes);
uint32_t *make_ticks(shape kind, size_t len);
series make_series(shape kind, size_t len);
void free_series(series *prices);

/* Times the calls in turn, round after round, and keeps each one's median. */
void race(call *calls, size_t count);
void must_agree(const call *a, const call *b);
void must_succeed(max_profit_status status);

#endif
