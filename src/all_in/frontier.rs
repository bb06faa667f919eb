//! The best profit for each number of trades, when compounding with shorts.
//!
//! A further trade may add more than the one before, so each takes a *layer* of its own. Layer `k`
//! is the loop at the top of `all_in`, in which an exit is followed by layer `k - 1`.

use super::AllIn;
use super::ahead::{self, After, Ahead};
use super::covers::Keep;
use super::number::{Number, Vast};
use crate::error::{Error, filled, reserved};
use std::mem::replace;

/// After a layer whose profit is below this, all that the next one forms fits a double.
const LOG_THAT_FITS: f64 = 270.0;

impl AllIn<'_> {
    /// The profits with 0 trades, 1 and so on. They stop at `count`, or just before the ceiling.
    pub fn below_ceiling(&self, count: usize) -> Result<Vec<f64>, Error> {
        debug_assert!(self.spacing.is_none());
        let mut trades = 0;
        self.trades(&mut |more| trades += more.len())?;
        let mut profits = filled(0.0, count.min(trades))?;

        // One layer takes the place of the other, bar by bar.
        let mut doubles = filled(After::either(1.0), self.market.len())?;
        let mut done = 1;
        while done < profits.len() && self.is_ordinary() && profits[done - 1] < LOG_THAT_FITS {
            profits[done] = next_layer(self, &mut doubles)?;
            done += 1;
        }
        if done < profits.len() {
            let mut vast = reserved(doubles.len())?;
            vast.extend(doubles.into_iter().map(|after| after.map(Vast::from)));
            for profit in &mut profits[done..] {
                *profit = next_layer(self, &mut vast)?;
            }
        }
        Ok(profits)
    }
}

/// Allows one more trade in what follows each bar's exits, and returns the profit.
#[inline(never)]
fn next_layer<N: Number>(all: &AllIn, layer: &mut [After<N>]) -> Result<f64, Error> {
    let mut ahead = Ahead::<N, ()>::new(all, Keep::ForBestPlans);
    // With few trades the covers seldom change, so taking every bar is faster.
    ahead.tries_neighbours = false;
    for chunk in ahead::chunks(layer.len()) {
        ahead.make_room(&chunk)?;
        for bar in chunk.rev() {
            let entries = ahead.enter::<true>(bar);
            ahead.exit(bar, (), replace(&mut layer[bar], entries.with_no_gap()));
        }
    }
    Ok(ahead.flat.log())
}
