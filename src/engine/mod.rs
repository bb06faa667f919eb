//! Every plan with no gap or hold, from one number that each bar clamps.
//!
//! The textbook loop keeps the best cash when flat and the best cash when holding a
//! unit. Only their difference decides anything. Call it the *cost* of the unit:
//!
//! ```text
//! cost = infinity
//! for each bar:
//!     if buy < cost:  cost = buy                          // a better entry
//!     if sell > cost: profit += sell - cost; cost = sell  // a better exit
//! ```
//!
//! A bar that moves the cost is a *nudge*. A run of better entries and then a run of
//! better exits make one trade, from the last of the first run to the last of the
//! second. So a unit is held after a bar exactly when the next nudge is an exit:
//!
//! ```text
//! price    7      1      5      3      6      4     with a fee of 1 on each buy
//! cost     8      2      5      4      6      5
//! nudge  entry  entry  exit   entry  exit   entry
//! held     0      1      0      1      0      0
//! ```
//!
//! A price equal to the cost is a nudge only if it is an entry after an entry. So a trade
//! enters as late and exits as early as it can, and none is made for nothing.
//!
//! Shorts are the mirror image: the cost starts at minus infinity, a higher sell price is
//! a better entry, and a lower buy price a better exit. It is the same clamp, so from
//! the first exit on, both sides have the same cost. A long is held only before a nudge
//! upwards and a short only before one downwards. The two best plans therefore never
//! overlap. No plan with shorts beats the two together, as it splits into a long plan and
//! a short one.

pub mod grade;
mod held;
pub mod labels;
pub mod lanes;
pub mod nudges;
pub mod regrets;
mod seam;
pub mod settled;
mod shortlist;
pub mod side;
mod starts;
pub mod swings;
pub mod trades;

use crate::arch::Vector;
use crate::trade::Trade;

/// One bar of that loop, for one side: the cost after any better entry, and then after any
/// better exit. The operands are ordered so that NaN changes nothing.
#[inline(always)]
pub fn clamp<V: Vector, const SIDE: i32>(cost: V, buy: V, sell: V) -> (V, V) {
    if SIDE == Trade::SHORT {
        (sell.max(cost), buy.min(sell.max(cost)))
    } else {
        (buy.min(cost), sell.max(buy.min(cost)))
    }
}
