//! The trades of the best plan with no limit, each as soon as it is final.

use super::held::Held;
use super::lanes;
use super::nudges::WORD;
use super::side::Side;
use crate::arch::Price;
use crate::market::{Costs, Market};
use crate::trade::{Sink, Trade};
use std::hint::select_unpredictable;

/// Emits all the trades.
pub fn all<C: Costs>(market: &Market<C>, emit: Sink) {
    of_sides(market, &mut Side::both()[..market.sides()], emit);
}

/// Emits all the trades of some sides.
pub fn of_sides<C: Costs>(market: &Market<C>, sides: &mut [Side<C::Price>], emit: Sink) {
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
    // Up to about here, clearing room for the bits of a block would take longer.
    if market.len() > if C::Price::ROUNDS { 12 } else { 24 } {
        return by_blocks(market, first, sides, emit);
    }
    for at in 0..market.len() {
        for side in &mut *sides {
            let quotes = [market.bid[at], market.ask[at]];
            if let Some(trade) = side.take_bar(&market.costs, first + at, quotes) {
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
            held.find(side, &block, first);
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
    let mut batch = [Trade::NONE; 2 * WORD];
    let mut count = 0;
    let (mut long_carry, mut short_carry) = (longs.coming_in.into(), shorts.coming_in.into());
    let words = longs.words[..len.div_ceil(WORD)].iter().zip(&shorts.words);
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
