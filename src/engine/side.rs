//! All that the plan of one side, long or short, remembers of the bars so far.
//!
//! A trade's exit may still move until a better entry follows it. So a side keeps only its
//! last push, which gives the cost, and the entry before it if that push is an exit.

use super::held::Held;
use crate::arch::Price;
use crate::market::{Costs, Market};
use crate::trade::Trade;

#[derive(Clone, Copy, Debug)]
pub struct Side<P> {
    /// 1 for long and -1 for short. It is a word wide, so that a stream has no padding.
    pub sign: isize,
    /// The bar of the last push that was an entry.
    pub entry: usize,
    /// The bar of the last push, and its bid or ask.
    pub last: usize,
    pub price: P,
}

impl<P: Price> Side<P> {
    /// The long and the short side, before any bar.
    pub fn both() -> [Self; 2] {
        [1, -1].map(|sign| Self {
            sign,
            entry: 0,
            last: 0,
            price: if sign < 0 { P::LOWEST } else { P::HIGHEST },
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

    #[inline(always)]
    pub fn cost(&self, costs: &impl Costs<Price = P>) -> P {
        if self.open().is_some() == self.is_short() {
            costs.buy_one(self.price)
        } else {
            costs.sell_one(self.price)
        }
    }

    /// Takes a block whose bars count from `first`, and finds where it holds a unit.
    /// The entry of a trade that it leaves open is for the caller to set.
    #[inline(never)]
    pub fn take_block<C>(&mut self, block: &Market<C>, first: usize, held: &mut Held)
    where
        C: Costs<Price = P>,
    {
        let (cost, exited) = (self.cost(&block.costs), self.open().is_some());
        held.find(block, self.is_short(), cost, exited);
        if let Some(last) = held.last {
            self.note(block, first, last);
        }
    }

    /// Notes a push on bar `at` of a market whose bars count from `first`.
    #[inline(always)]
    fn note<C>(&mut self, market: &Market<C>, first: usize, (at, is_exit): (usize, bool))
    where
        C: Costs<Price = P>,
    {
        let upwards = is_exit != self.is_short();
        self.price = if upwards { market.bid } else { market.ask }[at];
        self.last = first + at;
        if !is_exit {
            self.entry = self.last;
        }
    }

    /// Takes one bar, and returns the trade that it makes final.
    #[inline(always)]
    pub fn step<C>(&mut self, market: &Market<C>, first: usize, at: usize) -> Option<Trade>
    where
        C: Costs<Price = P>,
    {
        let (costs, open) = (&market.costs, self.open());
        let cost = self.cost(costs);
        let buy = costs.buy_one(market.ask[at]);
        let sell = costs.sell_one(market.bid[at]);
        let (better, as_good, is_exit) = if self.is_short() {
            (sell > cost, sell == cost, buy < cost)
        } else {
            (buy < cost, buy == cost, sell > cost)
        };
        if is_exit || better || (as_good && open.is_none()) {
            self.note(market, first, (at, is_exit));
        }
        open.filter(|_| better)
    }
}
