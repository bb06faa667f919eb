package main

import (
	"math"
	"strings"
	"testing"
)

var week = []float64{7, 1, 5, 3, 6, 4}

func Example() {
	main()
	// Output:
	// no rules: 7
	// fee 2: 3
}

func TestMaxProfit(t *testing.T) {
	for _, c := range []struct {
		ticks []uint32
		want  uint64
	}{
		{nil, 0},
		{[]uint32{}, 0},
		{[]uint32{7, 1, 5, 3, 6, 4}[2:], 3},
		{[]uint32{0, 4294967295, 0, 4294967295}, 8589934590},
	} {
		if got, err := MaxProfit(c.ticks); got != c.want || err != nil {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func TestProfit(t *testing.T) {
	for _, c := range []struct {
		prices []float64
		rules  Rules
		want   float64
	}{
		{nil, NoRules(), 0},
		{[]float64{1.13, math.NaN(), 8.20}, NoRules(), 7.07},
		{week, Rules{MaxTrades: 1}, 5},
		{week, Rules{MaxTrades: Unlimited, AllowShort: true, MinGap: 1}, 10},
		{week, Rules{MaxTrades: Unlimited, FeeRate: 0.01}, 6.85},
		{week, Rules{MaxTrades: Unlimited, Compound: true}, math.Log(10)},
	} {
		if got, err := Profit(c.prices, c.rules); !(math.Abs(got-c.want) < 1e-9) || err != nil {
			t.Errorf("%v: got %v, %v", c, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for rules, want := range map[Rules]string{
		{MaxTrades: -1}: "MaxTrades",
		{MinGap: -1}:    "MinGap",
		{Fee: -1}:       "fee must be a finite number",
	} {
		if _, err := Profit(week, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", rules, err)
		}
	}
}
