//! Compounding with shorts, where each trade stakes all the wealth.
//!
//! A short keeps the units that it sold, so it multiplies wealth by `2 / (1 + rate) - ask / bid`.
//! That is no product of one price at the entry and one at the exit, so `engine` cannot rank
//! shorts. Go from the last bar to the first instead, and keep the best multiples still to be had:
//!
//! ```text
//! flat = 1; per_share = 0; covers = none
//! for each bar, backwards:
//!     long = per_share / (ask * markup)             // buy here
//!     short = the best of the covers, for this bid  // sell short here
//!     flat = max(flat, long, short)
//!     after = flat on the first bar that may follow an exit here
//!     per_share = max(per_share, bid * after)       // sell here what was bought earlier
//!     add a cover: this ask, and then after         // buy back here
//! ```
//!
//! `ahead` is one bar of that loop, and `covers` finds the best cover in constant time on average.
//! `sweep` runs it, and `replay` turns its moves into a plan. Under a hold, the exits run that
//! many bars behind the entries. With no gap and no hold, `unspaced` needs a sweep for only a few
//! stretches. `grade` holds a strategy's own moves against the loop, and `frontier` finds the
//! profit for each number of trades.

mod ahead;
mod covers;
pub mod frontier;
mod grade;
mod number;
mod replay;
mod sweep;
mod unspaced;

use crate::error::{Error, filled};
use crate::market::{Compounding, Costs, Extent, MARGIN, Market};
use crate::slot::Slot;
use crate::spacing::Spacing;
use crate::trade::Sink;
use number::Vast;

/// What the loop takes off each trade's multiple: more than rounding can add to it. So no trade
/// only breaks even, and of plans that tie the one with fewest trades wins.
const TRADE_MARGIN: f64 = 4.0 * MARGIN;

/// With prices from the inverse of this up to this, all that the loop forms fits a double.
const ORDINARY: f64 = 1e30;

/// A market whose prices have been checked, and its gap and hold.
#[derive(Clone, Copy)]
pub struct AllIn<'a> {
    market: Market<'a, Compounding>,
    extent: Extent<f64>,
    spacing: Spacing,
}

impl<'a> AllIn<'a> {
    pub fn new(market: Market<'a, Compounding>, spacing: Spacing) -> Result<Self, Error> {
        let extent = Compounding::check(&market)?;
        Ok(Self {
            market,
            extent,
            spacing,
        })
    }

    pub fn profit(&self) -> Result<f64, Error> {
        match self.spacing.is_none() {
            true => unspaced::profit(self),
            false => self.sweep::<true>(&mut []),
        }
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

    /// What is held after each bar. Memory may run out midway, so it is not yet the caller's.
    fn plan(&self) -> Result<Vec<i8>, Error> {
        let mut positions = filled(0, self.market.len())?;
        match self.spacing.is_none() {
            true => unspaced::plan(self, &mut positions)?,
            false => _ = self.sweep::<true>(&mut positions)?,
        }
        Ok(positions)
    }

    /// Returns the profit, and writes any `positions`, which start as zeros.
    fn sweep<const LONGS: bool>(&self, positions: &mut [i8]) -> Result<f64, Error> {
        debug_assert!(positions.iter().all(|&held| held == 0));
        let profit = match (self.is_ordinary(), self.spacing.holds()) {
            (true, false) => sweep::run::<f64, LONGS, false>(self, positions),
            (true, true) => sweep::run::<f64, true, true>(self, positions),
            (false, false) => sweep::run::<Vast, true, false>(self, positions),
            (false, true) => sweep::run::<Vast, true, true>(self, positions),
        }?;
        replay::into_positions(positions, self.spacing);
        Ok(profit)
    }

    /// The bars from `first` to `last`, whose highest bid is the first and whose lowest ask the last.
    #[inline(always)]
    fn falling_stretch(&self, first: usize, last: usize) -> Self {
        let (high, low) = (self.market.bid[first], self.market.ask[last]);
        Self {
            market: self.market.slice(first..last + 1),
            extent: Extent { low, high },
            ..*self
        }
    }

    fn is_ordinary(&self) -> bool {
        self.extent.low > 1.0 / ORDINARY && self.extent.high < ORDINARY
    }
}
