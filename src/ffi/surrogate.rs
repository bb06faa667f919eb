//! The calls that copy prices for a test of skill.

use super::args;
use super::guard::guarded;
use super::rules::COMPOUND;
use super::status::Status;
use crate::surrogate::{of_bars, of_series};

/// Writes a copy of len prices in which direction cannot be predicted. A strategy that earns no more
/// on the real prices than on many such copies, all without costs, has shown no skill.
///
/// A move goes from one price to the next that differs from it. It is a log ratio if flags is
/// MAX_PROFIT_COMPOUND, and a difference if flags is 0. If the lowest bit of `coins[i]` is set, the
/// move that ends on price i has its deviation from the mean move turned round. All the moves are then
/// shifted equally, so that the copy starts and ends where the real series does. Calm and wild spells
/// stay where they were, a price that repeats the one before still does, and NaN stays NaN.
///
/// You bring len coins, fresh for each copy. Any random bytes serve, but the lowest bit of a plain
/// linear congruential generator is not random. Give the assets of one market the same coins, so
/// that they still move together.
///
/// It refuses an infinite price, and one that is not positive when compounding. A copy that would
/// overflow, or reach 0 when compounding, is refused with MAX_PROFIT_OVERFLOW. It takes O(len) time,
/// and its working memory is 8 bytes a price.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_surrogate(
    prices: *const f64,
    len: usize,
    flags: u64,
    coins: *const u8,
    copy: *mut f64,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (prices, coins, slots) = unsafe {
            (
                args::input(prices, len)?,
                args::input(coins, len)?,
                args::output(copy, len)?,
            )
        };
        slots.write_copy_of_slice(&of_series(prices, compounds(flags)?, coins)?);
        Ok(())
    })
}

/// As max_profit_surrogate(), for len bars. ohlc and copy have four prices for each bar: its open, its
/// high, its low and its close. coins has two for each bar. The first is for the gap that ends on its
/// open, and the second is for its body. The wicks keep their sizes, and change places where the body
/// is turned round. Working memory is 48 bytes a bar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_surrogate_bars(
    ohlc: *const f64,
    len: usize,
    flags: u64,
    coins: *const u8,
    copy: *mut f64,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (bars, coins, slots) = unsafe {
            (
                args::input(ohlc.cast::<[f64; 4]>(), len)?,
                args::input(coins.cast::<[u8; 2]>(), len)?,
                args::output(copy.cast::<[f64; 4]>(), len)?,
            )
        };
        slots.write_copy_of_slice(&of_bars(bars, compounds(flags)?, coins)?);
        Ok(())
    })
}

fn compounds(flags: u64) -> Result<bool, Status> {
    match flags {
        0 | COMPOUND => Ok(flags == COMPOUND),
        _ => Err(Status::UNKNOWN_FLAG),
    }
}
