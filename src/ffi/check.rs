//! The call that says which bar is at fault.

use super::args::{self, Answer};
use super::guard::guarded;
use super::rules::{self, CRules};
use super::status::Status;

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
