//! Every fast path, on every back end, against the general solver.

use super::fenced::Fenced;
use super::support::oracle::{FREE, Spec, as_quotes};
use super::support::random::{EDGE_QUOTES, EDGE_TICKS, Random};
use super::{on_quotes, on_ticks};
use crate::arch::Backend;
use crate::pricing::{Logs, Pricing, Quotes, Ticks};
use crate::solver::{Problem, limit};
use crate::{Error, Trade};

/// Lengths on both sides of the kernels' block sizes.
const LONG: [usize; 7] = [4_096, 4_098, 8_193, 64_095, 64_096, 64_129, 140_000];

fn general<P: Pricing>(
    prices: &[P::Price],
    pricing: P,
    spec: Spec,
) -> Option<(P::Profit, Vec<Trade>)> {
    let problem = Problem {
        prices,
        pricing,
        gap: spec.gap,
        shorts: spec.shorts,
    };
    let mut trades = Vec::new();
    limit::trades(&problem, spec.limit, |trade| trades.push(trade)).unwrap();
    Some((
        pricing.profit(limit::profit(&problem, spec.limit).unwrap())?,
        trades,
    ))
}

fn check_ticks(prices: &[u32], spec: Spec) {
    let (profit, trades) = general(
        prices,
        Ticks {
            fee: spec.fee as u32,
        },
        spec,
    )
    .unwrap();
    for backend in Backend::all() {
        let found = on_ticks(backend, prices, spec);
        assert_eq!(
            (found.0, found.1.len()),
            (profit, trades.len()),
            "{backend:?} {spec:?} {prices:?}"
        );
        assert_eq!(spec.replay(&as_quotes(prices), &found.1), profit as f64);
        if spec.limit == usize::MAX {
            assert_eq!(found.1, trades);
        }
    }
}

fn check_quotes(prices: &[f64], spec: Spec) {
    let sizes = prices
        .iter()
        .filter(|price| !price.is_nan())
        .map(|price| price.abs());
    let (smallest, largest) = (
        sizes.clone().fold(1.0, f64::min),
        sizes.fold(1e-320, f64::max),
    );
    let (expected, size) = if spec.compound {
        (
            general(prices, Logs::new(smallest, largest, spec.rate), spec),
            1.0,
        )
    } else {
        (
            general(prices, Quotes::new(largest, spec.fee, spec.rate), spec),
            largest,
        )
    };
    for backend in Backend::all() {
        match (on_quotes(backend, prices, spec), &expected) {
            (Ok((found, trades)), Some((profit, _))) => {
                let close = |x: f64| (x - profit).abs() <= 1e-10 * profit.max(size) + 1e-321;
                assert!(
                    close(found),
                    "{found} for {profit}: {backend:?} {spec:?} {prices:?}"
                );
                assert!(
                    largest > 1e300 || close(spec.replay(prices, &trades)),
                    "{spec:?} {prices:?}"
                );
            }
            (found, expected) => {
                assert_eq!((found.err(), expected), (Some(Error::Overflow), &None))
            }
        }
    }
}

fn tick_specs() -> impl Iterator<Item = Spec> {
    let fees = [0.0, 1.0, 3.0, 90.0, 2_147_483_648.0, 4_294_967_294.0];
    let limits = [usize::MAX, 1, 2, 3, 4, 5, 40];
    limits
        .into_iter()
        .flat_map(move |limit| fees.map(|fee| Spec { limit, fee, ..FREE }))
}

fn quote_specs() -> impl Iterator<Item = Spec> {
    let costs = [
        (0.0, 0.0),
        (0.25, 0.0),
        (0.0, 0.001),
        (0.02, 0.3),
        (1e300, 0.0),
    ];
    let limits = [usize::MAX, 1, 2, 7];
    limits.into_iter().flat_map(move |limit| {
        costs.map(|(fee, rate)| Spec {
            limit,
            fee,
            rate,
            ..FREE
        })
    })
}

#[test]
fn ticks_of_every_length_beside_an_unreadable_page() {
    let (mut random, mut memory) = (Random(8), Fenced::new());
    for len in 0..=200 {
        for spec in tick_specs() {
            memory.at_both_ends(&random.ticks(len), 0, |prices| check_ticks(prices, spec));
        }
    }
}

#[test]
fn quotes_of_every_length_beside_an_unreadable_page() {
    let (mut random, mut memory) = (Random(9), Fenced::new());
    for len in 0..=200 {
        for spec in quote_specs() {
            memory.at_both_ends(&random.quotes(len, false), 0, |prices| {
                check_quotes(prices, spec)
            });
        }
    }
}

#[test]
fn series_of_several_blocks() {
    let mut random = Random(10);
    for (spec, len) in tick_specs().zip(LONG.into_iter().chain([100_000]).cycle()) {
        check_ticks(&random.ticks(len), spec);
    }
    for (spec, len) in quote_specs().zip(LONG.into_iter().cycle()) {
        check_quotes(&random.quotes(len, false), spec);
    }
    for len in LONG {
        let rate = random.pick(&[0.0, 0.001, 0.3]);
        check_quotes(
            &random.quotes(len, true),
            Spec {
                compound: true,
                rate,
                ..FREE
            },
        );
    }
}

/// 135 bars have seams between lanes, between words of steps and before a tail.
#[test]
fn an_odd_value_on_every_bar() {
    let mut random = Random(11);
    for bar in 0..135 {
        for spec in tick_specs().take(12) {
            let mut prices = random.ticks(135);
            prices[bar] = random.pick(&EDGE_TICKS);
            check_ticks(&prices, spec);
        }
        for spec in quote_specs().take(5) {
            let mut prices: Vec<f64> = (0..135).map(|_| random.below(9) as f64).collect();
            for odd in [f64::NAN, random.pick(&EDGE_QUOTES)] {
                prices[bar] = odd;
                check_quotes(&prices, spec);
            }
            for infinity in [f64::INFINITY, f64::NEG_INFINITY] {
                prices[bar] = infinity;
                for backend in Backend::all() {
                    assert_eq!(on_quotes(backend, &prices, spec), Err(Error::InfinitePrice));
                }
            }
        }
    }
}

#[test]
fn a_position_is_held_across_whole_blocks_of_missing_bars() {
    let mut prices = vec![f64::NAN; 200_000];
    (prices[3], prices[199_990]) = (1.0, 4.0);
    for backend in Backend::all() {
        for fee in [0.0, 1.0] {
            let found = on_quotes(backend, &prices, Spec { fee, ..FREE });
            assert_eq!(found, Ok((3.0 - fee, vec![Trade::long(3, 199_990)])));
        }
    }
}

/// Series long enough that the stack drops swings as it goes, many of them tied.
#[test]
fn limits_among_thousands_of_runs() {
    let mut random = Random(18);
    for _ in 0..300 {
        let limit = 2 + random.below(400);
        let fee = random.pick(&[0.0, 1.0]);
        check_ticks(&random.ticks(5_000), Spec { limit, fee, ..FREE });
    }
}
