//! Grades, on every back end, against the table of regrets and against what a strategy earned.

use super::support::oracle::{Bars, FREE, Spec, in_layers};
use super::support::random::Random;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::{Error, regrets};

/// The grade, which is the same on every back end. A refusal writes nothing.
fn graded(prices: &impl Bars, spec: Spec, positions: &[f64]) -> Result<Vec<f64>, Error> {
    let on = |backend| {
        let (mut regret, rules) = (vec![7.0; prices.bid().len()], &spec.rules());
        let done = OnDoubles::new(backend, prices.bid(), prices.ask(), rules)
            .grade(positions, &mut regret);
        assert!(done.is_ok() || regret.iter().all(|&lost| lost == 7.0));
        done.map(|()| regret)
    };
    let best = on(Backend::best());
    assert!(
        Backend::all().all(|backend| on(backend) == best),
        "{spec:?} {prices:?}"
    );
    best
}

#[test]
fn the_worked_series() {
    let (week, fee) = (
        vec![7.0, 1.0, 5.0, 3.0, 6.0, 4.0],
        Spec { fee: 1.0, ..FREE },
    );
    assert_eq!(
        graded(&week, fee, &[1.0, 1.0, 1.0, 1.0, 1.0, 0.0]).unwrap(),
        [6.0, 0.0, 1.0, 0.0, 2.0, 0.0]
    );
    let prices = vec![10.0, 12.0, 11.0, 15.0];
    assert_eq!(
        graded(&prices, FREE, &[0.5, 0.5, 1.0, 0.0]).unwrap(),
        [1.0, 0.5, 0.0, 0.0]
    );
    assert_eq!(graded(&prices, FREE, &[0.0; 3]), Err(Error::UnequalLengths));
    for spec in [Spec { gap: 1, ..FREE }, Spec { limit: 9, ..FREE }] {
        assert_eq!(
            graded(&prices, spec, &[0.0; 4]),
            Err(Error::UnsupportedRules)
        );
    }
}

#[test]
fn a_bad_position_is_found_on_any_bar() {
    let (prices, logs) = (
        vec![1.0; 70],
        Spec {
            compound: true,
            ..FREE
        },
    );
    for bar in 0..prices.len() {
        for (bad, spec) in [
            (f64::NAN, FREE),
            (1.0 + f64::EPSILON, FREE),
            (f64::NEG_INFINITY, FREE),
            (5e-324, logs),
            (
                -0.5,
                Spec {
                    shorts: true,
                    ..logs
                },
            ),
        ] {
            let mut positions = vec![-0.0; prices.len()];
            positions[bar] = bad;
            assert_eq!(graded(&prices, spec, &positions), Err(Error::BadPosition));
        }
    }
}

#[test]
fn whole_positions_get_their_entry_of_the_table() {
    let mut random = Random(45);
    for case in 0..4_000 {
        let (len, spec) = (case % 200, random.double_spec(9).unbounded());
        let quotes = random.any_quotes(len).map(|price| price / 10.0);
        let mut table = vec![[[0.0; 3]; 3]; len];
        regrets(&quotes.bid, &quotes.ask, &spec.rules(), &mut table).unwrap();
        let positions = &random.positions(len + 1)[..len];
        assert_eq!(
            graded(&quotes, spec, positions),
            Ok(in_layers(&table, positions)),
            "{spec:?} {quotes:?}"
        );
    }
}

/// In quarters of a unit on whole prices, nothing rounds.
#[test]
fn fractions_are_layers_and_add_up_to_what_was_missed() {
    let mut random = Random(46);
    for case in 0..4_000 {
        let (len, spec) = (1 + case % 45, random.tick_spec(9).unbounded());
        let (quotes, spec) = (
            random.any_quotes(len),
            Spec {
                fee: spec.fee.min(1e10),
                ..spec
            },
        );
        let mut positions = random.positions(len);
        for held in &mut positions {
            *held =
                if spec.shorts { *held } else { held.abs() } * random.pick(&[0.25, 0.5, 0.75, 1.0]);
        }
        let found = graded(&quotes, spec, &positions).unwrap();
        assert_eq!(
            found,
            in_layers(&spec.regrets(&quotes), &positions),
            "{spec:?} {quotes:?}"
        );

        let (mut earned, mut from) = (0.0, 0.0);
        for (bar, &to) in positions.iter().enumerate() {
            let opened = if from * to > 0.0 {
                to.abs() - f64::abs(from)
            } else {
                to.abs()
            };
            if to != from {
                earned -= (to - from)
                    * if to > from {
                        quotes.ask[bar]
                    } else {
                        quotes.bid[bar]
                    };
            }
            (earned, from) = (earned - spec.fee * opened.max(0.0), to);
        }
        let missed = (spec.best(&quotes).0 - earned).min(f64::INFINITY);
        assert_eq!(found.iter().sum::<f64>(), missed, "{spec:?} {quotes:?}");
    }
}
