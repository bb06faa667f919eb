/* `make bench`: times the shared library against its baselines, and prints Markdown tables.
 * Arguments, if any, pick the tables: labels, spacing, regrets-and-stream, plain, rules,
 * limits, frontier, wild-frontier, scaling, jobs. */
#include "baselines.h"
#include "calls.h"
#include "jobs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ANY MAX_PROFIT_UNLIMITED
#define SHORTS MAX_PROFIT_ALLOW_SHORT
#define COMPOUND MAX_PROFIT_COMPOUND
#define RULES(limit, gap, fee, rate, flags) {sizeof(max_profit_rules), limit, gap, fee, rate, flags, 0, 0}
#define HOLDING(hold, rate) {sizeof(max_profit_rules), ANY, 0, 0, rate, 0, hold, 0}

/* An O(nk) baseline takes the same time for each price, so it is timed on this many cells. */
enum { MILLION = 1000000, TABLE_CELLS = 100 * MILLION };

typedef struct {
    const entrant *library, *baseline;
    max_profit_rules rules;
} row;

static call with_rules(const entrant *who, series prices, max_profit_rules rules) {
    return (call){.run = who->run, .score = who->score, .prices = prices, .rules = rules, .repeats = 1};
}

/* Races a row on one series, checks the answers and prints the speed. */
static void measure(const row *r, series prices, int with_times) {
    call calls[] = {with_rules(r->library, prices, r->rules), with_rules(r->baseline, prices, r->rules)};
    call *baseline = &calls[1];
    int is_table = r->baseline == &TABLE_U32 || r->baseline == &TABLE_F64 || r->baseline == &LABEL_LOOP_EACH;
    if (is_table && TABLE_CELLS / r->rules.max_trades < prices.len) baseline->prices.len = TABLE_CELLS / r->rules.max_trades;
    race(calls, 2);
    print_speed(calls, with_times);

    if (r->library == &GRADE_RUN) {
        must_agree(calls[0].answer, earned_by_strategy(&calls[0]));
        return;
    }
    /* No other call gives this answer. It is held between that of long trades and the ceiling. */
    if ((r->library == &FRONTIER || r->library == &FRONTIER_2520) && r->rules.flags & SHORTS) {
        if (r->library == &FRONTIER_2520) prices.len = 2520;
        call longs = with_rules(&PROFIT_F64, prices, r->rules), any = longs;
        longs.rules.flags = COMPOUND;
        any.rules.max_trades = ANY;
        must_agree(calls[0].answer, fmin(fmax(calls[0].answer, answer_of(&longs)), answer_of(&any)));
        return;
    }
    /* Where a baseline does less than the call, the answer is held against another that does the same. */
    call ours = with_rules(r->library, baseline->prices, r->rules);
    int is_spaced = r->rules.min_gap || r->rules.min_hold;
    int asks_more = r->rules.flags || r->rules.max_trades != ANY || is_spaced;
    if ((r->baseline == &LABEL_LOOP || r->baseline == &GRADE_LOOP) && asks_more)
        *baseline = with_rules(&PROFIT_F64, prices, r->rules);
    if (r->library == &SETTLED_AT && is_spaced) {
        check_settled_labels(&ours);
        return;
    }
    if (r->library == &SETTLED_AT) *baseline = with_rules(&SETTLED_BY_STREAM, prices, r->rules);
    must_agree(answer_of(&ours), answer_of(baseline));
}

static void print_call(const row *r) {
    printf("| %s", r->library->name);
    if (r->rules.flags & COMPOUND) fputs(", compounding", stdout);
    if (r->rules.flags & SHORTS) fputs(", shorts", stdout);
    if (r->rules.min_gap) printf(", gap %zu", r->rules.min_gap);
    if (r->rules.min_hold) printf(", hold %zu", r->rules.min_hold);
    if (r->rules.fee > 0) printf(", fee %g", r->rules.fee);
    if (r->rules.fee_rate > 0) printf(", rate %g", r->rules.fee_rate);
    if (r->rules.max_trades != ANY) printf(", limit %zu", r->rules.max_trades);
    printf(" | %s |", r->baseline->name);
}

static void on_every_shape(const row *rows, size_t count) {
    series shapes[SHAPES];
    for (int kind = 0; kind < SHAPES; kind++) shapes[kind] = make_series((shape)kind, MILLION, 1);
    puts("| call | baseline | our time | its time | speed | flat | rising | zigzag | decline |");
    puts("| --- | --- | --: | --: | --: | --: | --: | --: | --: |");
    for (const row *r = rows; r < rows + count; r++) {
        print_call(r);
        for (int kind = 0; kind < SHAPES; kind++) measure(r, shapes[kind], kind == WALK);
        putchar('\n');
    }
    for (int kind = 0; kind < SHAPES; kind++) free_series(&shapes[kind]);
}

static void labels_table(void) {
    static const row rows[] = {
        {&LABELS, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
        {&LABELS, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND)},
        {&LABELS, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, SHORTS)},
        {&LABELS, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND | SHORTS)},
        {&SETTLED_AT, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
        {&SETTLED_AT, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, SHORTS)},
        {&LABELS_BID_ASK, &LABEL_LOOP_BID_ASK, RULES(ANY, 0, 0, 1e-4, 0)},
        {&LABELS_252, &LABEL_LOOP_252, RULES(ANY, 0, 0, 1e-4, 0)},
        {&LABELS_64, &LABEL_LOOP_64, RULES(ANY, 0, 0, 1e-4, 0)},
        {&LABELS_32, &LABEL_LOOP_32, RULES(ANY, 0, 0, 1e-4, 0)},
        {&LABELS_16, &LABEL_LOOP_16, RULES(ANY, 0, 0, 1e-4, 0)},
        {&TRADES_F64, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
        {&TRADES_U32, &LABEL_LOOP_U32, RULES(ANY, 0, 20, 0, 0)},
        {&PROFIT_F64, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, SHORTS)},
        {&TRADES_F64, &LABEL_LOOP, RULES(100, 0, 0, 1e-4, SHORTS)},
    };
    on_every_shape(rows, COUNT(rows));
}

static void spacing_table(void) {
    static const row rows[] = {
        {&LABELS, &HOLD_LOOP, HOLDING(5, 1e-4)},
        {&LABELS, &GAP_LOOP, RULES(ANY, 3, 0, 1e-4, 0)},
        {&LABELS, &HOLD_LOOP, HOLDING(10000, 1e-4)},
        {&LABELS_2520, &HOLD_LOOP_2520, HOLDING(5, 1e-4)},
        {&LABELS_252, &HOLD_LOOP_252, HOLDING(5, 1e-4)},
        {&SETTLED_AT, &LABEL_LOOP, HOLDING(5, 1e-4)},
        {&LABELS, &LABEL_LOOP, RULES(ANY, 3, 0, 1e-4, SHORTS)},
        {&LABELS, &LABEL_LOOP, RULES(ANY, 3, 0, 1e-4, COMPOUND)},
        {&PROFIT_F64, &CASH_HELD_GAP_F64, RULES(ANY, 3, 0, 1e-4, 0)},
        {&PROFIT_U32, &CASH_HELD_GAP, RULES(ANY, 3, 5, 0, SHORTS)},
    };
    on_every_shape(rows, COUNT(rows));
}

static void regrets_and_stream_table(void) {
    static const row rows[] = {
        {&GRADE, &GRADE_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
        {&GRADE, &GRADE_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND | SHORTS)},
        {&GRADE_RUN, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND)},
        {&GRADE_RUN, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND | SHORTS)},
        {&REGRETS, &REGRET_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
        {&STREAM_4096, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
        {&STREAM_1, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, 0)},
    };
    on_every_shape(rows, COUNT(rows));
}

static void plain_table(void) {
    static const struct {
        size_t len;
        const char *name;
        uint64_t (*baseline)(const uint32_t *, size_t);
    } rows[] = {
        {8, "textbook `if`", textbook_if},
        {1000, "branch-free", branch_free},
        {30000, "branch-free", branch_free},
        {1 << 26, "only reading", read_only},
    };
    puts("| prices | baseline | our time | its time | speed |\n| --: | --- | --: | --: | --: |");
    for (size_t i = 0; i < COUNT(rows); i++) {
        series walk = {.len = rows[i].len, .ticks = make_ticks(WALK, rows[i].len, 1)};
        call ours = {.run = PLAIN.run, .prices = walk, .plain = max_profit, .repeats = 1 + 4 * MILLION / walk.len};
        call calls[] = {ours, ours};
        calls[1].plain = rows[i].baseline;
        race(calls, 2);
        if (rows[i].baseline != read_only) must_agree(calls[0].answer, calls[1].answer);
        printf("| %zu | %s |", walk.len, rows[i].name);
        print_speed(calls, 1);
        putchar('\n');
        free_series(&walk);
    }
}

static void rules_table(void) {
    static const row rows[] = {
        {&PROFIT_U32, &CASH_HELD_U32, RULES(ANY, 0, 20, 0, 0)},
        {&PROFIT_F64, &CASH_HELD_F64, RULES(ANY, 0, 0, 1e-4, 0)},
        {&PROFIT_F64, &SUM_OF_RISES, MAX_PROFIT_RULES_INIT},
        {&PROFIT_F64, &CASH_HELD_LOGS, RULES(ANY, 0, 0, 1e-4, COMPOUND)},
        {&TRADES_U32, &RUNS_U32, MAX_PROFIT_RULES_INIT},
        {&TRADES_F64, &RUNS_F64, MAX_PROFIT_RULES_INIT},
    };
    on_every_shape(rows, COUNT(rows));
}

static void limits_table(void) {
    static const row rows[] = {
        {&PROFIT_U32, &SMALL_TABLE, RULES(1, 0, 0, 0, 0)},
        {&PROFIT_U32, &SMALL_TABLE, RULES(2, 0, 0, 0, 0)},
        {&TRADES_U32, &TABLE_U32, RULES(10000, 0, 0, 0, 0)},
        {&TRADES_F64, &TABLE_F64, RULES(100, 0, 0, 1e-4, 0)},
        {&TRADES_U32, &TABLE_U32, RULES(100, 3, 5, 0, SHORTS)},
        {&TRADES_U32, &TABLE_U32, RULES(10000, 3, 5, 0, SHORTS)},
        {&TRADES_F64, &TABLE_F64, RULES(100, 3, 0, 0, COMPOUND)},
    };
    on_every_shape(rows, COUNT(rows));
}

static void frontier_table(void) {
    static const row rows[] = {
        {&FRONTIER, &TABLE_F64, RULES(10000, 0, 0, 1e-4, 0)},
        {&FRONTIER, &LABEL_LOOP_EACH, RULES(10, 0, 0, 1e-4, COMPOUND | SHORTS)},
        {&FRONTIER, &LABEL_LOOP_EACH, RULES(20000, 0, 0, 1e-4, COMPOUND | SHORTS)},
    };
    on_every_shape(rows, COUNT(rows));
}

/* A frontier with shorts takes longer where the prices move further. */
static void wild_frontier_table(void) {
    static const struct {
        row row;
        double step;
    } rows[] = {
        {{&FRONTIER, &LABEL_LOOP_EACH, RULES(1000, 0, 0, 1e-4, COMPOUND | SHORTS)}, 0.001},
        {{&FRONTIER, &LABEL_LOOP_EACH, RULES(20000, 0, 0, 1e-4, COMPOUND | SHORTS)}, 0.001},
        {{&FRONTIER, &LABEL_LOOP, RULES(MILLION, 0, 0, 1e-4, COMPOUND | SHORTS)}, 0.001},
        {{&FRONTIER_2520, &LABEL_LOOP_EACH, RULES(56, 0, 0, 1e-4, COMPOUND | SHORTS)}, 0.01},
    };
    series prices = make_series(WALK, MILLION, 1);
    puts("| call | baseline | a bar moves | our time | its time | speed |\n| --- | --- | --: | --: | --: | --: |");
    for (size_t i = 0; i < COUNT(rows); i++) {
        walk_in_logs(prices.doubles, prices.len, rows[i].step);
        print_call(&rows[i].row);
        printf(" %g%% |", 100 * rows[i].step);
        measure(&rows[i].row, prices, 1);
        putchar('\n');
    }
    free_series(&prices);
}

static void scaling_table(void) {
    static const struct {
        row row;
        shape kind;
        const char *name;
    } rows[] = {
        {{&TRADES_U32, &TABLE_U32, RULES(10000, 3, 5, 0, SHORTS)}, WALK, "walk"},
        {{&FRONTIER, &LABEL_LOOP_EACH, RULES(20000, 0, 0, 1e-4, COMPOUND | SHORTS)}, WALK, "walk"},
        {{&LABELS, &LABEL_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND | SHORTS)}, DECLINE, "decline"},
        {{&GRADE, &GRADE_LOOP, RULES(ANY, 0, 0, 1e-4, COMPOUND | SHORTS)}, DECLINE, "decline"},
    };
    puts("| call | baseline | prices | our time | its time | speed |\n| --- | --- | --- | --: | --: | --: |");
    for (size_t i = 0; i < COUNT(rows); i++) {
        series prices = make_series(rows[i].kind, 10 * MILLION, 1);
        print_call(&rows[i].row);
        printf(" a %s of 10^7 |", rows[i].name);
        measure(&rows[i].row, prices, 1);
        putchar('\n');
        free_series(&prices);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } tables[] = {{"labels", labels_table},
                  {"spacing", spacing_table},
                  {"regrets-and-stream", regrets_and_stream_table},
                  {"plain", plain_table},
                  {"rules", rules_table},
                  {"limits", limits_table},
                  {"frontier", frontier_table},
                  {"wild-frontier", wild_frontier_table},
                  {"scaling", scaling_table},
                  {"jobs", jobs_table}};
    printf("max_profit %s on %s. Times are ns per price.\n", max_profit_version(), max_profit_backend());
    for (size_t i = 0; i < COUNT(tables); i++) {
        int wanted = argc == 1;
        for (int arg = 1; arg < argc; arg++) wanted |= strcmp(argv[arg], tables[i].name) == 0;
        if (!wanted) continue;
        printf("\n%s\n\n", tables[i].name);
        tables[i].print();
    }
    return 0;
}
