/* A program built with the 1.2 header, whose rules end where an unreadable page begins. */
#define _DEFAULT_SOURCE
#include "../abi/rules-1.0/max_profit.h"
#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

int main(void) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    max_profit_rules *rules = (max_profit_rules *)(pages + page) - 1;
    *rules = (max_profit_rules)MAX_PROFIT_RULES_INIT;
    rules->fee = 1;

    const uint32_t ticks[] = {7, 1, 5, 3, 6, 4};
    const double prices[] = {7, 1, 5, 3, 6, 4}, flat[6] = {0};
    double profit = 0, regrets[9 * 6] = {0};
    uint64_t whole = 0;
    size_t count = 0;
    int8_t labels[6] = {0};
    max_profit_trade trades[6];
    max_profit_stream stream;
    CHECK(max_profit_u32(ticks, 6, rules, &whole) == MAX_PROFIT_OK && whole == 5);
    CHECK(max_profit_f64(prices, 6, rules, &profit) == MAX_PROFIT_OK && profit == 5);
    CHECK(max_profit_trades_f64(prices, 6, rules, trades, 6, &count) == MAX_PROFIT_OK && count == 2);
    CHECK(max_profit_labels(prices, prices, 6, rules, labels) == MAX_PROFIT_OK && labels[1] == 1 && labels[2] == 0);
    CHECK(max_profit_grade(prices, prices, 6, rules, flat, regrets) == MAX_PROFIT_OK && regrets[1] == 3);
    CHECK(max_profit_regrets(prices, prices, 6, rules, regrets) == MAX_PROFIT_OK && regrets[5] == 6);
    CHECK(max_profit_stream_init(&stream, rules) == MAX_PROFIT_OK);
    rules->max_trades = 0;
    CHECK(max_profit_f64(prices, 6, rules, &profit) == MAX_PROFIT_OK && profit == 0);
    return 0;
}
