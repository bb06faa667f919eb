//! All that the plan of one side, long or short, remembers of the bars so far.
//!
//! A trade's exit may still move until a better entry follows it. So a side keeps only its
//! last nudge, which gives the cost, and the entry before it if that nudge is an exit.

use super::nudges::{self, Pair};
use crate::arch::Price;
use crate::market::{Costs, Market, OfDoubles};
use crate::trade::Trade;
use std::hint::select_unpredictable;

#[derive(Clone, Copy, Debug)]
pub struct Side<P> {
    /// 1 for long and -1 for short. It is a word wide, so that a stream has no padding.
    pub sign: isize,
    /// The bar of the last nudge that was an entry.
    pub entry: usize,
    /// The bar of the last nudge, its bid or ask, and the cost that it left.
    pub last: usize,
    pub price: P,
    pub cost: P,
}

impl<P: Price> Side<P> {
    /// The long and the short side, before any bar.
    pub fn both() -> [Self; 2] {
        [(1, P::HIGHEST), (-1, P::LOWEST)].map(|(sign, cost)| Self {
            sign,
            entry: 0,
            last: 0,
            price: cost,
            cost,
        })
    }

    #[inline(always)]
    pub fn is_short(&self) -> bool {
        self.sign < 0
    }

    /// The trade whose exit may still move.
    #[inline(always)]
    pub fn open(&self) -> Option<Trade> {
        (self.entry != self.last).then_some(Trade {
            entry: self.entry,
            exit: self.last,
            side: self.sign as i32,
        })
    }

    /// Takes a block whose bars count from `first`, and lends its nudges to `take`. It returns the
    /// last of them, as a bar of the block and whether it is an exit. The entry of a trade that it
    /// leaves open is for the caller to set.
    #[inline(never)]
    pub fn take_block<C: Costs<Price = P>>(
        &mut self,
        block: &Market<C>,
        first: usize,
        take: &mut dyn FnMut(&mut [Pair]),
    ) -> Option<(usize, bool)> {
        let (state, mut last) = ((self.cost, self.open().is_some()), None);
        nudges::find(block, self.is_short(), state, &mut |pairs| {
            last = nudges::last(pairs);
            take(pairs);
        });
        let (at, is_exit) = last?;
        let (bid, ask) = (block.bid[at], block.ask[at]);
        (self.price, self.cost) = match is_exit == self.is_short() {
            true => (ask, block.costs.buy_one(ask)),
            false => (bid, block.costs.sell_one(bid)),
        };
        self.last = first + at;
        self.entry = if is_exit { self.entry } else { self.last };
        last
    }

    /// Takes one bar, and returns the trade that it makes final.
    #[inline(always)]
    pub fn take_bar(
        &mut self,
        costs: &impl Costs<Price = P>,
        bar: usize,
        [bid, ask]: [P; 2],
    ) -> Option<Trade> {
        let (open, cost) = (self.open(), self.cost);
        let (buy, sell) = (costs.buy_one(ask), costs.sell_one(bid));
        let (better, as_good, is_exit, [to_enter, to_exit]) = if self.is_short() {
            (sell > cost, sell == cost, buy < cost, [bid, ask])
        } else {
            (buy < cost, buy == cost, sell > cost, [ask, bid])
        };
        let is_entry = better | as_good & open.is_none();
        // As bits, since a choice between doubles would be a branch.
        let price = select_unpredictable(is_entry, to_enter.to_bits(), self.price.to_bits());
        self.price = P::from_bits(select_unpredictable(is_exit, to_exit.to_bits(), price));
        self.cost = sell.higher(buy.lower(cost));
        self.last = select_unpredictable(is_entry | is_exit, bar, self.last);
        self.entry = select_unpredictable(is_entry, bar, self.entry);
        open.filter(|_| better)
    }
}

impl Side<f64> {
    /// Whether some finite price would be an exit, after an entry that left this cost.
    #[inline(always)]
    pub fn can_exit(&self, costs: &impl OfDoubles, cost: f64) -> bool {
        match self.is_short() {
            true => costs.buy_one(f64::MIN) < cost,
            false => costs.sell_one(f64::MAX) > cost,
        }
    }
}
