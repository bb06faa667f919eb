/* Grades a strategy against the best that its own number of trades could do. It goes from an array
 * of positions to the five numbers of Python's summary(). Link it with -lm too. */
#include <math.h>
#include <max_profit.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double trades;       /* the units that the strategy opened */
    double earned;       /* in price units, or in logs when compounding */
    double ceiling;      /* the best profit with any number of trades */
    double fair_ceiling; /* the best profit with the strategy's own number */
    double capture;      /* earned / fair_ceiling */
} summary;

static int is_allowed(double position, const max_profit_rules *rules) {
    double lowest = rules->flags & MAX_PROFIT_ALLOW_SHORT ? -1 : 0;
    if (rules->flags & MAX_PROFIT_COMPOUND && position != floor(position)) return 0;
    return position >= lowest && position <= 1;
}

/* What a whole position earns from its first price to its last, when compounding. */
static double log_of_trade(double position, double first, double last, double rate) {
    if (position > 0) return log(last * (1 - rate) / (first * (1 + rate)));
    return log(fmax(2 / (1 + rate) - last / first, 0));
}

/* Sets the trades and what they earned. Whatever is still held is closed on the last bar. */
static max_profit_status follow(const double *prices, const double *positions, size_t len,
                                const max_profit_rules *rules, summary *found) {
    double held = 0, last_price = 0;
    found->trades = found->earned = 0;
    for (size_t bar = 0; bar < len; bar++) {
        double position = bar + 1 < len ? positions[bar] : 0, price = prices[bar];
        if (position == held) continue;
        if (!is_allowed(position, rules) || isnan(price)) return MAX_PROFIT_BAD_POSITION;

        double size = fabs(position - held);
        found->trades += size / 2; /* Each unit is dealt twice. */
        if (!(rules->flags & MAX_PROFIT_COMPOUND)) {
            double costs = size * (rules->fee / 2 + rules->fee_rate * fabs(price));
            found->earned += held * (price - last_price) - costs;
        } else if (held != 0) {
            found->earned += log_of_trade(held, last_price, price, rules->fee_rate);
        }
        held = position;
        last_price = price;
    }
    return MAX_PROFIT_OK;
}

/* positions[i] is what the strategy held from bar i to the next. */
max_profit_status summarize(const double *prices, const double *positions, size_t len,
                            const max_profit_rules *rules, summary *found) {
    max_profit_status status = max_profit_f64(prices, len, rules, &found->ceiling);
    if (!status) status = follow(prices, positions, len, rules, found);
    if (status) return status;

    /* For 2.5 trades, the fair ceiling lies halfway between those for 2 and for 3. */
    size_t whole = (size_t)found->trades;
    double *frontier = malloc((whole + 2) * sizeof *frontier);
    if (!frontier) return MAX_PROFIT_NO_MEMORY;
    status = max_profit_frontier(prices, prices, len, rules, frontier, whole + 2);
    if (!status) {
        double fraction = found->trades - (double)whole;
        double best = frontier[whole] + fraction * (frontier[whole + 1] - frontier[whole]);
        /* Rounding may lift what was earned past either ceiling. */
        found->ceiling = fmax(found->ceiling, found->earned);
        found->fair_ceiling = fmax(best, found->earned);
        found->capture = found->fair_ceiling > 0 ? found->earned / found->fair_ceiling : NAN;
    }
    free(frontier);
    return status;
}

int main(void) {
    const double prices[] = {7, 1, 5, 3, 6, 4};
    const double positions[] = {0, 0, 0, 1, 0, 0};
    max_profit_rules rules = MAX_PROFIT_RULES_INIT;
    rules.fee = 1;

    summary found;
    max_profit_status status = summarize(prices, positions, 6, &rules, &found);
    if (status != MAX_PROFIT_OK) {
        fprintf(stderr, "frontier: %s\n", max_profit_status_message(status));
        return 1;
    }
    printf("trades %g, earned %g, ceiling %g, fair ceiling %g, capture %g\n", found.trades, found.earned,
           found.ceiling, found.fair_ceiling, found.capture);
    return 0;
}
