//! Copies bars. The path open, close, open, close is copied as one series, so that each gap and each
//! body gets a sign of its own. The wicks are then put back, and are mirrored with their body.

use super::{of_series, valid};
use crate::error::{Error, reserved};
use crate::market;

/// A bar is its open, its high, its low and its close. Its coins are for its gap and its body.
pub fn of_bars(
    bars: &[[f64; 4]],
    compound: bool,
    coins: &[[u8; 2]],
) -> Result<Vec<[f64; 4]>, Error> {
    market::check_series(bars.as_flattened(), compound)?;
    let mut path = reserved(2 * bars.len())?;
    path.extend(bars.iter().flat_map(|&[open, _, _, close]| [open, close]));
    let new_path = of_series(&path, compound, coins.as_flattened())?;
    drop(path);

    // A wick is measured as a move is, and from the nearer end of the body.
    let less = |a: f64, b: f64| if compound { a / b } else { a - b };
    let plus = |a: f64, b: f64| if compound { a * b } else { a + b };
    let no_wick = if compound { 1.0 } else { 0.0 };
    let wick = |a, b| {
        Some(less(a, b))
            .filter(|wick| !wick.is_nan())
            .unwrap_or(no_wick)
    };

    let mut copy = reserved(bars.len())?;
    let (mut body, mut new_body) = (Body::BEFORE_ANY_PRICE, Body::BEFORE_ANY_PRICE);
    let new_ends = new_path.as_chunks().0;
    for ((&bar, &[new_open, new_close]), &[_, coin]) in bars.iter().zip(new_ends).zip(coins) {
        let [open, high, low, close] = bar;
        body = body.next(open, close);
        new_body = new_body.next(new_open, new_close);
        if body.top.is_nan() {
            copy.push(bar);
            continue;
        }
        let (mut upper, mut lower) = (wick(high, body.top), wick(body.bottom, low));
        let has_body = !(open.is_nan() && close.is_nan());
        if has_body && coin & 1 == 1 {
            (upper, lower) = (lower, upper);
        }
        let unless_missing = |real: f64, copied: f64| match real.is_nan() {
            true => Ok(real),
            false => valid(copied, compound),
        };
        let new_high = unless_missing(high, plus(new_body.top, upper))?;
        let new_low = match high == low {
            // Rounding must not give a range to a bar that had none.
            true => new_high,
            false => unless_missing(low, less(new_body.bottom, lower))?,
        };
        copy.push([new_open, new_high, new_low, new_close]);
    }
    Ok(copy)
}

/// What lies between a bar's open and its close. With neither, it is the last price before them.
#[derive(Clone, Copy)]
struct Body {
    bottom: f64,
    top: f64,
    last_price: f64,
}

impl Body {
    const BEFORE_ANY_PRICE: Self = Self {
        bottom: f64::NAN,
        top: f64::NAN,
        last_price: f64::NAN,
    };

    fn next(self, open: f64, close: f64) -> Self {
        let known = [close, open].into_iter().find(|price| !price.is_nan());
        let last_price = known.unwrap_or(self.last_price);
        Self {
            bottom: open.min(last_price),
            top: open.max(last_price),
            last_price,
        }
    }
}
