/* The library's calls and their baselines, in the one form that the harness times. */
#ifndef CALLS_H
#define CALLS_H

#include "harness.h"

/* A name to print, and the `run` and `score` of a call. */
typedef struct {
    const char *name;
    double (*run)(const call *);
    double (*score)(const call *);
} entrant;

extern const entrant PLAIN, PROFIT_U32, PROFIT_F64, TRADES_U32, TRADES_F64;
extern const entrant LABELS, LABELS_BID_ASK, LABELS_2520, LABELS_252, LABELS_64, LABELS_32, LABELS_16;
extern const entrant GRADE, GRADE_RUN, REGRETS, STREAM_4096, STREAM_1;
extern const entrant FRONTIER, FRONTIER_2520, SETTLED_AT, SETTLED_BY_STREAM;
extern const entrant CASH_HELD_U32, CASH_HELD_F64, CASH_HELD_LOGS, CASH_HELD_GAP, CASH_HELD_GAP_F64, SUM_OF_RISES;
extern const entrant RUNS_U32, RUNS_F64, SMALL_TABLE, TABLE_U32, TABLE_F64;
extern const entrant LABEL_LOOP, LABEL_LOOP_U32, LABEL_LOOP_BID_ASK;
extern const entrant LABEL_LOOP_252, LABEL_LOOP_64, LABEL_LOOP_32, LABEL_LOOP_16;
extern const entrant GAP_LOOP, HOLD_LOOP, HOLD_LOOP_2520, HOLD_LOOP_252, GRADE_LOOP, REGRET_LOOP, LABEL_LOOP_EACH;

/* What the benchmark's strategy earns, from its positions. */
double earned_by_strategy(const call *c);

/* Stops the benchmark if `settled_at` calls a label final too soon. */
void check_settled_labels(const call *c);

#endif
