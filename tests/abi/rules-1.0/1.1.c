/* A program from version 1.1, built against the header beside it and run against every new
 * library. It uses every function, constant and field that 1.1 added. Never edit either file. */
#include "max_profit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define PIN(condition) (void)((condition) || (fprintf(stderr, "ABI break: %s\n", #condition), failures++))

static const double BID[] = {100, 103, 96, 106}, ASK[] = {101, 104, 97, 107};
static const double PRICES[] = {7, 1, 5, 3, 6, 4};
static const max_profit_rules FREE = MAX_PROFIT_RULES_INIT;

static void layouts(void) {
    const size_t word = sizeof(size_t);
    const max_profit_stream stream = {{0}};
    PIN(sizeof stream == 256 && sizeof stream.opaque == 32 * sizeof stream.opaque[0]);
    PIN(offsetof(max_profit_progress, profit) == 0 && offsetof(max_profit_progress, bars) == 8);
    PIN(offsetof(max_profit_progress, settled) == 8 + word && offsetof(max_profit_progress, open) == 8 + 2 * word);
    PIN(word != 8 || sizeof(max_profit_progress) == 48);
    PIN(MAX_PROFIT_VERSION_MAJOR == 1 && MAX_PROFIT_VERSION_MINOR >= 1);
}

static void quotes(void) {
    max_profit_rules rules = FREE;
    max_profit_trade trades[4] = {{0, 0, 0}};
    int8_t labels[4] = {0};
    double profit = 0;
    size_t count = 0;

    PIN(max_profit_bid_ask(BID, ASK, 4, NULL, &profit) == MAX_PROFIT_OK && profit == 11);
    rules.flags = MAX_PROFIT_ALLOW_SHORT;
    PIN(max_profit_trades_bid_ask(BID, ASK, 4, &rules, trades, 4, &count) == MAX_PROFIT_OK && count == 3);
    PIN(trades[1].entry == 1 && trades[1].exit == 2 && trades[1].side == -1);
    PIN(max_profit_labels(BID, ASK, 4, &rules, labels) == MAX_PROFIT_OK && memcmp(labels, "\1\377\1\0", 4) == 0);
}

static void regrets(void) {
    max_profit_rules rules = FREE;
    double table[9 * 6] = {0};
    rules.fee = 1;
    PIN(max_profit_regrets(PRICES, PRICES, 6, &rules, table) == MAX_PROFIT_OK);
    PIN(table[3] == INFINITY && table[4] == 0 && table[5] == 6);
    PIN(table[9 * 2 + 7] == 0 && table[9 * 2 + 8] == 1 && table[9 * 4 + 8] == 2);
}

static void streams(void) {
    max_profit_rules rules = FREE;
    max_profit_stream stream, copy;
    max_profit_progress progress = {0, 0, 0, {0, 0, 0}};
    max_profit_trade trades[3] = {{0, 0, 0}};
    size_t count = 0;

    rules.fee = 1;
    PIN(max_profit_stream_init(&stream, &rules) == MAX_PROFIT_OK);
    PIN(max_profit_stream_push(&stream, PRICES, PRICES, 2, NULL, 0, NULL) == MAX_PROFIT_OK);
    copy = stream;
    PIN(max_profit_stream_push(&copy, PRICES + 2, PRICES + 2, 3, trades, 3, &count) == MAX_PROFIT_OK && count == 1);
    PIN(trades[0].entry == 1 && trades[0].exit == 2 && trades[0].side == 1);
    PIN(max_profit_stream_progress(&copy, &progress) == MAX_PROFIT_OK);
    PIN(progress.profit == 5 && progress.bars == 5 && progress.settled == 4);
    PIN(progress.open.entry == 3 && progress.open.exit == 4 && progress.open.side == 1);
    PIN(max_profit_stream_progress(&stream, &progress) == MAX_PROFIT_OK && progress.open.side == 0);
}

static void statuses(void) {
    max_profit_rules rules = FREE;
    max_profit_stream stream = {{0}};
    max_profit_progress progress;
    double profit;

    PIN(MAX_PROFIT_CROSSED_QUOTE == 17 && MAX_PROFIT_UNSUPPORTED_RULES == 18 && MAX_PROFIT_BAD_STREAM == 19);
    PIN(max_profit_bid_ask(ASK, BID, 4, NULL, &profit) == 17);
    PIN((rules.min_gap = 1, max_profit_stream_init(&stream, &rules) == 18));
    PIN(max_profit_stream_progress(&stream, &progress) == 19);
}

int main(void) {
    layouts();
    quotes();
    regrets();
    streams();
    statuses();
    return failures > 0;
}
