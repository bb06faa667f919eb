/* Each answer is a profit, in ticks for the u32 calls. */
#include "calls.h"

#include "baselines.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LIMIT = 10000, MAX_GAP = 3, MAX_HOLD = 10000 };

static size_t at_most(size_t len, size_t most) { return len < most ? len : most; }

static double gain(const call *c, int side, double bid, double ask) {
    double rate = c->rules.fee_rate;
    if (c->rules.flags & MAX_PROFIT_COMPOUND && side < 0) return log(2 / (1 + rate) - ask / bid);
    if (c->rules.flags & MAX_PROFIT_COMPOUND) return log(bid * (1 - rate) / (ask * (1 + rate)));
    return bid - ask - rate * (bid + ask) - c->rules.fee;
}

/* Scores. For trades, `run` has returned their number. */

static double of_trades(const call *c, int ticks) {
    const series *s = &c->prices;
    double total = 0;
    for (const max_profit_trade *t = s->trades; t < s->trades + (size_t)c->answer; t++) {
        size_t sell = t->side > 0 ? t->exit : t->entry, buy = t->side > 0 ? t->entry : t->exit;
        total += ticks ? gain(c, t->side, s->ticks[sell], s->ticks[buy]) : gain(c, t->side, s->doubles[sell], s->doubles[buy]);
    }
    return total;
}

static double of_labels(const call *c, const double *ask) {
    const series *s = &c->prices;
    double total = 0;
    for (size_t i = 1, entry = 0; i < s->len; i++) {
        if (s->labels[i] == s->labels[entry]) continue;
        if (s->labels[entry] > 0) total += gain(c, 1, s->doubles[i], ask[entry]);
        if (s->labels[entry] < 0) total += gain(c, -1, s->doubles[entry], ask[i]);
        entry = i;
    }
    return total;
}

static double tick_trades(const call *c) { return of_trades(c, 1); }
static double double_trades(const call *c) { return of_trades(c, 0); }
static double one_price_labels(const call *c) { return of_labels(c, c->prices.doubles); }
static double bid_ask_labels(const call *c) { return of_labels(c, c->prices.asks); }

/* What staying flat gives up is the whole profit. */
static double regrets_of_flat(const call *c) {
    double total = 0;
    for (size_t i = 0; i < c->prices.len; i++) total += c->prices.regrets[9 * i + 4];
    return total;
}

static double total_wait(const call *c) {
    double total = 0;
    for (size_t i = 0; i < c->prices.len; i++) total += (double)(c->prices.bars[i] - i);
    return total;
}

static const double *strategy(const call *c) {
    return c->rules.flags & MAX_PROFIT_ALLOW_SHORT ? c->prices.long_short : c->prices.long_only;
}

double earned_by_strategy(const call *c) {
    const double *positions = strategy(c);
    for (size_t i = 0; i < c->prices.len; i++) c->prices.labels[i] = (int8_t)positions[i];
    return one_price_labels(c);
}

/* What the strategy earned and what it gave up make the profit. */
static double earned_and_regret(const call *c) {
    double total = 0;
    for (size_t i = 0; i < c->prices.len; i++) total += c->prices.regrets[i];
    return total + earned_by_strategy(c);
}

/* The library. */

static double plain(const call *c) {
    uint64_t (*function)(const uint32_t *, size_t) = c->plain, profit = 0;
    const uint32_t *ticks = c->prices.ticks;
    for (size_t len = c->prices.len, left = c->repeats; left > 0; left--) profit = function(ticks, len);
    return (double)profit;
}

static double profit_u32(const call *c) {
    uint64_t profit;
    must_succeed(max_profit_u32(c->prices.ticks, c->prices.len, &c->rules, &profit));
    return (double)profit;
}

static double profit_f64(const call *c) {
    double profit;
    must_succeed(max_profit_f64(c->prices.doubles, c->prices.len, &c->rules, &profit));
    return profit;
}

static double trades_u32(const call *c) {
    const series *s = &c->prices;
    size_t count;
    must_succeed(max_profit_trades_u32(s->ticks, s->len, &c->rules, s->trades, s->len, &count));
    return (double)count;
}

static double trades_f64(const call *c) {
    const series *s = &c->prices;
    size_t count;
    must_succeed(max_profit_trades_f64(s->doubles, s->len, &c->rules, s->trades, s->len, &count));
    return (double)count;
}

static double labels_in_pieces(const call *c, const double *ask, size_t piece) {
    const series *s = &c->prices;
    for (size_t at = 0; at < s->len; at += piece)
        must_succeed(max_profit_labels(s->doubles + at, ask + at, at_most(s->len - at, piece), &c->rules, s->labels + at));
    return 0;
}

static double labels(const call *c) { return labels_in_pieces(c, c->prices.doubles, c->prices.len); }
static double labels_bid_ask(const call *c) { return labels_in_pieces(c, c->prices.asks, c->prices.len); }
static double labels_2520(const call *c) { return labels_in_pieces(c, c->prices.doubles, 2520); }
static double labels_252(const call *c) { return labels_in_pieces(c, c->prices.doubles, 252); }
static double labels_64(const call *c) { return labels_in_pieces(c, c->prices.doubles, 64); }
static double labels_32(const call *c) { return labels_in_pieces(c, c->prices.doubles, 32); }
static double labels_16(const call *c) { return labels_in_pieces(c, c->prices.doubles, 16); }

/* No stream takes a gap or a hold. So the labels that were final halfway are held against those of the first half alone. */
void check_settled_labels(const call *c) {
    const series *s = &c->prices;
    size_t half = s->len / 2;
    int8_t *early = malloc(half);
    if (!early) abort();
    must_succeed(max_profit_settled_at(s->doubles, s->doubles, s->len, &c->rules, s->bars));
    must_succeed(max_profit_labels(s->doubles, s->doubles, s->len, &c->rules, s->labels));
    must_succeed(max_profit_labels(s->doubles, s->doubles, half, &c->rules, early));
    for (size_t bar = 0; s->bars[bar] < half; bar++) must_agree(early[bar], s->labels[bar]);
    free(early);
}

static double settled_at(const call *c) {
    const series *s = &c->prices;
    must_succeed(max_profit_settled_at(s->doubles, s->doubles, s->len, &c->rules, s->bars));
    return 0;
}

static double settled_by_stream(const call *c) {
    const series *s = &c->prices;
    max_profit_stream stream;
    max_profit_progress progress;
    size_t label = 0;
    must_succeed(max_profit_stream_init(&stream, &c->rules));
    for (size_t bar = 0; bar < s->len; bar++) {
        must_succeed(max_profit_stream_push(&stream, s->doubles + bar, s->doubles + bar, 1, NULL, 0, NULL));
        must_succeed(max_profit_stream_progress(&stream, &progress));
        while (label < progress.settled) s->bars[label++] = bar;
    }
    while (label < s->len) s->bars[label++] = s->len;
    return 0;
}

static double regrets(const call *c) {
    const series *s = &c->prices;
    must_succeed(max_profit_regrets(s->doubles, s->doubles, s->len, &c->rules, s->regrets));
    return 0;
}

static double grade(const call *c) {
    const series *s = &c->prices;
    must_succeed(max_profit_grade(s->doubles, s->doubles, s->len, &c->rules, strategy(c), s->regrets));
    return 0;
}

static double grade_run(const call *c) {
    const series *s = &c->prices;
    const run *made = &s->runs[(c->rules.flags & MAX_PROFIT_ALLOW_SHORT) != 0];
    max_profit_account account = MAX_PROFIT_ACCOUNT_INIT;
    account.cash = 1;
    max_profit_summary summary;
    must_succeed(max_profit_grade_run(s->doubles, s->len, 1, made->fills, made->count, &account, &summary));
    return summary.earned;
}

/* The limit is the last number of trades that it gives. The answer is that of the first piece. */
static double frontier_in_pieces(const call *c, size_t piece) {
    const series *s = &c->prices;
    max_profit_rules rules = c->rules;
    rules.max_trades = MAX_PROFIT_UNLIMITED;
    double first = 0;
    for (size_t at = 0; at < s->len; at += piece) {
        const double *prices = s->doubles + at;
        must_succeed(max_profit_frontier(prices, prices, at_most(s->len - at, piece), &rules, s->regrets, c->rules.max_trades + 1));
        if (at == 0) first = s->regrets[c->rules.max_trades];
    }
    return first;
}

static double frontier(const call *c) { return frontier_in_pieces(c, c->prices.len); }
static double frontier_2520(const call *c) { return frontier_in_pieces(c, 2520); }

static double stream_in_pieces(const call *c, size_t piece) {
    const series *s = &c->prices;
    max_profit_stream stream;
    max_profit_progress progress;
    size_t total = 0, count;
    must_succeed(max_profit_stream_init(&stream, &c->rules));
    for (size_t at = 0; at < s->len; at += piece, total += count) {
        size_t len = at_most(s->len - at, piece);
        must_succeed(max_profit_stream_push(&stream, s->doubles + at, s->doubles + at, len, s->trades + total, len, &count));
    }
    must_succeed(max_profit_stream_progress(&stream, &progress));
    if (progress.open.side) s->trades[total++] = progress.open;
    return (double)total;
}

static double stream_4096(const call *c) { return stream_in_pieces(c, 4096); }
static double stream_1(const call *c) { return stream_in_pieces(c, 1); }

const entrant PLAIN = {"plain", plain, NULL};
const entrant PROFIT_U32 = {"`u32`", profit_u32, NULL};
const entrant PROFIT_F64 = {"`f64`", profit_f64, NULL};
const entrant TRADES_U32 = {"`trades_u32`", trades_u32, tick_trades};
const entrant TRADES_F64 = {"`trades_f64`", trades_f64, double_trades};
const entrant LABELS = {"`labels`", labels, one_price_labels};
const entrant LABELS_BID_ASK = {"`labels` from two arrays", labels_bid_ask, bid_ask_labels};
const entrant LABELS_2520 = {"`labels` of 2520 prices a call", labels_2520, one_price_labels};
const entrant LABELS_252 = {"`labels` of 252 prices a call", labels_252, one_price_labels};
const entrant LABELS_64 = {"`labels` of 64 prices a call", labels_64, one_price_labels};
const entrant LABELS_32 = {"`labels` of 32 prices a call", labels_32, one_price_labels};
const entrant LABELS_16 = {"`labels` of 16 prices a call", labels_16, one_price_labels};
const entrant GRADE = {"`grade` (a strategy's regrets)", grade, earned_and_regret};
const entrant GRADE_RUN = {"`grade_run`", grade_run, NULL};
const entrant REGRETS = {"`regrets`", regrets, regrets_of_flat};
const entrant SETTLED_AT = {"`settled_at`", settled_at, total_wait};
const entrant SETTLED_BY_STREAM = {"a stream", settled_by_stream, total_wait};
const entrant FRONTIER = {"`frontier`", frontier, NULL};
const entrant FRONTIER_2520 = {"`frontier` of 2520 prices a call", frontier_2520, NULL};
const entrant STREAM_4096 = {"`stream_push` of 4096 prices", stream_4096, double_trades};
const entrant STREAM_1 = {"`stream_push` of one price", stream_1, double_trades};

/* The baselines. */

static double loop_u32(const call *c) {
    return (double)cash_held_u32(c->prices.ticks, c->prices.len, (int64_t)c->rules.fee);
}

static double loop_gap(const call *c) {
    return (double)cash_held_gap(c->prices.ticks, c->prices.len, (int64_t)c->rules.fee, c->rules.min_gap);
}

static double loop_f64(const call *c) { return cash_held_f64(c->prices.doubles, c->prices.len, c->rules.fee_rate); }
static double loop_logs(const call *c) { return cash_held_logs(c->prices.doubles, c->prices.len, c->rules.fee_rate); }
static double loop_rises(const call *c) { return sum_rises_f64(c->prices.doubles, c->prices.len); }

static double runs_u32(const call *c) {
    return (double)valleys_and_peaks_u32(c->prices.ticks, c->prices.len, c->prices.trades);
}

static double runs_f64(const call *c) {
    return (double)valleys_and_peaks_f64(c->prices.doubles, c->prices.len, c->prices.trades);
}

static double small_table(const call *c) {
    return (double)table_of_trades(c->prices.ticks, c->prices.len, c->rules.max_trades);
}

static double table_f64(const call *c) {
    static double scratch[(MAX_GAP + 3) * (MAX_LIMIT + 1)];
    return table_with_rules(c->prices.doubles, c->prices.len, &c->rules, scratch);
}

static double labels_by_loop(const call *c, size_t piece) {
    const series *s = &c->prices;
    double profit = 0;
    for (size_t at = 0; at < s->len; at += piece)
        profit += label_loop(s->doubles + at, at_most(s->len - at, piece), c->rules.fee, c->rules.fee_rate, s->labels + at);
    return profit;
}

static double loop_labels(const call *c) { return labels_by_loop(c, c->prices.len); }

static double loop_labels_each(const call *c) {
    for (size_t trade = 1; trade < c->rules.max_trades; trade++) loop_labels(c);
    return loop_labels(c);
}

static double loop_labels_252(const call *c) { return labels_by_loop(c, 252); }
static double loop_labels_64(const call *c) { return labels_by_loop(c, 64); }
static double loop_labels_32(const call *c) { return labels_by_loop(c, 32); }
static double loop_labels_16(const call *c) { return labels_by_loop(c, 16); }

static double loop_labels_bid_ask(const call *c) {
    const series *s = &c->prices;
    return label_loop_bid_ask(s->doubles, s->asks, s->len, c->rules.fee_rate, s->labels);
}

static double loop_labels_gap(const call *c) {
    return gap_loop(c->prices.doubles, c->prices.len, c->rules.fee_rate, c->rules.min_gap, c->prices.labels);
}

static double labels_by_hold_loop(const call *c, size_t piece) {
    static double ring[MAX_HOLD];
    const series *s = &c->prices;
    double profit = 0;
    for (size_t at = 0; at < s->len; at += piece)
        profit += hold_loop(s->doubles + at, at_most(s->len - at, piece), c->rules.fee_rate, c->rules.min_hold, ring, s->labels + at);
    return profit;
}

static double loop_labels_hold(const call *c) { return labels_by_hold_loop(c, c->prices.len); }
static double loop_labels_hold_2520(const call *c) { return labels_by_hold_loop(c, 2520); }
static double loop_labels_hold_252(const call *c) { return labels_by_hold_loop(c, 252); }

static double loop_gap_f64(const call *c) {
    return cash_held_gap_f64(c->prices.doubles, c->prices.len, c->rules.fee_rate, c->rules.min_gap);
}

static double loop_regrets(const call *c) {
    regret_loop(c->prices.doubles, c->prices.len, c->rules.fee_rate, c->prices.regrets);
    return 0;
}

static double loop_grade(const call *c) {
    const series *s = &c->prices;
    grade_loop(s->doubles, s->len, c->rules.fee_rate, s->long_only, s->regrets);
    return 0;
}

/* Runs a baseline on doubles for a call on ticks. */
static double in_ticks(const call *c, double (*run)(const call *)) {
    call in_hundredths = *c;
    in_hundredths.rules.fee /= 100;
    return round(100 * run(&in_hundredths));
}

static double table_u32(const call *c) { return in_ticks(c, table_f64); }
static double loop_labels_u32(const call *c) { return in_ticks(c, loop_labels); }

const entrant CASH_HELD_U32 = {"cash and held", loop_u32, NULL};
const entrant CASH_HELD_F64 = {"cash and held", loop_f64, NULL};
const entrant CASH_HELD_LOGS = {"cash and held on `log`", loop_logs, NULL};
const entrant CASH_HELD_GAP = {"cash, held and owed", loop_gap, NULL};
const entrant CASH_HELD_GAP_F64 = {"cash and held, with a ring", loop_gap_f64, NULL};
const entrant SUM_OF_RISES = {"sum of rises", loop_rises, NULL};
const entrant RUNS_U32 = {"valleys and peaks", runs_u32, tick_trades};
const entrant RUNS_F64 = {"valleys and peaks", runs_f64, double_trades};
const entrant SMALL_TABLE = {"table in registers", small_table, NULL};
const entrant TABLE_U32 = {"O(nk) table", table_u32, NULL};
const entrant TABLE_F64 = {"O(nk) table", table_f64, NULL};
const entrant LABEL_LOOP = {"label loop", loop_labels, one_price_labels};
const entrant LABEL_LOOP_EACH = {"label loop for each trade", loop_labels_each, NULL};
const entrant LABEL_LOOP_U32 = {"label loop", loop_labels_u32, NULL};
const entrant LABEL_LOOP_BID_ASK = {"label loop", loop_labels_bid_ask, bid_ask_labels};
const entrant LABEL_LOOP_252 = {"label loop", loop_labels_252, one_price_labels};
const entrant LABEL_LOOP_64 = {"label loop", loop_labels_64, one_price_labels};
const entrant LABEL_LOOP_32 = {"label loop", loop_labels_32, one_price_labels};
const entrant LABEL_LOOP_16 = {"label loop", loop_labels_16, one_price_labels};
const entrant GAP_LOOP = {"label loop, with a ring", loop_labels_gap, one_price_labels};
const entrant HOLD_LOOP = {"label loop, with a ring", loop_labels_hold, one_price_labels};
const entrant HOLD_LOOP_2520 = {"label loop, with a ring", loop_labels_hold_2520, one_price_labels};
const entrant HOLD_LOOP_252 = {"label loop, with a ring", loop_labels_hold_252, one_price_labels};
const entrant GRADE_LOOP = {"regret loop", loop_grade, earned_and_regret};
const entrant REGRET_LOOP = {"table loop", loop_regrets, regrets_of_flat};
