//! The trades of a long plan that pays fees, with no limit and no gap.
//!
//! Such a plan only buys in valleys and sells on peaks, so it is the runs merged: a
//! trade opens once a rise beats the costs, and extends to each higher peak until a
//! dip beats them too. Doing neither at a tie makes the fewest trades.

use super::Problem;
use crate::Trade;
use crate::arch::Backend;
use crate::kernel::runs;
use crate::pricing::{MAX_GAIN, Pricing};
use std::hint::select_unpredictable;

/// Below any sell price.
const NO_TRADE: i64 = -2 * MAX_GAIN;

pub fn trades<P: Pricing>(backend: Backend, problem: &Problem<P>, mut emit: impl FnMut(Trade)) {
    let Problem {
        prices, pricing, ..
    } = *problem;
    let fee = pricing.fee();
    // The open trade and what it sells for, then the cheapest buy since, with its bar.
    let (mut entry, mut exit, mut best) = (0, 0, NO_TRADE);
    let mut cheapest = (-NO_TRADE, 0);

    runs::each(backend, prices, |valley, peak| {
        let (buy, sell) = (pricing.buy(prices[valley]), pricing.sell(prices[peak]));
        cheapest = select_unpredictable(buy <= cheapest.0, (buy, valley), cheapest);
        if best == NO_TRADE || best - cheapest.0 > fee {
            if sell - cheapest.0 <= fee {
                return;
            }
            if best != NO_TRADE {
                emit(Trade::long(entry, exit));
            }
            entry = cheapest.1;
        } else if sell <= best {
            return;
        }
        (exit, best, cheapest.0) = (peak, sell, -NO_TRADE);
    });
    if best != NO_TRADE {
        emit(Trade::long(entry, exit));
    }
}
