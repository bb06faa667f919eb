/* A program from version 1.5, built against the header beside it and run against every new
 * library. It uses every function and rule that 1.5 added. Never edit either file. */
#include "max_profit.h"

#include <stdio.h>
#include <string.h>

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))

static const double PRICES[] = {7, 1, 5, 3, 6, 4, 2, 8, 9, 1, 1, 1};

int main(void) {
    max_profit_rules by_macro = MAX_PROFIT_RULES_INIT, by_call, by_hand;
    double profit = -1;
    PIN(max_profit_rules_init(&by_call, sizeof by_call) == 0);
    PIN(by_call.struct_size == sizeof by_call && by_call.set_up == by_macro.set_up);
    PIN(max_profit_f64(PRICES, 6, &by_call, &profit) == 0 && profit == 7);
    by_macro.max_trades = 0;
    PIN(max_profit_f64(PRICES, 6, &by_macro, &profit) == 0 && profit == 0);

    memset(&by_hand, 0, sizeof by_hand);
    by_hand.struct_size = sizeof by_hand;
    PIN(max_profit_f64(PRICES, 6, &by_hand, &profit) == 4);

    const size_t expected[] = {2, 3, 3, 4, 6, 8, 8, 8, 10, 11, 12, 12};
    size_t bars[12];
    by_call.max_trades = PTRDIFF_MAX;
    by_call.min_hold = 2;
    PIN(max_profit_settled_at(PRICES, PRICES, 12, &by_call, bars) == 0 && !memcmp(bars, expected, sizeof bars));
    return failures != 0;
}
