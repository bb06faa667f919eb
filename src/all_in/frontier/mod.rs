//! The best profit for each number of trades, when compounding with shorts.
//!
//! A further trade may add more than the one before, so the trades cannot simply be ranked.
//! `layers` takes a pass over the bars for each trade instead, which suits a few trades. For many,
//! `cuts` says where the series comes apart, `pieces` takes it apart there, and `sum` adds the
//! frontiers of the pieces up again.

mod cuts;
mod layers;
mod pieces;
pub mod sum;

use super::AllIn;
use crate::error::{Error, filled};

/// A shorter series takes little time either way, and its pieces could pass the bound on memory.
const MANY_BARS: usize = 256;

impl AllIn<'_> {
    /// The profits with 0 trades, 1 and so on. They stop at `count`, or at about the ceiling.
    pub fn below_ceiling(&self, count: usize) -> Result<Vec<f64>, Error> {
        debug_assert!(self.spacing.is_none());
        let (bars, trades) = (self.market.len(), self.trade_count()?);
        let count = count.min(trades);
        // Some shapes cut badly. To give up after this much work less than doubles their time.
        let most_work = bars as u64 * count as u64 / 4 * 3;
        if bars >= MANY_BARS
            && pieces::usual_work(bars, trades) < most_work
            && let Some(profits) = self.frontier_by_pieces(count, most_work)?
        {
            return Ok(profits);
        }
        let mut profits = filled(0.0, count)?;
        layers::raise(self, &mut profits)?;
        Ok(profits)
    }

    /// The number of trades in the plan with no limit.
    fn trade_count(&self) -> Result<usize, Error> {
        let mut count = 0;
        self.trades(&mut |trades| count += trades.len())?;
        Ok(count)
    }
}
