//! The positions of the best plan with no limit, straight from the held bits.
//!
//! A call that fails must write nothing, so all prices are checked before the first label
//! is written. Reading them twice from main memory would cost as much as all the rest. So
//! each block is checked and solved while it is in the cache, and its bits are kept.

use super::held::{self, Held};
use super::lanes::{self, BLOCK};
use super::nudges::{self, FEW, WORD};
use super::side::Side;
use crate::error::{Error, filled};
use crate::market::{Costs, Extent, Market};
use crate::slot::Slot;
use std::slice::Chunks;

/// Byte `i` of entry `n` is bit `i` of `n`.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    table
};

/// Writes what is held after each bar, unless a price is bad or `approve` refuses their extent.
pub fn write<C: Costs>(
    market: &Market<C>,
    positions: &mut [impl Slot<i8>],
    approve: impl FnOnce(Extent<f64>) -> Result<(), Error>,
) -> Result<(), Error> {
    if market.len() > FEW {
        return by_blocks(market, positions, approve);
    }
    approve(C::check(market)?)?;
    let held =
        |side: &Side<_>| held::word(nudges::of_few(market, side.is_short(), (side.cost, false)));
    let [long, short] = &Side::both();
    write_word(held(long), market.shorts.then(|| held(short)), positions);
    Ok(())
}

#[inline(never)]
fn by_blocks<C: Costs>(
    market: &Market<C>,
    positions: &mut [impl Slot<i8>],
    approve: impl FnOnce(Extent<f64>) -> Result<(), Error>,
) -> Result<(), Error> {
    let helds: &mut [Held] = match market.len().div_ceil(BLOCK) {
        1 if !market.shorts => &mut [Held::NEVER],
        1 => &mut [Held::NEVER; 2],
        blocks => &mut filled(Held::NEVER, market.sides() * blocks)?,
    };
    let (mut sides, mut extent) = (Side::both(), Extent::EMPTY);
    for (bars, helds) in lanes::blocks(market.len()).zip(helds.chunks_mut(market.sides())) {
        let block = market.slice(bars.clone());
        // Of several faults, name the one that other calls do.
        let Extent { low, high } = C::check(&block).or_else(|_| C::check(market))?;
        extent = extent.with(low, high);
        for (side, held) in sides.iter_mut().zip(helds) {
            held.find(side, &block, bars.start);
        }
    }
    approve(extent)?;
    unpack(helds.chunks(market.sides()), positions);
    Ok(())
}

/// Takes each block's bits, for the long side and then any short side. The bars after a
/// block's last nudge are written as flat, and written again if the next nudge is an exit.
#[inline(never)]
fn unpack<T: Slot<i8>>(blocks: Chunks<Held>, positions: &mut [T]) {
    let mut last_nudges = [0; 2];
    for (bars, helds) in lanes::blocks(positions.len()).zip(blocks) {
        for ((held, last), side) in helds.iter().zip(&mut last_nudges).zip([1, -1]) {
            if held.coming_in {
                positions[*last..bars.start].fill(T::of(side));
            }
            *last = held.last.map_or(*last, |(at, _)| bars.start + at);
        }
        let (longs, shorts) = (&helds[0].words, helds.get(1).map(|held| &held.words));
        let (words, rest) = positions[bars].as_chunks_mut::<WORD>();
        let write = |word: usize, positions: &mut [T]| {
            write_word(longs[word], shorts.map(|shorts| shorts[word]), positions);
        };
        if !rest.is_empty() {
            write(words.len(), rest);
        }
        for (word, positions) in words.iter_mut().enumerate() {
            write(word, positions);
        }
    }
}

/// Writes up to a word of bars, eight at a time. The last eight may overlap those before.
#[inline(always)]
pub fn write_word<T: Slot<i8>>(longs: u64, shorts: Option<u64>, positions: &mut [T]) {
    let eight = |bar: usize| {
        let spread = |bits: u64| SPREAD[usize::from((bits >> bar) as u8)];
        let held = spread(longs) | shorts.map_or(0, |bits| spread(bits) * 0xff);
        held.to_le_bytes().map(|position| T::of(position as i8))
    };
    for (byte, positions) in positions.as_chunks_mut().0.iter_mut().enumerate() {
        *positions = eight(8 * byte);
    }
    match positions.len() {
        WORD => {}
        len @ 8.. => positions[len - 8..].copy_from_slice(&eight(len - 8)),
        len => positions.copy_from_slice(&eight(0)[..len]),
    }
}
