//! The calls on a finished run.

use super::account::{self, CAccount};
use super::args::{self, Answer};
use super::guard::guarded;
use super::status::Status;
use crate::run::{Fill, GradedTrade, History};
use crate::summary::Summary;

/// Grades a finished run by its fills. closes has len bars for each of the assets, one asset after
/// another. A close must be above 0, or NaN if it is missing. The count fills come in the order in
/// which they happened, and all the assets share the account's cash.
///
/// The wealth at a fill is the cash plus the profit so far, after fees and payments. Another asset is
/// valued at its latest fill on that bar, or at its first if that is still to come. With none on that
/// bar, it is valued at the close. What is still held at the end is valued at its latest price, of a
/// close or of a fill, and pays no fee. earned is the log of the last wealth over the cash. Ruin is a
/// last wealth of 0 or less. There is no margin call.
///
/// The ceilings put the run's own stakes on the best trades:
///  - A fill that adds raises the stake by its value and its fee, over the wealth just before. One
///    that reduces cuts the stake in proportion to the units. Prices alone never move it.
///  - fair_ceiling puts the largest stake on the best trade, the second on the second, and so on.
///  - ceiling is the largest stake times the profit with no limit, and at least fair_ceiling. It is
///    not the best that this stake could do.
///  - Both may deal at the closes, and at each fill on its own side. They pay the run's average rate
///    of fees. They sell short, top a short up and end open if the run did. The rate and the shorts
///    are each asset's own.
///  - They add up each asset's best timing, which may need more cash at once than the run had. So
///    even a perfect rotation between two assets can capture a half.
///  - A run can beat them by rebates and payments, or a little by its fees if it adds to a position.
///    They are then raised to earned.
///
/// "How a run is graded" in docs/grading.md has the whole rule, with an example.
///
/// It takes O(len * assets + count log count) time, and one max_profit_frontier() or two for each
/// asset that has a fill. Working memory is under 150 bytes a fill and 200 an asset. One asset at a time
/// also needs 16 bytes, and those of its frontier, for each of its bars and its fills.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_grade_run(
    closes: *const f64,
    len: usize,
    assets: usize,
    fills: *const Fill,
    count: usize,
    account: *const CAccount,
    summary: *mut Summary,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (account, summary, run) = unsafe {
            (
                account::read(account)?,
                Answer::new(summary)?,
                read(closes, len, assets, fills, count)?,
            )
        };
        summary.set(run.grade(&account)?);
        Ok(())
    })
}

/// Writes a row for each position of the run that max_profit_grade_run() takes, and sets *found to
/// their number. The rows come asset after asset, and in time order within each.
///
/// A capacity of count is always enough. If it is too small, the call writes nothing past it, sets
/// *found to the number needed and returns MAX_PROFIT_SHORT_BUFFER.
///
/// It takes O(len * assets + count) time. Working memory is under 150 bytes a fill and 200 an
/// asset, plus four times the size of the rows at most.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_grade_trades(
    closes: *const f64,
    len: usize,
    assets: usize,
    fills: *const Fill,
    count: usize,
    account: *const CAccount,
    rows: *mut GradedTrade,
    capacity: usize,
    found: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (account, slots, found, run) = unsafe {
            (
                account::read(account)?,
                args::output(rows, capacity)?,
                Answer::new(found)?,
                read(closes, len, assets, fills, count)?,
            )
        };
        let rows = run.graded_trades(&account)?;
        for (slot, &row) in slots.iter_mut().zip(&rows) {
            slot.write(row);
        }
        found.set_count(rows.len(), capacity)
    })
}

/// Sets *cash to the least starting cash that pays for a run's fills without borrowing, or to 1 if
/// they need none. After each fill that adds, the wealth then covers all that is held, long or
/// short. Use it for a run whose real cash is not known.
///
/// It takes O(len * assets + count) time, and its working memory is 24 bytes an asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_least_cash(
    closes: *const f64,
    len: usize,
    assets: usize,
    fills: *const Fill,
    count: usize,
    cash: *mut f64,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (cash, run) = unsafe { (Answer::new(cash)?, read(closes, len, assets, fills, count)?) };
        cash.set(run.least_cash()?);
        Ok(())
    })
}

/// Says which fill is bad. If a run of len bars and so many assets would be refused for one, it sets
/// *fill to the index of the first and returns MAX_PROFIT_BAD_FILL. Otherwise it sets *fill to
/// count. It never allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_check_fills(
    len: usize,
    assets: usize,
    fills: *const Fill,
    count: usize,
    fill: *mut usize,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let (fills, fill) = unsafe { (args::input(fills, count)?, Answer::new(fill)?) };
        let bad = crate::run::first_bad_fill(len, assets, fills);
        fill.set(bad.unwrap_or(count));
        bad.map_or(Ok(()), |_| Err(Status::BAD_FILL))
    })
}

/// # Safety
/// As for [`args::input`], with `len * assets` closes.
unsafe fn read<'a>(
    closes: *const f64,
    len: usize,
    assets: usize,
    fills: *const Fill,
    count: usize,
) -> Result<History<'a>, Status> {
    let all_bars = len.checked_mul(assets).ok_or(Status::BAD_LENGTH)?;
    // SAFETY: the caller's promise.
    let (closes, fills) = unsafe { (args::input(closes, all_bars)?, args::input(fills, count)?) };
    Ok(History::new(closes, assets, fills)?)
}
