//! The summary of some positions.

use super::args;
use super::guard::guarded;
use super::rules::{self, CRules};
use super::status::Status;
use crate::summary::Summary;

/// Sets `summaries[s]`, for each of some strategies, to what its positions earned beside the best
/// that its own number of trades could do. positions has len values for each strategy, one strategy
/// after another. Each is what was held from that bar to the next, from -1 to 1, and whole when
/// compounding. A strategy starts flat, and a position that it leaves open is closed on the last bar
/// that has a price for that: a bid for a long, and an ask for a short.
///
/// trades is the sum of the sizes that it opened. fair_ceiling is max_profit_frontier() at that
/// number, so for 2.5 trades it is halfway between the values for 2 and for 3. To leave a warm-up out
/// of the ceilings, start the arrays after it. Positions cannot show an order that fills inside a
/// bar, so give a backtest with stops or limits to max_profit_grade_run().
///
/// It refuses what max_profit_grade() does. A short while shorts are off, and any other move with no price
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
