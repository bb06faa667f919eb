//! The C interface. It converts and delegates, and its comments become the header.
//!
//! The safety contract of every function is the list at the top of `header.h`.
#![allow(unsafe_code)]

mod args;
mod status;

use crate::arch::Backend;
use crate::trade::Checked;
use crate::{Error, Rules, Trade, solve};
use args::{Answer, CRules};
use libc::c_char;
use status::Status;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The most that any number of free long trades can earn: the sum of all rises.
/// {7, 1, 5, 3, 6, 4} gives 7. It is exact for every uint32_t, takes O(len) time
/// and never allocates.
///
/// Returns 0 if prices is NULL or len is below 2. Returns MAX_PROFIT_NO_ANSWER if
/// prices is misaligned, if len spans more than PTRDIFF_MAX bytes, or if the total
/// does not fit, which takes more than 2^33 prices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit(prices: *const u32, len: usize) -> u64 {
    if prices.is_null() || len < 2 {
        return 0;
    }
    // SAFETY: the caller keeps the header's contract.
    let prices = unsafe { args::input(prices, len) };
    prices.ok().and_then(crate::max_profit).unwrap_or(u64::MAX)
}

/// Sets *profit to the exact best profit on whole ticks. NULL rules mean
/// MAX_PROFIT_RULES_INIT. To stay exact it takes a whole-number fee, no fee_rate and
/// no compounding; those need max_profit_f64().
///
/// Time is O(len), with a bound that does not depend on max_trades. Working memory is
/// under 32 bytes a price; with no trade limit it is only 16 bytes for each bar of min_gap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_u32(
    prices: *const u32,
    len: usize,
    rules: *const CRules,
    profit: *mut u64,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe { profit_call(prices, len, rules, profit, crate::profit_u32) }
}

/// As max_profit_u32(), on doubles and under any rules.
///
/// NaN is a missing bar: nothing trades on it, a position can be held across it, and
/// it keeps its index. Negative prices are valid. Infinite ones are refused, and so is
/// a profit that overflows.
///
/// The result is within 1e-9 of the optimum, relative to the larger of the profit and
/// the largest |price|, or of the result and 1 when compounding. Rounding can add up to more
/// only past a million trades or rises that each gain next to nothing, or past 10,000
/// when compounding prices that span more than 15 orders of magnitude.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_f64(
    prices: *const f64,
    len: usize,
    rules: *const CRules,
    profit: *mut f64,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe { profit_call(prices, len, rules, profit, crate::profit_f64) }
}

/// Writes the fewest trades that earn the profit of max_profit_u32(), in time order,
/// and sets *count to their number. It refuses whatever that call refuses.
///
/// The smaller of len and max_trades is always capacity enough. With too little, it
/// writes nothing past capacity, sets *count to the number needed and returns
/// MAX_PROFIT_SHORT_BUFFER. So (NULL, 0) asks for the size, at the cost of a full call.
///
/// No trade enters on the bar where one of the same side exits. With no rules, a trade
/// enters on the last bar of a flat bottom and exits on the first bar of a flat top.
/// The same input gives the same trades on every back end. Working memory is under
/// 32 bytes a price.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_trades_u32(
    prices: *const u32,
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
) -> Status {
    let find = |prices: &[u32], rules: &Rules, buffer: &mut Buffer| {
        solve::trades_u32(Backend::best(), prices, rules, |trade| buffer.push(trade))
    };
    // SAFETY: the caller keeps the header's contract.
    unsafe { trades_call(prices, len, rules, trades, capacity, count, find) }
}

/// As max_profit_trades_u32(), for the profit of max_profit_f64(). Plans that would tie
/// in decimal often differ in binary, so these trades need not be the fewest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_trades_f64(
    prices: *const f64,
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
) -> Status {
    let find = |prices: &[f64], rules: &Rules, buffer: &mut Buffer| {
        solve::trades_f64(Backend::best(), prices, rules, |trade| buffer.push(trade))
    };
    // SAFETY: the caller keeps the header's contract.
    unsafe { trades_call(prices, len, rules, trades, capacity, count, find) }
}

/// Sets positions[i], for each of len bars, to what count trades hold from bar i to
/// bar i + 1: 1, 0 or -1. The last is always 0. It never allocates.
///
/// Each trade needs entry < exit < len, a side of 1 or -1, and an entry no earlier
/// than the exit before it. Otherwise the status is MAX_PROFIT_BAD_TRADES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_positions(
    trades: *const Trade,
    count: usize,
    positions: *mut i8,
    len: usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (trades, positions) =
            unsafe { (args::input(trades, count)?, args::output(positions, len)?) };
        Checked::new(trades, len)?.write_positions(positions, MaybeUninit::new);
        Ok(())
    })
}

/// Static text that says what a status means and what to change. Any value is valid,
/// and the result is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn max_profit_status_message(status: i32) -> *const c_char {
    status::message(status).as_ptr()
}

/// The library's version as static text, "MAJOR.MINOR.PATCH".
#[unsafe(no_mangle)]
pub extern "C" fn max_profit_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The code path in use on this CPU, as static text: "avx2", "sse2", "neon" or
/// "portable". Later versions may add more.
#[unsafe(no_mangle)]
pub extern "C" fn max_profit_backend() -> *const c_char {
    Backend::best().name().as_ptr()
}

/// Keeps a panic, which would be a bug here, from aborting the caller's process.
fn guarded(call: impl FnOnce() -> Result<(), Status>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.err().unwrap_or(Status::OK),
        Err(_) => Status::INTERNAL_ERROR,
    }
}

unsafe fn profit_call<P, T>(
    prices: *const P,
    len: usize,
    rules: *const CRules,
    profit: *mut T,
    find: impl FnOnce(&[P], &Rules) -> Result<T, Error>,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (prices, rules, profit) = unsafe {
            (
                args::input(prices, len)?,
                args::rules(rules)?,
                Answer::new(profit)?,
            )
        };
        profit.set(find(prices, &rules)?);
        Ok(())
    })
}

unsafe fn trades_call<P>(
    prices: *const P,
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
    find: impl FnOnce(&[P], &Rules, &mut Buffer) -> Result<(), Error>,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (prices, rules, slots, count) = unsafe {
            (
                args::input(prices, len)?,
                args::rules(rules)?,
                args::output(trades, capacity)?,
                Answer::new(count)?,
            )
        };
        let mut buffer = Buffer { slots, count: 0 };
        find(prices, &rules, &mut buffer)?;
        count.set(buffer.count);
        if buffer.count > capacity {
            return Err(Status::SHORT_BUFFER);
        }
        Ok(())
    })
}

/// The caller's slots. It counts the trades that do not fit, too.
struct Buffer<'a> {
    slots: &'a mut [MaybeUninit<Trade>],
    count: usize,
}

impl Buffer<'_> {
    #[inline(always)]
    fn push(&mut self, trade: Trade) {
        if let Some(slot) = self.slots.get_mut(self.count) {
            slot.write(trade);
        }
        self.count += 1;
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guarded(|| panic!("a bug")), Status::INTERNAL_ERROR);
}
