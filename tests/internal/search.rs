//! The search for a limit ends in a bounded number of passes.

use super::support::random::Random;
use crate::pricing::Quotes;
use crate::solver::{Problem, limit, sweep};

#[test]
fn no_doubles_take_more_passes_than_the_bound() {
    let mut random = Random(12);
    for case in 0..600 {
        let (base, len) = (random.pick(&[1.01_f64, 1.2, 2.0, 4.0]), 500);
        let prices: Vec<f64> = match case % 4 {
            0 => random.extreme_quotes(len),
            1 => random.quotes(len, false),
            // Gains of every magnitude, then gains a bit apart, make averages poor guesses.
            2 => (0..len as i32)
                .map(|bar| f64::from(bar % 2) * base.powi(bar))
                .collect(),
            _ => (0..len as i32)
                .map(|bar| f64::from(bar % 2) * (1.0 - base.powi(-bar)))
                .collect(),
        };
        let largest = prices
            .iter()
            .fold(0.0, |largest: f64, price| largest.max(price.abs()));
        let pricing = Quotes::new(largest, 0.0, random.pick(&[0.0, 0.001]));
        let problem = Problem {
            prices: &prices,
            pricing,
            gap: random.below(4),
            shorts: case % 3 == 0,
        };
        let mut passes = 0;
        let counted = |penalty| {
            passes += 1;
            sweep::outcome(&problem, penalty)
        };
        limit::search(1 + random.below(100), counted).unwrap();
        assert!(passes <= 84, "{passes} passes on {prices:?}");
    }
}
