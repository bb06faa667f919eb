//! The C interface. It converts and delegates, and its comments become the header.
//!
//! The safety contract of every function is the list at the top of `header.h`.
#![allow(unsafe_code)]

mod args;
mod rules;
mod status;
mod stream;
mod wrappers;

use crate::arch::Backend;
use crate::call::{Call, OnDoubles};
use crate::engine::regrets::Regrets;
use crate::rules::Rules;
use crate::trade::{Trade, write_positions};
use libc::c_char;
use rules::CRules;
use status::Status;
use wrappers::{Buffer, array_call, guarded, profit_call, trades_call};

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
/// MAX_PROFIT_RULES_INIT.
///
/// Time is O(len), with a bound that does not depend on max_trades. Working memory is
/// under 32 bytes a price; with no trade limit it is only 16 bytes for each bar of min_gap.
/// With a min_hold, it is sure to be exact for up to 2^29 prices.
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
/// NaN is a missing bar: nothing trades on it, a position can be held across it, and
/// it keeps its index. Negative prices are valid. Infinite ones are refused, and so is
/// a profit that overflows.
///
/// The result is within 1e-9 of the optimum. That is relative to the profit, or to the largest
/// |price| that a best plan deals at if that is larger. When compounding it is relative to the
/// result, or to 1. Whole numbers and a whole fee give the exact profit, while all are below 2^53
/// and the rounding mode is the default.
///
/// Extreme series can do worse, such as over 100,000 trades that each gain next to nothing, or
/// one wild price under a min_hold: write NaN for a bad print.
/// "Precision" in docs/model.md lists them, and says what a min_gap and a min_hold change.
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

/// As max_profit_f64(), buying at ask and selling at bid. fee_rate is a share of the price
/// dealt at. Fold costs that vary by bar, or differ by side, into the two arrays.
///
/// NaN closes one side alone: with no ask nothing can be bought on that bar, but a unit can
/// still be sold. An ask above every bid, such as DBL_MAX, or a bid below every ask is never
/// dealt at, and does no harm, though compounding still needs it positive.
/// A bid above the ask of its own bar is refused.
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
    let find = |prices: &[u32], _: &[u32], rules: &Rules, buffer: &mut Buffer| {
        Call::on_ticks(Backend::best(), prices, rules)?.trades(&mut |trades| buffer.extend(trades))
    };
    // SAFETY: the caller keeps the header's contract.
    unsafe { trades_call([prices; 2], len, rules, trades, capacity, count, find) }
}

/// As max_profit_trades_u32(), for the profit of max_profit_f64(). No trade loses or only
/// breaks even. With no limit, gap or hold, prices and a fee that are decimals of up to 12
/// digits, with ticks above 1e-290 and sizes below 1e15, give exactly the trades of their ticks.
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

/// Writes the len values that max_profit_positions() would give for the trades of
/// max_profit_trades_bid_ask(), with no list of trades. It refuses whatever that call refuses.
/// For one price a bar, pass the same array twice. With no limit, gap or hold, working memory
/// is about a bit a price, or two with shorts. For compounding with shorts, see
/// MAX_PROFIT_COMPOUND.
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

/// Sets `bars[i]`, for each of len labels, to the first bar whose price makes label i final: no
/// later price can change it. It is len if the label is not final yet. To train on the bars before
/// some cut without leaking, keep the labels whose value here is below the cut.
///
/// A stream that has been given bars 0 to `bars[i]` has `settled` above i, and one bar sooner it had
/// not. So `bars[i] >= i`, and the values never fall. It takes the rules that a stream does, and
/// refuses the same prices. It takes O(len) time and never allocates.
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

/// Grades a strategy. `positions[i]`, from -1 to 1, is what it held from bar i to the next; it
/// starts flat. `regret[i]` is set to what its move on bar i gave up against the best move from
/// where it stood, with perfect play afterwards. The len regrets add up to the ceiling less what
/// the strategy earned, as those of max_profit_regrets() do. None is negative or NaN.
///
/// A whole position gets its entry of max_profit_regrets(), +infinity included. So close the
/// last: any but 0 gets +infinity. Without compounding a position may be a fraction. That counts
/// as thin layers that each trade a whole unit, so fee is charged on the size opened.
///
/// When compounding with shorts, a run of -1 is one short, sized at its entry. A move that leaves
/// only ruin, a multiple of 0 or less, gets +infinity, and the values after that mean nothing.
/// Only compounding with shorts allocates: about 8 bytes a price on a random walk, and at most 50.
/// It takes O(len log len) at worst, and other rules O(len).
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

/// Sets `profits[k]`, for each k below count, to the best profit with at most k trades. Hold a
/// strategy against the value for its own number of trades. {7, 1, 5, 3, 6, 4} gives 0, 5, 7, 7.
///
/// The values start at 0 and never fall. From the trades of the unlimited plan on, they equal its
/// profit. Each has the precision of max_profit_bid_ask() with that limit.
///
/// Time is O(len + count log count), and working memory is under 40 bytes a price.
///
/// Compounding with shorts takes O(len) for each trade, up to those of the unlimited plan. It needs
/// about 16 bytes a price on a random walk, and under 48 on any ordinary prices. The bound is 88 if
/// the profit passes 270, or prices pass 1e30 or fall below 1e-30.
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
            call.frontier(slots)
        })
    }
}

/// Writes 9 * len values that give the regret of every move, whether or not a strategy made it.
///
/// `regrets[9 * i + 3 * (from + 1) + (to + 1)]` is what a trader who reaches bar i holding
/// `from` gives up by leaving it holding `to` instead of making the best move, with perfect
/// play afterwards. Positions are -1, 0 and 1.
///
/// Along any plan, the regrets add up to the ceiling less what that plan earned, if the fee and
/// the prices that it and the best plan deal at are below 1e300 in size. They are in price units,
/// or logs when compounding. A regret is 0 for the best move, and never negative or NaN. It is
/// +infinity for a move that cannot be made, from or to a short when shorts are off, from or to a
/// position that could never be closed, and where it is too large for a double.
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
