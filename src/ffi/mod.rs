//! The C interface. It converts and delegates, and its comments become the header.
//!
//! The safety contract of every function is the list at the top of `header.h`.
#![allow(unsafe_code)]

mod account;
mod args;
mod check;
mod guard;
mod rules;
mod run;
mod status;
mod stream;
mod summary;
mod surrogate;
mod wrappers;

use crate::arch::Backend;
use crate::call::{Call, OnDoubles};
use crate::engine::regrets::Regrets;
use crate::rules::Rules;
use crate::trade::{Trade, write_positions};
use guard::guarded;
use libc::c_char;
use rules::CRules;
use status::Status;
use wrappers::{Buffer, array_call, profit_call, trades_call};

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

/// Sets *profit to the exact best profit on whole ticks.
///
/// It takes O(len) time, with a bound that does not depend on max_trades. With a trade limit,
/// working memory is under 32 bytes a price. With no limit, gap or hold there is none.
///
/// With a gap or a hold and no limit, working memory is 16 bytes for each bar of min_gap, and 40
/// for each bar of min_hold. Both count only up to len. A long series needs up to 1 KB more for
/// each of those bars, but that part is never over 6 bytes a price.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_u32(
    prices: *const u32,
    len: usize,
    rules: *const CRules,
    profit: *mut u64,
) -> Status {
    let find = |prices: &[u32], _: &[u32], rules: &Rules| crate::profit_u32(prices, rules);
    // SAFETY: the caller keeps the header's contract.
    unsafe { profit_call([prices; 2], len, rules, profit, find) }
}

/// As max_profit_u32(), on doubles.
///
/// NaN is a missing bar. Nothing trades on it, but a position can be held across it, and it keeps
/// its index. Negative prices are valid. Infinite prices are refused, and so is a profit that
/// overflows.
///
/// The error of the result is under 1e-9 times the profit, or times the largest |price| that a
/// best plan deals at if that is larger. When compounding, the error is under 1e-9 times the
/// result, or under 1e-9 if the result is below 1. Whole prices and a whole fee give the exact
/// profit, as long as they and the profit are below 2^53 and the rounding mode is the default.
///
/// Many thousands of trades that each gain next to nothing can add up to a larger error.
/// "Precision" in docs/model.md gives the details.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_f64(
    prices: *const f64,
    len: usize,
    rules: *const CRules,
    profit: *mut f64,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe { max_profit_bid_ask(prices, prices, len, rules, profit) }
}

/// As max_profit_f64(), but a plan buys at the ask and sells at the bid. fee_rate is a share of the
/// price that is dealt at. Fold costs that vary by bar, or differ by side, into the two arrays.
/// A bid above the ask of its own bar is refused.
///
/// NaN closes only its own side of a bar. With no ask, nothing can be bought on that bar, but a
/// unit can still be sold. An ask above every bid, such as DBL_MAX, is never dealt at and does no
/// harm. The same goes for a bid below every ask, though compounding still needs it positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_bid_ask(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    profit: *mut f64,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe { profit_call([bid, ask], len, rules, profit, crate::profit_bid_ask) }
}

/// Writes the fewest trades that earn the profit of max_profit_u32(), in time order, and sets
/// *count to their number. It refuses whatever that call refuses.
///
/// The smaller of len and max_trades is always enough capacity. If the capacity is too small, the
/// call writes nothing past it, sets *count to the number needed and returns
/// MAX_PROFIT_SHORT_BUFFER. So passing NULL and 0 asks for the size, at the cost of a full call.
///
/// No trade enters on the bar where a trade of the same side exits. With no rules, a trade enters
/// on the last bar of a flat bottom and exits on the first bar of a flat top. The same input gives
/// the same trades on every back end. The padding of each trade is zero.
///
/// Working memory is under 32 bytes a price. With a gap or a hold and no limit, it is instead a
/// byte a price more than that of the profit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_trades_u32(
    prices: *const u32,
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
) -> Status {
    let find = |prices: &[u32], _: &[u32], rules: &Rules, buffer: &mut Buffer| {
        Call::on_ticks(Backend::best(), prices, rules)?.trades(&mut |trades| buffer.extend(trades))
    };
    // SAFETY: the caller keeps the header's contract.
    unsafe { trades_call([prices; 2], len, rules, trades, capacity, count, find) }
}

/// As max_profit_trades_u32(), for the profit of max_profit_f64(). No trade loses or only breaks
/// even. With no trade limit, prices and a fee that are decimals of up to 12 digits give the same
/// trades as their ticks. "Precision" in docs/model.md states the range in which that holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_trades_f64(
    prices: *const f64,
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe { max_profit_trades_bid_ask(prices, prices, len, rules, trades, capacity, count) }
}

/// As max_profit_trades_f64(), for the profit of max_profit_bid_ask(). The same array
/// twice gives exactly the trades of max_profit_trades_f64().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_trades_bid_ask(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
) -> Status {
    let find = |bid: &[f64], ask: &[f64], rules: &Rules, buffer: &mut Buffer| {
        OnDoubles::new(Backend::best(), bid, ask, rules).trades(&mut |trades| buffer.extend(trades))
    };
    // SAFETY: the caller keeps the header's contract.
    unsafe { trades_call([bid, ask], len, rules, trades, capacity, count, find) }
}

/// Sets `positions[i]`, for each of len bars, to what the best plan holds from bar i to the next:
/// 1, 0 or -1. The plan is that of max_profit_trades_bid_ask(), and it refuses whatever that call
/// refuses. For one price a bar, pass the same array twice. A bar before an asset's first price gets
/// a 0, which says nothing about it. Drop such labels before you train, and those after its last price.
///
/// With no limit, gap or hold, working memory is about a bit a price, or two bits with shorts.
/// Otherwise it is that of the trades. For compounding with shorts, see MAX_PROFIT_COMPOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_labels(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    positions: *mut i8,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe {
        array_call([bid, ask], len, rules, positions, len, |call, slots| {
            call.labels(slots)
        })
    }
}

/// Sets `bars[i]`, for each of len labels, to the first bar after which no future prices can change
/// label i or any label before it. `bars[i]` is len if there is no such bar yet. To train without a
/// leak on the bars before some cut, keep the labels whose value here is below that cut.
///
/// The values never fall, and `bars[i]` is at least i. They agree with the `settled` of a stream.
/// The call refuses what max_profit_labels() does, a trade limit, and compounding with shorts.
///
/// It takes O(len) time. With no gap or hold it never allocates. Otherwise its working memory is
/// 10 bytes a price more than that of the profit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_settled_at(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    bars: *mut usize,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe {
        array_call([bid, ask], len, rules, bars, len, |call, slots| {
            call.settled_at(slots)
        })
    }
}

/// A strategy's regrets. You may have wanted max_profit_summarize() or max_profit_grade_run().
/// Those give the five numbers of some positions, and the grade of a backtest.
///
/// `positions[i]`, from -1 to 1, is what the strategy held from bar i to the next. It is flat before
/// bar 0. `regret[i]` is set to what its move on bar i gave up against the best move from where it
/// stood, with perfect play afterwards. The len regrets add up to the ceiling less what the strategy
/// earned. None is negative or NaN, and a difference that may be only rounding counts as 0.
///
/// A move between whole positions gets the value that max_profit_regrets() gives it. So the last
/// position must be 0, or its regret is +infinity. Without compounding, a position may be a
/// fraction. Half a unit earns half as much, and pays half the fee.
///
/// When compounding with shorts, a run of -1 is one short that was sized at its entry. Ruin is a
/// multiple of 0 or less. A move after which ruin is certain gets +infinity, and the later values
/// mean nothing. These rules take O(len log len) time at worst. Their working memory is about
/// 8 bytes a price on a random walk, and at most 50. Other rules take O(len), and never allocate.
///
/// It refuses what max_profit_bid_ask() does, a trade limit, a min_gap, a min_hold and a bad
/// position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_grade(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    positions: *const f64,
    regret: *mut f64,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let ([bid, ask], rules, positions, regret) = unsafe {
            (
                args::quotes([bid, ask], len)?,
                rules::read(rules)?,
                args::input(positions, len)?,
                args::output(regret, len)?,
            )
        };
        let call = OnDoubles::new(Backend::best(), bid, ask, &rules);
        Ok(call.grade(positions, regret)?)
    })
}

/// Sets `profits[k]`, for each k below count, to the best profit with at most k trades.
/// {7, 1, 5, 3, 6, 4} gives 0, 5, 7, 7. max_profit_summarize() holds a strategy against the value
/// for its own number of trades.
///
/// The values start at 0 and never fall. Once k reaches the number of trades in the plan with no
/// limit, they equal that plan's profit. Each has the precision of max_profit_bid_ask().
///
/// It takes O(len + count log count) time, and its working memory is under 40 bytes a price.
///
/// Compounding with shorts instead takes about O(len log count) time on a random walk. At worst it
/// takes O(len) time for each k until the values stop rising. It comes near that on a steady
/// decline, and on a noisy price that drifts far down. Its working memory is about 10 to 25 bytes
/// a price on a random walk, and under 48 on any ordinary prices. The bound rises to 88 bytes where
/// doubles cannot hold the work. That is if wealth grows more than e^270 times, or if a price is
/// above 1e30 or below 1e-30.
///
/// It takes the rules that max_profit_grade() does, and refuses the same prices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_frontier(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    profits: *mut f64,
    count: usize,
) -> Status {
    // SAFETY: the caller keeps the header's contract.
    unsafe {
        array_call([bid, ask], len, rules, profits, count, |call, slots| {
            call.write_frontier(slots)
        })
    }
}

/// Writes 9 * len values that give the regret of every move, whether or not a strategy made it.
///
/// Take a trader who reaches bar i with the position `from`, and leaves it with the position `to`.
/// Positions are -1, 0 and 1. `regrets[9 * i + 3 * (from + 1) + (to + 1)]` is what that move gives
/// up against the best move, with perfect play afterwards. It is in price units, or in logs when
/// compounding. It is 0 for the best move, and is never negative or NaN.
///
/// A regret is +infinity in these cases:
///  - The move cannot be made, because the price that it needs is missing.
///  - Either position is a short while shorts are off, or could never be closed.
///  - The regret is too large for a double.
///
/// Along any plan, the regrets add up to the ceiling less what that plan earned. For that, the fee
/// and every price that this plan or the best plan deals at must be below 1e300 in size.
///
/// It refuses what max_profit_bid_ask() does, a trade limit, a min_gap, a min_hold, and
/// compounding with shorts. It never allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_regrets(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    regrets: *mut f64,
) -> Status {
    let table = regrets.cast::<Regrets>();
    // SAFETY: the caller keeps the header's contract.
    unsafe {
        array_call([bid, ask], len, rules, table, len, |call, slots| {
            call.regrets(slots)
        })
    }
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
        Ok(write_positions(trades, positions)?)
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

/// The code path in use on this CPU, as static text: "avx512", "avx2", "sse2",
/// "neon" or "portable". Later versions may add more.
#[unsafe(no_mangle)]
pub extern "C" fn max_profit_backend() -> *const c_char {
    Backend::best().name().as_ptr()
}
