//! Plans under a gap, in which each trade pays a penalty. The right penalty meets a trade limit, and
//! none gives the profit with no limit.
//!
//! `sweep` finds the best `plan` with any number of trades, for one penalty. `search`
//! finds the penalty that meets the limit, and `splice` cuts through the trades that tie there.
//! They work on whole `quanta`, so their ties are exact and the search ends.
//!
//! They also take a gap of 0, so the tests hold the engine against them, with a range of
//! prices that they find themselves.

mod plan;
pub mod quanta;
pub mod search;
mod splice;
pub mod sweep;

use crate::arch::{Isa, Kernel, prefetch_soon};
use crate::market::{Extent, Market};
use quanta::{InQuanta, Quanta};
use std::ops::Range;

/// A market and the gap that it is traded under.
pub struct Problem<'a, C: InQuanta> {
    market: Market<'a, C>,
    quanta: C::Quanta,
    gap: usize,
}

impl<'a, C: InQuanta> Problem<'a, C> {
    /// The prices have been checked.
    pub fn new(market: Market<'a, C>, gap: usize) -> Self {
        Self::within(market, gap, || quanta::useful(&market))
    }

    /// As `new`, with no help from the engine: `range` holds the prices that trades can gain on.
    pub fn within(market: Market<'a, C>, gap: usize, range: impl FnOnce() -> Extent<f64>) -> Self {
        Self {
            market,
            quanta: market.costs.quanta(range),
            gap,
        }
    }

    /// Writes the buy and the sell price of each of some bars.
    #[inline(never)]
    fn convert(&self, bars: Range<usize>, buys: &mut [i64], sells: &mut [i64]) {
        // The CPU does not foresee chunks that run backwards.
        for bar in (bars.start.saturating_sub(buys.len())..bars.start).step_by(8) {
            prefetch_soon(self.market.bid, bar);
            prefetch_soon(self.market.ask, bar);
        }
        let kernel = Convert(self.market.slice(bars), self.quanta, buys, sells);
        self.market.backend.run(kernel);
    }
}

/// A plain loop, which the compiler puts in the back end's vectors.
struct Convert<'a, C: InQuanta>(Market<'a, C>, C::Quanta, &'a mut [i64], &'a mut [i64]);

impl<C: InQuanta> Kernel for Convert<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(market, quanta, buys, sells) = self;
        let quotes = market.bid.iter().zip(market.ask);
        for ((buy, sell), (&bid, &ask)) in buys.iter_mut().zip(sells).zip(quotes) {
            (*buy, *sell) = quanta.buy_and_sell(bid, ask);
        }
    }
}
