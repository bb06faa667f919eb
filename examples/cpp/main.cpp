// max_profit from C++20. A vector of any type but double or uint32_t does not compile.
#include <max_profit.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

int main() {
    const std::vector<double> prices{7, 1, 5, 3, 6, 4};
    std::cout << "profit with a fee: " << maxprofit::profit(prices, {.fee = 1}) << '\n';

    for (const maxprofit::trade &made : maxprofit::trades(prices, {.max_trades = 1}))
        std::cout << "best single trade: bar " << made.entry << " to bar " << made.exit << '\n';

    std::cout << "labels:";
    for (int held : maxprofit::labels(prices)) std::cout << ' ' << held;
    std::cout << '\n';

    const std::vector<std::uint32_t> ticks{0, 4294967295, 0, 4294967295};
    std::cout << "exact on ticks: " << maxprofit::profit(ticks) << '\n';

    const std::vector<double> bid{100, 103, 96, 106}, ask{101, 104, 97, 107};
    std::cout << "bid and ask, with shorts: " << maxprofit::profit({bid, ask}, {.allow_short = true}) << '\n';

    try {
        maxprofit::profit(prices, {.fee = -1});
    } catch (const maxprofit::error &refusal) {
        std::cout << "status " << refusal.status() << ": " << refusal.what() << '\n';
    }
}
