//! The numbers that multiples are counted in: doubles, or slower ones that never overflow.

use crate::market::logarithm::{ln, ln_near_one, power_of_two, split};
use std::f64::consts::LN_2;
use std::ops::{Div, Mul, Sub};

/// A multiple or a price. What cannot be had comes out as 0 or less, or as NaN.
pub trait Number:
    Copy + PartialOrd + From<f64> + Mul<Output = Self> + Div<Output = Self> + Sub<Output = Self>
{
    /// Whether it can overflow, and underflow.
    const IS_DOUBLE: bool;

    /// The natural logarithm of a positive number.
    fn log(self) -> f64;

    /// The larger, or `self` if `other` is NaN.
    #[inline(always)]
    fn or_better(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

impl Number for f64 {
    const IS_DOUBLE: bool = true;

    fn log(self) -> f64 {
        ln(self)
    }
}

/// `mantissa * 2^exponent`, as `split` gives them. It rounds as a double does.
/// Whatever is not positive becomes `ZERO`, and so does a division by that.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Vast {
    exponent: i64,
    mantissa: f64,
}

impl Vast {
    const ZERO: Self = Self {
        exponent: i64::MIN / 4,
        mantissa: 0.0,
    };

    #[inline(always)]
    fn new(value: f64, exponent: i64) -> Self {
        if value.is_nan() || value <= 0.0 {
            return Self::ZERO;
        }
        let (mantissa, shift) = split(value);
        let exponent = exponent + i64::from(shift);
        Self { exponent, mantissa }
    }
}

impl From<f64> for Vast {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl Mul for Vast {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::new(
            self.mantissa * other.mantissa,
            self.exponent + other.exponent,
        )
    }
}

impl Div for Vast {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        if other == Self::ZERO {
            return Self::ZERO;
        }
        Self::new(
            self.mantissa / other.mantissa,
            self.exponent - other.exponent,
        )
    }
}

impl Sub for Vast {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        // Further apart than this, the smaller number changes nothing.
        let shift = (other.exponent - self.exponent).clamp(-64, 64) as i32;
        Self::new(
            self.mantissa - other.mantissa * power_of_two(shift),
            self.exponent,
        )
    }
}

impl Number for Vast {
    const IS_DOUBLE: bool = false;

    fn log(self) -> f64 {
        self.exponent as f64 * LN_2 + ln_near_one(self.mantissa)
    }
}
