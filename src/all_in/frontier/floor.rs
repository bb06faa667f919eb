//! Leaves out the trades that add too little to be wanted.
//!
//! A series has far more trades than most callers ask for. So guess a *floor*, which is the least
//! that a wanted trade adds, and do not look for those that add no more.
//!
//! **What the profits then promise.** Each is the profit of a real plan, but may not be the best. To
//! *pad* some profits, let each trade be one of theirs or a dummy that adds just the floor. The
//! promise is that no plan beats the padded profits. With a floor of 2:
//!
//! ```text
//! trades        0    1    2    3    4
//! profits       0    9   14   15
//! padded        0    9   14   16   18     the best lies between this line and the one above
//! ```
//!
//! If every wanted step is at least the floor, padding changes nothing, so the profits are exact.
//! Otherwise the guess has failed, and the work is done again with no floor. Three things keep the
//! promise, and a lower floor keeps it all the more.
//!
//! **A stretch that is left uncut** has only its whole trade. Let `move` be the ratio of its largest
//! move against that trade, and `t` the inverse of the markup.
//!
//! - In a rising leg, a further long adds at most a long over that move, which is `move * t`. A short
//!   gains less than that. The same bounds every trade of a stretch with no shape.
//! - In a falling leg, `move * t` bounds each long. Take those away, and join the shorts two at a time.
//!   With `c = 1 + t`, two shorts whose ends are `z` apart come to at most `(c - sqrt(z / move))^2`,
//!   and one across both to `c - z`. The ratio of those falls and then rises with `z`. At `z = t`,
//!   beyond which one of the two is better dropped, it is under `move * t` again. So only the other
//!   end needs a test, which is the `z` of the whole leg.
//!
//! **A sum** keeps the promise, since it is all one which of its parts gets a dummy.
//!
//! **A falling leg that is cut** has plans that its sum misses. With `k` trades, `cuts` bounds those
//! by the parts' best with `k + 2` trades, less the detour. Of that best we know only the padded sum,
//! in which none of those two more trades may be a dummy, or one, or both. The parts therefore get a
//! floor of at most half the detour. Two dummies then never outweigh it, and `last_doubtful` tests the
//! other two cases.

use super::cuts::{self, Shape, Stretch};
use super::sum::slack;
use crate::engine::swings;
use crate::error::Error;
use crate::market::{Compounding, Market};

/// The last wanted step is often just what the guess is made from, so it leaves room for rounding.
const CAUTION: f64 = 0.99;

/// In logs, as the profits are.
#[derive(Clone, Copy, PartialEq)]
pub struct Floor(pub f64);

impl Floor {
    pub const NONE: Self = Self(0.0);

    /// A floor for the best so many trades.
    ///
    /// Each swing against the trend is worth two trades: one over it, and one more of the trend's
    /// own. So the last trade is near the swing at half the count, in the frontier without shorts,
    /// which is quickly found. Of the two trades, the short gains less. No series is known on which
    /// this guess fails, but nothing rests on that.
    pub fn guess(market: &Market<Compounding>, trades: usize) -> Result<Self, Error> {
        let longs = Market {
            shorts: false,
            ..*market
        };
        let rank = trades / 2;
        let Some([sold, bought]) = swings::shortlist(&longs, rank + 1)?.ranked(rank) else {
            return Ok(Self::NONE);
        };
        let gain = cuts::short_gain(market, market.bid[sold], market.ask[bought]);
        Ok(Self(CAUTION * gain.max(0.0)))
    }

    /// Whether the first `count` profits that were found with this floor are exact.
    pub fn has_held(self, profits: &[f64], count: usize) -> bool {
        let is_high = |step: &[f64]| step[1] - step[0] >= self.0;
        profits.len() >= count && profits.windows(2).all(is_high)
    }

    /// A stretch may be left uncut if no move against its own trade has a higher ratio than this.
    pub fn harmless_move(self, market: &Market<Compounding>, stretch: Stretch) -> f64 {
        // This is a little under the floor's multiple, which errs towards cutting.
        let multiple = 1.0 + self.0;
        let for_a_long = market.costs.worse_markup * multiple;
        if stretch.shape != Shape::Falling {
            return for_a_long;
        }
        let (high, low) = stretch.ends(market);
        let (c, z) = (1.0 + market.costs.markdown, low / high);
        let root = (c - (multiple * (c - z)).sqrt()).max(0.0);
        for_a_long.min(z / (root * root))
    }

    /// The floor for the parts of a falling leg.
    pub fn within(self, detour: f64) -> Self {
        Self(self.0.min(detour / 2.0).max(0.0))
    }

    /// The most trades, below `count`, with which a short across a falling leg's rally may beat the
    /// padded `sum` of its parts. It is 0 if there is no such number from 2 up.
    pub fn last_doubtful(self, sum: &[f64], count: usize, detour: f64) -> usize {
        let dummy_of_parts = self.within(detour).0;
        let at_most = |trades: usize| sum[trades.min(sum.len() - 1)];
        let (mut padded, mut last_doubtful) = (at_most(1), 0);
        for trades in 2..count.min(sum.len()) {
            padded = at_most(trades).max(padded + self.0);
            let with_two_more = at_most(trades + 2).max(at_most(trades + 1) + dummy_of_parts);
            if with_two_more - padded > detour + slack(padded) {
                last_doubtful = trades;
            }
        }
        last_doubtful
    }
}
