/* Calls from many threads at once, the process's first included, agree with serial ones. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"

#include <max_profit.h>
#include <pthread.h>
#include <string.h>

enum { THREADS = 16, LEN = 5000, ROUNDS = 8 };
static uint32_t ticks[LEN];
static double doubles[LEN];
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;

typedef struct {
    uint64_t plain, whole;
    double real;
    int8_t positions[2][LEN];
} answers;

typedef struct {
    size_t id;
    answers rounds[ROUNDS];
} job;

static void *work(void *argument) {
    job *self = argument;
    max_profit_trade *trades = malloc(LEN * sizeof *trades);
    CHECK(trades && pthread_rwlock_rdlock(&gate) == 0 && pthread_rwlock_unlock(&gate) == 0);
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t mix = self->id + round, count;
        answers *out = &self->rounds[round];
        max_profit_rules rules = MAX_PROFIT_RULES_INIT;
        rules.fee = mix & 1 ? 5 : 0;
        rules.max_trades = mix & 2 ? 10 * mix : MAX_PROFIT_UNLIMITED;
        rules.min_gap = mix & 4 ? 3 : 0;
        rules.flags = mix & 8 ? MAX_PROFIT_ALLOW_SHORT : 0;

        out->plain = max_profit(ticks, LEN);
        CHECK(max_profit_u32(ticks, LEN, &rules, &out->whole) == MAX_PROFIT_OK);
        CHECK(max_profit_f64(doubles, LEN, &rules, &out->real) == MAX_PROFIT_OK);
        CHECK(max_profit_trades_u32(ticks, LEN, &rules, trades, LEN, &count) == MAX_PROFIT_OK);
        CHECK(max_profit_positions(trades, count, out->positions[0], LEN) == MAX_PROFIT_OK);
        CHECK(max_profit_trades_f64(doubles, LEN, &rules, trades, LEN, &count) == MAX_PROFIT_OK);
        CHECK(max_profit_positions(trades, count, out->positions[1], LEN) == MAX_PROFIT_OK);
    }
    free(trades);
    return NULL;
}

int main(void) {
    static job parallel[THREADS], serial;
    pthread_t threads[THREADS];
    for (uint32_t i = 0, state = 1; i < LEN; i++) {
        state = state * 1664525 + 1013904223;
        ticks[i] = state >> 24;
        doubles[i] = ticks[i] / 10.0;
    }

    CHECK(pthread_rwlock_wrlock(&gate) == 0);
    for (size_t id = 0; id < THREADS; id++) {
        parallel[id].id = id;
        CHECK(pthread_create(&threads[id], NULL, work, &parallel[id]) == 0);
    }
    CHECK(pthread_rwlock_unlock(&gate) == 0);
    for (size_t id = 0; id < THREADS; id++) CHECK(pthread_join(threads[id], NULL) == 0);

    for (serial.id = 0; serial.id < THREADS; serial.id++) {
        work(&serial);
        CHECK(serial.rounds[0].plain > 0 && memcmp(&serial, &parallel[serial.id], sizeof serial) == 0);
    }
    return 0;
}
