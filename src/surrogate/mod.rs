//! Copies prices so that their direction cannot be predicted, and all else is kept.
//!
//! A *move* goes from one price to the next that differs from it, as a difference or in logs. A coin
//! decides whether each move's deviation from the mean move changes its sign. All the moves are then
//! shifted equally, so that the copy ends where the real series does.
//!
//! ```text
//! price        10     12      9     13     14
//! move                 2     -3      4      1      whose mean is 1
//! coin                 0      1      0      0
//! deviation            1      4      3      0      whose mean is now 2, so the shift is 1 - 2
//! copy         10     10     13     15     14
//! ```

mod bars;

pub use bars::of_bars;

use crate::error::{Error, reserved};
use crate::market;
use crate::market::logarithm::ln;

/// There is a coin for each price.
pub fn of_series(prices: &[f64], compound: bool, coins: &[u8]) -> Result<Vec<f64>, Error> {
    if coins.len() != prices.len() {
        return Err(Error::UnequalLengths);
    }
    market::check_series(prices, compound)?;
    let mut copy = reserved(prices.len())?;
    copy.extend_from_slice(prices);
    let level = |price: f64| if compound { ln(price) } else { price };
    let sign = |bar: usize| 1.0 - 2.0 * f64::from(coins[bar] & 1);
    let Some(first) = prices.iter().position(|price| !price.is_nan()) else {
        return Ok(copy);
    };

    // Until the second loop, the copy holds each move in the place of the price that it ends on.
    let (mut last, mut last_level) = (first, level(prices[first]));
    let (mut count, mut total, mut signs, mut signed_total) = (0.0, 0.0, 0.0, 0.0);
    for (bar, &price) in prices.iter().enumerate().skip(first) {
        if price.is_nan() || price == prices[last] {
            continue;
        }
        let new_level = level(price);
        copy[bar] = new_level - last_level;
        (last, last_level) = (bar, new_level);
        count += 1.0;
        total += copy[bar];
        signs += sign(bar);
        signed_total += sign(bar) * copy[bar];
    }
    let mean = total / count;
    let shift = mean - (signed_total - signs * mean) / count;

    let first_level = level(prices[first]);
    let (mut real, mut copied, mut change) = (prices[first], prices[first], 0.0);
    for (bar, &price) in prices.iter().enumerate().skip(first) {
        if price.is_nan() {
            continue;
        }
        if bar >= last {
            // The last price stays as it is, to the last bit.
            copied = price;
        } else if price != real {
            change += sign(bar) * (copy[bar] - mean) + shift;
            let new_level = first_level + change;
            copied = valid(if compound { new_level.exp() } else { new_level }, compound)?;
        }
        (real, copy[bar]) = (price, copied);
    }
    Ok(copy)
}

/// Refuses a copied price that has left the range of doubles, as beside a wild price.
fn valid(price: f64, compound: bool) -> Result<f64, Error> {
    match price.is_finite() && (price > 0.0 || !compound) {
        true => Ok(price),
        false => Err(Error::Overflow),
    }
}
