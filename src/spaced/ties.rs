//! When two plans count as equally good.
//!
//! In binary, 10.06 - 10.02 is not quite 10.04 - 10.00. So two amounts tie if they are within a
//! *tolerance* of each other. A tie goes to the plan with fewer trades, and then to the earlier exit
//! or the later entry. Ticks follow the same rule with no tolerance, so decimals trade as they do.
//!
//! The tolerance is a tiny share of the price at hand, so no other price can change it. That is too
//! little once prices have fallen to zero or near it. After a short from 1000.1 to 0.3, the cost is
//! near 0.3 and still has the rounding of 1000.1. From then on a `Floor` is put under the tolerance.

use crate::arch::{Floats, Price};
use crate::market::Extent;

/// The share of a price that is its tolerance, 2^-44. It is far more than the rounding of prices that
/// are ten times as large, and far less than the last digit of a 12-digit decimal.
const SHARE: f64 = 256.0 * f64::EPSILON;

#[derive(Clone, Copy)]
pub struct Tolerance {
    least: f64,
    most: f64,
}

impl Tolerance {
    /// `size` is that of an amount which rounds in every trade, such as the fee.
    pub fn new(size: f64, most: f64) -> Self {
        Self {
            least: size * SHARE,
            // It stays finite, so that an infinite cost never ties.
            most: most.min(f64::MAX * SHARE),
        }
    }

    /// The same where a price of this size may have rounded too.
    #[inline(always)]
    pub fn above(self, floor: f64) -> Self {
        let least = self.least + floor * SHARE;
        Self { least, ..self }
    }

    #[inline(always)]
    pub fn of<V: Floats>(self, price: V) -> V {
        let own = price.abs().mul(V::splat(SHARE)).add(V::splat(self.least));
        own.min(V::splat(self.most))
    }
}

/// A mask for whether a plan that is `ahead` of another by so much takes its place. `wins_ties` is a
/// mask too. A missing price makes `ahead` NaN, and never wins.
#[inline(always)]
pub fn wins<V: Floats>(ahead: V, tolerance: V, wins_ties: V) -> V {
    let is_not_behind = ahead.at_least(tolerance.negated());
    is_not_behind.and(wins_ties.or(ahead.greater(tolerance)))
}

/// The size of the prices so far, for the tolerance of the bars after they have fallen far.
#[derive(Clone, Copy)]
pub struct Floor {
    /// An ask has fallen far if it is no more than this share of the largest size.
    far: f64,
    has_fallen: bool,
    largest: f64,
    /// The smallest size, and the smallest step from one bid to the next. Zero counts for neither.
    smallest: f64,
    step: f64,
    last_bid: f64,
}

impl Floor {
    /// A cost can gather the rounding of several large prices. From 120 times the price at hand, that
    /// has been seen to pass the tolerance, so the floor starts well before.
    const FAR: f64 = 1.0 / 16.0;

    /// A wild price sets the largest size, so the floor has two more bounds. They keep its tolerance
    /// under 2^-32 of the smallest price, and under 2^-8 of the smallest step.
    const IN_SIZES: f64 = (1_u64 << 12) as f64;
    const IN_STEPS: f64 = (1_u64 << 36) as f64;

    /// There is none if prices of this extent cannot fall far. With a `fee_rate`, two plans may truly
    /// differ by far less than a step. Only an ask at or below zero then counts as far.
    pub fn new(extent: Extent<f64>, has_rate: bool) -> Option<Self> {
        let far = if has_rate { 0.0 } else { Self::FAR };
        (extent.low <= (far * extent.high).max(0.0)).then_some(Self {
            far,
            has_fallen: false,
            largest: 0.0,
            smallest: f64::INFINITY,
            step: f64::INFINITY,
            last_bid: f64::NAN,
        })
    }

    /// Whether any of these bids and asks gets a floor. A series that only rises far needs none.
    pub fn is_needed(mut self, mut quotes: impl Iterator<Item = (f64, f64)>) -> bool {
        quotes.any(|(bid, ask)| self.falls_far(bid, ask))
    }

    #[inline(always)]
    fn falls_far(&mut self, bid: f64, ask: f64) -> bool {
        // A huge ask and a hugely negative bid are marks for "no quote", and are never dealt at.
        self.largest = bid.higher((-ask).higher(self.largest));
        ask <= self.far * self.largest
    }

    /// Takes a bar, and gives its floor.
    #[inline(always)]
    pub fn after(&mut self, bid: f64, ask: f64) -> f64 {
        let lower_unless_zero = |size: f64, least: f64| {
            if size > 0.0 && size < least {
                size
            } else {
                least
            }
        };
        self.has_fallen |= self.falls_far(bid, ask);
        self.smallest = lower_unless_zero(bid.abs(), self.smallest);
        self.smallest = lower_unless_zero(ask.abs(), self.smallest);
        self.step = lower_unless_zero((bid - self.last_bid).abs(), self.step);
        if !bid.is_nan() {
            self.last_bid = bid;
        }
        if !self.has_fallen {
            return 0.0;
        }
        let most = (Self::IN_SIZES * self.smallest).lower(Self::IN_STEPS * self.step);
        self.largest.lower(most)
    }
}
