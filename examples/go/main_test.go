package main

import (
	"math"
	"reflect"
	"strings"
	"testing"
)

var week = []float64{7, 1, 5, 3, 6, 4}

func Example() {
	main()
	// Output:
	// no rules: 7
	// labels with fee 2: [0 1 1 1 0 0]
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

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		prices []float64
		rules  Rules
		want   []int8
	}{
		{nil, Rules{}, []int8{}},
		{[]float64{1.13, math.NaN(), 8.20}, Rules{}, []int8{1, 1, 0}},
		{week, Rules{MaxTrades: 1}, []int8{0, 1, 1, 1, 0, 0}},
		{week, Rules{AllowShort: true, MinGap: 1}, []int8{-1, 0, -1, 0, -1, 0}},
		{week, Rules{FeeRate: 0.3}, []int8{0, 1, 1, 1, 0, 0}},
		{[]float64{100, 50, 50, 25}, Rules{AllowShort: true, Compound: true}, []int8{-1, 0, -1, 0}},
	} {
		if got, err := Labels(c.prices, c.rules); !reflect.DeepEqual(got, c.want) || err != nil {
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
		if _, err := Labels(week, rules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", rules, err)
		}
	}
}
