//! The trades of the best plan with no limit, each as soon as it is final.
//!
//! A trade's exit may still move until a better entry follows it. So between two calls
//! a side remembers only its last push, and the entry before it if that push is an exit.

use super::first_cost;
use super::held::{Held, WORD};
use super::lanes::{self, FEW};
use crate::arch::Price;
use crate::market::{Costs, Market};
use crate::trade::{Sink, Trade};
use std::hint::select_unpredictable;

/// How far the plan of one side, long or short, has come.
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
            price: first_cost(sign < 0),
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
        held.find(
            block,
            self.is_short(),
            self.cost(&block.costs),
            self.open().is_some(),
        );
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
    fn step<C>(&mut self, market: &Market<C>, first: usize, at: usize) -> Option<Trade>
    where
        C: Costs<Price = P>,
    {
        let (costs, open) = (&market.costs, self.open());
        let cost = self.cost(costs);
        let (buy, sell) = (
            costs.buy_one(market.ask[at]),
            costs.sell_one(market.bid[at]),
        );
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

/// Emits all the trades of one or both sides.
pub fn all<C: Costs>(market: &Market<C>, sides: &mut [Side<C::Price>], emit: Sink) {
    advance(market, 0, sides, emit);
    emit(sides.iter().find_map(Side::open).as_slice());
}

/// Takes bars that count from `first`, and emits the trades that they make final.
#[inline(never)]
pub fn advance<C: Costs>(
    market: &Market<C>,
    first: usize,
    sides: &mut [Side<C::Price>],
    emit: Sink,
) {
    if market.len() > FEW {
        return by_blocks(market, first, sides, emit);
    }
    for at in 0..market.len() {
        for side in &mut *sides {
            if let Some(trade) = side.step(market, first, at) {
                emit(&[trade]);
            }
        }
    }
}

#[inline(never)]
fn by_blocks<C: Costs>(market: &Market<C>, first: usize, sides: &mut [Side<C::Price>], emit: Sink) {
    let mut helds = [Held::NEVER; 2];
    for bars in lanes::blocks(market.len()) {
        let (first, block) = (first + bars.start, market.slice(bars));
        // The entry of the trade that is held into the block, and the side that it leaves open.
        let (mut entry, mut open) = (0, None);
        for side in &mut *sides {
            let (held, before) = (&mut helds[usize::from(side.is_short())], *side);
            side.take_block(&block, first, held);
            if held.coming_in {
                entry = before.entry;
            } else if let (Some(trade), Some(_)) = (before.open(), held.last) {
                emit(&[trade]);
            }
            if let Some((_, true)) = held.last {
                open = Some(side);
            }
        }
        match (runs(&helds, first, block.len(), entry, emit), open) {
            (Some(last), Some(side)) => side.entry = last.entry,
            (last, _) => emit(last.as_slice()),
        }
    }
}

/// Emits each run of held bars as a trade, but for the last, which it returns.
/// The bars count from `first`, and a run that is held coming in began at `entry`.
#[inline(never)]
fn runs(
    [longs, shorts]: &[Held; 2],
    first: usize,
    len: usize,
    mut entry: usize,
    emit: Sink,
) -> Option<Trade> {
    let (mut batch, mut count) = ([Trade::NONE; 2 * WORD], 0);
    let (mut long_carry, mut short_carry) = (longs.coming_in.into(), shorts.coming_in.into());
    let words = longs
        .words
        .iter()
        .zip(&shorts.words)
        .take(len.div_ceil(WORD));
    for (word, (&long, &short)) in words.enumerate() {
        let (was_long, was_short): (u64, u64) = (long << 1 | long_carry, short << 1 | short_carry);
        if (long ^ was_long) | (short ^ was_short) == 0 {
            continue;
        }
        let is_flat = long_carry | short_carry == 0;
        (long_carry, short_carry) = (long >> (WORD - 1), short >> (WORD - 1));
        let mut entries = long & !was_long | short & !was_short;
        let mut exits = was_long & !long | was_short & !short;
        if count > WORD && exits != 0 {
            emit(&batch[..count]);
            count = 0;
        }
        // With no bit left this is no bar, but nothing is held then, so it is never used.
        let lowest = |bits: u64| (first + WORD * word).wrapping_add(bits.trailing_zeros() as usize);
        entry = select_unpredictable(is_flat, lowest(entries), entry);
        entries &= entries.wrapping_sub(is_flat.into());
        while exits != 0 {
            let (exit, is_long) = (lowest(exits), was_long >> exits.trailing_zeros() & 1 == 1);
            let side = if is_long { Trade::LONG } else { Trade::SHORT };
            batch[count] = Trade { entry, exit, side };
            (entry, count) = (lowest(entries), count + 1);
            exits &= exits - 1;
            entries &= entries.wrapping_sub(1);
        }
    }
    let (last, others) = batch[..count].split_last()?;
    emit(others);
    Some(*last)
}
