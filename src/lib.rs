//! With perfect hindsight, what is the most a price series could have earned, and
//! by which trades?
//!
//! ```
//! use max_profit::{Rules, Trade};
//!
//! let prices = [7, 1, 5, 3, 6, 4];
//! assert_eq!(max_profit::max_profit(&prices), Some(7));
//!
//! let rules = Rules::new().fee(2.0);
//! assert_eq!(max_profit::profit_u32(&prices, &rules)?, 3);
//! let trades = max_profit::trades_u32(&prices, &rules)?;
//! assert_eq!(trades, [Trade { entry: 1, exit: 4, side: 1 }]);
//!
//! let mut held = [0; 6];
//! max_profit::positions(&trades, &mut held)?;
//! assert_eq!(held, [0, 1, 1, 1, 0, 0]);
//! # Ok::<(), max_profit::Error>(())
//! ```
//!
//! A plan holds at most one unit, and starts and ends flat. The results look into
//! the future: they are a yardstick or a label, never a signal.
#![warn(missing_docs)]

mod arch;
mod error;
mod ffi;
mod kernel;
mod pricing;
mod rules;
mod solve;
mod solver;
mod trade;

#[cfg(test)]
extern crate self as max_profit;
#[cfg(test)]
#[path = "../tests/internal/mod.rs"]
mod tests;

pub use error::Error;
pub use rules::Rules;
pub use trade::Trade;

use arch::Backend;

/// The most that any number of free long trades can earn: the sum of all rises.
///
/// It is `None` if that does not fit, which takes more than 2^33 prices. It never allocates.
#[inline]
#[must_use]
pub fn max_profit(prices: &[u32]) -> Option<u64> {
    kernel::rises::ticks(Backend::best, prices)
}

/// The exact best profit on whole ticks.
///
/// # Errors
/// The rules are invalid or need `f64` prices, the profit overflows, or memory runs out.
pub fn profit_u32(prices: &[u32], rules: &Rules) -> Result<u64, Error> {
    solve::profit_u32(Backend::best(), prices, rules)
}

/// The best profit on doubles. NaN is a missing bar, and negative prices are valid.
///
/// The result is within 1e-9 of the optimum, relative to the larger of the profit and
/// the largest |price|, or of the result and 1 when compounding. `docs/model.md`
/// gives the extreme series on which rounding can add up to more.
///
/// # Errors
/// The rules are invalid, a price is infinite (or not positive when compounding),
/// the profit overflows, or memory runs out.
pub fn profit_f64(prices: &[f64], rules: &Rules) -> Result<f64, Error> {
    solve::profit_f64(Backend::best(), prices, rules)
}

/// The fewest trades that earn [`profit_u32`], in time order.
///
/// # Errors
/// As for [`profit_u32`].
pub fn trades_u32(prices: &[u32], rules: &Rules) -> Result<Vec<Trade>, Error> {
    let mut list = TradeList(Ok(Vec::new()));
    solve::trades_u32(Backend::best(), prices, rules, |trade| list.push(trade))?;
    list.0
}

/// Trades that earn [`profit_f64`], in time order.
///
/// # Errors
/// As for [`profit_f64`].
pub fn trades_f64(prices: &[f64], rules: &Rules) -> Result<Vec<Trade>, Error> {
    let mut list = TradeList(Ok(Vec::new()));
    solve::trades_f64(Backend::best(), prices, rules, |trade| list.push(trade))?;
    list.0
}

/// Sets `positions[i]` to what `trades` hold from bar `i` to the next: 1, 0 or -1.
///
/// # Errors
/// [`Error::BadTrades`], and then `positions` is untouched.
pub fn positions(trades: &[Trade], positions: &mut [i8]) -> Result<(), Error> {
    trade::Checked::new(trades, positions.len())?.write_positions(positions, |held| held);
    Ok(())
}

/// The code path in use: `"avx2"`, `"sse2"`, `"neon"` or `"portable"`. More may be added.
#[must_use]
pub fn backend() -> &'static str {
    Backend::best().name().to_str().unwrap_or_default()
}

/// A list that turns into an error, instead of aborting, when it cannot grow.
struct TradeList(Result<Vec<Trade>, Error>);

impl TradeList {
    #[inline]
    fn push(&mut self, trade: Trade) {
        if let Ok(trades) = &mut self.0 {
            match trades.try_reserve(1) {
                Ok(()) => trades.push(trade),
                Err(_) => self.0 = Err(Error::NoMemory),
            }
        }
    }
}
