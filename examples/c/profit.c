/* Prints the most that a series of whole-number prices could have earned.
 *
 *     profit 7 1 5 3 6 4
 *     profit < prices.txt
 *
 * Prices are separated by white space. Only the profit goes to standard output.
 */
#include <ctype.h>
#include <inttypes.h>
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t *items;
    size_t len, capacity;
} price_list;

/* Doubles an array's capacity, or returns NULL and leaves it as it was. */
static void *grow(void *items, size_t *capacity, size_t item_size) {
    size_t wanted = *capacity ? 2 * *capacity : 4096;
    void *grown = *capacity <= SIZE_MAX / 2 / item_size ? realloc(items, wanted * item_size) : NULL;
    if (grown) *capacity = wanted;
    else fputs("profit: out of memory\n", stderr);
    return grown;
}

/* Sets *price and returns NULL, or returns what is wrong with the word. */
static const char *parse(const char *word, const char *end, uint32_t *price) {
    const char *digits = word + (*word == '-' || *word == '+'), *at = digits;
    uint64_t value = 0;
    for (; at < end && isdigit((unsigned char)*at); at++)
        if (value <= UINT32_MAX) value = 10 * value + (uint64_t)(*at - '0');

    int has_point = at < end && *at == '.';
    for (at += has_point; at < end && isdigit((unsigned char)*at);) at++;
    if (at < end || at - digits == has_point) return "is not a number: give digits, separated by white space";
    if (*word == '-') return "is negative";
    if (has_point) return "is fractional: give whole ticks, such as cents";
    if (value > UINT32_MAX) return "is too large: the most is 4294967295";
    *price = (uint32_t)value;
    return NULL;
}

static void print_word(const char *word, const char *end) {
    for (const char *at = word; at < end && at - word < 40; at++)
        fprintf(stderr, isprint((unsigned char)*at) ? "%c" : "\\x%02x", (unsigned char)*at);
    if (end - word > 40) fputs("...", stderr);
}

/* Appends the prices in a text, which errors call `place` `number`. Returns 0 on failure. */
static int add_prices(price_list *list, const char *text, const char *end, const char *place, size_t number) {
    if (end - text >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
    while (text < end) {
        const char *word = text;
        if (isspace((unsigned char)*text++)) {
            int ends_line = *word == '\n' || (*word == '\r' && (text == end || *text != '\n'));
            if (ends_line && strcmp(place, "line") == 0) number++;
            continue;
        }
        while (text < end && !isspace((unsigned char)*text)) text++;
        if (list->len == list->capacity) {
            uint32_t *grown = grow(list->items, &list->capacity, sizeof *grown);
            if (!grown) return 0;
            list->items = grown;
        }
        const char *fault = parse(word, text, &list->items[list->len++]);
        if (fault) {
            fprintf(stderr, "profit: %s %zu: \"", place, number);
            print_word(word, text);
            fprintf(stderr, "\" %s\n", fault);
            return 0;
        }
    }
    return 1;
}

static int add_standard_input(price_list *list) {
    char *text = NULL, *grown;
    size_t len = 0, capacity = 0;
    int ok = 0;
    while (len == capacity && (grown = grow(text, &capacity, 1))) {
        text = grown;
        len += fread(text + len, 1, capacity - len, stdin);
    }
    if (ferror(stdin)) perror("profit: standard input");
    else if (len >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        fputs("profit: line 1: the input is UTF-16: save it as UTF-8\n", stderr);
    else ok = len < capacity && add_prices(list, text, text + len, "line", 1);
    free(text);
    return ok;
}

int main(int argc, char **argv) {
    price_list prices = {NULL, 0, 0};
    int ok = argc > 1 || add_standard_input(&prices);
    for (int i = 1; ok && i < argc; i++)
        ok = add_prices(&prices, argv[i], argv[i] + strlen(argv[i]), "argument", (size_t)i);

    uint64_t profit = max_profit(prices.items, ok ? prices.len : 0);
    free(prices.items);
    if (!ok) return 1;
    if (profit == MAX_PROFIT_NO_ANSWER) {
        fputs("profit: the total does not fit 64 bits\n", stderr);
        return 1;
    }
    fprintf(stderr, "best profit of %zu prices, on the %s back end:\n", prices.len, max_profit_backend());
    return printf("%" PRIu64 "\n", profit) < 0 || fflush(stdout) != 0;
}
