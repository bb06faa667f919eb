// max_profit on std::vector. A vector of any other number type does not compile.
#include <max_profit.h>

#include <cstdint>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <vector>

static void check(max_profit_status status) {
    if (status != MAX_PROFIT_OK) throw std::runtime_error(max_profit_status_message(status));
}

static std::uint64_t profit(const std::vector<std::uint32_t> &ticks) {
    std::uint64_t result;
    check(max_profit_u32(ticks.data(), ticks.size(), nullptr, &result));
    return result;
}

static std::vector<std::int8_t> labels(const std::vector<double> &quotes, const max_profit_rules &rules) {
    std::vector<std::int8_t> held(quotes.size());
    check(max_profit_labels(quotes.data(), quotes.data(), quotes.size(), &rules, held.data()));
    return held;
}

// For max_trades and min_gap: a negative number assigned to size_t would wrap to a huge one.
static std::size_t as_size(std::ptrdiff_t number) {
    if (number < 0) throw std::runtime_error("max_trades and min_gap must be 0 or more");
    return static_cast<std::size_t>(number);
}

static void show(const std::vector<double> &quotes, double fee, std::ptrdiff_t min_gap) {
    try {
        max_profit_rules rules = MAX_PROFIT_RULES_INIT;
        rules.fee = fee;
        rules.min_gap = as_size(min_gap);
        double result;
        check(max_profit_f64(quotes.data(), quotes.size(), &rules, &result));
        std::cout << result << ':';
        for (int held : labels(quotes, rules)) std::cout << ' ' << held;
        std::cout << '\n';
    } catch (const std::runtime_error &error) {
        std::cout << "refused: " << error.what() << '\n';
    }
}

int main() {
    const std::vector<std::uint32_t> week{7, 1, 5, 3, 6, 4};
    std::cout << max_profit(week.data(), week.size()) << '\n';
    std::cout << profit({0, 4294967295, 0, 4294967295}) << '\n';
    std::cout << profit({}) << '\n';

    show({7, 1, 5, 3, 6, 4}, 2, 0);
    show({1.13, std::numeric_limits<double>::quiet_NaN(), 8.20}, 0, 0);
    show({}, 0, 0);
    show({1, 2}, -1, 0);
    show({1, 2}, 0, -1);
}
