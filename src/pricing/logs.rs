//! Compounding, as plain trading on the logarithms of the prices.
//!
//! The log of a trade's multiple is `ln exit - ln entry - ln((1 + rate) / (1 - rate))`,
//! so the proportional fee becomes a fixed one. The logarithm is computed here
//! because the C library's last bit varies with the CPU, and trades must not.

use super::{LEVEL_BITS, MAX_GAIN, Pricing, power_of_two, split};
use std::f64::consts::LN_2;

#[derive(Clone, Copy)]
pub struct Logs {
    /// Units per 1.0 of logarithm: as many as the range of the prices allows.
    scale: f64,
    /// Units per doubling of the price.
    octave: i64,
    lowest_exponent: i32,
    rate: f64,
}

impl Logs {
    /// For positive finite prices from `low` to `high`.
    pub fn new(low: f64, high: f64, rate: f64) -> Self {
        let lowest_exponent = split(low).1;
        let octaves = (split(high).1 - lowest_exponent + 1).unsigned_abs();
        let scale = power_of_two(LEVEL_BITS - octaves.next_power_of_two().ilog2() as i32);
        Self {
            scale,
            octave: (LN_2 * scale) as i64,
            lowest_exponent,
            rate,
        }
    }
}

impl Pricing for Logs {
    type Price = f64;
    type Profit = f64;

    #[inline(always)]
    fn level(&self, price: f64) -> i64 {
        let (mantissa, exponent) = split(price);
        i64::from(exponent - self.lowest_exponent) * self.octave
            + (ln_near_one(mantissa) * self.scale) as i64
    }

    fn fee(&self) -> i64 {
        let fee = ln((1.0 + self.rate) / (1.0 - self.rate));
        ((fee * self.scale) as i64).min(MAX_GAIN)
    }

    fn profit(&self, units: i128) -> Option<f64> {
        Some(units as f64 / self.scale)
    }
}

/// The natural logarithm of a positive finite `x`.
pub fn ln(x: f64) -> f64 {
    let (mantissa, exponent) = split(x);
    f64::from(exponent) * LN_2 + ln_near_one(mantissa)
}

/// `ln m = 2 (z + z³/3 + z⁵/5 + …)`, to full precision for `m` from `1/√2` to `√2`.
#[inline(always)]
fn ln_near_one(m: f64) -> f64 {
    let z = (m - 1.0) / (m + 1.0);
    let z2 = z * z;
    let z4 = z2 * z2;
    let z8 = z4 * z4;
    let terms = |n: f64| 2.0 / n + 2.0 / (n + 2.0) * z2;
    let early = terms(3.0) + terms(7.0) * z4;
    let late = terms(11.0) + terms(15.0) * z4 + 2.0 / 19.0 * z8;
    2.0 * z + z * z2 * (early + late * z8)
}
