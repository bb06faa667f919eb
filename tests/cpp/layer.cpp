// Every call of max_profit.hpp, on the worked series of the manual.
#include "../c/check.h"

#include <array>
#include <cmath>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

// Qt and windows.h define these.
#define slots
#define signals public
#define emit
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#include <max_profit.hpp>

using std::vector;

static const vector<double> PRICES{7, 1, 5, 3, 6, 4};
static const vector<std::uint32_t> TICKS{7, 1, 5, 3, 6, 4};
static const vector<double> BID{100, 103, 96, 106}, ASK{101, 104, 97, 107};

template <class Prices>
concept has_a_profit = requires(Prices prices) { maxprofit::profit(prices); };
static_assert(has_a_profit<std::array<double, 2>> && has_a_profit<std::span<double>>);
static_assert(!has_a_profit<vector<std::int64_t>> && !has_a_profit<vector<float>> && !has_a_profit<vector<int>>);

static bool is(const maxprofit::trade &made, std::size_t entry, std::size_t exit, int side) {
    return made.entry == entry && made.exit == exit && made.side == side;
}

template <class Call>
static bool throws(max_profit_status status, const char *words, Call call) {
    try {
        call();
    } catch (const std::exception &thrown) {
        const auto *own = dynamic_cast<const maxprofit::error *>(&thrown);
        return own && own->status() == status && std::strstr(thrown.what(), words);
    }
    return false;
}

static void each_rule() {
    CHECK(maxprofit::profit(PRICES) == 7 && maxprofit::profit(PRICES, {}) == 7);
    CHECK(maxprofit::profit(PRICES, {.max_trades = 0}) == 0);
    CHECK(maxprofit::profit(PRICES, {.max_trades = 1, .fee = 1}) == 4);
    CHECK(maxprofit::profit(PRICES, {.min_gap = 2}) == 5);
    CHECK(maxprofit::profit(PRICES, {.min_hold = 4}) == 3);
    CHECK(std::fabs(maxprofit::profit(PRICES, {.fee_rate = 0.01}) - 6.85) < 1e-12);
    CHECK(maxprofit::profit(PRICES, {.allow_short = true}) == 17);
    CHECK(std::fabs(maxprofit::profit(PRICES, {.allow_short = true, .compound = true}) - std::log(104 / 3.0)) < 1e-12);
}

static void each_call() {
    CHECK(maxprofit::profit(TICKS, {.fee = 1}) == 5 && maxprofit::profit({BID, ASK}) == 11);
    for (const auto &made : {maxprofit::trades(PRICES, {.max_trades = 1}), maxprofit::trades(TICKS, {.fee = 2})})
        CHECK(made.size() == 1 && is(made[0], 1, 4, 1));
    CHECK(is(maxprofit::trades({BID, ASK}, {.allow_short = true}).at(1), 1, 2, -1));
    CHECK(maxprofit::labels(PRICES) == (vector<std::int8_t>{0, 1, 0, 1, 0, 0}));
    CHECK(maxprofit::settled_at(PRICES, {.fee = 2}) == (vector<std::size_t>{1, 2, 4, 4, 6, 6}));
    CHECK(maxprofit::frontier(PRICES, 4, {.fee = 1}) == (vector<double>{0, 4, 5, 5}));
    const double held[] = {1, 1, 1, 1, 1, 0};
    CHECK(maxprofit::grade(PRICES, held, {.fee = 1}) == (vector<double>{6, 0, 1, 0, 2, 0}));
    CHECK(maxprofit::profit(vector<double>{}) == 0 && maxprofit::trades(vector<double>{}).empty());
}

static void summaries_and_surrogates() {
    const vector<double> held{0, 0, 0, 1, 0, 0}, sweep{0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 0};
    CHECK(maxprofit::summarize(PRICES, held, {.fee = 1}).capture == 0.5 && maxprofit::summarize(PRICES, held, {}).earned == 3);
    CHECK(maxprofit::summarize(PRICES, sweep, {.fee = 1}, 2).at(1).capture == 1);

    const vector<double> prices{10, 12, 9, 13, 14}, ohlc{10, 13, 9, 12, 9, 13, 9, 13, 14, 14, 14, 14};
    const vector<std::uint8_t> coins{0, 2, 255, 0, 0}, two_a_bar{0, 0, 1, 0, 0, 0};
    CHECK(maxprofit::surrogate(prices, false, coins) == (vector<double>{10, 10, 13, 15, 14}));
    CHECK(maxprofit::surrogate_bars(ohlc, false, two_a_bar) == (vector<double>{10, 11, 9, 10, 13, 15, 13, 15, 14, 14, 14, 14}));
    CHECK(throws(MAX_PROFIT_BAD_LENGTH, "a coin", [&] { maxprofit::surrogate(ohlc, false, coins); }));
    CHECK(throws(MAX_PROFIT_BAD_LENGTH, "two coins", [&] { maxprofit::surrogate_bars(ohlc, false, coins); }));
    CHECK(throws(MAX_PROFIT_BAD_LENGTH, "each bar", [&] { maxprofit::summarize(PRICES, sweep); }));
}

static void a_failure_names_its_bar() {
    const vector<double> zero{7, 1, 5, 3, 6, 0, 4, 4}, held{-1, 0, 0, 2, 0, 0};
    const vector<std::uint8_t> coins(8);
    const maxprofit::rules logs{.compound = true};
    const auto names = [](const char *place, auto call) { return throws(MAX_PROFIT_NON_POSITIVE_PRICE, place, call); };
    maxprofit::check(zero);
    CHECK(names("bar 5: compounding needs", [&] { maxprofit::check(zero, logs); }));
    CHECK(names("bar 5: ", [&] { maxprofit::profit(zero, logs); }) && names("bar 5: ", [&] { maxprofit::trades(zero, logs); }));
    CHECK(names("bar 5: ", [&] { maxprofit::labels(zero, logs); }) && names("bar 5: ", [&] { maxprofit::settled_at(zero, logs); }));
    CHECK(names("bar 5: ", [&] { maxprofit::frontier(zero, 2, logs); }) && names("bar 5: ", [&] { maxprofit::surrogate(zero, true, coins); }));
    CHECK(names("bar 1: ", [&] { maxprofit::surrogate_bars(zero, true, std::span(coins).first(4)); }));
    CHECK(names("asset 1, bar 1: ", [&] { maxprofit::grade_run(zero, {}, {.cash = 1}, 2); }));
    maxprofit::stream live(logs);
    live.push(PRICES);
    CHECK(names("bar 11: ", [&] { live.push(zero); }));
    CHECK(throws(MAX_PROFIT_BAD_POSITION, "bar 3: ", [&] { maxprofit::grade(PRICES, held); }));
    CHECK(throws(MAX_PROFIT_BAD_POSITION, "strategy 0, bar 0: ", [&] { maxprofit::summarize(PRICES, held); }));
}

static void a_run() {
    const vector<double> closes{100, 120, 100, 110, 100};
    vector<maxprofit::fill> fills{{0, 0, 100, 10, 0}, {1, 0, 120, -10, 0}, {2, 0, 100, 6, 0}, {4, 0, 100, -6, 0}};
    const maxprofit::summary plain = maxprofit::grade_run(closes, fills, {.cash = 1000});
    CHECK(plain.trades == 2 && std::fabs(plain.fair_ceiling - std::log(1.26)) < 1e-12);
    CHECK(maxprofit::grade_run(closes, fills, {.cash = 1000, .fee_rate = 0.01}).earned < plain.earned);
    CHECK(maxprofit::grade_run(closes, fills, {.cash = 1000, .allow_short = true}).ceiling > plain.ceiling);
    const auto rows = maxprofit::grade_trades(closes, fills, {.cash = 1000});
    CHECK(rows.size() == 2 && rows[1].stake == 0.5 && rows[1].best_exit == 3);
    CHECK(maxprofit::least_cash(closes, fills) == 1000);

    const maxprofit::fill late[] = {{2, 1, 4, 1, 0}};
    CHECK(maxprofit::grade_trades(PRICES, late, {.cash = 4}, 2).at(0).best_entry == 0);
    CHECK(maxprofit::grade_trades(PRICES, late, {.cash = 4, .warm_up = 1}, 2).at(0).best_entry == 2);

    CHECK(throws(MAX_PROFIT_BAD_CASH, "cash must be", [&] { maxprofit::grade_run(closes, fills, {}); }));
    CHECK(throws(MAX_PROFIT_BAD_LENGTH, "each asset", [&] { maxprofit::least_cash(closes, fills, 2); }));
    fills[2].price = 0;
    CHECK(throws(MAX_PROFIT_BAD_FILL, "fill 2: a fill needs", [&] { maxprofit::grade_trades(closes, fills, {.cash = 1}); }));
}

static void a_stream() {
    maxprofit::stream live({.fee = 1});
    CHECK(live.push(std::span(PRICES).first(3)).empty());
    const maxprofit::stream before = live;
    CHECK(is(live.push(3).at(0), 1, 2, 1) && live.push(6).empty());
    CHECK(live.progress().profit == 5 && live.progress().settled == 4 && is(live.progress().open, 3, 4, 1));
    CHECK(before.progress().bars == 3);
}

template <class... Items>
concept pushes_in_braces = requires(maxprofit::stream live, Items... items) { live.push({items...}); };
static_assert(pushes_in_braces<double> && pushes_in_braces<vector<double>, vector<double>>);
static_assert(!pushes_in_braces<double, double> && !pushes_in_braces<int, int> && !pushes_in_braces<double, double, double>);

static void braces_in_a_push() {
    maxprofit::stream live;
    CHECK(live.push({}).empty() && live.progress().bars == 0);
    CHECK(live.push({100}).empty() && live.progress().profit == 0);
    live.push(vector<double>{101, 102});
    live.push({BID, ASK});
    CHECK(live.progress().bars == 7);
}

static void failures() {
    CHECK(throws(MAX_PROFIT_NEEDS_F64, "f64", [] { maxprofit::trades(TICKS, {.fee = 0.5}); }));
    CHECK(throws(MAX_PROFIT_CROSSED_QUOTE, "bid first", [] { maxprofit::labels({ASK, BID}); }));
    CHECK(throws(MAX_PROFIT_BAD_LENGTH, "each bar", [] { maxprofit::profit({BID, PRICES}); }));
    CHECK(throws(MAX_PROFIT_BAD_LENGTH, "each bar", [] { maxprofit::grade(PRICES, BID); }));
    CHECK(throws(MAX_PROFIT_UNSUPPORTED_RULES, "min_gap", [] { maxprofit::stream({.min_gap = 2}); }));
}

int main() {
    each_rule();
    each_call();
    summaries_and_surrogates();
    a_failure_names_its_bar();
    a_run();
    a_stream();
    braces_in_a_push();
    failures();
}
