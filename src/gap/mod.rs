//! Plans with a gap between trades.
//!
//! A gap ties each entry to an exit some bars before, so one number no longer describes
//! the past and `engine` does not apply. `sweep` finds the best plan with any number of
//! trades, and `search` and `splice` bring it within a limit. They work on whole `units`,
//! so their ties are exact and the search ends.
//!
//! They also take a gap of 0, so the tests hold the engine against them, with a range of
//! prices that they find themselves.

pub mod search;
mod splice;
pub mod sweep;
pub mod units;

use crate::market::{Extent, Market};
use units::{InUnits, Units};

/// A market and the rules that it is traded under, bar the trade limit.
pub struct Problem<'a, C: InUnits> {
    market: Market<'a, C>,
    units: C::Units,
    /// At most the number of bars.
    gap: usize,
}

impl<'a, C: InUnits> Problem<'a, C> {
    /// The prices have been checked.
    pub fn new(market: Market<'a, C>, gap: usize) -> Self {
        Self::within(market, gap, || units::useful(&market))
    }

    /// As `new`, with no help from the engine: `range` holds the prices that trades can gain on.
    pub fn within(market: Market<'a, C>, gap: usize, range: impl FnOnce() -> Extent<f64>) -> Self {
        Self {
            market,
            units: market.costs.units(range),
            gap,
        }
    }

    /// The buy and the sell price of each bar.
    #[inline(always)]
    fn bars(&self) -> impl DoubleEndedIterator<Item = (i64, i64)> + ExactSizeIterator {
        let (units, Market { bid, ask, .. }) = (self.units, self.market);
        let quotes = bid.iter().zip(if C::TWO_ARRAYS { ask } else { bid });
        quotes.map(move |(&bid, &ask)| units.buy_and_sell(bid, ask))
    }
}
