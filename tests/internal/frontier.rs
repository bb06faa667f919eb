//! The profit for each number of trades, on every back end.

use super::all_in::any_market;
use super::support::all_in::frontier as table;
use super::support::oracle::{Bars, FREE, SMALL, Spec, as_doubles};
use super::support::random::Random;
use crate::all_in::AllIn;
use crate::all_in::frontier::floor::Floor;
use crate::all_in::frontier::{layers, sum::Adder};
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::market::{Compounding, Market};
use crate::spacing::Spacing;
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
        call.write_frontier(&mut found).unwrap();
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

fn all_in(prices: &impl Bars, spec: Spec) -> (Market<'_, Compounding>, AllIn<'_>) {
    let (bid, ask, rules) = (prices.bid(), prices.ask(), &spec.rules());
    let backend = Backend::all().next().unwrap();
    let market = Market::new(backend, bid, ask, Compounding::new(rules), rules).unwrap();
    (
        market,
        AllIn::new(market, Spacing::of(rules, bid.len())).unwrap(),
    )
}

/// The frontier by its pieces alone and with no floor, if they take no more than so much work.
fn by_pieces(prices: &impl Bars, spec: Spec, count: usize, work: u64) -> Option<Vec<f64>> {
    let (_, all) = all_in(prices, spec);
    all.frontier_by_pieces(count, Floor::NONE, work).unwrap()
}

/// Steps of any size on a few levels, so that there are ties, and with a drift.
fn rough_walk(random: &mut Random, len: usize) -> Vec<f64> {
    let (step, drift) = (
        random.pick(&[1.001_f64, 1.03, 1.4]),
        random.pick(&[0, 0, 1]),
    );
    let mut level = 0;
    let mut next = || {
        level += random.below(7) as i32 - 3 - drift;
        step.powi(level)
    };
    (0..len).map(|_| next()).collect()
}

#[test]
fn a_sum_of_short_or_long_frontiers_is_its_best_split() {
    let (mut random, mut adder) = (Random(64), Adder::default());
    for _ in 0..300 {
        let [a, b] = [(); 2].map(|()| {
            let mut profits = vec![0.0];
            for left in (0..random.below(100)).rev() {
                profits.push(profits[profits.len() - 1] + (left + random.below(20)) as f64);
            }
            profits
        });
        let mut expected = vec![0.0_f64; a.len() + b.len() - 1];
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
            expected[i + j] = expected[i + j].max(a[i] + b[j]);
        }
        let count = 1 + random.below(200);
        expected.truncate(count);
        assert_eq!(adder.add(&a, &b, count).unwrap().profits, expected);
    }
}

#[test]
fn the_pieces_match_the_table() {
    let (mut random, mut answered, mut not_concave) = (Random(61), 0, 0);
    for case in 0..12_000 {
        let len = 1 + random.below(if case % 20 == 0 { 120 } else { 30 });
        let quotes = match case % 2 {
            0 => any_market(&mut random, len),
            _ => rough_walk(&mut random, len).map(|price| price),
        };
        let (spec, count) = (random.all_in_spec(9).unbounded(), 2 + random.below(len));
        let Some(found) = by_pieces(&quotes, spec, count, u64::MAX) else {
            continue;
        };
        let expected = table(spec, &quotes);
        assert!(found.len() <= count);
        for (trades, best) in expected.iter().enumerate().take(count) {
            let profit = found[trades.min(found.len() - 1)];
            let close = (profit - best).abs() <= 1e-11 * best.max(1.0);
            assert!(
                close,
                "{profit} for {best} by {trades}: {spec:?} {quotes:?}"
            );
        }
        answered += 1;
        let bends_up = |three: &[f64]| three[2] - three[1] > three[1] - three[0] + 1e-9;
        not_concave += usize::from(expected.windows(3).any(bends_up));
    }
    assert!(
        answered > 11_000 && not_concave > 400,
        "{answered}, {not_concave}"
    );
}

#[test]
fn with_any_floor_the_best_lies_between_the_profits_and_the_padded_ones() {
    let (mut random, mut held, mut left_out) = (Random(65), 0, 0);
    for case in 0..20_000 {
        let len = 4 + random.below(if case % 20 == 0 { 100 } else { 24 });
        let quotes = match case % 3 {
            0 => any_market(&mut random, len),
            _ => rough_walk(&mut random, len).map(|price| price),
        };
        let (spec, count) = (random.all_in_spec(9).unbounded(), 2 + random.below(len / 2));
        let expected = table(spec, &quotes);
        // Floors just beside a real step are the hardest.
        let trades = random.below(len / 2);
        let step = (expected[trades + 1] - expected[trades]).max(1e-3);
        let floor = Floor(step * random.pick(&[0.5, 0.9, 0.999, 1.001, 1.1, 2.0]));
        let (_, all) = all_in(&quotes, spec);
        let Some(found) = all.frontier_by_pieces(count, floor, u64::MAX).unwrap() else {
            continue;
        };
        let has_held = floor.has_held(&found, count);
        let (mut padded, mut is_exact) = (-floor.0, true);
        for (trades, best) in expected.iter().enumerate().take(count) {
            let (profit, error) = (found[trades.min(found.len() - 1)], 1e-11 * best.max(1.0));
            padded = profit.max(padded + floor.0);
            let is_between = (profit - error..=padded + error).contains(best);
            assert!(is_between, "{trades} at {}: {spec:?} {quotes:?}", floor.0);
            is_exact &= profit >= best - error;
        }
        assert!(is_exact || !has_held, "{}: {spec:?} {quotes:?}", floor.0);
        held += usize::from(has_held);
        left_out += usize::from(!is_exact);
    }
    assert!(held > 2_000 && left_out > 2_000, "{held}, {left_out}");
}

#[test]
fn the_frontier_matches_the_layers_whether_its_guess_holds_or_fails() {
    let (mut random, mut held, mut failed) = (Random(66), 0, 0);
    for case in 0..300 {
        let len = 600 + random.below(600);
        let quotes = match case % 3 {
            0 => any_market(&mut random, len),
            _ => rough_walk(&mut random, len).map(|price| price),
        };
        let (spec, count) = (random.all_in_spec(9).unbounded(), 30 + random.below(90));
        let (market, all) = all_in(&quotes, spec);
        let mut expected = vec![0.0; count];
        layers::raise(&all, &mut expected).unwrap();
        check(&quotes, spec, count, |spec| expected[spec.limit]);

        let floor = Floor::guess(&market, count - 1).unwrap();
        if floor == Floor::NONE {
            continue;
        }
        let found = all.frontier_by_pieces(count, floor, u64::MAX).unwrap();
        assert!(found.is_none_or(|found| floor.has_held(&found, count)));

        // The library's own guess never fails here, so it is given some that are too high.
        let floor = Floor(floor.0 * random.pick(&[1.02, 1.1, 3.0]));
        let found = all.below_ceiling(count, len / 2, |_, _| Ok(floor)).unwrap();
        for (trades, best) in expected.iter().enumerate() {
            let profit = found[trades.min(found.len() - 1)];
            assert!((profit - best).abs() <= 1e-11 * best.max(1.0), "{case}");
        }
        if let Some(found) = all.frontier_by_pieces(count, floor, u64::MAX).unwrap() {
            held += usize::from(floor.has_held(&found, count));
            failed += usize::from(!floor.has_held(&found, count));
        }
    }
    assert!(held > 20 && failed > 50, "{held}, {failed}");
}

/// Each swing is larger than the one before, so each cut takes off only one.
fn funnel(len: usize) -> Vec<f64> {
    let price = |bar: usize| 1e3 + [1.0, -1.0][bar % 2] * 500.0 * bar as f64 / len as f64;
    (0..len).map(price).collect()
}

#[test]
fn many_trades_match_the_table_whether_the_series_cuts_well_or_badly() {
    let (mut random, len) = (Random(62), 300);
    let saw = |bar: usize| (2 * len - bar + 9 * (bar % 2)) as f64;
    let mut shapes = vec![funnel(len), (0..len).map(saw).collect()];
    shapes.extend((0..6).map(|_| rough_walk(&mut random, len)));
    for prices in shapes {
        let spec = random.all_in_spec(9).unbounded();
        let expected = table(spec, &prices);
        check(&prices, spec, len, |spec| expected[spec.limit]);
    }
}

#[test]
fn the_work_on_walks_and_ties_is_nearly_linear_and_on_a_funnel_is_cut_short() {
    let (mut random, len) = (Random(63), 100_000);
    let work = 150 * len as u64;
    let mut price = 100.0;
    let mut step = || {
        price *= 1.0 + (random.below(2001) as f64 - 1000.0) / 1e6;
        price
    };
    let walk: Vec<f64> = (0..len).map(|_| step()).collect();
    for prices in [walk, [1.0, 1.01].repeat(len / 2)] {
        let found = by_pieces(&prices, ALL_IN, len, work).unwrap();
        let ceiling = profit_bid_ask(&prices, &prices, &ALL_IN.rules()).unwrap();
        assert!((found[found.len() - 1] - ceiling).abs() < 1e-11 * ceiling);
    }
    assert_eq!(by_pieces(&funnel(len), ALL_IN, len, work), None);
}

/// Longs gain the most, and are all taken before any short.
#[test]
fn profits_go_on_past_the_range_of_a_double() {
    // The short series takes the layers, and the long one the pieces.
    for (pairs, low, high) in [(100, 1.0, 1e6_f64), (1000, 1.0, 1e6), (1000, 1e-300, 1e300)] {
        let prices = [low, high].repeat(pairs);
        check(&prices, ALL_IN, 2 * pairs + 10, |Spec { limit, .. }| {
            let (longs, shorts) = (limit.min(pairs), limit.clamp(pairs, 2 * pairs - 1) - pairs);
            longs as f64 * (high.ln() - f64::ln(low)) + shorts as f64 * (2.0 - low / high).ln()
        });
    }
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
