/* `make bench`: times the shared library against its baselines, and prints Markdown tables.
 * Arguments, if any, pick the tables: plain, rules, scaling, shapes. */
#include "baselines.h"
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ANY MAX_PROFIT_UNLIMITED
#define SHORTS MAX_PROFIT_ALLOW_SHORT
#define RULES(limit, gap, fee, rate, flags) {sizeof(max_profit_rules), limit, gap, fee, rate, flags}

enum { MILLION = 1000000, MAX_LIMIT = 10000 };
typedef double runner(const call *);

static double plain(const call *c) {
    uint64_t (*function)(const uint32_t *, size_t) = c->plain, profit = 0;
    const uint32_t *ticks = c->prices->ticks;
    for (size_t len = c->prices->len, left = c->repeats; left > 0; left--) profit = function(ticks, len);
    return (double)profit;
}

static double profit_u32(const call *c) {
    uint64_t profit;
    must_succeed(max_profit_u32(c->prices->ticks, c->prices->len, &c->rules, &profit));
    return (double)profit;
}

static double profit_f64(const call *c) {
    double profit;
    must_succeed(max_profit_f64(c->prices->quotes, c->prices->len, &c->rules, &profit));
    return profit;
}

static double trades_u32(const call *c) {
    const series *s = c->prices;
    size_t count;
    must_succeed(max_profit_trades_u32(s->ticks, s->len, &c->rules, s->trades, s->len, &count));
    return (double)count;
}

static double trades_f64(const call *c) {
    const series *s = c->prices;
    size_t count;
    must_succeed(max_profit_trades_f64(s->quotes, s->len, &c->rules, s->trades, s->len, &count));
    return (double)count;
}

static double loop_u32(const call *c) {
    return (double)cash_held_u32(c->prices->ticks, c->prices->len, (int64_t)c->rules.fee);
}

static double loop_f64(const call *c) {
    return cash_held_f64(c->prices->quotes, c->prices->len, c->rules.fee_rate);
}

static double loop_logs(const call *c) {
    return cash_held_logs(c->prices->quotes, c->prices->len, c->rules.fee_rate);
}

static double loop_rises(const call *c) { return sum_rises_f64(c->prices->quotes, c->prices->len); }

static double loop_runs(const call *c) {
    return (double)valleys_and_peaks(c->prices->ticks, c->prices->len, c->prices->trades);
}

static double loop_table(const call *c) {
    static int64_t scratch[2 * (MAX_LIMIT + 1)];
    return (double)table_of_trades(c->prices->ticks, c->prices->len, c->rules.max_trades, scratch);
}

static call with_rules(runner *run, const series *prices, max_profit_rules rules) {
    return (call){.run = run, .prices = prices, .rules = rules, .repeats = 1};
}

/* Ends a row with the two times and their ratio. A target of 0 is none. */
static void print_ratio(const call *library, const call *baseline, double target) {
    double ratio = baseline->ns_per_price / library->ns_per_price;
    printf(" %.3f | %.3f | %.2fx |", library->ns_per_price, baseline->ns_per_price, ratio);
    if (target > 0) printf(" %gx%s", target, ratio < target ? ", missed" : "");
    puts(" |");
}

static void plain_table(void) {
    static const struct {
        size_t len;
        const char *name;
        uint64_t (*baseline)(const uint32_t *, size_t);
        double target;
    } rows[] = {
        {8, "textbook `if`", textbook_if, 0.8},
        {1000, "textbook `if`", textbook_if, 0},
        {1000, "branch-free", branch_free, 2},
        {30000, "textbook `if`", textbook_if, 0},
        {30000, "branch-free", branch_free, 2},
#ifdef __x86_64__
        {1000, "branch-free, no AVX-512", branch_free_without_avx512, 0},
        {30000, "branch-free, no AVX-512", branch_free_without_avx512, 0},
#endif
        {1 << 26, "textbook `if`", textbook_if, 0},
        {1 << 26, "only reading", read_only, 0.9},
    };
    puts("| prices | baseline | library | baseline | speed | target |\n| --: | --- | --: | --: | --: | --- |");
    for (size_t i = 0; i < COUNT(rows); i++) {
        series walk = {.len = rows[i].len, .ticks = make_ticks(WALK, rows[i].len)};
        call ours = {.run = plain, .prices = &walk, .plain = max_profit, .repeats = 1 + 4 * MILLION / walk.len};
        call calls[] = {ours, ours};
        calls[1].plain = rows[i].baseline;
        race(calls, 2);
        if (rows[i].baseline != read_only) must_agree(&calls[0], &calls[1]);
        printf("| %zu | %s |", walk.len, rows[i].name);
        print_ratio(&calls[0], &calls[1], rows[i].target);
        free_series(&walk);
    }
}

static const struct {
    const char *name;
    runner *library;
    max_profit_rules rules;
    const char *baseline_name;
    runner *baseline;
    double target;
} CALLS[] = {
    {"`u32`, fee 20", profit_u32, RULES(ANY, 0, 20, 0, 0), "cash and held", loop_u32, 4},
    {"`f64`, rate 0.0001", profit_f64, RULES(ANY, 0, 0, 1e-4, 0), "cash and held", loop_f64, 2.5},
    {"`f64`", profit_f64, MAX_PROFIT_RULES_INIT, "sum of rises", loop_rises, 2},
    {"`trades_u32`", trades_u32, MAX_PROFIT_RULES_INIT, "valleys and peaks", loop_runs, 2},
    {"`u32`, limit 1", profit_u32, RULES(1, 0, 0, 0, 0), "O(nk) table", loop_table, 1},
    {"`u32`, limit 2", profit_u32, RULES(2, 0, 0, 0, 0), "O(nk) table", loop_table, 0},
    {"`u32`, limit 10,000", profit_u32, RULES(MAX_LIMIT, 0, 0, 0, 0), "O(nk) table", loop_table, 200},
    {"`f64`, compounding, rate 0.0001", profit_f64, RULES(ANY, 0, 0, 1e-4, MAX_PROFIT_COMPOUND),
     "cash and held on `log`", loop_logs, 0},
    {"`trades_f64`", trades_f64, MAX_PROFIT_RULES_INIT, NULL, NULL, 0},
    {"`trades_u32`, fee 20", trades_u32, RULES(ANY, 0, 20, 0, 0), NULL, NULL, 0},
    {"`trades_f64`, rate 0.0001", trades_f64, RULES(ANY, 0, 0, 1e-4, 0), NULL, NULL, 0},
    {"`trades_f64`, compounding, rate 0.0001", trades_f64, RULES(ANY, 0, 0, 1e-4, MAX_PROFIT_COMPOUND), NULL, NULL, 0},
    {"`u32`, shorts, gap 3, fee 5", profit_u32, RULES(ANY, 3, 5, 0, SHORTS), NULL, NULL, 0},
    {"`trades_u32`, limit 10,000", trades_u32, RULES(MAX_LIMIT, 0, 0, 0, 0), NULL, NULL, 0},
    {"`trades_u32`, shorts, gap 3, fee 5, limit 100", trades_u32, RULES(100, 3, 5, 0, SHORTS), NULL, NULL, 0},
    {"`trades_f64`, rate 0.0001, limit 100", trades_f64, RULES(100, 0, 0, 1e-4, 0), NULL, NULL, 0},
    {"`trades_f64`, compounding, gap 3, limit 100", trades_f64, RULES(100, 3, 0, 0, MAX_PROFIT_COMPOUND), NULL, NULL, 0},
};

static void rules_table(void) {
    series walk = make_series(WALK, MILLION);
    puts("| call | baseline | library | baseline | speed | target |\n| --- | --- | --: | --: | --: | --- |");
    for (size_t i = 0; i < COUNT(CALLS); i++) {
        if (!CALLS[i].baseline) continue;
        call calls[] = {with_rules(CALLS[i].library, &walk, CALLS[i].rules),
                        with_rules(CALLS[i].baseline, &walk, CALLS[i].rules)};
        race(calls, 2);
        must_agree(&calls[0], &calls[1]);
        printf("| %s | %s |", CALLS[i].name, CALLS[i].baseline_name);
        print_ratio(&calls[0], &calls[1], CALLS[i].target);
    }
    free_series(&walk);
}

static void scaling_table(void) {
    static const double targets[] = {0, 3, 15, 15};
    static const size_t compared_with[] = {0, 0, 0, 1};
    series walks[] = {make_series(WALK, MILLION), make_series(WALK, 10 * MILLION)};
    call calls[4];
    for (size_t i = 0; i < COUNT(calls); i++)
        calls[i] = with_rules(trades_u32, &walks[i / 2], (max_profit_rules)RULES(i % 2 ? MAX_LIMIT : 100, 3, 5, 0, SHORTS));
    race(calls, COUNT(calls));
    puts("| row | prices | limit | library | time | target |\n| --: | --: | --: | --: | --- | --- |");
    for (size_t i = 0; i < COUNT(calls); i++) {
        const call *c = &calls[i], *base = &calls[compared_with[i]];
        double cost = c->ns_per_price * (double)c->prices->len / (base->ns_per_price * (double)base->prices->len);
        printf("| %zu | %zu | %zu | %.1f |", i + 1, c->prices->len, c->rules.max_trades, c->ns_per_price);
        if (i == 0) puts(" | |");
        else printf(" %.2fx row %zu | at most %gx%s |\n", cost, compared_with[i] + 1, targets[i], cost > targets[i] ? ", missed" : "");
    }
    free_series(&walks[0]);
    free_series(&walks[1]);
}

static void shapes_table(void) {
    series shapes[SHAPES];
    for (int kind = 0; kind < SHAPES; kind++) shapes[kind] = make_series((shape)kind, MILLION);
    puts("| call | walk | flat | rising | zigzag |\n| --- | --: | --: | --: | --: |");
    for (size_t i = 0; i < COUNT(CALLS); i++) {
        printf("| %s |", CALLS[i].name);
        for (int kind = 0; kind < SHAPES; kind++) {
            call timed = with_rules(CALLS[i].library, &shapes[kind], CALLS[i].rules);
            race(&timed, 1);
            printf(" %.2f |", timed.ns_per_price);
        }
        putchar('\n');
    }
    for (int kind = 0; kind < SHAPES; kind++) free_series(&shapes[kind]);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } tables[] = {{"plain", plain_table}, {"rules", rules_table}, {"scaling", scaling_table}, {"shapes", shapes_table}};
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
