// Calls max_profit through cgo. Go's types already keep negative and
// fractional prices out of a []uint32.
package main

/*
#cgo pkg-config: max_profit
#include <max_profit.h>
*/
import "C"

import (
	"errors"
	"fmt"
	"log"
)

// Rules are those of max_profit.h. The zero value has no limits and no costs, so here a
// MaxTrades of 0 allows any number of trades.
type Rules struct {
	MaxTrades, MinGap    int
	Fee, FeeRate         float64
	AllowShort, Compound bool
}

// MaxProfit is the exact profit with no rules.
func MaxProfit(ticks []uint32) (uint64, error) {
	total := uint64(C.max_profit((*C.uint32_t)(first(ticks)), C.size_t(len(ticks))))
	if total == C.MAX_PROFIT_NO_ANSWER {
		return 0, errors.New("the total does not fit 64 bits")
	}
	return total, nil
}

// Labels is what the best plan holds from each bar to the next: 1, 0 or -1. NaN is a missing bar.
func Labels(prices []float64, rules Rules) ([]int8, error) {
	if rules.MaxTrades < 0 || rules.MinGap < 0 {
		return nil, errors.New("MaxTrades and MinGap must be 0 or more")
	}
	var c C.max_profit_rules
	if err := check(C.max_profit_rules_init(&c, C.sizeof_max_profit_rules)); err != nil {
		return nil, err
	}
	c.min_gap, c.fee, c.fee_rate = C.size_t(rules.MinGap), C.double(rules.Fee), C.double(rules.FeeRate)
	if rules.MaxTrades > 0 {
		c.max_trades = C.size_t(rules.MaxTrades)
	}
	if rules.AllowShort {
		c.flags |= C.MAX_PROFIT_ALLOW_SHORT
	}
	if rules.Compound {
		c.flags |= C.MAX_PROFIT_COMPOUND
	}
	held, quotes := make([]int8, len(prices)), (*C.double)(first(prices))
	status := C.max_profit_labels(quotes, quotes, C.size_t(len(prices)), &c, (*C.int8_t)(first(held)))
	if err := check(status); err != nil {
		return nil, err
	}
	return held, nil
}

func check(status C.max_profit_status) error {
	if status == C.MAX_PROFIT_OK {
		return nil
	}
	return errors.New(C.GoString(C.max_profit_status_message(C.int32_t(status))))
}

// first is nil for an empty slice, where &items[0] would panic.
func first[T any](items []T) *T {
	if len(items) == 0 {
		return nil
	}
	return &items[0]
}

func main() {
	total, err := MaxProfit([]uint32{7, 1, 5, 3, 6, 4})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("no rules:", total)

	held, err := Labels([]float64{7, 1, 5, 3, 6, 4}, Rules{Fee: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("labels with fee 2:", held)
}
