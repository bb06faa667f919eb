//! Profits that can be had without finding the trades, and so faster.

mod exits;
mod one_trade;
pub mod rises;

use crate::market::{Compounding, Costs, Fees, Market, TickFee};

/// Each may decline, as it does on a bad price or a profit that is too large.
/// The prices need not have been checked.
pub trait Shortcut: Costs {
    /// The profit with no limit and no gap.
    fn unlimited(_market: &Market<Self>) -> Option<Self::Profit> {
        None
    }

    /// The profit of the best single trade.
    fn one_trade(_market: &Market<Self>) -> Option<Self::Profit> {
        None
    }
}

impl Shortcut for TickFee {
    fn unlimited(market: &Market<Self>) -> Option<u64> {
        if market.costs.0 == 0 && !market.shorts {
            return rises::ticks(|| market.backend, market.bid);
        }
        exits::ticks(market)
    }

    fn one_trade(market: &Market<Self>) -> Option<u64> {
        (!market.shorts).then(|| one_trade::ticks(market).into())
    }
}

impl Shortcut for Fees {
    fn unlimited(market: &Market<Self>) -> Option<f64> {
        if !market.is_one_array() {
            return None;
        }
        let is_plain = market.costs.fee == 0.0 && market.costs.rate == 0.0 && !market.shorts;
        let plain = is_plain.then(|| rises::doubles(market.backend, market.bid));
        plain.flatten().or_else(|| exits::doubles(market))
    }
}

impl Shortcut for Compounding {}
