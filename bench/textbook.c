#include "baselines.h"

uint64_t textbook_if(const uint32_t *prices, size_t len) {
    uint64_t total = 0;
    for (size_t i = 1; i < len; i++)
        if (prices[i] > prices[i - 1]) total += prices[i] - prices[i - 1];
    return total;
}
