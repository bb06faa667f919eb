//! The best single trade: at each exit, it entered at the best price before.

use super::Problem;
use crate::Trade;
use crate::pricing::{MAX_GAIN, Pricing};
use std::hint::select_unpredictable;
use std::ops::Range;

/// The profit in units and the trade, if any trade within `bars` gains.
pub fn best<P: Pricing>(problem: &Problem<P>, bars: Range<usize>) -> (i64, Option<Trade>) {
    let fee = problem.pricing.fee();
    let (mut best_gain, mut best) = (fee, None);
    // The best cash that opening each side has brought so far, and on which bar.
    let (mut long, mut short) = ((-2 * MAX_GAIN, 0), (-2 * MAX_GAIN, 0));
    for (&price, exit) in problem.prices[bars.clone()].iter().zip(bars) {
        let Some((buy, sell)) = problem.pricing.buy_and_sell(price) else {
            continue;
        };
        let mut consider = |open: &mut (i64, usize), side, enter: i64, leave: i64| {
            let (cash, entry) = *open;
            if cash + leave > best_gain {
                (best_gain, best) = (cash + leave, Some(Trade { entry, exit, side }));
            }
            *open = select_unpredictable(enter >= cash, (enter, exit), *open);
        };
        consider(&mut long, Trade::LONG, -buy, sell);
        if problem.shorts {
            consider(&mut short, Trade::SHORT, sell, -buy);
        }
    }
    (best_gain - fee, best)
}
