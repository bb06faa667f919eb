//! A frontier by one pass over the bars for each trade.
//!
//! *Layer* `k` is the loop at the top of `all_in`, in which an exit is followed by layer `k - 1`.

use crate::all_in::AllIn;
use crate::all_in::ahead::{self, After, Ahead};
use crate::all_in::covers::Keep;
use crate::all_in::number::{Number, Vast};
use crate::error::{Error, filled, reserved};
use std::mem::replace;

/// After a layer whose profit is below this, all that the next one forms fits a double.
const LOG_THAT_FITS: f64 = 270.0;

/// Raises each `profits[k]` to the best profit with at most `k` trades.
pub fn raise(all: &AllIn, profits: &mut [f64]) -> Result<(), Error> {
    // One layer takes the place of the other, bar by bar.
    let mut doubles = filled(After::either(1.0), all.market.len())?;
    let mut done = 1;
    while done < profits.len() && all.is_ordinary() && profits[done - 1] < LOG_THAT_FITS {
        profits[done] = profits[done].max(next_layer(all, &mut doubles)?);
        done += 1;
    }
    if done < profits.len() {
        let mut vast = reserved(doubles.len())?;
        vast.extend(doubles.into_iter().map(|after| after.map(Vast::from)));
        for profit in &mut profits[done..] {
            *profit = profit.max(next_layer(all, &mut vast)?);
        }
    }
    Ok(())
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
