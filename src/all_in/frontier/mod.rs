//! The best profit for each number of trades, when compounding with shorts.
//!
//! A further trade may add more than the one before, so the trades cannot simply be ranked.
//! `layers` takes a pass over the bars for each trade instead, which suits a few trades. For many,
//! `cuts` says where the series comes apart, `pieces` takes it apart there, and `sum` adds the
//! frontiers of the pieces up again. `floor` stops the cutting at trades that are too small to be
//! among those that were asked for.

mod cuts;
pub mod floor;
pub mod layers;
mod pieces;
pub mod sum;

use super::{AllIn, unspaced};
use crate::error::{Error, filled};
use crate::frontier::Frontier;
use crate::market::{Compounding, Market};
use floor::Floor;

/// A shorter series takes little time either way, and its pieces could pass the bound on memory.
const MANY_BARS: usize = 256;

impl AllIn<'_> {
    /// The profits with fewer than `count` trades, and the ceiling.
    pub fn frontier(&self, count: usize) -> Result<Frontier, Error> {
        debug_assert!(self.spacing.is_none());
        let (ceiling, trades) = unspaced::profit_and_count(self)?;
        let below = self.below_ceiling(count.min(trades), trades, Floor::guess)?;
        Ok(Frontier::new(ceiling, below))
    }

    /// Up to `count` profits, of a series whose plan with no limit has so many `trades`. They are
    /// exact whatever floor the `guess` gives.
    pub fn below_ceiling(
        &self,
        count: usize,
        trades: usize,
        guess: impl Fn(&Market<Compounding>, usize) -> Result<Floor, Error>,
    ) -> Result<Vec<f64>, Error> {
        let bars = self.market.len();
        // Some shapes cut badly. To give up after this much work less than doubles their time.
        let most_work = bars as u64 * count as u64 / 4 * 3;
        let is_worth = |trades, work| bars >= MANY_BARS && pieces::usual_work(bars, trades) < work;
        let may_cut_all = is_worth(trades, most_work);

        // Where many trades gain alike, a floor leaves none out. So if the layers would be faster than
        // to cut down to every trade, a guess gets less time to show that it helps.
        let work_for_guess = if may_cut_all {
            most_work
        } else {
            most_work / 2
        };
        let mut floor = Floor::NONE;
        if count < trades / 2 && is_worth(count, work_for_guess) {
            floor = guess(&self.market, count - 1)?;
        }
        if floor != Floor::NONE {
            match self.frontier_by_pieces(count, floor, work_for_guess)? {
                Some(profits) if floor.has_held(&profits, count) => return Ok(profits),
                Some(_) => {}
                None => return self.frontier_by_layers(count),
            }
        }
        if may_cut_all
            && let Some(profits) = self.frontier_by_pieces(count, Floor::NONE, most_work)?
        {
            return Ok(profits);
        }
        self.frontier_by_layers(count)
    }

    fn frontier_by_layers(&self, count: usize) -> Result<Vec<f64>, Error> {
        let mut profits = filled(0.0, count)?;
        layers::raise(self, &mut profits)?;
        Ok(profits)
    }
}
