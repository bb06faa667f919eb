//! Compounding with shorts, where each trade stakes all the wealth.
//!
//! A short keeps the units that it sold, so it multiplies wealth by `2 / (1 + rate) - ask / bid`.
//! That is no product of one price at the entry and one at the exit, so `engine` does not apply.
//! Go from the last bar to the first instead, and keep the best multiples still to be had:
//!
//! ```text
//! flat = 1; unit = 0; covers = none
//! for each bar, backwards:
//!     long = unit / (ask * markup)                    // buy here
//!     short = the best of the covers, for this bid    // sell short here
//!     unit = max(unit, bid * max(flat, short))        // sell here what was bought earlier
//!     add a cover: this ask, and then max(flat, long) // buy back here
//!     flat = max(flat, long, short)
//! ```
//!
//! `sweep` is that loop, and `covers` finds the best cover in constant time on average.
//! `replay` turns the moves that the loop records into a plan, and `grade` holds a strategy's
//! own moves against them.

mod covers;
mod grade;
mod number;
mod replay;
mod sweep;

use crate::error::{Error, filled};
use crate::market::{Compounding, Costs, Extent, MARGIN, Market};
use crate::rules::Rules;
use crate::slot::Slot;
use crate::trade::Sink;
use number::Vast;

/// What is taken off each trade's multiple: more than rounding can add to it. So no trade
/// only breaks even, and of plans that tie the one with fewest trades wins.
const TRADE_MARGIN: f64 = 4.0 * MARGIN;

/// With prices from the inverse of this up to this, all that `sweep` forms fits a double.
const ORDINARY: f64 = 1e30;

/// A market whose prices have been checked, and the rules that it is traded under.
#[derive(Clone, Copy)]
pub struct AllIn<'a> {
    bid: &'a [f64],
    ask: &'a [f64],
    extent: Extent<f64>,
    /// At most the number of bars.
    gap: usize,
    /// A long multiplies wealth by `markdown * bid / ask`, and a short by `most - ask / bid`.
    markdown: f64,
    most: f64,
}

impl<'a> AllIn<'a> {
    pub fn new(market: Market<'a, Compounding>, rules: &Rules, gap: usize) -> Result<Self, Error> {
        Ok(Self {
            bid: market.bid,
            ask: market.ask,
            extent: Compounding::check(&market)?,
            gap,
            markdown: (1.0 - TRADE_MARGIN) / market.costs.markup,
            most: 2.0 / (1.0 + rules.fee_rate) - TRADE_MARGIN,
        })
    }

    pub fn profit(&self) -> Result<f64, Error> {
        self.sweep(&mut [])
    }

    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        replay::trades(&self.plan()?, emit);
        Ok(())
    }

    pub fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        for (label, held) in labels.iter_mut().zip(self.plan()?) {
            *label = Slot::of(held);
        }
        Ok(())
    }

    /// What is held after each bar.
    fn plan(&self) -> Result<Vec<i8>, Error> {
        let mut moves = filled(0, self.bid.len())?;
        self.sweep(&mut moves)?;
        replay::into_positions(&mut moves, self.gap);
        Ok(moves)
    }

    fn sweep(&self, moves: &mut [i8]) -> Result<f64, Error> {
        if self.extent.low > 1.0 / ORDINARY && self.extent.high < ORDINARY {
            sweep::run::<f64>(self, moves)
        } else {
            sweep::run::<Vast>(self, moves)
        }
    }
}
