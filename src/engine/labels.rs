//! The positions of the best plan with no limit, straight from the held bits.
//!
//! A call that fails must write nothing, so all prices are checked before the first label
//! is written. Reading them twice from main memory would cost as much as all the rest. So
//! each block is checked and solved while it is in the cache, and its bits are kept.

use super::held::Held;
use super::lanes::{self, BLOCK};
use super::trades::Side;
use crate::Error;
use crate::error::filled;
use crate::market::{Costs, Extent, Market};
use crate::slot::Slot;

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

/// The held bits of each block, for the long side and then any short side.
pub struct Labels {
    helds: Vec<Held>,
    sides: usize,
    /// What `Costs::check` gives for all the prices.
    pub extent: Extent<f64>,
}

impl Labels {
    pub fn find<C: Costs>(market: &Market<C>, sides: &mut [Side<C::Price>]) -> Result<Self, Error> {
        let mut helds = filled(Held::NEVER, sides.len() * market.len().div_ceil(BLOCK))?;
        let mut extent = Extent::EMPTY;
        for (bars, helds) in lanes::blocks(market.len()).zip(helds.chunks_mut(sides.len())) {
            let block = market.slice(bars.clone());
            // Of several faults, name the one that other calls do.
            let Extent { low, high } = C::check(&block).or_else(|_| C::check(market))?;
            extent = extent.with(low, high);
            for (side, held) in sides.iter_mut().zip(helds) {
                side.take_block(&block, bars.start, held);
            }
        }
        let sides = sides.len();
        Ok(Self {
            helds,
            sides,
            extent,
        })
    }

    /// Writes what is held after each bar. The bars after a block's
    /// last push are written as flat, and written again if the next push is an exit.
    #[inline(never)]
    pub fn write<T: Slot<i8>>(&self, positions: &mut [T]) {
        let mut last_pushes = [0; 2];
        for (bars, helds) in lanes::blocks(positions.len()).zip(self.helds.chunks(self.sides)) {
            for ((held, last), side) in helds.iter().zip(&mut last_pushes).zip([1, -1]) {
                if held.coming_in {
                    positions[*last..bars.start].fill(T::of(side));
                }
                *last = held.last.map_or(*last, |(at, _)| bars.start + at);
            }
            let (whole, rest) = positions[bars].as_chunks_mut::<8>();
            let (longs, shorts) = (&helds[0].words, helds.get(1).map(|held| &held.words));
            let eight = |word: usize, byte: usize| {
                let spread = |bits: u64| SPREAD[usize::from(bits.to_le_bytes()[byte])];
                let held = spread(longs[word]) | shorts.map_or(0, |bits| spread(bits[word]) * 0xff);
                held.to_le_bytes().map(|position| T::of(position as i8))
            };
            let end = whole.len();
            let (words, bytes) = whole.as_chunks_mut::<8>();
            for (word, positions) in words.iter_mut().enumerate() {
                for (byte, positions) in positions.iter_mut().enumerate() {
                    *positions = eight(word, byte);
                }
            }
            for (byte, positions) in bytes.iter_mut().enumerate() {
                *positions = eight(end / 8, byte);
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&eight(end / 8, end % 8)[..rest.len()]);
            }
        }
    }
}
