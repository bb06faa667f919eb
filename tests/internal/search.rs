//! The search for a limit ends in a bounded number of passes, on the right plan.

use super::on_doubles;
use super::support::oracle::{FREE, Spec};
use super::support::random::Random;
use crate::arch::Backend;
use crate::market::{Fees, Market};
use crate::penalty::search::{GUESSES, search};
use crate::penalty::{Problem, sweep};

fn passes(prices: &[f64], spec: Spec) -> u32 {
    let rules = &spec.rules();
    let market = Market::new(Backend::best(), prices, prices, Fees::new(rules), rules).unwrap();
    let problem = Problem::new(market, spec.gap);
    let mut passes = 0;
    let counted = &mut |penalty| {
        passes += 1;
        sweep::outcome(&problem, penalty)
    };
    search(spec.limit, 0, [0; 3], counted).unwrap();
    passes
}

#[test]
fn no_doubles_take_more_passes_than_the_bound() {
    let mut random = Random(12);
    for case in 0..600 {
        let (base, len) = (random.pick(&[1.01_f64, 1.2, 2.0, 4.0]), 500);
        let prices: Vec<f64> = match case % 4 {
            0 => random.extreme_doubles(len),
            1 => random.doubles(len, false),
            // Gains of every magnitude, then gains a bit apart, make averages poor guesses.
            2 => (0..len as i32)
                .map(|bar| f64::from(bar % 2) * base.powi(bar))
                .collect(),
            _ => (0..len as i32)
                .map(|bar| f64::from(bar % 2) * (1.0 - base.powi(-bar)))
                .collect(),
        };
        let spec = Spec {
            rate: random.pick(&[0.0, 0.001]),
            gap: random.below(4),
            shorts: case % 3 == 0,
            limit: 1 + random.below(100),
            ..FREE
        };
        let passes = passes(&prices, spec);
        assert!(passes <= 84, "{passes} passes on {prices:?}");
    }
}

/// Each tier of gains is more common and further down than the last, so that the average
/// of those left rules out only the lowest.
#[test]
fn halving_ends_a_search_that_guesses_do_not() {
    let tier = |tier: i32| vec![3_f64.powi(30) - 3_f64.powi(tier); 1.4_f64.powi(tier) as usize];
    let gains: Vec<f64> = (0..30).flat_map(tier).collect();
    let prices: Vec<f64> = gains.iter().flat_map(|&gain| [0.0, gain, 0.0]).collect();
    for limit in [2, 3] {
        let spec = Spec {
            limit,
            gap: 2,
            ..FREE
        };
        assert!(passes(&prices, spec) > 1 + GUESSES);
        let (profit, trades) = on_doubles(Backend::best(), &prices, spec).unwrap();
        let largest: f64 = gains[..limit].iter().sum();
        assert_eq!(
            (profit, spec.replay(&prices, &trades), trades.len()),
            (largest, largest, limit)
        );
    }
}
