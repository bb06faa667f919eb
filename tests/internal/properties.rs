//! Mixes of all rules, on every back end, against the oracle.

use super::support::oracle::{Bars, FREE, SMALL, Spec, as_doubles};
use super::support::random::Random;
use super::{on_doubles, on_ticks};
use crate::arch::Backend;

/// Many lengths that the oracle searches exhaustively, then some for its table.
fn lengths() -> impl Iterator<Item = usize> {
    let small = (0..20_000).map(|case| case % (SMALL + 1));
    small.chain((0..2_000).map(|case| SMALL + 1 + case % 70))
}

fn check_doubles(prices: &impl Bars, spec: Spec) {
    let mut plans = Vec::new();
    for backend in Backend::all() {
        let answer = on_doubles(backend, prices, spec);
        plans.push(answer.clone().map(|(_, trades)| trades));
        spec.check_doubles(prices, answer);
    }
    assert!(
        plans.iter().all(|plan| *plan == plans[0]),
        "{spec:?} {prices:?}"
    );
}

#[test]
fn the_two_oracles_agree() {
    let mut random = Random(3);
    for len in lengths().take(3_000) {
        let (prices, spec) = (as_doubles(&random.ticks(len)), random.tick_spec(len));
        assert_eq!(spec.table(&prices), spec.try_every_plan(&prices));
    }
}

#[test]
fn ticks_earn_the_best_profit_by_the_fewest_trades() {
    let mut random = Random(4);
    for len in lengths() {
        let (prices, spec) = (random.ticks(len), random.tick_spec(len));
        let answer = on_ticks(Backend::best(), &prices, spec);
        spec.check_ticks(&prices, answer.0, &answer.1);
        for backend in Backend::all() {
            assert_eq!(
                on_ticks(backend, &prices, spec),
                answer,
                "{backend:?} {spec:?} {prices:?}"
            );
        }
    }
}

#[test]
fn every_limit_is_met_where_ties_are_everywhere() {
    let mut random = Random(5);
    for case in 0..600 {
        let prices: Vec<u32> = (0..30).map(|_| random.below(2 + case % 3) as u32).collect();
        let spec = Spec {
            fee: 0.0,
            ..random.tick_spec(4)
        };
        for limit in 0..20 {
            let spec = Spec { limit, ..spec };
            let (profit, trades) = on_ticks(Backend::best(), &prices, spec);
            spec.check_ticks(&prices, profit, &trades);
        }
    }
}

#[test]
fn doubles_earn_the_best_profit() {
    let mut random = Random(6);
    for len in lengths().step_by(3) {
        let spec = random.double_spec(len);
        check_doubles(&random.doubles(len, spec.compound), spec);
    }
}

#[test]
fn subnormal_and_near_overflow_doubles_are_answered_or_refused() {
    let mut random = Random(7);
    for len in lengths().step_by(3) {
        let (prices, mut spec) = (random.extreme_doubles(len), random.double_spec(len));
        if spec.fee > 0.0 && len > 0 {
            spec.fee = random.pick(&prices).abs().min(f64::MAX);
        }
        check_doubles(&prices, spec);
    }
}

#[test]
fn whole_quotes_earn_the_best_profit_by_the_fewest_trades() {
    let mut random = Random(20);
    for len in lengths().step_by(2).chain(70..140) {
        let (quotes, spec) = (random.any_quotes(len), random.tick_spec(len));
        let best = spec.best(&quotes);
        for backend in Backend::all() {
            let (profit, trades) = on_doubles(backend, &quotes, spec).unwrap();
            assert_eq!((profit, trades.len()), best, "{spec:?} {quotes:?}");
            assert_eq!(spec.replay(&quotes, &trades), profit);
        }
    }
}

#[test]
fn decimal_quotes_earn_the_best_profit() {
    let mut random = Random(21);
    for len in lengths().step_by(3) {
        let (spec, shift) = (random.double_spec(len), random.pick(&[0.0, 0.0, -4.0, 1e9]));
        let mut quotes = random.any_quotes(len).map(|price| (price + shift) / 10.0);
        if len > 0 && random.below(30) == 0 {
            quotes.bid[random.below(len)] += 0.3;
        }
        check_doubles(&quotes, spec);
    }
}

/// Gains that differ by a bit, or round to the same, must not make swings overlap.
#[test]
fn every_limit_is_met_where_gains_round_alike() {
    let mut random = Random(22);
    let prices = [
        -1e17,
        0.0,
        1.0,
        1.0 + f64::EPSILON,
        2.0,
        3.0,
        1e17,
        1e17 + 16.0,
    ];
    for case in 0..1_500 {
        let prices: Vec<f64> = (0..20).map(|_| random.pick(&prices)).collect();
        for limit in 1..14 {
            check_doubles(
                &prices,
                Spec {
                    limit,
                    shorts: case % 3 > 0,
                    ..FREE
                },
            );
        }
    }
}
