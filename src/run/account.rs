//! The cash of a run, and how it is to be graded.

use crate::error::Error;
use crate::rules::Rules;

/// The cash that a run started with, and how it is to be graded. Values are checked by the call
/// that uses them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Account {
    pub(super) cash: f64,
    pub(super) fee_rate: Option<f64>,
    pub(super) warm_up: usize,
    pub(super) allow_short: bool,
}

impl Account {
    /// `cash` is the wealth at the start, in the money of the prices. It must be above 0.
    pub const fn new(cash: f64) -> Self {
        Self {
            cash,
            fee_rate: None,
            warm_up: 0,
            allow_short: false,
        }
    }

    /// Replaces the fee of each fill with this share of its value, from 0 to below 1. Without it,
    /// the ceilings pay the run's average rate.
    pub const fn fee_rate(self, fee_rate: f64) -> Self {
        let fee_rate = Some(fee_rate);
        Self { fee_rate, ..self }
    }

    /// The bars at the start that are left out of the ceilings, up to an asset's first fill at most.
    pub const fn warm_up(self, warm_up: usize) -> Self {
        Self { warm_up, ..self }
    }

    /// Whether the ceilings may sell an asset short even if the run did not.
    pub const fn allow_short(self, allow_short: bool) -> Self {
        Self {
            allow_short,
            ..self
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if !(self.cash.is_finite() && self.cash > 0.0) {
            return Err(Error::BadCash);
        }
        Rules::new().fee_rate(self.fee_rate.unwrap_or(0.0)).check()
    }
}
