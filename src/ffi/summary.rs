//! The summary of some positions, and the call that says where a fault is.

use super::args::{self, Answer};
use super::guard::guarded;
use super::rules::{self, CRules};
use super::status::Status;
use crate::summary::Summary;

/// Sets `summaries[s]`, for each of some strategies, to what its positions earned beside the best
/// that its own number of trades could do. positions has len values for each strategy, one strategy
/// after another. Each is what was held from that bar to the next, from -1 to 1, and whole when
/// compounding. A strategy starts flat, and whatever it holds is closed on the last bar.
///
/// trades is the sum of the sizes that it opened. fair_ceiling is max_profit_frontier() at that
/// number, so for 2.5 trades it is halfway between the values for 2 and for 3. To leave a warm-up out
/// of the ceilings, start the arrays after it. Positions cannot show an order that fills inside a
/// bar, so give a backtest with stops or limits to max_profit_grade_run().
///
/// It refuses what max_profit_grade() does. A short while shorts are off, and a move with no price
/// to deal at, are bad positions too. All the strategies share one frontier. Beyond that of the
/// frontier, the time is O(len * strategies), and working memory is 16 bytes a strategy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_summarize(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    positions: *const f64,
    strategies: usize,
    summaries: *mut Summary,
) -> Status {
    guarded(|| {
        let all_bars = len.checked_mul(strategies).ok_or(Status::BAD_LENGTH)?;
        // SAFETY: the caller keeps the header's contract.
        let ([bid, ask], rules, positions, summaries) = unsafe {
            (
                args::quotes([bid, ask], len)?,
                rules::read(rules)?,
                args::input(positions, all_bars)?,
                args::output(summaries, strategies)?,
            )
        };
        Ok(crate::summarize::write(
            bid, ask, &rules, positions, summaries,
        )?)
    })
}

/// Says where a fault is. It returns the status that max_profit_bid_ask() gives these prices and
/// rules. It sets *bar to the first bar that has that fault, or to len if no bar is at fault.
///
/// positions may be NULL. Otherwise they are the len positions of one strategy, and are checked with
/// the rules as max_profit_summarize() does. For the closes of a run or the prices of a surrogate,
/// pass them all as both the bid and the ask, with MAX_PROFIT_COMPOUND if they must be positive.
///
/// It takes O(len) time, and never allocates. So it sees an overflow only in the best profit, and
/// only with no trade limit, gap or hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_check(
    bid: *const f64,
    ask: *const f64,
    len: usize,
    rules: *const CRules,
    positions: *const f64,
    bar: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let bar = unsafe { Answer::new(bar) }?;
        let mut at_fault = len;
        let mut check = || {
            // SAFETY: as above.
            let ([bid, ask], rules, positions) = unsafe {
                let positions = (!positions.is_null()).then(|| args::input(positions, len));
                (
                    args::quotes([bid, ask], len)?,
                    rules::read(rules)?,
                    positions.transpose()?,
                )
            };
            crate::check(bid, ask, &rules, positions).map_err(|(error, own_bar)| {
                at_fault = own_bar;
                Status::from(error)
            })
        };
        let outcome = check();
        bar.set(at_fault);
        outcome
    })
}
