//! The calls that copy prices for a test of skill.

use super::args;
use super::guard::guarded;
use super::rules::COMPOUND;
use super::status::Status;
use crate::arch::Backend;
use crate::surrogate::{self, Row};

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
/// Copy only the bars that are scored. A copy of more would move drift between a model's training
/// bars and its test bars, and merely to hold could pass for skill. So after a warm-up of k bars, keep
/// the first k prices real, and pass prices + k, len - k and copy + k.
///
/// It refuses an infinite price, and one that is not positive when compounding. A copy that would
/// overflow, or reach 0 when compounding, is refused with MAX_PROFIT_OVERFLOW. It takes O(len) time,
/// and never allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_surrogate(
    prices: *const f64,
    len: usize,
    flags: u64,
    coins: *const u8,
    copy: *mut f64,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    guarded(|| unsafe { write_copy(prices, len, flags, coins, copy) })
}

/// As max_profit_surrogate(), for len bars. ohlc and copy have four prices for each bar: its open, its
/// high, its low and its close. coins has two for each bar. The first is for the gap that ends on its
/// open, and the second is for its body. The wicks keep their sizes, and change places where the body
/// is turned round. After a warm-up of k bars, pass ohlc + 4 * k, len - k and copy + 4 * k.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_surrogate_bars(
    ohlc: *const f64,
    len: usize,
    flags: u64,
    coins: *const u8,
    copy: *mut f64,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    guarded(|| unsafe {
        write_copy::<[f64; 4]>(ohlc.cast(), len, flags, coins.cast(), copy.cast())
    })
}

/// # Safety
/// As for [`args::input`] and [`args::output`], with `len` items at each pointer.
unsafe fn write_copy<R: Row>(
    rows: *const R,
    len: usize,
    flags: u64,
    coins: *const R::Coins,
    copy: *mut R,
) -> Result<(), Status> {
    // SAFETY: the caller's promise.
    let (rows, coins, slots) = unsafe {
        (
            args::input(rows, len)?,
            args::input(coins, len)?,
            args::output(copy, len)?,
        )
    };
    if flags & !COMPOUND != 0 {
        return Err(Status::UNKNOWN_FLAG);
    }
    let mut write = |first_row: usize, copied: &[R]| {
        slots[first_row..][..copied.len()].write_copy_of_slice(copied);
    };
    let compound = flags == COMPOUND;
    Ok(surrogate::make(
        Backend::best(),
        rows,
        compound,
        coins,
        &mut write,
    )?)
}
