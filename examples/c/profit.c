/* Prints the most that some whole-number prices could have earned: profit 7 1 5 3 6 4 */
#include <inttypes.h>
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>

static int usage(void) {
    fputs("usage: profit PRICE...    (whole numbers from 0 to 4294967295, oldest first)\n", stderr);
    return 2;
}

int main(int argc, char **argv) {
    if (argc < 2) return usage();
    size_t len = (size_t)argc - 1;
    uint32_t *prices = malloc(len * sizeof *prices);
    if (!prices) {
        perror("profit");
        return 1;
    }
    for (size_t bar = 0; bar < len; bar++) {
        char *word = argv[bar + 1], *end;
        long long price = strtoll(word, &end, 10);
        if (end == word || *end != '\0' || price < 0 || price > UINT32_MAX) {
            fprintf(stderr, "profit: argument %zu, \"%s\", is not a price\n", bar + 1, word);
            free(prices);
            return usage();
        }
        prices[bar] = (uint32_t)price;
    }
    uint64_t profit = max_profit(prices, len);
    free(prices);
    fprintf(stderr, "best profit of %zu prices, on the %s back end:\n", len, max_profit_backend());
    return printf("%" PRIu64 "\n", profit) < 0 || fflush(stdout) != 0;
}
