/* The table of the jobs around a ceiling: copies, summaries, checks and the calls on a run.
 * Each is timed on 10^6 bars, and on many different series of 2,520. */
#include "jobs.h"

#include "baselines.h"
#include "harness.h"
#include "job_loops.h"

#include <stdio.h>
#include <stdlib.h>

static const double RATE = 1e-4;

/* A walk, and what else these jobs read and write. */
typedef struct {
    series prices;
    double *ohlc, *path, *copy;
    uint8_t *coins;
    size_t trade_count;
    max_profit_graded_trade *rows;
} sample;

/* Gives a number that the other job of its row must give too. */
typedef double job(const sample *);

static max_profit_rules rules_with(uint64_t flags) {
    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee_rate = RATE;
    rules.flags = flags;
    return rules;
}

static sample make_sample(size_t len, uint64_t seed) {
    sample made = {make_series(WALK, len, seed), allocate(4 * len * sizeof(double)), allocate(4 * len * sizeof(double)),
                   allocate(4 * len * sizeof(double)), allocate(2 * len), 0, NULL};
    const double *closes = made.prices.doubles;
    made.rows = allocate(made.prices.runs[0].count * sizeof *made.rows);
    for (size_t i = 0; i < 2 * len; i++) made.coins[i] = (uint8_t)(next_bits(&seed) >> 23);
    for (size_t i = 0; i < len; i++) {
        double *bar = made.ohlc + 4 * i;
        bar[0] = closes[i - (i > 0)] + 0.01 * (next_bits(&seed) % 5) - 0.02;
        bar[3] = closes[i];
        bar[1] = (bar[0] > bar[3] ? bar[0] : bar[3]) + 0.01 * (next_bits(&seed) % 9);
        bar[2] = (bar[0] < bar[3] ? bar[0] : bar[3]) - 0.01 * (next_bits(&seed) % 9);
    }
    const max_profit_rules rules = rules_with(0);
    must_succeed(max_profit_trades_f64(closes, len, &rules, made.prices.trades, len, &made.trade_count));
    return made;
}

static void free_sample(sample *s) {
    free_series(&s->prices);
    free(s->ohlc);
    free(s->path);
    free(s->copy);
    free(s->coins);
    free(s->rows);
}

/* The jobs. The library's comes first in each pair. */

static double copied(const sample *s, uint64_t flags) {
    must_succeed(max_profit_surrogate(s->prices.doubles, s->prices.len, flags, s->coins, s->copy));
    return s->copy[s->prices.len / 2];
}

static double ratios(const sample *s) { return copied(s, MAX_PROFIT_COMPOUND); }
static double ratios_by_loop(const sample *s) {
    copy_by_logs(s->prices.doubles, s->prices.len, s->coins, s->copy);
    return s->copy[s->prices.len / 2];
}

static double differences(const sample *s) { return copied(s, 0); }
static double differences_by_loop(const sample *s) {
    copy_by_differences(s->prices.doubles, s->prices.len, s->coins, s->copy);
    return s->copy[s->prices.len / 2];
}

static double bars(const sample *s) {
    must_succeed(max_profit_surrogate_bars(s->ohlc, s->prices.len, MAX_PROFIT_COMPOUND, s->coins, s->copy));
    return s->copy[2 * s->prices.len + 1];
}
static double bars_by_loop(const sample *s) {
    copy_bars(s->ohlc, s->prices.len, s->coins, s->path, s->copy);
    return s->copy[2 * s->prices.len + 1];
}

static double summary(const sample *s) {
    const series *p = &s->prices;
    const max_profit_rules rules = rules_with(MAX_PROFIT_COMPOUND);
    max_profit_summary found;
    must_succeed(max_profit_summarize(p->doubles, p->doubles, p->len, &rules, p->long_only, 1, &found));
    return found.ceiling + found.earned;
}
static double summary_by_loop(const sample *s) {
    double ceiling, earned = earned_and_ceiling(s->prices.doubles, s->prices.len, RATE, s->prices.long_only, &ceiling);
    return ceiling + earned;
}

static double check(const sample *s) {
    const max_profit_rules rules = rules_with(MAX_PROFIT_COMPOUND);
    size_t bar;
    return !max_profit_check(s->prices.doubles, s->prices.doubles, s->prices.len, &rules, NULL, &bar);
}
static double check_by_loop(const sample *s) { return are_valid_prices(s->prices.doubles, s->prices.len); }

static double quoted(const sample *s) {
    const max_profit_rules rules = rules_with(0);
    double profit;
    must_succeed(max_profit_bid_ask(s->prices.doubles, s->prices.asks, s->prices.len, &rules, &profit));
    return profit;
}
static double quoted_by_loop(const sample *s) { return cash_held_bid_ask(s->prices.doubles, s->prices.asks, s->prices.len, RATE); }

static double quoted_trades(const sample *s) {
    const series *p = &s->prices;
    const max_profit_rules rules = rules_with(0);
    max_profit_trade *trades = (max_profit_trade *)(void *)s->copy;
    size_t count;
    must_succeed(max_profit_trades_bid_ask(p->doubles, p->asks, p->len, &rules, trades, p->len, &count));
    return (double)trades[count - 1].exit;
}
static double quoted_labels_by_loop(const sample *s) {
    const series *p = &s->prices;
    size_t last_exit = p->len - 1;
    label_loop_bid_ask(p->doubles, p->asks, p->len, RATE, p->labels);
    while (!p->labels[last_exit - 1]) last_exit--;
    return (double)last_exit;
}

static double positions(const sample *s) {
    must_succeed(max_profit_positions(s->prices.trades, s->trade_count, s->prices.labels, s->prices.len));
    return s->prices.labels[s->prices.len / 2];
}
static double positions_by_loop(const sample *s) {
    fill_positions(s->prices.trades, s->trade_count, s->prices.labels, s->prices.len);
    return s->prices.labels[s->prices.len / 2];
}

static double live(const sample *s) {
    const max_profit_rules rules = rules_with(0);
    max_profit_stream stream;
    max_profit_progress progress = {0};
    must_succeed(max_profit_stream_init(&stream, &rules));
    for (const double *price = s->prices.doubles; price < s->prices.doubles + s->prices.len; price++) {
        must_succeed(max_profit_stream_push(&stream, price, price, 1, NULL, 0, NULL));
        must_succeed(max_profit_stream_progress(&stream, &progress));
    }
    return progress.profit;
}
static double live_by_loop(const sample *s) { return cash_held_f64(s->prices.doubles, s->prices.len, RATE); }

static double one_row(const sample *s, size_t count) { return s->rows[count / 2].earned + s->rows[count / 2].missed_at_exit; }
static double rows(const sample *s) {
    const run *made = &s->prices.runs[0];
    max_profit_account account = MAX_PROFIT_ACCOUNT_INIT;
    account.cash = 1;
    size_t count;
    must_succeed(max_profit_grade_trades(s->prices.doubles, s->prices.len, 1, made->fills, made->count, &account, s->rows, made->count, &count));
    return one_row(s, count);
}
static double rows_by_loop(const sample *s) {
    const run *made = &s->prices.runs[0];
    return one_row(s, grade_longs(s->prices.doubles, s->prices.len, made->fills, made->count, s->rows));
}

static double cash(const sample *s) {
    double least;
    must_succeed(max_profit_least_cash(s->prices.doubles, s->prices.len, 1, s->prices.runs[0].fills, s->prices.runs[0].count, &least));
    return least;
}
static double cash_by_loop(const sample *s) { return least_cash_of_longs(s->prices.runs[0].fills, s->prices.runs[0].count); }

static double fills(const sample *s) {
    size_t fill;
    return !max_profit_check_fills(s->prices.len, 1, s->prices.runs[0].fills, s->prices.runs[0].count, &fill);
}
static double fills_by_loop(const sample *s) { return are_valid_fills(s->prices.runs[0].fills, s->prices.runs[0].count, s->prices.len); }

/* The timing. */

typedef struct {
    job *job;
    const sample *samples;
} task;

static double on_each_sample(const call *c) {
    const task *t = c->context;
    double total = 0;
    for (size_t i = 0; i < c->repeats; i++) total += t->job(&t->samples[i]);
    return total;
}

static void table_for(size_t len, size_t count) {
    static const struct {
        const char *name, *baseline;
        job *jobs[2];
    } table[] = {
        {"`surrogate`, compounding", "a loop with `log` and `exp`", {ratios, ratios_by_loop}},
        {"`surrogate`", "a loop", {differences, differences_by_loop}},
        {"`surrogate_bars`, compounding", "a loop with `log` and `exp`", {bars, bars_by_loop}},
        {"`summarize`, compounding", "a loop with no fair ceiling", {summary, summary_by_loop}},
        {"`check`", "a loop", {check, check_by_loop}},
        {"`bid_ask`", "cash and held", {quoted, quoted_by_loop}},
        {"`trades_bid_ask`", "label loop", {quoted_trades, quoted_labels_by_loop}},
        {"`positions`", "a `memset` for each trade", {positions, positions_by_loop}},
        {"`stream_push` of one price, and `stream_progress`", "cash and held, on the whole series", {live, live_by_loop}},
        {"`grade_trades`", "a loop for whole long trades", {rows, rows_by_loop}},
        {"`least_cash`", "a loop for whole long trades", {cash, cash_by_loop}},
        {"`check_fills`", "a loop", {fills, fills_by_loop}},
    };
    sample *samples = allocate(count * sizeof *samples);
    for (size_t i = 0; i < count; i++) samples[i] = make_sample(len, i + 1);
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        const task tasks[] = {{table[row].jobs[0], samples}, {table[row].jobs[1], samples}};
        call calls[2];
        for (int i = 0; i < 2; i++) calls[i] = (call){.run = on_each_sample, .prices.len = len, .repeats = count, .context = &tasks[i]};
        race(calls, 2);
        must_agree(calls[0].answer, calls[1].answer);
        printf("| %s | %s | %zu |", table[row].name, table[row].baseline, len);
        print_speed(calls, 1);
        putchar('\n');
    }
    for (size_t i = 0; i < count; i++) free_sample(&samples[i]);
    free(samples);
}

void jobs_table(void) {
    puts("| call | baseline | bars | our time | its time | speed |\n| --- | --- | --: | --: | --: | --: |");
    table_for(2520, 100);
    table_for(1000000, 1);
}
