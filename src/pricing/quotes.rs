//! Doubles in fixed point.
//!
//! The unit is a power of two, under 2^-56 of the largest |price|. Prices of at
//! least a sixteenth of that convert exactly, and the rest lose less than a unit.

use super::{LEVEL_BITS, MAX_GAIN, Pricing, power_of_two, split};

#[derive(Clone, Copy)]
pub struct Quotes {
    /// Units per 1.0, as two factors, since their product may not be a double.
    scale: [f64; 2],
    fee: f64,
    rate: f64,
}

impl Quotes {
    /// For finite prices of magnitude at most `largest`.
    pub fn new(largest: f64, fee: f64, rate: f64) -> Self {
        let (_, exponent) = split(largest.max(f64::from_bits(1)));
        let shift = LEVEL_BITS - 1 - exponent;
        let scale = [power_of_two(shift / 2), power_of_two(shift - shift / 2)];
        Self { scale, fee, rate }
    }

    #[inline(always)]
    fn units(&self, amount: f64) -> f64 {
        amount * self.scale[0] * self.scale[1]
    }
}

impl Pricing for Quotes {
    type Price = f64;
    type Profit = f64;

    #[inline(always)]
    fn level(&self, price: f64) -> i64 {
        self.units(price) as i64
    }

    #[inline(always)]
    fn charge(&self, price: f64) -> i64 {
        (self.units(price).abs() * self.rate) as i64
    }

    fn has_charge(&self) -> bool {
        self.rate > 0.0
    }

    fn fee(&self) -> i64 {
        self.level(self.fee).min(MAX_GAIN)
    }

    fn profit(&self, units: i128) -> Option<f64> {
        Some(units as f64 / self.scale[0] / self.scale[1]).filter(|profit| profit.is_finite())
    }
}
