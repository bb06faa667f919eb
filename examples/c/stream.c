/* Follows a series one price at a time, and prints what has become certain. */
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>

static void check(max_profit_status status) {
    if (status == MAX_PROFIT_OK) return;
    fprintf(stderr, "stream: %s\n", max_profit_status_message(status));
    exit(1);
}

int main(void) {
    const double prices[] = {7, 1, 5, 3, 6};

    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 1;

    max_profit_stream stream;
    check(max_profit_stream_init(&stream, &rules));
    for (size_t i = 0; i < sizeof prices / sizeof *prices; i++) {
        max_profit_trade trade; /* one slot a price is always enough */
        size_t count;
        max_profit_progress now;
        check(max_profit_stream_push(&stream, &prices[i], &prices[i], 1, &trade, 1, &count));
        check(max_profit_stream_progress(&stream, &now));

        printf("%g: ceiling %g, %zu of %zu labels settled", prices[i], now.profit, now.settled, now.bars);
        if (count > 0) printf(", %zu -> %zu is final", trade.entry, trade.exit);
        if (now.open.side != 0) printf(", %zu -> %zu is open", now.open.entry, now.open.exit);
        putchar('\n');
    }
    return 0;
}
