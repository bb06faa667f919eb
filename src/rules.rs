//! The rules of a call, and which of them are valid.

use crate::error::Error;

/// What a plan may do, and what it pays. The default is long trades with no
/// limits and no costs. Values are checked by the call that uses them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rules {
    pub(crate) max_trades: usize,
    pub(crate) min_gap: usize,
    pub(crate) min_hold: usize,
    pub(crate) fee: f64,
    pub(crate) fee_rate: f64,
    pub(crate) allow_short: bool,
    pub(crate) compound: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// Long trades with no limits and no costs.
    pub const fn new() -> Self {
        Self {
            max_trades: usize::MAX,
            min_gap: 0,
            min_hold: 0,
            fee: 0.0,
            fee_rate: 0.0,
            allow_short: false,
            compound: false,
        }
    }

    /// The most round trips. 0 allows none, and every value from `isize::MAX` up allows any number.
    pub const fn max_trades(self, max_trades: usize) -> Self {
        let is_unlimited = max_trades >= isize::MAX as usize;
        let max_trades = if is_unlimited { usize::MAX } else { max_trades };
        Self { max_trades, ..self }
    }

    /// The fewest bars from an exit to the next entry, missing bars included.
    /// 0 allows a reversal on one bar, and 2 is a one-day cooldown.
    pub const fn min_gap(self, min_gap: usize) -> Self {
        Self { min_gap, ..self }
    }

    /// The fewest bars from a trade's entry to its exit, missing bars included. 0 and 1 are no
    /// rule. With more there may be no trade limit.
    pub const fn min_hold(self, min_hold: usize) -> Self {
        Self { min_hold, ..self }
    }

    /// The cost of a round trip, in price units. A whole number for `u32` prices.
    pub const fn fee(self, fee: f64) -> Self {
        Self { fee, ..self }
    }

    /// The cost of each buy and each sell as a share of |price|, from 0 to below 1.
    /// Only for `f64` prices.
    pub const fn fee_rate(self, fee_rate: f64) -> Self {
        Self { fee_rate, ..self }
    }

    /// Whether a trade may sell first and buy back later.
    pub const fn allow_short(self, allow_short: bool) -> Self {
        Self {
            allow_short,
            ..self
        }
    }

    /// Whether each trade reinvests everything. The profit is then the natural log
    /// of the final multiple. Only for positive `f64` prices, with no `fee`.
    ///
    /// A short then multiplies wealth by `2 / (1 + fee_rate) - exit price / entry price`.
    /// With shorts there may be no trade limit.
    pub const fn compound(self, compound: bool) -> Self {
        Self { compound, ..self }
    }

    pub(crate) fn is_free(&self) -> bool {
        self.fee == 0.0 && self.fee_rate == 0.0
    }

    /// Compounding with shorts.
    pub(crate) fn is_all_in(&self) -> bool {
        self.compound && self.allow_short
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(0.0..f64::INFINITY).contains(&self.fee) {
            Err(Error::BadFee)
        } else if !(0.0..1.0).contains(&self.fee_rate) {
            Err(Error::BadFeeRate)
        } else if self.compound && self.fee > 0.0
            || (self.is_all_in() || self.min_hold > 1) && self.max_trades != usize::MAX
        {
            Err(Error::ConflictingRules)
        } else {
            Ok(())
        }
    }

    /// Checks the rules for a call that takes no trade limit, no gap and no hold.
    pub(crate) fn check_unbounded(&self) -> Result<(), Error> {
        self.max_trades(usize::MAX).check()?;
        if self.max_trades != usize::MAX || self.min_gap > 0 || self.min_hold > 1 {
            return Err(Error::UnsupportedRules);
        }
        Ok(())
    }

    /// Checks the rules for a call that keeps only what is held, and not when or at what price it was
    /// entered. What a compounding short is worth depends on that price.
    pub(crate) fn check_fixed_state(&self) -> Result<(), Error> {
        self.min_hold(0).check()?;
        if self.is_all_in() {
            return Err(Error::ConflictingRules);
        }
        self.check_unbounded()
    }

    /// Checks the rules for ticks and gives the fee, capped where no trade can beat it.
    pub(crate) fn tick_fee(&self) -> Result<u32, Error> {
        self.check()?;
        // Every double past the range of `u64` is whole.
        let has_fraction = self.fee < u64::MAX as f64 && self.fee as u64 as f64 != self.fee;
        if has_fraction || self.fee_rate > 0.0 || self.compound {
            return Err(Error::NeedsF64);
        }
        Ok(self.fee as u32)
    }
}
