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
//! Prices come oldest first. A plan holds at most one unit, and starts and ends flat.
//! The results look into the future: they are a yardstick or a label, never a signal.
#![warn(missing_docs)]

mod all_in;
mod arch;
mod call;
mod check;
mod engine;
mod error;
mod ffi;
mod frontier;
mod market;
mod method;
mod penalty;
mod rules;
mod run;
mod shortcut;
mod slot;
mod spaced;
mod spacing;
mod stream;
mod summarize;
mod summary;
mod surrogate;
mod trade;

#[cfg(test)]
extern crate self as max_profit;
#[cfg(test)]
#[path = "../tests/internal/mod.rs"]
mod tests;

pub use error::Error;
pub use rules::Rules;
pub use run::{Account, Fill, GradedTrade};
pub use stream::{Progress, Stream};
pub use summary::Summary;
pub use trade::Trade;

use arch::Backend;
use call::{Call, OnDoubles};
use run::History;

/// The most that any number of free long trades can earn: the sum of all rises.
///
/// It is `None` if that does not fit, which takes more than 2^33 prices. It never allocates.
#[inline]
#[must_use]
pub fn max_profit(prices: &[u32]) -> Option<u64> {
    shortcut::rises::ticks(Backend::best, prices)
}

/// The exact best profit on whole ticks.
///
/// # Errors
/// The rules are invalid or need `f64` prices, the profit overflows, or memory runs out.
pub fn profit_u32(prices: &[u32], rules: &Rules) -> Result<u64, Error> {
    Call::on_ticks(Backend::best(), prices, rules)?.profit()
}

/// The best profit on doubles. NaN is a missing bar, and negative prices are valid.
///
/// The result is within 1e-9 of the optimum, relative to the larger of the profit and
/// the largest |price| dealt at, or of the result and 1 when compounding. `docs/model.md`
/// says on which extreme series rounding can add up to more.
///
/// # Errors
/// The rules are invalid, a price is infinite (or not positive when compounding),
/// the profit overflows, or memory runs out.
pub fn profit_f64(prices: &[f64], rules: &Rules) -> Result<f64, Error> {
    profit_bid_ask(prices, prices, rules)
}

/// As [`profit_f64`], buying at `ask` and selling at `bid`. NaN closes one side of a bar.
///
/// # Errors
/// As for [`profit_f64`], or a bid is above its ask, or the two differ in length.
pub fn profit_bid_ask(bid: &[f64], ask: &[f64], rules: &Rules) -> Result<f64, Error> {
    OnDoubles::new(Backend::best(), bid, ask, rules).profit()
}

/// The fewest trades that earn [`profit_u32`], in time order.
///
/// # Errors
/// As for [`profit_u32`].
pub fn trades_u32(prices: &[u32], rules: &Rules) -> Result<Vec<Trade>, Error> {
    let mut list = TradeList(Ok(Vec::new()));
    Call::on_ticks(Backend::best(), prices, rules)?.trades(&mut |trades| list.extend(trades))?;
    list.0
}

/// Trades that earn [`profit_f64`], in time order. None loses or only breaks even. With no
/// trade limit, decimals of up to 12 digits and below 1e15 give the trades of their ticks.
///
/// # Errors
/// As for [`profit_f64`].
pub fn trades_f64(prices: &[f64], rules: &Rules) -> Result<Vec<Trade>, Error> {
    trades_bid_ask(prices, prices, rules)
}

/// Trades that earn [`profit_bid_ask`], in time order.
///
/// # Errors
/// As for [`profit_bid_ask`].
pub fn trades_bid_ask(bid: &[f64], ask: &[f64], rules: &Rules) -> Result<Vec<Trade>, Error> {
    let mut list = TradeList(Ok(Vec::new()));
    OnDoubles::new(Backend::best(), bid, ask, rules).trades(&mut |trades| list.extend(trades))?;
    list.0
}

/// Writes the [`positions`] of [`trades_bid_ask`], with no list of trades. For one price
/// a bar, pass the same slice twice.
///
/// ```
/// let (bid, ask) = ([100.0, 103.0, 96.0, 106.0], [101.0, 104.0, 97.0, 107.0]);
/// let mut held = [0; 4];
/// max_profit::labels(&bid, &ask, &max_profit::Rules::new().allow_short(true), &mut held)?;
/// assert_eq!(held, [1, -1, 1, 0]);
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// As for [`profit_bid_ask`], or `positions` differs in length. It is then untouched.
pub fn labels(bid: &[f64], ask: &[f64], rules: &Rules, positions: &mut [i8]) -> Result<(), Error> {
    OnDoubles::new(Backend::best(), bid, ask, rules).labels(positions)
}

/// Sets `bars[i]` to the first bar whose price makes label `i` final, or to the number of bars if
/// none does yet. A model that is trained before that bar must not see the label. It allocates
/// only under a gap or a hold.
///
/// ```
/// let (prices, mut bars) = ([7.0, 1.0, 5.0, 3.0, 6.0, 4.0], [0; 6]);
/// max_profit::settled_at(&prices, &prices, &max_profit::Rules::new().fee(2.0), &mut bars)?;
/// assert_eq!(bars, [1, 2, 4, 4, 6, 6]);
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// As for [`labels`], or the rules have a trade limit or compound with shorts. `bars` is then
/// untouched.
pub fn settled_at(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    bars: &mut [usize],
) -> Result<(), Error> {
    OnDoubles::new(Backend::best(), bid, ask, rules).settled_at(bars)
}

/// Sets `regret[i]` to what a strategy's move on bar `i` gave up against the best move from where
/// it stood, with perfect play afterwards. They add up to the best profit less what it earned.
///
/// `positions[i]`, from -1 to 1, is what it held from bar `i` to the next. It starts flat. A whole
/// position gets its entry of [`regrets`], so a last one that is not 0 gets infinity. It allocates
/// only when compounding with shorts, where a move that leaves only ruin gets infinity too.
///
/// ```
/// let (prices, mut regret) = ([10.0, 12.0, 11.0, 15.0], [0.0; 4]);
/// let rules = max_profit::Rules::new();
/// max_profit::grade(&prices, &prices, &rules, &[0.5, 0.5, 1.0, 0.0], &mut regret)?;
/// assert_eq!(regret, [1.0, 0.5, 0.0, 0.0]);
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// As for [`labels`], or the rules have a trade limit, a gap or a hold, or a position is NaN,
/// outside -1 to 1 or a fraction when compounding. `regret` is then untouched.
pub fn grade(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: &[f64],
    regret: &mut [f64],
) -> Result<(), Error> {
    OnDoubles::new(Backend::best(), bid, ask, rules).grade(positions, regret)
}

/// Sets `profits[k]` to the best profit with at most `k` trades. They start at 0, never fall, and
/// end level at the ceiling. Compounding with shorts takes a pass over the prices for each trade
/// at worst, as where they fall far.
///
/// ```
/// let (prices, mut profits) = ([7.0, 1.0, 5.0, 3.0, 6.0, 4.0], [0.0; 4]);
/// max_profit::frontier(&prices, &prices, &max_profit::Rules::new(), &mut profits)?;
/// assert_eq!(profits, [0.0, 5.0, 7.0, 7.0]);
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// As for [`profit_bid_ask`], or the rules are those that [`grade`] refuses.
/// `profits` is then untouched.
pub fn frontier(bid: &[f64], ask: &[f64], rules: &Rules, profits: &mut [f64]) -> Result<(), Error> {
    OnDoubles::new(Backend::best(), bid, ask, rules).write_frontier(profits)
}

/// Sets `table[i][from + 1][to + 1]` to what a trader who reaches bar `i` holding `from` gives
/// up by leaving it holding `to`, with perfect play afterwards. Along any plan, these add up to
/// the best profit less what that plan earned, while prices are below 1e300. It never allocates.
///
/// A regret is 0 for the best move. It is infinite for a move that cannot be made, and from
/// or to a position that is not allowed or could never be closed.
///
/// ```
/// let prices = [7.0, 1.0, 5.0, 3.0, 6.0, 4.0];
/// let mut table = [[[0.0; 3]; 3]; 6];
/// max_profit::regrets(&prices, &prices, &max_profit::Rules::new().fee(1.0), &mut table)?;
/// assert_eq!(table[0][1], [f64::INFINITY, 0.0, 6.0]); // Buying at 7 gives up 6.
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// As for [`labels`], or the rules are those that a [`Stream`] refuses.
/// `table` is then untouched.
pub fn regrets(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    table: &mut [[[f64; 3]; 3]],
) -> Result<(), Error> {
    OnDoubles::new(Backend::best(), bid, ask, rules).regrets(table)
}

/// Sets `summaries[s]` to what a strategy's positions earned, beside the best that its own number of
/// trades could do. `positions` has the bars of one strategy after those of another. A position that is
/// left open is closed on the last bar that has a price for that.
///
/// ```
/// let (prices, positions) = ([7.0, 1.0, 5.0, 3.0, 6.0, 4.0], [0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
/// let mut found = [max_profit::Summary::default()];
/// let rules = max_profit::Rules::new().fee(1.0);
/// max_profit::summarize(&prices, &prices, &rules, &positions, &mut found)?;
/// assert_eq!((found[0].earned, found[0].fair_ceiling), (2.0, 4.0));
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// As for [`grade`]. A short while shorts are off, and a move with no price to deal at, are bad
/// positions too. `summaries` is then untouched.
pub fn summarize(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: &[f64],
    summaries: &mut [Summary],
) -> Result<(), Error> {
    summarize::write(bid, ask, rules, positions, summaries)
}

/// Says where a fault is. It refuses what [`profit_bid_ask`] does, or with positions what
/// [`summarize`] does. It never allocates, so it sees an overflow only in the best profit, and only
/// with no trade limit, gap or hold.
///
/// ```
/// use max_profit::{Error, Rules};
///
/// let (prices, rules) = ([7.0, 1.0, 0.0], Rules::new().compound(true));
/// let fault = max_profit::check(&prices, &prices, &rules, None);
/// assert_eq!(fault, Err((Error::NonPositivePrice, 2)));
/// ```
///
/// # Errors
/// The error, and the first bar that has that fault. That is the number of bars if no bar has it.
pub fn check(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: Option<&[f64]>,
) -> Result<(), (Error, usize)> {
    check::check(bid, ask, rules, positions)
}

/// A copy of the prices in which direction cannot be predicted. The lowest bit of `coins[i]` says
/// whether the move that ends on price `i` has its deviation from the mean move turned round. The
/// moves are log ratios if `compound`, and otherwise differences. The copy ends where the prices do.
///
/// ```
/// let copy = max_profit::surrogate(&[10.0, 12.0, 9.0, 13.0, 14.0], false, &[0, 0, 1, 0, 0])?;
/// assert_eq!(copy, [10.0, 10.0, 13.0, 15.0, 14.0]);
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// A price is infinite (or not positive when compounding), the copy would have such a price, there
/// is not a coin for each price, or memory runs out.
pub fn surrogate(prices: &[f64], compound: bool, coins: &[u8]) -> Result<Vec<f64>, Error> {
    surrogate::collect(prices, compound, coins)
}

/// As [`surrogate`], for bars of an open, a high, a low and a close. A bar's first coin is for the
/// gap that ends on its open. Its second is for its body, with which its wicks are mirrored.
///
/// # Errors
/// As for [`surrogate`].
pub fn surrogate_bars(
    bars: &[[f64; 4]],
    compound: bool,
    coins: &[[u8; 2]],
) -> Result<Vec<[f64; 4]>, Error> {
    surrogate::collect(bars, compound, coins)
}

/// Grades a finished run by its fills, which come in the order in which they happened. `closes` has
/// the bars of one asset after those of another, and all the assets share the cash. "How a run is
/// graded" in `docs/grading.md` has the rule.
///
/// ```
/// use max_profit::{Account, Fill};
///
/// let fill = |bar, price, size| Fill { bar, asset: 0, price, size, fee: 0.0 };
/// let fills = [fill(0, 100.0, 5.0), fill(2, 110.0, -5.0)];
/// let grade = max_profit::grade_run(&[100.0, 120.0, 110.0], 1, &fills, &Account::new(1000.0))?;
/// assert!((grade.earned.exp() - 1.05).abs() < 1e-12);
/// assert!((grade.fair_ceiling.exp() - 1.1).abs() < 1e-12);
/// # Ok::<(), max_profit::Error>(())
/// ```
///
/// # Errors
/// A close is infinite or not positive, the closes do not divide among the assets, a fill or the
/// account is invalid, an amount overflows, or memory runs out.
pub fn grade_run(
    closes: &[f64],
    assets: usize,
    fills: &[Fill],
    account: &Account,
) -> Result<Summary, Error> {
    History::new(closes, assets, fills)?.grade(account)
}

/// Each position of the run that [`grade_run`] takes, beside its best entry and its best exit. They
/// come asset after asset, and in time order within each.
///
/// # Errors
/// As for [`grade_run`].
pub fn grade_trades(
    closes: &[f64],
    assets: usize,
    fills: &[Fill],
    account: &Account,
) -> Result<Vec<GradedTrade>, Error> {
    History::new(closes, assets, fills)?.graded_trades(account)
}

/// The least starting cash that pays for a run's fills without borrowing, or 1 if they need none.
///
/// # Errors
/// As for [`grade_run`].
pub fn least_cash(closes: &[f64], assets: usize, fills: &[Fill]) -> Result<f64, Error> {
    History::new(closes, assets, fills)?.least_cash()
}

/// Says which fill a run of `len` bars and so many assets would be refused for.
///
/// # Errors
/// The index of the first bad fill.
pub fn check_fills(len: usize, assets: usize, fills: &[Fill]) -> Result<(), usize> {
    run::first_bad_fill(len, assets, fills).map_or(Ok(()), Err)
}

/// Sets `positions[i]` to what `trades` hold from bar `i` to the next: 1, 0 or -1.
///
/// # Errors
/// [`Error::BadTrades`], and then `positions` is untouched.
pub fn positions(trades: &[Trade], positions: &mut [i8]) -> Result<(), Error> {
    trade::write_positions(trades, positions)
}

/// The code path in use: `"avx512"`, `"avx2"`, `"sse2"`, `"neon"` or `"portable"`.
/// More may be added.
#[must_use]
pub fn backend() -> &'static str {
    Backend::best().name().to_str().unwrap_or_default()
}

/// A list that turns into an error, instead of aborting, when it cannot grow.
struct TradeList(Result<Vec<Trade>, Error>);

impl TradeList {
    fn extend(&mut self, more: &[Trade]) {
        if let Ok(trades) = &mut self.0 {
            match trades.try_reserve(more.len()) {
                Ok(()) => trades.extend_from_slice(more),
                Err(_) => self.0 = Err(Error::NoMemory),
            }
        }
    }
}
