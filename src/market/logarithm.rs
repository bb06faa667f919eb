//! The natural logarithm. The C library's last bit varies with the CPU, and trades must not.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

/// The natural logarithm of a positive finite `x`.
pub fn ln(x: f64) -> f64 {
    let (mantissa, exponent) = split(x);
    f64::from(exponent) * LN_2 + ln_near_one(mantissa)
}

/// `ln(a / b)` for positive finite numbers, even if their ratio is no double.
pub fn ln_of_ratio(a: f64, b: f64) -> f64 {
    let ((a, a_exponent), (b, b_exponent)) = (split(a), split(b));
    let (mantissa, exponent) = split(a / b);
    f64::from(a_exponent - b_exponent + exponent) * LN_2 + ln_near_one(mantissa)
}

/// `ln m = 2 (z + z³/3 + z⁵/5 + …)`, to full precision for `m` from `1/√2` to `√2`.
#[inline(always)]
pub fn ln_near_one(m: f64) -> f64 {
    let z = (m - 1.0) / (m + 1.0);
    let z2 = z * z;
    let z4 = z2 * z2;
    let z8 = z4 * z4;
    let terms = |n: f64| 2.0 / n + 2.0 / (n + 2.0) * z2;
    let early = terms(3.0) + terms(7.0) * z4;
    let late = terms(11.0) + terms(15.0) * z4 + 2.0 / 19.0 * z8;
    2.0 * z + z * z2 * (early + late * z8)
}

/// Splits a positive finite `x` into `m * 2^e`, with `m` from `1/√2` up to `√2`.
#[inline(always)]
pub fn split(x: f64) -> (f64, i32) {
    let (x, shift) = if x < f64::MIN_POSITIVE {
        (x * power_of_two(64), 64)
    } else {
        (x, 0)
    };
    let bits = x.to_bits() as i64;
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let mantissa = f64::from_bits((bits - (exponent << 52)) as u64);
    (mantissa, exponent as i32 - shift)
}

/// `2^exponent`, for exponents of normal doubles.
#[inline(always)]
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
