//! The profit for each number of trades, on every back end.

use super::all_in::any_market;
use super::support::oracle::{Bars, FREE, SMALL, Spec, as_doubles};
use super::support::random::Random;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::{Error, frontier, profit_bid_ask, trades_bid_ask};

const ALL_IN: Spec = Spec {
    shorts: true,
    compound: true,
    ..FREE
};

/// Holds each back end against the `expected` profit of each limit below `count`.
fn check(prices: &impl Bars, spec: Spec, count: usize, expected: impl Fn(Spec) -> f64) {
    let (bid, ask, rules) = (prices.bid(), prices.ask(), &spec.rules());
    let expected: Vec<f64> = (0..count)
        .map(|limit| expected(Spec { limit, ..spec }))
        .collect();
    let size = if spec.compound { 1.0 } else { prices.largest() };
    let trades = trades_bid_ask(bid, ask, rules).unwrap().len();
    for backend in Backend::all() {
        let (call, mut found) = (OnDoubles::new(backend, bid, ask, rules), vec![7.0; count]);
        call.frontier(&mut found).unwrap();
        let ceiling = call.profit().unwrap();
        assert!(found.is_sorted() && found.first().is_none_or(|&none| none == 0.0));
        assert!(found.iter().skip(trades).all(|&profit| profit == ceiling));
        for (found, best) in found.iter().zip(&expected) {
            let close = (found - best).abs() <= 1e-11 * best.max(size);
            assert!(close, "{found} for {best}: {spec:?} {prices:?}");
        }
    }
}

#[test]
fn the_worked_series() {
    let (prices, falling) = ([7.0, 1.0, 5.0, 3.0, 6.0, 4.0], [100.0, 50.0, 50.0, 25.0]);
    let multiples = [
        1.0,
        6.0,
        78.0 / 7.0,
        130.0 / 7.0,
        26.0,
        104.0 / 3.0,
        104.0 / 3.0,
    ];
    let shorts = Spec {
        shorts: true,
        ..FREE
    };
    for (prices, spec, profits) in [
        (&prices[..], FREE, &[0.0, 5.0, 7.0, 7.0][..]),
        (&prices, Spec { fee: 1.0, ..FREE }, &[0.0, 4.0, 5.0, 5.0]),
        (&prices, shorts, &[0.0, 6.0, 11.0, 13.0, 15.0, 17.0, 17.0]),
        (&prices, ALL_IN, &multiples.map(f64::ln)),
        (&falling, ALL_IN, &[1.0, 1.75, 2.25, 2.25].map(f64::ln)),
    ] {
        check(&prices.to_vec(), spec, profits.len(), |spec| {
            profits[spec.limit]
        });
    }
}

#[test]
fn short_series_match_the_exhaustive_search_and_longer_ones_the_table() {
    let mut random = Random(51);
    for case in 0..3_000 {
        let len = case % if case % 10 == 0 { 31 } else { SMALL };
        let count = random.below(len + 3);
        let (quotes, spec) = (random.any_quotes(len), random.double_spec(9).unbounded());
        check(&quotes, spec, count, |spec| spec.best(&quotes).0);
        let whole = as_doubles(&random.ticks(len));
        let spec = random.tick_spec(9).unbounded();
        check(&whole, spec, count, |spec| spec.best(&whole).0);
        let (quotes, spec) = (
            any_market(&mut random, len),
            random.all_in_spec(9).unbounded(),
        );
        check(&quotes, spec, count, |spec| spec.best(&quotes).0);
    }
}

#[test]
fn long_series_match_the_call_with_each_limit() {
    let mut random = Random(52);
    for _ in 0..30 {
        let (quotes, spec) = (random.any_quotes(4_000), random.double_spec(9).unbounded());
        check(&quotes, spec, random.pick(&[2, 30, 300]), |spec| {
            profit_bid_ask(&quotes.bid, &quotes.ask, &spec.rules()).unwrap()
        });
    }
}

/// Longs gain the most, and are all taken before any short.
#[test]
fn layers_go_on_past_the_range_of_a_double() {
    let prices = [1.0, 1e6].repeat(100);
    check(&prices, ALL_IN, 210, |Spec { limit, .. }| {
        let (longs, shorts) = (limit.min(100), limit.clamp(100, 199) - 100);
        longs as f64 * 1e6_f64.ln() + shorts as f64 * (2.0 - 1e-6_f64).ln()
    });
}

/// Choosing among covers multiplies two wealths, which overflows long before one wealth does.
#[test]
fn covers_are_still_told_apart_where_wealth_squared_is_no_double() {
    let mut random = Random(60);
    for longs in [28, 34, 40] {
        let fall = |bar| 1e3 * 0.9_f64.powi(bar) * (1.0 + random.below(20) as f64 / 100.0);
        let mut prices: Vec<f64> = (0..30).map(fall).collect();
        prices.extend([1e3, 1e9].repeat(longs));
        check(&prices, ALL_IN, 2 * longs + 12, |spec| spec.best(&prices).0);
    }
}

#[test]
fn it_refuses_what_a_grade_does_even_with_nothing_to_write() {
    let (free, all_in) = (FREE.rules(), ALL_IN.rules());
    for (prices, rules, error) in [
        ([1.0, 2.0], free.max_trades(1), Error::UnsupportedRules),
        ([1.0, 2.0], all_in.max_trades(1), Error::UnsupportedRules),
        ([1.0, 2.0], free.min_gap(1), Error::UnsupportedRules),
        ([1.0, 2.0], all_in.fee(1.0), Error::ConflictingRules),
        ([1.0, 0.0], all_in, Error::NonPositivePrice),
        ([1.0, f64::INFINITY], free, Error::InfinitePrice),
        ([f64::MIN, f64::MAX], free, Error::Overflow),
    ] {
        let mut profits = [7.0; 3];
        assert_eq!(frontier(&prices, &prices, &rules, &mut profits), Err(error));
        assert_eq!(frontier(&prices, &prices, &rules, &mut []), Err(error));
        assert_eq!(profits, [7.0; 3]);
    }
}
