//! Why a call has no answer.

use std::ffi::CStr;
use std::fmt;

/// Why a call has no answer. Its text says what to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// `fee` is negative, infinite or NaN.
    BadFee,
    /// `fee_rate` is not from 0 to below 1.
    BadFeeRate,
    /// `u32` prices came with a fractional `fee`, a `fee_rate` or compounding.
    NeedsF64,
    /// Compounding came with a `fee`; a trade limit with a hold; or compounding and shorts with a
    /// trade limit, a regret table, `settled_at` or a stream.
    ConflictingRules,
    /// A price is infinite.
    InfinitePrice,
    /// A price is zero or negative when compounding.
    NonPositivePrice,
    /// The profit, an amount of a run or a price of a surrogate does not fit its type.
    Overflow,
    /// Trades overlap, run backwards, end past the last bar or have an unknown side.
    BadTrades,
    /// Memory could not be allocated.
    NoMemory,
    /// A bid is above the ask of its own bar.
    CrossedQuote,
    /// The bid, the ask, the positions, the coins or an output differ in length, or the closes of a
    /// run do not divide among its assets.
    UnequalLengths,
    /// The call does not take a trade limit, a gap or a hold, and got one.
    UnsupportedRules,
    /// A position is NaN, outside -1 to 1, or a fraction when compounding. In a summary, it may also
    /// be a short while shorts are off, or a move with no price to deal at.
    BadPosition,
    /// A fill is out of order or out of range, or has a price, a size or a fee that it cannot have.
    BadFill,
    /// The cash of an account is not finite, or not above 0.
    BadCash,
}

impl Error {
    pub(crate) const fn message(self) -> &'static CStr {
        match self {
            Self::BadFee => c"fee must be a finite number, 0 or more",
            Self::BadFeeRate => c"fee_rate must be at least 0 and below 1 (0.001 is 0.1%)",
            Self::NeedsF64 => {
                c"u32 prices take a whole-number fee, no fee_rate and no compounding: use the f64 call"
            }
            Self::ConflictingRules => {
                c"two of the rules conflict. If you compound with a fee, drop fee and use fee_rate. If you set both min_hold and max_trades, drop one of them. If you compound with shorts and set max_trades, drop max_trades. If you compound with shorts in regrets, settled_at or a stream, drop the shorts or the compounding. If an account has a fee_rate, set MAX_PROFIT_REPLACE_FEES too"
            }
            Self::InfinitePrice => c"a price is infinite: use NaN for a missing bar. max_profit_check() finds the bar",
            Self::NonPositivePrice => {
                c"compounding needs prices above 0: use NaN for a missing bar, or do not compound. max_profit_check() finds the bar"
            }
            Self::Overflow => {
                c"the profit is too large for its type: scale the prices down or split the series. max_profit_surrogate() and the calls on a run overflow beside a wild price or size: mend it, or use NaN for a missing bar"
            }
            Self::BadTrades => {
                c"trades must be in time order without overlap, each with entry < exit < len and a side of 1 or -1"
            }
            Self::NoMemory => c"out of memory: free some, or use a shorter series",
            Self::CrossedQuote => {
                c"a bid is above the ask of its bar: pass the bid first, and use NaN for a bad quote. max_profit_check() finds the bar"
            }
            Self::UnequalLengths => c"the bid, the ask, the positions, the coins, the output and the closes of each asset need one item for each bar",
            Self::UnsupportedRules => c"this call takes no trade limit: leave max_trades unlimited. Regrets, summaries, frontiers and streams also take no gap and no hold: leave min_gap and min_hold at 0",
            Self::BadPosition => c"a position must be a number from -1 to 1, and -1, 0 or 1 when compounding. For NaN, write 0 or repeat the position before. Otherwise divide sizes by the largest, or choose a threshold. A summary also refuses a short while shorts are off, and a move with no price to deal at. max_profit_check() finds the bar",
            Self::BadFill => c"a fill needs a bar and an asset that the closes have, a bar no earlier than the fill before, a finite price above 0, and a finite size and fee. A payment, whose size is 0, needs no price. max_profit_check_fills() finds the fill",
            Self::BadCash => c"cash must be a finite number above 0: set it to the wealth at the start of the run",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message().to_string_lossy())
    }
}

impl std::error::Error for Error {}

/// Refuses an amount that has overflowed.
pub(crate) fn finite(amount: f64) -> Result<f64, Error> {
    amount.is_finite().then_some(amount).ok_or(Error::Overflow)
}

/// `Vec::with_capacity` that reports failure instead of aborting.
pub(crate) fn reserved<T>(capacity: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    let reserved = items.try_reserve_exact(capacity);
    reserved.map(|()| items).map_err(|_| Error::NoMemory)
}

/// `vec![value; len]` that reports failure instead of aborting.
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Error> {
    let mut items = reserved(len)?;
    items.resize(len, value);
    Ok(items)
}
