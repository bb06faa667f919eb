//! The compounded profit with no limit and no gap, without a logarithm per bar.
//!
//! The clamp of `fee` only compares buy and sell prices, so it makes the same trades
//! whether or not they are taken as logarithms. Each push on the cost then multiplies
//! wealth, and the product's logarithm is banked before it can overflow.

use crate::pricing::ln;

/// The log of the final multiple, for prices from `low` to `high`.
/// `None` if they are so extreme that a ratio might overflow.
pub fn quotes(prices: &[f64], low: f64, high: f64, rate: f64) -> Option<f64> {
    if low < 1e-70 || high > 1e70 {
        return None;
    }
    let markup = (1.0 + rate) / (1.0 - rate);
    let (mut cost, mut multiple, mut banked) = (f64::MAX, 1.0, 0.0);
    for &price in prices {
        // The comparisons are ordered so that a NaN bar changes nothing.
        let pushed = if price > cost { price } else { cost };
        let buy = price * markup;
        multiple *= pushed / cost;
        cost = if buy < pushed { buy } else { pushed };
        if multiple > 1e150 {
            banked += ln(multiple);
            multiple = 1.0;
        }
    }
    Some(banked + ln(multiple))
}
