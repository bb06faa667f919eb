//! A trade limit with no gap or hold, in linear time.
//!
//! A limited plan deals only where the unlimited one does, so take that plan's trades as
//! runs from a valley (a buy price) to a peak (a sell price). Two runs where the second
//! starts higher and ends no lower are worth one run across both, plus the dip between:
//!
//! ```text
//! 1→5 and 3→6   =   the run 1→6, which gains 5, and the dip 5→3, which adds 2
//! ```
//!
//! Merging so on a stack breaks the series into *swings*, runs and dips nested in one
//! another. Each costs one trade, and gains less than the swing around it. So the best
//! plan takes the largest, and their ends, in time order, alternate entry and exit.
//!
//! Shorts bring their own swings, with prices upside down, and compete for the same
//! trades. A short run inside a long one is also a dip of it, with the same gain. The dip
//! is taken first, so the long has left before the short enters; and the other way round.

use super::shortlist::Shortlist;
use super::side::Side;
use super::trades;
use crate::arch::Price;
use crate::error::{Error, reserved};
use crate::market::{Costs, Market, OfDoubles};
use crate::trade::{Sink, Trade};
use std::hint::select_unpredictable;

/// The largest swing, which needs no stack: it enters at the best entry before its exit.
pub fn largest<C: Costs>(market: &Market<C>) -> Option<Trade> {
    let (mut best, mut best_gain) = (None, 0);
    let mut bottoms = [(C::Price::HIGHEST, 0); 2];
    trades::all(market, &mut |trades| {
        for &trade in trades {
            let (low, high) = levels(market, trade);
            let bottom = &mut bottoms[usize::from(trade.side == Trade::SHORT)];
            *bottom = select_unpredictable(low <= bottom.0, (low, trade.entry), *bottom);
            let (gain, entry) = (C::rank(high, bottom.0), bottom.1);
            if gain > best_gain {
                (best, best_gain) = (Some(Trade { entry, ..trade }), gain);
            }
        }
    });
    best
}

/// Emits the best plan with at most `limit` trades. `limit` is not 0.
pub fn trades<C: Costs>(market: &Market<C>, limit: usize, emit: Sink) -> Result<(), Error> {
    shortlist(market, limit)?.emit(market.len(), emit)
}

/// The profits with 0 trades, 1 and so on. They stop at `count`, or just before the ceiling.
pub fn below_ceiling<C: OfDoubles>(market: &Market<C>, count: usize) -> Result<Vec<f64>, Error> {
    let swings = shortlist(market, count.max(1))?.descending();
    let mut profits = reserved(swings.len())?;
    let mut tally = C::Tally::default();
    for [sold, bought] in swings {
        profits.push(C::profit(tally)?);
        market
            .costs
            .book(&mut tally, market.bid[sold], market.ask[bought]);
    }
    Ok(profits)
}

/// The `limit` largest swings, among others. `limit` is not 0.
pub fn shortlist<C: Costs>(market: &Market<C>, limit: usize) -> Result<Shortlist, Error> {
    debug_assert!(limit > 0);
    // A trade takes a step from one bar to the next, and two of one side have a step between.
    let len = market.len();
    let most = (len / 2 * market.sides()).min(len.saturating_sub(1));
    // The room past the limit spreads the cost of each trim over many offers. An eighth of
    // `len` keeps 24-byte swings and the stack within 32 bytes a price. 256 serves small limits.
    let capacity = most.min(limit + limit.min(len / 8) + 256);
    let mut shortlist = Shortlist::new(limit, capacity)?;
    for side in Side::both().into_iter().take(market.sides()) {
        let mut stack = Stack {
            market,
            // Growing copies, which would take too much memory beside a long shortlist.
            runs: reserved(capacity.min(len / 2))?,
            top: C::Price::LOWEST,
            bottom: (C::Price::HIGHEST, 0),
            shortlist: &mut shortlist,
        };
        stack.take_all(side)?;
    }
    Ok(shortlist)
}

/// A trade's valley and peak.
#[inline(always)]
fn levels<C: Costs>(market: &Market<C>, trade: Trade) -> (C::Price, C::Price) {
    let (bid, ask) = market.dealt(trade);
    let (buy, sell) = (market.costs.buy_one(ask), market.costs.sell_one(bid));
    match trade.side {
        Trade::SHORT if C::SHORTS => (sell.mirrored(), buy.mirrored()),
        _ => (buy, sell),
    }
}

/// Whether the gains within a run are exact, where that matters. One that only rounds to the
/// floor may be the dip that a kept trade of the other side needs.
#[inline(always)]
fn ties_exactly<C: Costs>(market: &Market<C>, low: C::Price, high: C::Price) -> bool {
    !C::Price::ROUNDS || !market.shorts || 2.0 * (high - low).into() <= low.into().abs()
}

struct Stack<'a, C: Costs> {
    market: &'a Market<'a, C>,
    /// The bars of runs that narrow: each starts higher and ends lower than the one beneath.
    runs: Vec<(usize, usize)>,
    /// The last peak stacked, and the lowest valley since, with its bar.
    top: C::Price,
    bottom: (C::Price, usize),
    shortlist: &'a mut Shortlist,
}

impl<C: Costs> Stack<'_, C> {
    fn take_all(&mut self, side: Side<C::Price>) -> Result<(), Error> {
        let mut room = Ok(());
        trades::of_sides(self.market, &mut [side], &mut |trades| {
            room = room.and_then(|()| match side.is_short() {
                true if C::SHORTS => self.take(trades, Trade::SHORT),
                _ => self.take(trades, Trade::LONG),
            });
        });
        let side = side.sign as i32;
        for &(entry, exit) in &self.runs {
            let (low, high) = levels(self.market, Trade { entry, exit, side });
            self.shortlist
                .offer(C::rank(high, low), [entry, exit], side, false);
        }
        room
    }

    #[inline(always)]
    fn take(&mut self, trades: &[Trade], side: i32) -> Result<(), Error> {
        let (market, mut top, mut bottom) = (*self.market, self.top, self.bottom);
        for &trade in trades {
            let (low, high) = levels(&market, Trade { side, ..trade });
            bottom = select_unpredictable(low <= bottom.0, (low, trade.entry), bottom);
            // Most runs are wiggles that can neither be taken nor extend a swing.
            let (gain, floor) = (C::rank(high, bottom.0), self.shortlist.floor.0);
            if high <= top
                && (gain < floor || gain == floor && ties_exactly(&market, bottom.0, high))
            {
                continue;
            }
            let (mut low, mut valley) = bottom;
            while let Some(&(entry, exit)) = self.runs.last() {
                let (old_low, old_high) = levels(&market, Trade { entry, exit, side });
                if low <= old_low {
                    let run = C::rank(old_high, old_low);
                    self.shortlist.offer(run, [entry, exit], side, false);
                } else if high >= old_high {
                    let dip = C::rank(old_high, low);
                    self.shortlist.offer(dip, [exit, valley], side, true);
                    (low, valley) = (old_low, entry);
                } else {
                    break;
                }
                self.runs.pop();
            }
            if self.runs.len() == self.runs.capacity() {
                grow(&mut self.runs, market.len() / 2)?;
            }
            self.runs.push((valley, trade.exit));
            (top, bottom.0) = (high, C::Price::HIGHEST);
        }
        (self.top, self.bottom) = (top, bottom);
        Ok(())
    }
}

/// Doubles, but never past the `most` runs that there can be.
#[cold]
fn grow(runs: &mut Vec<(usize, usize)>, most: usize) -> Result<(), Error> {
    let more = runs.len().min(most - runs.len());
    runs.try_reserve_exact(more).map_err(|_| Error::NoMemory)
}
