/* Provokes every status that an input can, and checks that failures write nothing.
 * capped.c provokes MAX_PROFIT_NO_MEMORY. */
#include "check.h"

#include <math.h>
#include <max_profit.h>
#include <string.h>

#define ASKEW(pointer) ((void *)((uintptr_t)(pointer) + 1))

static const uint32_t TICKS[] = {7, 1, 5, 3, 6, 4};
static const double DOUBLES[] = {7, 1, 5, 3, 6, 4};
static const double FLAT[6] = {0};
static const max_profit_rules FREE = MAX_PROFIT_RULES_INIT;

static struct {
    uint64_t ticks;
    double doubles;
    size_t count, bars[6];
    max_profit_trade trades[6];
    int8_t positions[6];
    double regrets[9 * 6];
    max_profit_stream stream;
    max_profit_progress progress;
    max_profit_rules rules;
    max_profit_summary summaries[2];
    max_profit_graded_trade rows[2];
} out;

static void reset(void) { memset(&out, 0x5A, sizeof out); }

static int untouched(const void *memory, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        if (((const unsigned char *)memory)[i] != 0x5A) return 0;
    return 1;
}

#define REFUSED(call, status) CHECK((reset(), (call) == (status)) && untouched(&out, sizeof out))

static void ticks_refused(const uint32_t *prices, size_t len, const max_profit_rules *rules, max_profit_status status) {
    REFUSED(max_profit_u32(prices, len, rules, &out.ticks), status);
    REFUSED(max_profit_trades_u32(prices, len, rules, out.trades, 6, &out.count), status);
}

static void quotes_refused(const double *bid, const double *ask, size_t len, const max_profit_rules *rules,
                           max_profit_status status) {
    REFUSED(max_profit_bid_ask(bid, ask, len, rules, &out.doubles), status);
    REFUSED(max_profit_trades_bid_ask(bid, ask, len, rules, out.trades, 6, &out.count), status);
    REFUSED(max_profit_labels(bid, ask, len, rules, out.positions), status);
    REFUSED(max_profit_regrets(bid, ask, len, rules, out.regrets), status);
    REFUSED(max_profit_grade(bid, ask, len, rules, FLAT, out.regrets), status);
    REFUSED(max_profit_frontier(bid, ask, len, rules, out.regrets, 6), status);
    REFUSED(max_profit_settled_at(bid, ask, len, rules, out.bars), status);
    REFUSED(max_profit_summarize(bid, ask, len, rules, FLAT, 1, out.summaries), status);
    CHECK(max_profit_check(bid, ask, len, rules, NULL, &out.count) == status && out.count <= len);

    max_profit_stream stream, before;
    if (max_profit_stream_init(&stream, rules) != MAX_PROFIT_OK) {
        REFUSED(max_profit_stream_init(&out.stream, rules), status);
        return;
    }
    CHECK(max_profit_stream_push(&stream, DOUBLES, DOUBLES, 3, NULL, 0, NULL) == MAX_PROFIT_OK);
    before = stream;
    REFUSED(max_profit_stream_push(&stream, bid, ask, len, out.trades, 6, &out.count), status);
    CHECK(memcmp(&stream, &before, sizeof stream) == 0);
}

static void doubles_refused(const double *prices, size_t len, const max_profit_rules *rules, max_profit_status status) {
    quotes_refused(prices, prices, len, rules, status);
    REFUSED(max_profit_f64(prices, len, rules, &out.doubles), status);
    REFUSED(max_profit_trades_f64(prices, len, rules, out.trades, 6, &out.count), status);
}

static void rules_refused(const max_profit_rules *rules, max_profit_status status) {
    for (size_t len = 0; len <= 6; len += 6) {
        ticks_refused(TICKS, len, rules, status);
        doubles_refused(DOUBLES, len, rules, status);
    }
}

static void plain_call(void) {
    CHECK(max_profit(NULL, 0) == 0 && max_profit(NULL, 6) == 0);
    CHECK(max_profit(TICKS, 1) == 0 && max_profit(ASKEW(TICKS), 1) == 0);
    CHECK(max_profit(ASKEW(TICKS), 2) == MAX_PROFIT_NO_ANSWER);
    CHECK(max_profit(TICKS, (size_t)PTRDIFF_MAX / 4 + 1) == MAX_PROFIT_NO_ANSWER);
    CHECK(max_profit(TICKS, SIZE_MAX) == MAX_PROFIT_NO_ANSWER);
}

static void pointers_and_lengths(void) {
    static const max_profit_trade one[] = {{1, 2, 1}, {3, 4, 1}};
    ticks_refused(NULL, 1, NULL, MAX_PROFIT_NULL_POINTER);
    doubles_refused(NULL, 1, NULL, MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_u32(TICKS, 6, NULL, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_f64(DOUBLES, 0, NULL, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_trades_u32(TICKS, 6, NULL, NULL, 6, &out.count), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_trades_f64(DOUBLES, 6, NULL, out.trades, 6, NULL), MAX_PROFIT_NULL_POINTER);
    quotes_refused(DOUBLES, NULL, 1, NULL, MAX_PROFIT_NULL_POINTER);
    quotes_refused(DOUBLES, ASKEW(DOUBLES), 1, NULL, MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_labels(DOUBLES, DOUBLES, 6, NULL, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_positions(NULL, 1, out.positions, 6), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_positions(one, 1, NULL, 6), MAX_PROFIT_NULL_POINTER);

    ticks_refused(ASKEW(TICKS), 2, NULL, MAX_PROFIT_MISALIGNED);
    doubles_refused(ASKEW(DOUBLES), 2, NULL, MAX_PROFIT_MISALIGNED);
    rules_refused(ASKEW(&FREE), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_u32(TICKS, 6, NULL, ASKEW(&out.ticks)), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_trades_u32(TICKS, 6, NULL, ASKEW(out.trades), 5, &out.count), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_trades_u32(TICKS, 6, NULL, out.trades, 6, ASKEW(&out.count)), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_positions(ASKEW(one), 1, out.positions, 6), MAX_PROFIT_MISALIGNED);

    ticks_refused(TICKS, SIZE_MAX, NULL, MAX_PROFIT_BAD_LENGTH);
    doubles_refused(DOUBLES, (size_t)PTRDIFF_MAX / 8 + 1, NULL, MAX_PROFIT_BAD_LENGTH);
    REFUSED(max_profit_trades_u32(TICKS, 6, NULL, out.trades, SIZE_MAX, &out.count), MAX_PROFIT_BAD_LENGTH);
    REFUSED(max_profit_positions(one, SIZE_MAX, out.positions, 6), MAX_PROFIT_BAD_LENGTH);
    REFUSED(max_profit_positions(one, 1, out.positions, SIZE_MAX), MAX_PROFIT_BAD_LENGTH);

    CHECK(max_profit_u32(NULL, 0, NULL, &out.ticks) == MAX_PROFIT_OK && out.ticks == 0);
    CHECK(max_profit_f64(ASKEW(DOUBLES), 0, NULL, &out.doubles) == MAX_PROFIT_OK && out.doubles == 0);
    CHECK(max_profit_trades_f64(NULL, 0, NULL, ASKEW(out.trades), 0, &out.count) == MAX_PROFIT_OK && out.count == 0);
    CHECK(max_profit_labels(NULL, NULL, 0, NULL, NULL) == MAX_PROFIT_OK);
    CHECK(max_profit_positions(NULL, 0, NULL, 0) == MAX_PROFIT_OK);
}

static void bad_rules(void) {
    const double bad[] = {-1, -1e-320, NAN, INFINITY};
    max_profit_rules rules;
    memset(&rules, 0, sizeof rules);
    rules_refused(&rules, MAX_PROFIT_BAD_STRUCT_SIZE);
    rules.struct_size = sizeof rules + 8;
    rules_refused(&rules, MAX_PROFIT_BAD_STRUCT_SIZE);

    /* Under valgrind, this shows that a short struct is not read past its end. */
    size_t *stub = malloc(sizeof *stub);
    CHECK(stub);
    *stub = sizeof *stub;
    rules_refused((void *)stub, MAX_PROFIT_BAD_STRUCT_SIZE);
    free(stub);

    for (int bit = 2; bit < 64; bit++) {
        rules = FREE, rules.flags = (uint64_t)1 << bit;
        rules_refused(&rules, MAX_PROFIT_UNKNOWN_FLAG);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        rules = FREE, rules.fee = bad[i];
        rules_refused(&rules, MAX_PROFIT_BAD_FEE);
        rules = FREE, rules.fee_rate = bad[i];
        rules_refused(&rules, MAX_PROFIT_BAD_FEE_RATE);
    }
    rules = FREE, rules.fee_rate = 1;
    rules_refused(&rules, MAX_PROFIT_BAD_FEE_RATE);

    rules = FREE, rules.fee = 0.5;
    ticks_refused(TICKS, 6, &rules, MAX_PROFIT_NEEDS_F64);
    rules = FREE, rules.fee_rate = 0.01;
    ticks_refused(TICKS, 6, &rules, MAX_PROFIT_NEEDS_F64);
    rules = FREE, rules.flags = MAX_PROFIT_COMPOUND;
    ticks_refused(TICKS, 6, &rules, MAX_PROFIT_NEEDS_F64);
    CHECK(strstr(max_profit_status_message(MAX_PROFIT_NEEDS_F64), "f64"));

    rules.fee = 1;
    doubles_refused(DOUBLES, 6, &rules, MAX_PROFIT_CONFLICTING_RULES);
    rules.flags |= MAX_PROFIT_ALLOW_SHORT;
    doubles_refused(DOUBLES, 6, &rules, MAX_PROFIT_CONFLICTING_RULES);
    rules.fee = 0;
    ticks_refused(TICKS, 6, &rules, MAX_PROFIT_NEEDS_F64);
    REFUSED(max_profit_regrets(DOUBLES, DOUBLES, 6, &rules, out.regrets), MAX_PROFIT_CONFLICTING_RULES);
    REFUSED(max_profit_stream_init(&out.stream, &rules), MAX_PROFIT_CONFLICTING_RULES);
    rules.max_trades = 100;
    REFUSED(max_profit_f64(DOUBLES, 6, &rules, &out.doubles), MAX_PROFIT_CONFLICTING_RULES);
    REFUSED(max_profit_labels(DOUBLES, DOUBLES, 6, &rules, out.positions), MAX_PROFIT_CONFLICTING_RULES);
}

static void bad_prices(void) {
    max_profit_rules rules = FREE;
    doubles_refused((const double[]){1, 2, 1, INFINITY}, 4, NULL, MAX_PROFIT_INFINITE_PRICE);
    doubles_refused((const double[]){-INFINITY}, 1, NULL, MAX_PROFIT_INFINITE_PRICE);
    doubles_refused((const double[]){0, 1e308, 0, 1e308}, 4, NULL, MAX_PROFIT_OVERFLOW);
    quotes_refused((const double[]){1, 3}, (const double[]){2, 2}, 2, NULL, MAX_PROFIT_CROSSED_QUOTE);
    rules.flags = MAX_PROFIT_COMPOUND;
    doubles_refused((const double[]){1, 2, 0}, 3, &rules, MAX_PROFIT_NON_POSITIVE_PRICE);
    rules.max_trades = 0;
    const double negative[] = {1, -2};
    REFUSED(max_profit_f64(negative, 2, &rules, &out.doubles), MAX_PROFIT_NON_POSITIVE_PRICE);
    REFUSED(max_profit_trades_f64(negative, 2, &rules, out.trades, 6, &out.count), MAX_PROFIT_NON_POSITIVE_PRICE);
    REFUSED(max_profit_labels(negative, negative, 2, &rules, out.positions), MAX_PROFIT_NON_POSITIVE_PRICE);
}

static void short_buffers(void) {
    reset();
    CHECK(max_profit_trades_u32(TICKS, 6, NULL, NULL, 0, &out.count) == MAX_PROFIT_SHORT_BUFFER && out.count == 2);
    reset();
    CHECK(max_profit_trades_f64(DOUBLES, 6, NULL, out.trades, 1, &out.count) == MAX_PROFIT_SHORT_BUFFER);
    CHECK(out.count == 2 && untouched(out.trades + 1, 5 * sizeof *out.trades));
    CHECK(max_profit_trades_f64(DOUBLES, 6, NULL, out.trades, 2, &out.count) == MAX_PROFIT_OK && out.count == 2);
}

static void rules_built_by_hand(void) {
    max_profit_rules rules = {.struct_size = sizeof rules, .fee = 1};
    rules_refused(&rules, MAX_PROFIT_BAD_STRUCT_SIZE);
    CHECK(strstr(max_profit_status_message(MAX_PROFIT_BAD_STRUCT_SIZE), "max_profit_rules_init"));
    rules.max_trades = 1;
    CHECK(max_profit_f64(DOUBLES, 6, &rules, &out.doubles) == MAX_PROFIT_OK && out.doubles == 4);
    rules.max_trades = 0, rules.struct_size = offsetof(max_profit_rules, set_up);
    CHECK(max_profit_f64(DOUBLES, 6, &rules, &out.doubles) == MAX_PROFIT_OK && out.doubles == 0);

    REFUSED(max_profit_rules_init(NULL, sizeof rules), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_rules_init(ASKEW(&out.rules), sizeof rules), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_rules_init(&out.rules, 0), MAX_PROFIT_BAD_STRUCT_SIZE);
    REFUSED(max_profit_rules_init(&out.rules, sizeof rules + 8), MAX_PROFIT_BAD_STRUCT_SIZE);
    /* On a 64-bit system, the second is also the size of a binding that takes size_t for int. */
    REFUSED(max_profit_rules_init(&out.rules, offsetof(max_profit_rules, min_hold)), MAX_PROFIT_BAD_STRUCT_SIZE);
    REFUSED(max_profit_rules_init(&out.rules, offsetof(max_profit_rules, set_up)), MAX_PROFIT_BAD_STRUCT_SIZE);
    CHECK(max_profit_rules_init(&out.rules, sizeof rules) == MAX_PROFIT_OK && out.rules.struct_size == sizeof rules);
    CHECK(max_profit_f64(DOUBLES, 6, &out.rules, &out.doubles) == MAX_PROFIT_OK && out.doubles == 7);
    out.rules.max_trades = 0;
    CHECK(max_profit_f64(DOUBLES, 6, &out.rules, &out.doubles) == MAX_PROFIT_OK && out.doubles == 0);
}

static void the_largest_signed_limit_is_no_limit(void) {
    max_profit_rules rules = FREE;
    rules.max_trades = PTRDIFF_MAX;
    CHECK(max_profit_stream_init(&out.stream, &rules) == MAX_PROFIT_OK);
    CHECK(max_profit_grade(DOUBLES, DOUBLES, 6, &rules, FLAT, out.regrets) == MAX_PROFIT_OK);
    CHECK(max_profit_frontier(DOUBLES, DOUBLES, 6, &rules, out.regrets, 3) == MAX_PROFIT_OK);
    CHECK(max_profit_regrets(DOUBLES, DOUBLES, 6, &rules, out.regrets) == MAX_PROFIT_OK);
    rules.min_hold = 4;
    CHECK(max_profit_u32(TICKS, 6, &rules, &out.ticks) == MAX_PROFIT_OK && out.ticks == 3);
    rules.flags = MAX_PROFIT_COMPOUND | MAX_PROFIT_ALLOW_SHORT;
    CHECK(max_profit_f64(DOUBLES, 6, &rules, &out.doubles) == MAX_PROFIT_OK);
}

static void the_padding_of_a_trade_is_zero(void) {
    max_profit_trade expected;
    memset(&expected, 0, sizeof expected);
    expected.entry = 1, expected.exit = 2, expected.side = 1;
    reset();
    CHECK(max_profit_trades_u32(TICKS, 6, NULL, out.trades, 6, &out.count) == MAX_PROFIT_OK);
    CHECK(memcmp(out.trades, &expected, sizeof expected) == 0);
    reset();
    CHECK(max_profit_stream_init(&out.stream, NULL) == MAX_PROFIT_OK);
    CHECK(max_profit_stream_push(&out.stream, DOUBLES, DOUBLES, 3, NULL, 0, NULL) == MAX_PROFIT_OK);
    CHECK(max_profit_stream_progress(&out.stream, &out.progress) == MAX_PROFIT_OK);
    CHECK(memcmp(&out.progress.open, &expected, sizeof expected) == 0);
    CHECK(max_profit_stream_push(&out.stream, DOUBLES + 3, DOUBLES + 3, 1, out.trades, 6, &out.count) == MAX_PROFIT_OK);
    CHECK(memcmp(out.trades, &expected, sizeof expected) == 0);
}

static void bad_trades(void) {
    const max_profit_trade second[] = {{1, 3, 1}, {4, 3, 1}, {3, 3, 1}, {3, 6, 1}, {3, SIZE_MAX, 1}, {3, 4, 0}, {3, 4, 257}};
    for (size_t i = 0; i < sizeof second / sizeof *second; i++) {
        const max_profit_trade trades[] = {{0, 2, -1}, second[i]};
        REFUSED(max_profit_positions(trades, 2, out.positions, 6), MAX_PROFIT_BAD_TRADES);
    }
}

static void regrets_and_streams(void) {
    max_profit_rules bounded[] = {FREE, FREE, FREE, FREE};
    bounded[0].max_trades = 0, bounded[1].max_trades = PTRDIFF_MAX - 1, bounded[2].min_gap = 1, bounded[3].min_hold = 2;
    for (size_t i = 0; i < 4; i++) {
        REFUSED(max_profit_frontier(DOUBLES, DOUBLES, 6, &bounded[i], out.regrets, 6), MAX_PROFIT_UNSUPPORTED_RULES);
        if (i < 2) REFUSED(max_profit_settled_at(DOUBLES, DOUBLES, 6, &bounded[i], out.bars), MAX_PROFIT_UNSUPPORTED_RULES);
        REFUSED(max_profit_regrets(DOUBLES, DOUBLES, 6, &bounded[i], out.regrets), MAX_PROFIT_UNSUPPORTED_RULES);
        REFUSED(max_profit_stream_init(&out.stream, &bounded[i]), MAX_PROFIT_UNSUPPORTED_RULES);
    }
    REFUSED(max_profit_regrets(DOUBLES, DOUBLES, 6, NULL, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_regrets(DOUBLES, DOUBLES, 5, NULL, ASKEW(out.regrets)), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_regrets(DOUBLES, DOUBLES, PTRDIFF_MAX / 72 + 1, NULL, out.regrets), MAX_PROFIT_BAD_LENGTH);
    CHECK(max_profit_regrets(NULL, NULL, 0, NULL, NULL) == MAX_PROFIT_OK);
    REFUSED(max_profit_frontier(DOUBLES, DOUBLES, 6, NULL, NULL, 1), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_frontier(DOUBLES, DOUBLES, 6, NULL, out.regrets, SIZE_MAX), MAX_PROFIT_BAD_LENGTH);
    REFUSED(max_profit_settled_at(DOUBLES, DOUBLES, 5, NULL, ASKEW(out.bars)), MAX_PROFIT_MISALIGNED);
    CHECK(max_profit_settled_at(NULL, NULL, 0, NULL, NULL) == MAX_PROFIT_OK);

    max_profit_stream stream = {{0}};
    REFUSED(max_profit_stream_push(&stream, DOUBLES, DOUBLES, 6, out.trades, 6, &out.count), MAX_PROFIT_BAD_STREAM);
    REFUSED(max_profit_stream_progress(&stream, &out.progress), MAX_PROFIT_BAD_STREAM);
    REFUSED(max_profit_stream_init(NULL, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_stream_init(ASKEW(&out.stream), NULL), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_stream_push(NULL, NULL, NULL, 0, NULL, 0, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_stream_progress(NULL, &out.progress), MAX_PROFIT_NULL_POINTER);
    CHECK(max_profit_stream_init(&stream, NULL) == MAX_PROFIT_OK);
    REFUSED(max_profit_stream_progress(&stream, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_stream_push(&stream, DOUBLES, DOUBLES, 6, out.trades, 6, NULL), MAX_PROFIT_NULL_POINTER);

    CHECK(max_profit_stream_push(&stream, DOUBLES, DOUBLES, 6, NULL, 0, &out.count) == MAX_PROFIT_SHORT_BUFFER);
    CHECK(out.count == 2 && max_profit_stream_progress(&stream, &out.progress) == MAX_PROFIT_OK);
    CHECK(out.progress.bars == 0 && out.progress.profit == 0 && out.progress.open.side == 0);
    CHECK(max_profit_stream_push(&stream, DOUBLES, DOUBLES, 6, NULL, 0, NULL) == MAX_PROFIT_OK);
    CHECK(max_profit_stream_push(&stream, NULL, NULL, 0, NULL, 0, &out.count) == MAX_PROFIT_OK && out.count == 0);
    CHECK(max_profit_stream_progress(&stream, &out.progress) == MAX_PROFIT_OK);
    CHECK(out.progress.bars == 6 && out.progress.profit == 7 && out.progress.settled == 5);
}

static void grades(void) {
    max_profit_rules rules = FREE;
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 6, NULL, NULL, out.regrets), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 6, NULL, FLAT, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 5, NULL, ASKEW(FLAT), out.regrets), MAX_PROFIT_MISALIGNED);
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 6, NULL, DOUBLES, out.regrets), MAX_PROFIT_BAD_POSITION);
    rules.flags = MAX_PROFIT_COMPOUND | MAX_PROFIT_ALLOW_SHORT;
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 2, &rules, (const double[]){0.5, 0}, out.regrets), MAX_PROFIT_BAD_POSITION);
    CHECK(max_profit_grade(NULL, NULL, 0, &rules, NULL, NULL) == MAX_PROFIT_OK);
    rules.max_trades = 2;
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 6, &rules, FLAT, out.regrets), MAX_PROFIT_UNSUPPORTED_RULES);
    rules = FREE, rules.min_gap = 1;
    REFUSED(max_profit_grade(DOUBLES, DOUBLES, 6, &rules, FLAT, out.regrets), MAX_PROFIT_UNSUPPORTED_RULES);
}

static void summaries(void) {
    const double holed[] = {1, NAN, 3}, sweep[] = {1, 1, 1, 0, 0, -1};
    max_profit_rules rules = FREE;
    REFUSED(max_profit_summarize(DOUBLES, DOUBLES, 6, NULL, NULL, 1, out.summaries), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_summarize(DOUBLES, DOUBLES, 6, NULL, FLAT, 1, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_summarize(DOUBLES, DOUBLES, 2, NULL, FLAT, SIZE_MAX / 2 + 1, out.summaries), MAX_PROFIT_BAD_LENGTH);
    REFUSED(max_profit_summarize(holed, holed, 3, NULL, sweep, 2, out.summaries), MAX_PROFIT_BAD_POSITION);
    REFUSED(max_profit_summarize(holed, holed, 3, NULL, sweep + 2, 1, out.summaries), MAX_PROFIT_BAD_POSITION);
    const double fall[] = {1e308, -1e308};
    REFUSED(max_profit_summarize(fall, fall, 2, NULL, sweep, 1, out.summaries), MAX_PROFIT_OVERFLOW);
    rules.flags = MAX_PROFIT_ALLOW_SHORT;
    CHECK(max_profit_summarize(holed, holed, 3, &rules, sweep, 2, out.summaries) == MAX_PROFIT_OK);
    CHECK(out.summaries[0].earned == 2 && out.summaries[0].capture == 1 && out.summaries[1].trades == 0);
    const double cut_off[] = {1, 3, NAN};
    CHECK(max_profit_summarize(cut_off, cut_off, 3, NULL, sweep, 1, out.summaries) == MAX_PROFIT_OK && out.summaries[0].earned == 2);
    CHECK(max_profit_summarize(DOUBLES, DOUBLES, 6, NULL, NULL, 0, NULL) == MAX_PROFIT_OK);
    CHECK(max_profit_summarize(NULL, NULL, 0, NULL, NULL, 2, out.summaries) == MAX_PROFIT_OK && out.summaries[0].earned == 0);
    rules.min_gap = 1;
    REFUSED(max_profit_summarize(DOUBLES, DOUBLES, 6, &rules, FLAT, 1, out.summaries), MAX_PROFIT_UNSUPPORTED_RULES);
}

static void the_bar_of_a_fault(void) {
    const double bid[] = {1, 3, 0, 0, INFINITY}, ask[] = {1, 2, 1, 1, INFINITY}, held[] = {0, 1, NAN, 2, 0, 0};
    max_profit_rules rules = FREE;
    size_t bar;
    rules.flags = MAX_PROFIT_COMPOUND;
    CHECK(max_profit_check(bid, ask, 5, &rules, NULL, &bar) == MAX_PROFIT_INFINITE_PRICE && bar == 4);
    CHECK(max_profit_check(bid, ask, 4, &rules, NULL, &bar) == MAX_PROFIT_NON_POSITIVE_PRICE && bar == 2);
    CHECK(max_profit_check(bid, ask, 4, NULL, held, &bar) == MAX_PROFIT_CROSSED_QUOTE && bar == 1);
    CHECK(max_profit_check(DOUBLES, DOUBLES, 6, NULL, held, &bar) == MAX_PROFIT_BAD_POSITION && bar == 2);
    rules.min_gap = 2;
    CHECK(max_profit_check(DOUBLES, DOUBLES, 6, &rules, NULL, &bar) == MAX_PROFIT_OK && bar == 6);
    CHECK(max_profit_check(DOUBLES, DOUBLES, 5, &rules, FLAT, &bar) == MAX_PROFIT_UNSUPPORTED_RULES && bar == 5);
    CHECK(max_profit_check(DOUBLES, DOUBLES, 6, NULL, NULL, NULL) == MAX_PROFIT_NULL_POINTER);

    const int32_t with_a_bar[] = {MAX_PROFIT_INFINITE_PRICE, MAX_PROFIT_NON_POSITIVE_PRICE, MAX_PROFIT_CROSSED_QUOTE, MAX_PROFIT_BAD_POSITION};
    for (size_t i = 0; i < 4; i++) CHECK(strstr(max_profit_status_message(with_a_bar[i]), "max_profit_check()"));
    CHECK(strstr(max_profit_status_message(MAX_PROFIT_BAD_POSITION), "NaN"));
}

static void surrogate_refused(const double *prices, size_t len, uint64_t flags, const uint8_t *coins, max_profit_status status) {
    REFUSED(max_profit_surrogate(prices, len, flags, coins, out.regrets), status);
    REFUSED(max_profit_surrogate_bars(prices, len / 4, flags, coins, out.regrets), status);
}

static void surrogates(void) {
    const uint8_t coins[8] = {0, 0, 255, 0, 0, 0, 0, 0};
    surrogate_refused(NULL, 4, 0, coins, MAX_PROFIT_NULL_POINTER);
    surrogate_refused(DOUBLES, 4, 0, NULL, MAX_PROFIT_NULL_POINTER);
    surrogate_refused(ASKEW(DOUBLES), 4, 0, coins, MAX_PROFIT_MISALIGNED);
    surrogate_refused(DOUBLES, SIZE_MAX, 0, coins, MAX_PROFIT_BAD_LENGTH);
    surrogate_refused(DOUBLES, 4, MAX_PROFIT_ALLOW_SHORT, coins, MAX_PROFIT_UNKNOWN_FLAG);
    surrogate_refused((const double[]){1, INFINITY, 1, 1}, 4, 0, coins, MAX_PROFIT_INFINITE_PRICE);
    surrogate_refused((const double[]){1, 1, 0, 1}, 4, MAX_PROFIT_COMPOUND, coins, MAX_PROFIT_NON_POSITIVE_PRICE);
    const double wild[] = {100, 101, 1e300, 102, 103, 101, 104, 100};
    REFUSED(max_profit_surrogate(wild, 8, MAX_PROFIT_COMPOUND, coins, out.regrets), MAX_PROFIT_OVERFLOW);
    CHECK(max_profit_surrogate(NULL, 0, 0, NULL, NULL) == MAX_PROFIT_OK);
}

static const max_profit_fill FILLS[] = {{1, 0, 1, 10, 0}, {2, 0, 5, -20, 0.5}};
static const max_profit_account ACCOUNT = {.struct_size = sizeof ACCOUNT, .cash = 100};

static void account_refused(const max_profit_account *account, max_profit_status status) {
    REFUSED(max_profit_grade_run(DOUBLES, 6, 1, FILLS, 2, account, out.summaries), status);
    REFUSED(max_profit_grade_trades(DOUBLES, 6, 1, FILLS, 2, account, out.rows, 2, &out.count), status);
}

static void run_refused(const double *closes, size_t len, size_t assets, const max_profit_fill *fills, size_t count,
                        max_profit_status status) {
    REFUSED(max_profit_grade_run(closes, len, assets, fills, count, &ACCOUNT, out.summaries), status);
    REFUSED(max_profit_grade_trades(closes, len, assets, fills, count, &ACCOUNT, out.rows, 2, &out.count), status);
    REFUSED(max_profit_least_cash(closes, len, assets, fills, count, &out.doubles), status);
}

static void runs(void) {
    run_refused(NULL, 6, 1, FILLS, 2, MAX_PROFIT_NULL_POINTER);
    run_refused(DOUBLES, 6, 1, NULL, 2, MAX_PROFIT_NULL_POINTER);
    run_refused(DOUBLES, 6, 1, ASKEW(FILLS), 1, MAX_PROFIT_MISALIGNED);
    run_refused(DOUBLES, SIZE_MAX / 2 + 1, 2, FILLS, 2, MAX_PROFIT_BAD_LENGTH);
    run_refused(DOUBLES, 6, 1, FILLS, SIZE_MAX, MAX_PROFIT_BAD_LENGTH);
    run_refused((const double[]){1, 2, 3, 4, 5, 0}, 3, 2, FILLS, 2, MAX_PROFIT_NON_POSITIVE_PRICE);
    run_refused((const double[]){1, 2, INFINITY}, 3, 1, NULL, 0, MAX_PROFIT_INFINITE_PRICE);
    run_refused(DOUBLES, 6, 1, (const max_profit_fill[]){{0, 0, 1e200, 1e200, 0}}, 1, MAX_PROFIT_OVERFLOW);
    REFUSED(max_profit_grade_run(DOUBLES, 6, 1, FILLS, 2, &ACCOUNT, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_grade_trades(DOUBLES, 6, 1, FILLS, 2, &ACCOUNT, out.rows, 2, NULL), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_least_cash(DOUBLES, 6, 1, FILLS, 2, NULL), MAX_PROFIT_NULL_POINTER);

    CHECK(max_profit_grade_run(NULL, 0, SIZE_MAX, NULL, 0, &ACCOUNT, out.summaries) == MAX_PROFIT_OK);
    CHECK(out.summaries[0].earned == 0 && out.summaries[0].ceiling == 0 && isnan(out.summaries[0].capture));
    reset();
    CHECK(max_profit_grade_trades(DOUBLES, 6, 1, FILLS, 2, &ACCOUNT, out.rows, 1, &out.count) == MAX_PROFIT_SHORT_BUFFER);
    CHECK(out.count == 2 && out.rows[0].exit == 2 && untouched(out.rows + 1, sizeof *out.rows));
}

static void bad_accounts(void) {
    const double bad[] = {0, -1, NAN, INFINITY};
    max_profit_account account = ACCOUNT;
    account_refused(NULL, MAX_PROFIT_NULL_POINTER);
    account_refused(ASKEW(&ACCOUNT), MAX_PROFIT_MISALIGNED);
    account.struct_size = 0;
    account_refused(&account, MAX_PROFIT_BAD_STRUCT_SIZE);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        account = ACCOUNT, account.cash = bad[i];
        account_refused(&account, MAX_PROFIT_BAD_CASH);
    }
    account = ACCOUNT, account.flags = MAX_PROFIT_COMPOUND;
    account_refused(&account, MAX_PROFIT_UNKNOWN_FLAG);
    account = ACCOUNT, account.fee_rate = 0.001;
    account_refused(&account, MAX_PROFIT_CONFLICTING_RULES);
    account.flags = MAX_PROFIT_REPLACE_FEES, account.fee_rate = 1;
    account_refused(&account, MAX_PROFIT_BAD_FEE_RATE);
}

static void bad_fills(void) {
    const max_profit_fill second[] = {{0, 0, 5, 1, 0},   {6, 0, 5, 1, 0},   {2, 1, 5, 1, 0},        {2, 0, 0, 1, 0},
                                      {2, 0, NAN, 1, 0}, {2, 0, 5, NAN, 0}, {2, 0, 5, 1, INFINITY}, {2, 0, INFINITY, 1, 0}};
    for (size_t i = 0; i < sizeof second / sizeof *second; i++) {
        max_profit_fill fills[] = {FILLS[0], second[i]};
        run_refused(DOUBLES, 6, 1, fills, 2, MAX_PROFIT_BAD_FILL);
        CHECK(max_profit_check_fills(6, 1, fills, 2, &out.count) == MAX_PROFIT_BAD_FILL && out.count == 1);
        fills[1].size = 0;
        CHECK(max_profit_check_fills(6, 1, fills, 2, &out.count) == MAX_PROFIT_OK && out.count == 2);
        CHECK(max_profit_least_cash(DOUBLES, 6, 1, fills, 2, &out.doubles) == MAX_PROFIT_OK && out.doubles == 10);
    }
    REFUSED(max_profit_check_fills(6, 1, NULL, 2, &out.count), MAX_PROFIT_NULL_POINTER);
    REFUSED(max_profit_check_fills(6, 1, FILLS, 2, NULL), MAX_PROFIT_NULL_POINTER);
}

static void messages(void) {
    for (int32_t a = -1; a <= MAX_PROFIT_BAD_CASH; a++)
        for (int32_t b = -1; b < a; b++)
            CHECK(strcmp(max_profit_status_message(a), max_profit_status_message(b)) != 0);
    CHECK(strstr(max_profit_status_message(INT32_MIN), "unknown status"));
    CHECK(strstr(max_profit_status_message(INT32_MAX), "unknown status"));

    char version[32];
    sprintf(version, "%d.%d.%d", MAX_PROFIT_VERSION_MAJOR, MAX_PROFIT_VERSION_MINOR, MAX_PROFIT_VERSION_PATCH);
    CHECK(strcmp(version, max_profit_version()) == 0);
}

int main(void) {
    plain_call();
    pointers_and_lengths();
    bad_rules();
    bad_prices();
    short_buffers();
    rules_built_by_hand();
    the_largest_signed_limit_is_no_limit();
    the_padding_of_a_trade_is_zero();
    bad_trades();
    regrets_and_streams();
    grades();
    summaries();
    the_bar_of_a_fault();
    surrogates();
    runs();
    bad_accounts();
    bad_fills();
    messages();
    return 0;
}
