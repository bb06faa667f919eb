// max_profit for C++20: spans in, vectors out, and exceptions for failures.
//
//     const std::vector<double> prices{7, 1, 5, 3, 6, 4};
//     double best = maxprofit::profit(prices, {.fee = 1});           // 5
//     auto trades = maxprofit::trades(prices, {.max_trades = 1});    // one trade, with exit 4
//     auto labels = maxprofit::labels(prices);                       // 0 1 0 1 0 0
//
// Each function calls the one in max_profit.h that its comment names. That header says what the
// results mean, and which rules each call takes.

#ifndef MAX_PROFIT_HPP
#define MAX_PROFIT_HPP

// MSVC keeps __cplusplus at 199711 by default, and has the standard in _MSVC_LANG.
#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#error "max_profit.hpp needs C++20: compile with -std=c++20 or /std:c++20, or include max_profit.h"
#else

#include "max_profit.h"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace maxprofit {

// What a plan may do, and what it pays. The defaults are long trades with no limits and no costs.
// C++ needs designated initializers in the order in which the fields stand here.
struct rules {
    std::size_t max_trades = MAX_PROFIT_UNLIMITED;
    std::size_t min_gap = 0;
    std::size_t min_hold = 0;
    double fee = 0;
    double fee_rate = 0;
    bool allow_short = false;
    bool compound = false;
};

// It has the fields entry, exit and side.
using trade = max_profit_trade;

// The cash that a run started with, and how it is to be graded. A fee_rate replaces the fills' fees.
struct account {
    double cash = 0;
    std::optional<double> fee_rate = std::nullopt;
    std::size_t warm_up = 0;
    bool allow_short = false;
};

using fill = max_profit_fill;
using summary = max_profit_summary;
using graded_trade = max_profit_graded_trade;

// What a call throws when it is refused. what() says what to change, and names any bar or fill
// that is at fault.
class error : public std::runtime_error {
public:
    error(max_profit_status status, const char *message) : std::runtime_error(message), status_(status) {}

    max_profit_status status() const noexcept { return status_; }

private:
    max_profit_status status_;
};

namespace detail {

enum class nothing {};

inline void check(max_profit_status status) {
    if (status != MAX_PROFIT_OK) throw error(status, max_profit_status_message(status));
}

// C takes one length for all its arrays, so it cannot see that two differ.
inline void check_lengths(std::size_t one, std::size_t other) {
    if (one != other) throw error(MAX_PROFIT_BAD_LENGTH, "the bid, the ask and the positions need one item for each bar");
}

inline max_profit_rules for_c(const rules &given) {
    max_profit_rules made = MAX_PROFIT_RULES_INIT;
    made.max_trades = given.max_trades;
    made.min_gap = given.min_gap;
    made.min_hold = given.min_hold;
    made.fee = given.fee;
    made.fee_rate = given.fee_rate;
    if (given.allow_short) made.flags |= MAX_PROFIT_ALLOW_SHORT;
    if (given.compound) made.flags |= MAX_PROFIT_COMPOUND;
    return made;
}

inline max_profit_account for_c(const account &given) {
    max_profit_account made{sizeof made, given.cash, given.fee_rate.value_or(0), given.warm_up, 0};
    if (given.allow_short) made.flags |= MAX_PROFIT_ALLOW_SHORT;
    if (given.fee_rate) made.flags |= MAX_PROFIT_REPLACE_FEES;
    return made;
}

// Gives `write` room for the most trades that there can be, and keeps those that it wrote.
template <class Write>
std::vector<trade> written_trades(std::size_t bars, std::size_t max_trades, Write write) {
    std::vector<trade> made(bars < max_trades ? bars : max_trades);
    std::size_t count = 0;
    write(made.data(), made.size(), &count);
    made.resize(count);
    made.shrink_to_fit();
    return made;
}

} // namespace detail

// The prices of a call on doubles. Pass a span, a vector or an array for one price a bar, or
// {bid, ask} for two. Like a span, it only refers to them.
class quotes {
public:
    template <class Prices>
        requires std::convertible_to<const Prices &, std::span<const double>>
    quotes(const Prices &prices) : bid_(prices), ask_(prices) {}

    quotes(std::span<const double> bid, std::span<const double> ask) : bid_(bid), ask_(ask) {
        detail::check_lengths(bid.size(), ask.size());
    }

    const double *bid() const noexcept { return bid_.data(); }
    const double *ask() const noexcept { return ask_.data(); }
    std::size_t size() const noexcept { return bid_.size(); }

private:
    std::span<const double> bid_, ask_;
};

namespace detail {

// Throws a status whose place is known, without the message's advice on how to find that.
[[noreturn]] inline void throw_at(max_profit_status status, const std::string &place) {
    const std::string message = max_profit_status_message(status);
    throw error(status, (place + ": " + message.substr(0, message.find(". max_profit_"))).c_str());
}

// The first bar that has the fault for which a call was refused, if any bar has it.
inline std::optional<std::size_t> bar_at_fault(max_profit_status status, quotes prices, const max_profit_rules &c_rules,
                                               const double *positions = nullptr) {
    if (status == MAX_PROFIT_OK) return std::nullopt;
    std::size_t bar = 0;
    const max_profit_status found = max_profit_check(prices.bid(), prices.ask(), prices.size(), &c_rules, positions, &bar);
    if (found != status || bar == prices.size()) return std::nullopt;
    return bar;
}

// As check(), but it names the bar of a bad price. The prices start on `first_bar`.
inline void check_prices(max_profit_status status, quotes prices, const max_profit_rules &c_rules, std::size_t first_bar = 0) {
    if (const auto bar = bar_at_fault(status, prices, c_rules)) throw_at(status, "bar " + std::to_string(first_bar + *bar));
    check(status);
}

// The number of bars that each asset of a run has.
inline std::size_t bars_of_each(std::size_t closes, std::size_t assets) {
    const std::size_t bars = assets > 0 ? closes / assets : 0;
    if (bars * assets != closes) throw error(MAX_PROFIT_BAD_LENGTH, "each asset needs a close for each bar");
    return bars;
}

inline void check_run(max_profit_status status, std::span<const double> closes, std::span<const fill> fills, std::size_t assets) {
    const std::size_t bars = bars_of_each(closes.size(), assets);
    std::size_t bad_fill = 0;
    if (status == MAX_PROFIT_BAD_FILL && max_profit_check_fills(bars, assets, fills.data(), fills.size(), &bad_fill) == status)
        throw_at(status, "fill " + std::to_string(bad_fill));
    if (const auto close = bar_at_fault(status, closes, for_c(rules{.compound = true})))
        throw_at(status, "asset " + std::to_string(*close / bars) + ", bar " + std::to_string(*close % bars));
    check(status);
}

} // namespace detail

// The exact best profit on whole ticks, from max_profit_u32().
inline std::uint64_t profit(std::span<const std::uint32_t> ticks, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    std::uint64_t best = 0;
    detail::check(max_profit_u32(ticks.data(), ticks.size(), &c_rules, &best));
    return best;
}

// The best profit on doubles, from max_profit_bid_ask().
inline double profit(quotes prices, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    double best = 0;
    const max_profit_status status = max_profit_bid_ask(prices.bid(), prices.ask(), prices.size(), &c_rules, &best);
    detail::check_prices(status, prices, c_rules);
    return best;
}

// The trades that earn the profit on ticks, from max_profit_trades_u32().
inline std::vector<trade> trades(std::span<const std::uint32_t> ticks, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    return detail::written_trades(ticks.size(), given.max_trades, [&](trade *room, std::size_t capacity, std::size_t *count) {
        detail::check(max_profit_trades_u32(ticks.data(), ticks.size(), &c_rules, room, capacity, count));
    });
}

// The trades that earn the profit on doubles, from max_profit_trades_bid_ask().
inline std::vector<trade> trades(quotes prices, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    return detail::written_trades(prices.size(), given.max_trades, [&](trade *room, std::size_t capacity, std::size_t *count) {
        const max_profit_status status = max_profit_trades_bid_ask(prices.bid(), prices.ask(), prices.size(), &c_rules, room, capacity, count);
        detail::check_prices(status, prices, c_rules);
    });
}

// What the best plan holds from each bar to the next, from max_profit_labels().
inline std::vector<std::int8_t> labels(quotes prices, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    std::vector<std::int8_t> held(prices.size());
    const max_profit_status status = max_profit_labels(prices.bid(), prices.ask(), prices.size(), &c_rules, held.data());
    detail::check_prices(status, prices, c_rules);
    return held;
}

// The bar on which each label became final, from max_profit_settled_at().
inline std::vector<std::size_t> settled_at(quotes prices, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    std::vector<std::size_t> bars(prices.size());
    const max_profit_status status = max_profit_settled_at(prices.bid(), prices.ask(), prices.size(), &c_rules, bars.data());
    detail::check_prices(status, prices, c_rules);
    return bars;
}

// The best profit with at most 0, 1, and up to count - 1 trades, from max_profit_frontier().
inline std::vector<double> frontier(quotes prices, std::size_t count, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    std::vector<double> profits(count);
    const max_profit_status status = max_profit_frontier(prices.bid(), prices.ask(), prices.size(), &c_rules, profits.data(), count);
    detail::check_prices(status, prices, c_rules);
    return profits;
}

// The regrets of a strategy that held these positions, from max_profit_grade().
inline std::vector<double> grade(quotes prices, std::span<const double> positions, const rules &given = {}) {
    detail::check_lengths(prices.size(), positions.size());
    const max_profit_rules c_rules = detail::for_c(given);
    std::vector<double> regret(prices.size());
    const max_profit_status status = max_profit_grade(prices.bid(), prices.ask(), prices.size(), &c_rules, positions.data(), regret.data());
    if (status == MAX_PROFIT_BAD_POSITION) {
        // This call takes any short and any move. So the fault is looked for where all of those can be made.
        const std::vector<double> ones(prices.size(), 1.0);
        const max_profit_rules any_move = detail::for_c(rules{.allow_short = true, .compound = given.compound});
        if (const auto bar = detail::bar_at_fault(status, ones, any_move, positions.data()))
            detail::throw_at(status, "bar " + std::to_string(*bar));
    }
    detail::check_prices(status, prices, c_rules);
    return regret;
}

// The summary of each of some strategies, from max_profit_summarize(). The positions come strategy
// after strategy.
inline std::vector<summary> summarize(quotes prices, std::span<const double> positions, const rules &given, std::size_t strategies) {
    const std::size_t bars = prices.size();
    detail::check_lengths(bars * strategies, positions.size());
    const max_profit_rules c_rules = detail::for_c(given);
    std::vector<summary> found(strategies);
    const max_profit_status status = max_profit_summarize(prices.bid(), prices.ask(), bars, &c_rules, positions.data(), strategies, found.data());
    for (std::size_t strategy = 0; status == MAX_PROFIT_BAD_POSITION && strategy < strategies; strategy++) {
        if (const auto bar = detail::bar_at_fault(status, prices, c_rules, positions.data() + strategy * bars))
            detail::throw_at(status, "strategy " + std::to_string(strategy) + ", bar " + std::to_string(*bar));
    }
    detail::check_prices(status, prices, c_rules);
    return found;
}

// The summary of one strategy.
inline summary summarize(quotes prices, std::span<const double> positions, const rules &given = {}) {
    return summarize(prices, positions, given, 1).front();
}

// Throws what a call on these prices and rules would, from max_profit_check(), and does no other work.
inline void check(quotes prices, const rules &given = {}) {
    const max_profit_rules c_rules = detail::for_c(given);
    std::size_t bar = 0;
    detail::check_prices(max_profit_check(prices.bid(), prices.ask(), prices.size(), &c_rules, nullptr, &bar), prices, c_rules);
}

// A copy whose direction cannot be predicted, from max_profit_surrogate(). It takes a random byte for
// each price.
inline std::vector<double> surrogate(std::span<const double> prices, bool compound, std::span<const std::uint8_t> coins) {
    if (coins.size() != prices.size()) throw error(MAX_PROFIT_BAD_LENGTH, "a surrogate needs a coin for each price");
    const max_profit_rules c_rules = detail::for_c(rules{.compound = compound});
    std::vector<double> copy(prices.size());
    const max_profit_status status = max_profit_surrogate(prices.data(), prices.size(), c_rules.flags, coins.data(), copy.data());
    detail::check_prices(status, prices, c_rules);
    return copy;
}

// The same for bars, from max_profit_surrogate_bars(). Each bar has four prices and two coins.
inline std::vector<double> surrogate_bars(std::span<const double> ohlc, bool compound, std::span<const std::uint8_t> coins) {
    const std::size_t bars = ohlc.size() / 4;
    if (ohlc.size() != 4 * bars || coins.size() != 2 * bars) throw error(MAX_PROFIT_BAD_LENGTH, "each bar needs four prices and two coins");
    const max_profit_rules c_rules = detail::for_c(rules{.compound = compound});
    std::vector<double> copy(ohlc.size());
    const max_profit_status status = max_profit_surrogate_bars(ohlc.data(), bars, c_rules.flags, coins.data(), copy.data());
    if (const auto price = detail::bar_at_fault(status, ohlc, c_rules)) detail::throw_at(status, "bar " + std::to_string(*price / 4));
    detail::check(status);
    return copy;
}

// The grade of a finished run, from max_profit_grade_run(). The closes come asset after asset.
inline summary grade_run(std::span<const double> closes, std::span<const fill> fills, const account &given, std::size_t assets = 1) {
    const max_profit_account c_account = detail::for_c(given);
    const std::size_t bars = detail::bars_of_each(closes.size(), assets);
    summary found{};
    const max_profit_status status = max_profit_grade_run(closes.data(), bars, assets, fills.data(), fills.size(), &c_account, &found);
    detail::check_run(status, closes, fills, assets);
    return found;
}

// Each position of that run beside its best entry and its best exit, from max_profit_grade_trades().
inline std::vector<graded_trade> grade_trades(std::span<const double> closes, std::span<const fill> fills, const account &given,
                                              std::size_t assets = 1) {
    const max_profit_account c_account = detail::for_c(given);
    const std::size_t bars = detail::bars_of_each(closes.size(), assets);
    std::vector<graded_trade> rows(fills.size());
    std::size_t found = 0;
    const max_profit_status status =
        max_profit_grade_trades(closes.data(), bars, assets, fills.data(), fills.size(), &c_account, rows.data(), rows.size(), &found);
    detail::check_run(status, closes, fills, assets);
    rows.resize(found);
    rows.shrink_to_fit();
    return rows;
}

// The least cash that pays for a run's fills without borrowing, from max_profit_least_cash().
inline double least_cash(std::span<const double> closes, std::span<const fill> fills, std::size_t assets = 1) {
    const std::size_t bars = detail::bars_of_each(closes.size(), assets);
    double cash = 0;
    detail::check_run(max_profit_least_cash(closes.data(), bars, assets, fills.data(), fills.size(), &cash), closes, fills, assets);
    return cash;
}

// A live series, as a max_profit_stream. A copy goes on by itself.
class stream {
public:
    explicit stream(const rules &given = {}) : rules_(detail::for_c(given)) {
        detail::check(max_profit_stream_init(&state_, &rules_));
    }

    // Takes more bars, and returns the trades that they make final.
    std::vector<trade> push(quotes prices) {
        return detail::written_trades(prices.size(), MAX_PROFIT_UNLIMITED, [&](trade *room, std::size_t capacity, std::size_t *count) {
            const max_profit_status status = max_profit_stream_push(&state_, prices.bid(), prices.ask(), prices.size(), room, capacity, count);
            if (status != MAX_PROFIT_OK) detail::check_prices(status, prices, rules_, progress().bars);
        });
    }

    // Takes one bar. It is a template so that braces never choose it.
    template <std::convertible_to<double> Price>
    std::vector<trade> push(Price price) {
        return push({static_cast<double>(price)});
    }

    // Braces may hold one price, or none. Two numbers could mean two bars, or a bid and an ask, so
    // they do not compile: pass an array for each side.
    std::vector<trade> push(const double (&price)[1]) { return push(quotes(price)); }
    std::vector<trade> push(std::initializer_list<detail::nothing>) { return {}; }

    // The profit so far, the bars pushed and settled, and any open trade.
    max_profit_progress progress() const {
        max_profit_progress now{};
        detail::check(max_profit_stream_progress(&state_, &now));
        return now;
    }

private:
    max_profit_rules rules_;
    max_profit_stream state_{};
};

} // namespace maxprofit

#endif // C++20
#endif // MAX_PROFIT_HPP
