/* A program from version 1.9, built against the header beside it and run against every new
 * library. 1.9 added one macro, which is spelled out here as it was then. Never edit either file. */
#include "max_profit.h"

#include <math.h>
#include <stdio.h>

#ifndef MAX_PROFIT_ACCOUNT_INIT
#define MAX_PROFIT_ACCOUNT_INIT { sizeof(max_profit_account), 0.0, 0.0, 0, 0 }
#endif

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))

int main(void) {
    const double closes[] = {100, 106, 98, 110};
    /* The second is a payment, and the position stays open. */
    const max_profit_fill fills[] = {{0, 0, 100, 9, 9}, {1, 0, 0, 0, 15}};
    max_profit_account account = MAX_PROFIT_ACCOUNT_INIT;
    max_profit_summary grade;
    PIN(max_profit_grade_run(closes, 4, 1, fills, 2, &account, &grade) == 22);
    account.cash = 1000;
    PIN(max_profit_grade_run(closes, 4, 1, fills, 2, &account, &grade) == 0);
    PIN(grade.trades == 1 && fabs(grade.earned - log(1.066)) < 1e-9);
    return failures;
}
