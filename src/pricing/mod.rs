//! What a bar costs to buy and pays to sell, as whole numbers of some unit.
//!
//! Number types, fees and compounding differ only here. The solvers see integers,
//! so their ties are exact, their searches end, and no back end rounds differently.

mod logs;
mod quotes;

pub use logs::{Logs, ln};
pub use quotes::Quotes;

use crate::arch::Price;

/// No price is more than `2^LEVEL_BITS` units from zero. That leaves room in an
/// `i64` for the sums that `solver::sweep` forms.
const LEVEL_BITS: i32 = 58;

/// No trade gains more units than this, so no fee need be larger.
pub const MAX_GAIN: i64 = 2 << LEVEL_BITS;

pub trait Pricing: Copy {
    type Price: Price;
    type Profit;

    /// A price that is not missing, in units.
    fn level(&self, price: Self::Price) -> i64;

    /// What is paid on top of `level` to buy, and lost from it to sell.
    #[inline(always)]
    fn charge(&self, _price: Self::Price) -> i64 {
        0
    }

    /// Whether `charge` is ever above 0.
    fn has_charge(&self) -> bool {
        false
    }

    /// The cost of a round trip, at most `MAX_GAIN`.
    fn fee(&self) -> i64;

    /// A total of units as the caller's number, or `None` if it does not fit.
    fn profit(&self, units: i128) -> Option<Self::Profit>;

    #[inline(always)]
    fn buy(&self, price: Self::Price) -> i64 {
        self.level(price) + self.charge(price)
    }

    #[inline(always)]
    fn sell(&self, price: Self::Price) -> i64 {
        self.level(price) - self.charge(price)
    }

    /// The buy and sell prices, or `None` for a missing bar.
    #[inline(always)]
    fn buy_and_sell(&self, price: Self::Price) -> Option<(i64, i64)> {
        if price.is_missing() {
            return None;
        }
        Some((self.buy(price), self.sell(price)))
    }
}

/// Whole ticks are their own units.
#[derive(Clone, Copy)]
pub struct Ticks {
    pub fee: u32,
}

impl Pricing for Ticks {
    type Price = u32;
    type Profit = u64;

    #[inline(always)]
    fn level(&self, price: u32) -> i64 {
        price.into()
    }

    fn fee(&self) -> i64 {
        self.fee.into()
    }

    fn profit(&self, units: i128) -> Option<u64> {
        units.try_into().ok()
    }
}

/// `2^exponent`, for exponents of normal doubles.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Splits a positive finite `x` into `m * 2^e`, with `m` from `1/√2` up to `√2`.
#[inline(always)]
fn split(x: f64) -> (f64, i32) {
    let (x, shift) = if x < f64::MIN_POSITIVE {
        (x * power_of_two(64), 64)
    } else {
        (x, 0)
    };
    let bits = x.to_bits() as i64;
    let exponent = (bits - std::f64::consts::FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let mantissa = f64::from_bits((bits - (exponent << 52)) as u64);
    (mantissa, exponent as i32 - shift)
}
