//! When each label becomes final, against a stream and against the definition.

use super::support::arbitrary::settled_by_stream;
use super::support::oracle::{Bars, FREE, Quotes, Spec, as_doubles};
use super::support::random::Random;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::engine::lanes::BLOCK;
use crate::{Error, labels, settled_at};

pub fn on(backend: Backend, prices: &impl Bars, spec: Spec) -> Vec<usize> {
    let mut bars = vec![usize::MAX; prices.bid().len()];
    let rules = &spec.rules();
    OnDoubles::new(backend, prices.bid(), prices.ask(), rules)
        .settled_at(&mut bars)
        .unwrap();
    bars
}

#[test]
fn the_worked_series() {
    let (whole, late) = (
        [7.0, 1.0, 5.0, 3.0, 6.0, 4.0],
        [f64::NAN, 5.0, 6.0, 4.0, 5.0, 9.0, 6.0],
    );
    for (prices, fee, bars) in [
        (&whole[..], 1.0, &[1, 2, 3, 4, 5, 6][..]),
        (&whole, 2.0, &[1, 2, 4, 4, 6, 6]),
        (&late, 2.0, &[0, 3, 3, 5, 5, 6, 7]),
    ] {
        assert_eq!(
            on(Backend::best(), &prices.to_vec(), Spec { fee, ..FREE }),
            bars
        );
    }
}

#[test]
fn it_is_a_stream_pushed_one_bar_at_a_time_on_every_back_end() {
    let mut random = Random(57);
    for case in 0..3_000 {
        let len = if case % 100 == 0 { 5_000 } else { case % 90 };
        let quotes = match case % 3 {
            0 => as_doubles(&random.calm(len, 3)).map(|price| price + 1.0),
            _ => random.any_quotes(len),
        };
        let spec = random.double_spec(9).unbounded();
        let expected = settled_by_stream(&quotes, spec);
        assert!(expected.is_sorted() && expected.iter().enumerate().all(|(at, &bar)| bar >= at));
        for backend in Backend::all() {
            assert_eq!(on(backend, &quotes, spec), expected, "{spec:?} {quotes:?}");
        }
    }
}

/// It may leave a side with no entry that can be beaten, or with no push for blocks on end.
#[test]
fn so_it_is_on_the_largest_doubles_and_over_long_waits() {
    const QUOTES: [[f64; 2]; 8] = [
        [f64::NAN, f64::NAN],
        [f64::NAN, 5.0],
        [5.0, f64::NAN],
        [f64::MIN, 6.0],
        [4.0, f64::MAX],
        [4.0, 4.0],
        [5.0, 5.0],
        [6.0, 6.0],
    ];
    let mut random = Random(59);
    for case in 0..2_000 {
        let longest = if case % 40 == 0 {
            2 * BLOCK
        } else {
            1 + case % 30
        };
        let run = |_| vec![random.pick(&QUOTES); 1 + random.below(longest)];
        let (bid, ask) = (0..case % 9)
            .flat_map(run)
            .map(|[bid, ask]| (bid, ask))
            .unzip();
        let quotes: Quotes = Quotes { bid, ask };
        let spec = Spec {
            fee: random.pick(&[0.0, 1.0]),
            shorts: random.below(3) > 0,
            ..FREE
        };
        let expected = settled_by_stream(&quotes, spec);
        for backend in Backend::all() {
            assert!(on(backend, &quotes, spec) == expected, "case {case}");
        }
    }
}

/// No price beats an exit at the largest double, but a label still waits for the next push.
#[test]
fn an_exit_that_cannot_be_bettered_is_still_open() {
    let prices = vec![1.0, f64::MAX, 5.0, 4.0];
    assert_eq!(on(Backend::best(), &prices, FREE), [1, 2, 3, 4]);
    assert_eq!(settled_by_stream(&prices, FREE), [1, 2, 3, 4]);
}

#[test]
fn no_future_changes_a_settled_label_and_one_bar_sooner_some_future_does() {
    const LEVELS: [f64; 6] = [f64::NAN, -99.0, 2.0, 4.0, 5.0, 99.0];
    let (mut random, mut waited) = (Random(58), 0);
    for case in 0..1_500 {
        let len = case % 9;
        let side = |random: &mut Random, above: f64| {
            let price = above + random.below(3) as f64;
            (price, random.pick(&[price, price, price, price, f64::NAN]))
        };
        let bar = |_| {
            let level = random.below(6) as f64;
            let (price, bid) = side(&mut random, level);
            (bid, side(&mut random, price).1)
        };
        let (bid, ask) = (0..len).map(bar).unzip();
        let quotes: Quotes = Quotes { bid, ask };
        let spec = Spec {
            fee: random.pick(&[0.0, 1.0, 3.0]),
            shorts: case % 2 == 0,
            ..FREE
        };
        // Whether a label can still come out in two ways, after so many bars.
        let is_open = |label: usize, bars: usize| {
            let under = |future: [f64; 2]| {
                let [bid, ask] =
                    [&quotes.bid, &quotes.ask].map(|side| [&side[..bars], &future].concat());
                let mut held = vec![0; bars + 2];
                labels(&bid, &ask, &spec.rules(), &mut held).unwrap();
                held[label]
            };
            let outcomes = LEVELS.map(|next| LEVELS.map(|last| under([next, last])));
            outcomes
                .as_flattened()
                .iter()
                .any(|&held| held != outcomes[0][0])
        };
        for (label, known) in on(Backend::best(), &quotes, spec).into_iter().enumerate() {
            assert!(
                known == len || !is_open(label, known + 1),
                "{label} {spec:?} {quotes:?}"
            );
            assert!(is_open(label, known), "{label} {spec:?} {quotes:?}");
            waited += usize::from(known > label + 1);
        }
    }
    assert!(waited > 1_000, "{waited}");
}

#[test]
fn it_refuses_a_limit_and_compounding_with_shorts() {
    let free = FREE.rules();
    for (prices, rules, error) in [
        ([1.0, 2.0], free.max_trades(1), Error::UnsupportedRules),
        (
            [1.0, 2.0],
            free.compound(true).allow_short(true),
            Error::ConflictingRules,
        ),
        ([1.0, 0.0], free.compound(true), Error::NonPositivePrice),
        ([f64::MIN, f64::MAX], free, Error::Overflow),
    ] {
        let mut bars = [7; 2];
        assert_eq!(settled_at(&prices, &prices, &rules, &mut bars), Err(error));
        assert_eq!(bars, [7; 2]);
    }
    assert_eq!(
        settled_at(&[1.0], &[1.0], &free, &mut []),
        Err(Error::UnequalLengths)
    );
}
