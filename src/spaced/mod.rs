//! Plans with a gap between trades, or a least time to hold each, and any number of trades.
//!
//! The textbook loop keeps the best profit when flat, and the best value when holding. An entry
//! builds on the flat profit of `gap` bars before, and an exit on the value of `hold` bars before.
//! Those totals grow, and one huge gain would round away every later one. So the sweep keeps only
//! differences. `gain[t]` is what bar `t` adds to the best profit, and `cost[t]` is the best profit
//! less the best value of a plan that still holds:
//!
//! ```text
//! for each bar t:
//!     gain[t] = max(0, sell[t] - cost[t - hold] - (gain[t - hold + 1] + ... + gain[t - 1]))
//!     offer   = buy[t] + (gain[t - gap + 1] + ... + gain[t - 1])
//!     cost[t] = min(cost[t - 1], offer) + gain[t]
//! ```
//!
//! A bar is *marked* as an exit where the sale wins, and as an entry where the offer does. Shorts
//! keep a second cost, on prices whose sign is turned. No mark depends on a later bar, and a wild
//! price is forgotten once it has left the two sums.
//!
//! `levels` gives the buy and the sell prices, and `sweep` is one bar of that loop. It takes its
//! sums from `window`, and leaves near ties to `ties`. `words` feeds it, and `lanes` runs it over a
//! series. `plan` walks back over the marks, and `settled` finds when each label became final.

mod lanes;
mod levels;
mod plan;
mod settled;
mod sweep;
mod ties;
mod window;
mod words;

pub use levels::InLevels;
pub use plan::Plan;

use crate::engine::settled::first_entries;
use crate::error::{Error, filled};
use crate::market::{Extent, Market, OfDoubles};
use crate::slot::Slot;
use crate::spacing::Spacing;
use plan::{Marks, WORD};
use std::cell::Cell;
use words::Series;

/// A market whose prices have been checked, the extent that the check gave, and its gap and hold.
#[derive(Clone, Copy)]
pub struct Spaced<'a, C: InLevels> {
    pub market: Market<'a, C>,
    pub extent: Extent<f64>,
    pub spacing: Spacing,
}

impl<C: InLevels> Spaced<'_, C> {
    /// The best profit, from the gains alone.
    ///
    /// It is `None` if a sum ends on the largest double. That may be exact, or may be where a host
    /// that rounds downwards has stopped, and only booking the trades can tell.
    pub fn profit(mut self) -> Result<Option<C::Profit>, Error> {
        self.market.costs = self.market.costs.fitted_to(self.extent);
        let mut tally = C::Tally::default();
        let mut is_at_the_top = false;
        self.sweep(&mut [], &mut |gains| {
            is_at_the_top |= gains == f64::MAX;
            C::book_gains(&mut tally, gains);
        })?;
        let profit = C::profit(tally)?;
        Ok((!is_at_the_top).then_some(profit))
    }

    /// The best plan, whose profit must fit its type.
    pub fn plan(&self) -> Result<Plan, Error> {
        Plan::new(&self.marks()?, self.spacing, self.market.len())
    }

    fn marks(&self) -> Result<Vec<Marks>, Error> {
        let mut marks = filled(Marks::default(), self.market.len().div_ceil(WORD))?;
        self.sweep(&mut marks, &mut |_| {})?;
        Ok(marks)
    }

    #[inline(never)]
    fn sweep(&self, marks: &mut [Marks], book: &mut dyn FnMut(f64)) -> Result<(), Error> {
        let market = &self.market;
        let bars = market.bid.iter().zip(market.ask);
        let quotes = bars.map(|(&bid, &ask)| (bid.into(), ask.into()));
        let floor = market.costs.floor(self.extent);
        let floor = floor.filter(|floor| floor.is_needed(quotes));
        let read_floors = floor.map(Cell::new).map(|floor| {
            move |first, floors: &mut _| levels::read_floors(market, first, &floor, floors)
        });
        let series = Series {
            len: market.len(),
            spacing: self.spacing,
            tolerance: market.costs.tolerance(),
            backend: market.backend,
            read: &|first, apart, levels| levels::read(market, first, apart, levels),
            read_floors: read_floors.as_ref().map(|read| read as _),
        };
        match market.shorts {
            false => lanes::run::<1>(&series, marks, book),
            true => lanes::run::<2>(&series, marks, book),
        }
    }
}

impl<C: InLevels + OfDoubles> Spaced<'_, C> {
    /// Writes the bar on which each label became final. The profit must fit its type.
    pub fn settled_at(&self, known: &mut [impl Slot<usize>]) -> Result<(), Error> {
        let marks = self.marks()?;
        let mut labels = filled(0_i8, self.market.len())?;
        Plan::new(&marks, self.spacing, labels.len())?.write_labels(&mut labels);
        settled::write(
            &marks,
            &labels,
            self.spacing,
            first_entries(&self.market),
            known,
        )
    }
}
