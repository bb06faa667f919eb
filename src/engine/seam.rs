//! The cost after some bars, found from their end without running through them.
//!
//! Lanes need this where a few bars do not settle their start. Walk back from the last
//! bar, and keep the lowest buy and the highest sell price passed. While that sell price is
//! not above that buy price, all that those bars do to a cost is clamp it between the two.
//! On meeting a bar that lies wholly above or below that range, stop: whatever the cost was
//! before, that bar takes it out of the range, and the rest bring it to the nearer end.
//!
//! That mostly takes a few bars. Where it never happens, each bar is read once more.

use crate::arch::Price;
use crate::market::{Costs, Extent, Market};

/// Bars that are passed one by one, between tries to pass many at once.
const SINGLY: usize = 16;

/// The cost after all of `market`, if it was `cost` before.
#[inline(never)]
pub fn cost_after<C: Costs>(market: &Market<C>, cost: C::Price) -> C::Price {
    let (costs, mut end) = (&market.costs, market.len());
    let (mut lowest_buy, mut highest_sell) = (C::Price::HIGHEST, C::Price::LOWEST);
    while end > 0 {
        end -= 1;
        let (buy, sell) = (
            costs.buy_one(market.ask[end]),
            costs.sell_one(market.bid[end]),
        );
        if (sell > lowest_buy) | (buy < highest_sell) {
            return sell
                .higher(buy.lower(cost))
                .lower(lowest_buy)
                .higher(highest_sell);
        }
        (lowest_buy, highest_sell) = (buy.lower(lowest_buy), sell.higher(highest_sell));

        let mut stride = 4 * SINGLY;
        while end % SINGLY == 0 && end > 0 {
            let start = end.saturating_sub(stride);
            let Extent { low, high } = market.slice(start..end).extent();
            let buy = costs.buy_one(low).lower(lowest_buy);
            let sell = costs.sell_one(high).higher(highest_sell);
            if sell > buy {
                break;
            }
            (lowest_buy, highest_sell, end, stride) = (buy, sell, start, 4 * stride);
        }
    }
    cost.lower(lowest_buy).higher(highest_sell)
}
