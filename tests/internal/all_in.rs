//! Compounding with shorts, on every back end, against a quadratic table.

use super::on_doubles;
use super::support::all_in::Futures;
use super::support::oracle::{Bars, FREE, Quotes, Spec, held};
use super::support::random::Random;
use crate::arch::Backend;
use crate::{Error, Stream, grade, profit_f64, regrets};

const ALL_IN: Spec = Spec {
    shorts: true,
    compound: true,
    ..FREE
};

/// Declines, which keep many covers alive, ties, wide spreads, one-sided NaNs and wild ranges.
pub fn any_market(random: &mut Random, len: usize) -> Quotes {
    let (kind, noise) = (random.below(8), random.pick(&[0.0, 0.002, 0.03]));
    let (fall, bend) = (
        random.pick(&[0.999, 0.97, 0.8]),
        random.pick(&[0.5, 1.0, 1.5]),
    );
    let decline = |bar: usize| {
        let noise = 1.0 + noise * f64::from(random.bits()) / 2e9;
        noise
            * f64::powf(
                fall,
                (bar as f64).powf(bend) / (len as f64).powf(bend - 1.0),
            )
    };
    match kind {
        0 | 1 => (0..len).map(decline).collect::<Vec<_>>().map(|price| price),
        2 => {
            let (bid, spread): (Vec<_>, _) =
                ((0..len).map(decline).collect(), random.pick(&[1.001, 1.2]));
            let mut quotes = Quotes {
                ask: bid.map(|price| price * spread).ask,
                bid,
            };
            for _ in 0..len / 4 {
                quotes.bid[random.below(len)] = f64::NAN;
                quotes.ask[random.below(len)] = f64::NAN;
            }
            quotes
        }
        3 | 4 => random.any_quotes(len),
        5 => random.doubles(len, true).map(|price| price),
        6 => random
            .extreme_doubles(len)
            .map(|price| if price == 0.0 { 1.0 } else { price.abs() }),
        _ => {
            let levels = [1e-29, 2e-29, 3e-29, 1.0, 1.5, 5e29, 7e29];
            let prices: Vec<f64> = (0..len).map(|_| random.pick(&levels)).collect();
            prices.map(|price| price)
        }
    }
}

fn graded(prices: &impl Bars, spec: Spec, positions: &[f64]) -> Vec<f64> {
    let mut regret = vec![7.0; positions.len()];
    grade(
        prices.bid(),
        prices.ask(),
        &spec.rules(),
        positions,
        &mut regret,
    )
    .unwrap();
    assert!(regret.iter().all(|&lost| lost >= 0.0));
    regret
}

#[test]
fn the_worked_series() {
    for (prices, multiple, labels) in [
        (vec![100.0, 120.0, 90.0, 99.0], 1.65, vec![1, -1, 1, 0]),
        (vec![100.0, 50.0, 25.0], 1.75, vec![-1, -1, 0]),
        (vec![100.0, 50.0, 50.0, 25.0], 2.25, vec![-1, 0, -1, 0]),
        (
            vec![7.0, 1.0, 5.0, 3.0, 6.0, 4.0],
            104.0 / 3.0,
            vec![-1, 1, -1, 1, -1, 0],
        ),
    ] {
        let (profit, trades) = on_doubles(Backend::best(), &prices, ALL_IN).unwrap();
        assert!((profit - f64::ln(multiple)).abs() < 1e-13, "{prices:?}");
        assert_eq!(held(&trades, prices.len()), labels);
    }
    assert_eq!(
        graded(&vec![100.0, 250.0], ALL_IN, &[-1.0, 0.0])[0],
        f64::INFINITY
    );
}

#[test]
fn the_rules_that_do_not_fit_are_refused() {
    let (prices, rules) = ([1.0, 2.0], ALL_IN.rules());
    let conflict = Some(Error::ConflictingRules);
    for rules in [rules.fee(1.0), rules.max_trades(0), rules.max_trades(9)] {
        assert_eq!(profit_f64(&prices, &rules).err(), conflict);
    }
    assert_eq!(Stream::new(&rules).err(), conflict);
    assert_eq!(
        regrets(&prices, &prices, &rules, &mut [[[0.0; 3]; 3]; 2]).err(),
        conflict
    );
}

#[test]
fn the_best_plan_is_the_tables_on_every_back_end() {
    let mut random = Random(40);
    for case in 0..8_000 {
        let len = if case % 100 == 0 { 400 } else { case % 50 };
        let (quotes, spec) = (any_market(&mut random, len), random.all_in_spec(len));
        let answer = on_doubles(Backend::best(), &quotes, spec);
        assert!(Backend::all().all(|backend| on_doubles(backend, &quotes, spec) == answer));
        let (profit, trades) = answer.clone().unwrap();
        assert_eq!(profit == 0.0, trades.is_empty());
        spec.check_doubles(&quotes, answer);
    }
}

/// At a rate of 0.1, a long from 9 to 11 and a short from 11 to 9 break even.
#[test]
fn no_trade_loses_or_breaks_even() {
    let (mut random, mut made) = (Random(41), 0);
    for case in 0..6_000 {
        let (len, percent) = (case % 20, random.pick(&[0, 1, 10, 20]));
        let choices = [9, 11, 18, 22, 99, 101, 2, 3, 4, 6, 10];
        let ticks: Vec<i32> = (0..len).map(|_| random.pick(&choices)).collect();
        let prices: Vec<f64> = ticks.iter().map(|&tick| f64::from(tick) / 10.0).collect();
        let spec = Spec {
            rate: f64::from(percent) / 100.0,
            ..random.all_in_spec(len)
        };
        for trade in on_doubles(Backend::best(), &prices, spec).unwrap().1 {
            let (entry, exit) = (ticks[trade.entry], ticks[trade.exit]);
            let gain = 100 * trade.side * (exit - entry) - percent * (entry + exit);
            assert!(gain > 0, "{spec:?} {prices:?}");
            made += 1;
        }
    }
    assert!(made > 10_000);
}

#[test]
fn a_multiple_far_past_a_double_gives_its_log() {
    for (low, high) in [(1.0, 2.0), (1e-29, 1e29), (5e-324, f64::MAX)] {
        let prices = [low, high].repeat(20_000);
        let expected = 20_000.0 * (high.ln() - f64::ln(low)) + 19_999.0 * (2.0 - low / high).ln();
        let (profit, trades) = on_doubles(Backend::best(), &prices, ALL_IN).unwrap();
        let missed: f64 = graded(&prices, ALL_IN, &vec![0.0; 40_000]).iter().sum();
        assert_eq!(trades.len(), 39_999);
        assert!((profit / expected - 1.0).abs() < 1e-12 && (missed / expected - 1.0).abs() < 1e-11);
    }
}

#[test]
fn a_mark_for_no_quote_changes_nothing() {
    let mut random = Random(42);
    for case in 0..2_000 {
        let (missing, spec) = (random.any_quotes(case % 40), random.all_in_spec(9));
        let (bid, ask) = (
            missing.map(|p| p.max(5e-324)).bid,
            missing.map(|p| p.min(f64::MAX)).ask,
        );
        let on = |quotes| on_doubles(Backend::best(), quotes, spec).unwrap();
        let marked = Quotes { bid, ask };
        let (found, expected) = (on(&marked), on(&missing));
        assert_eq!(found.1, expected.1, "{spec:?} {missing:?}");
        assert!((found.0 - expected.0).abs() < 1e-12 * expected.0.max(1.0));
    }
}

#[test]
fn grades_are_the_tables_and_add_up() {
    let (mut random, mut ran, mut added_up) = (Random(43), 0, 0);
    for case in 0..8_000 {
        let len = if case % 100 == 0 { 300 } else { case % 40 };
        let (quotes, spec) = (
            any_market(&mut random, len),
            random.all_in_spec(9).unbounded(),
        );
        let (futures, positions) = (Futures::new(spec, &quotes), random.positions(len));
        let (found, ceiling) = (graded(&quotes, spec, &positions), futures.free(0, 0));
        // Next to ruin, rounding decides the multiple.
        let is_near_ruin =
            |(bid, ask): (f64, f64)| (2.0 / (1.0 + spec.rate) - ask / bid).abs() < 1e-4;
        let mut pairs = quotes
            .bid
            .iter()
            .flat_map(|&bid| quotes.ask.iter().map(move |&ask| (bid, ask)));
        if pairs.any(is_near_ruin) {
            continue;
        }
        ran += 1;
        for (&found, expected) in found.iter().zip(futures.grade(&positions)) {
            let close = found == expected || (found - expected).abs() < 1e-10 * ceiling.max(1.0);
            assert!(
                close,
                "{found} for {expected}: {spec:?} {quotes:?} {positions:?}"
            );
        }
        let (mut earned, mut entry) = (0.0, 0);
        for run in positions.chunk_by(f64::eq) {
            if run[0] != 0.0 {
                earned += spec.gain(&quotes, entry, entry + run.len(), run[0] as i32);
            }
            entry += run.len();
        }
        let lost: f64 = found.iter().sum();
        assert_eq!(lost.is_finite(), earned.is_finite());
        if earned.is_finite() {
            assert!((earned + lost - ceiling).abs() < 1e-9 * ceiling.max(1.0));
            added_up += 1;
        }
    }
    assert!(ran > 6_000 && added_up > 2_000, "{ran} {added_up}");
}

#[test]
fn the_labels_have_no_regret() {
    let mut random = Random(44);
    for case in 0..3_000 {
        let (len, spec) = (case % 90, random.all_in_spec(9).unbounded());
        let quotes = any_market(&mut random, len);
        let trades = on_doubles(Backend::best(), &quotes, spec).unwrap().1;
        let labels: Vec<f64> = held(&trades, len).into_iter().map(f64::from).collect();
        assert_eq!(
            graded(&quotes, spec, &labels),
            vec![0.0; len],
            "{spec:?} {quotes:?}"
        );
    }
}

/// The short's one way out lies past trades that multiply wealth by more than a double holds.
#[test]
fn a_short_that_sits_out_a_vast_multiple_is_graded() {
    let prices = [&[1.0][..], &[10.0, 20.0].repeat(2_000), &[0.5]].concat();
    let mut positions = vec![-1.0; prices.len()];
    positions[prices.len() - 1] = 0.0;
    let (regret, ceiling) = (
        graded(&prices, ALL_IN, &positions),
        profit_f64(&prices, &ALL_IN.rules()).unwrap(),
    );
    assert!(ceiling > 2_000.0 && (regret[0] - (ceiling - 1.5_f64.ln())).abs() < 1e-9);
    assert!(regret[1..].iter().all(|&lost| lost == 0.0));
}

/// Doubles are scaled down many times here, and the strategy is never near ruin.
#[test]
fn grades_are_the_tables_where_wealth_passes_a_double() {
    let mut random = Random(50);
    for _ in 0..20 {
        let mut prices: Vec<f64> = (0..600).map(|_| random.pick(&[1.0, 1.2, 1.5])).collect();
        let mut positions = random.positions(600);
        for bar in (5..595).step_by(6) {
            prices[bar] = 1e9;
            positions[bar - 1..=bar].fill(0.0);
        }
        let spec = Spec {
            rate: 0.001,
            ..ALL_IN
        };
        let futures = Futures::new(spec, &prices);
        let expected = futures.grade(&positions);
        assert!(futures.free(0, 0) > 1_500.0 && expected.len() == 600);
        for (found, expected) in graded(&prices, spec, &positions).iter().zip(expected) {
            assert!((found - expected).abs() < 1e-9, "{found} for {expected}");
        }
    }
}
