//! Replays the moves that a sweep found best on each bar.

use crate::trade::{Sink, Trade};

/// The bits of a bar's moves. Where both entries are marked, the short is the better.
pub const ENTER_LONG: u8 = 1;
pub const ENTER_SHORT: u8 = 2;
pub const EXIT_LONG: u8 = 4;
pub const EXIT_SHORT: u8 = 8;

/// The trades of a plan, in time order.
pub struct Plan {
    moves: Vec<u8>,
    gap: usize,
    /// The first bar on which the next trade may enter.
    bar: usize,
}

impl Plan {
    pub fn new(moves: Vec<u8>, gap: usize) -> Self {
        Self { moves, gap, bar: 0 }
    }

    #[inline(never)]
    pub fn emit(self, emit: Sink) {
        self.for_each(|trade| emit(&[trade]));
    }

    /// The bar before which a trade must exit, if `next` follows it.
    pub fn room_before(&self, next: Option<Trade>) -> usize {
        next.map_or(self.moves.len(), |next| next.entry + 1 - self.gap)
    }

    /// It tries 16 bars at once, since a branch on each would often be mispredicted.
    #[inline(always)]
    fn first_with(&self, mut from: usize, actions: u8) -> Option<usize> {
        let wanted = u128::from_le_bytes([actions; 16]);
        while let Some(&bars) = self.moves.get(from..)?.first_chunk() {
            let found = u128::from_le_bytes(bars) & wanted;
            if found != 0 {
                return Some(from + found.trailing_zeros() as usize / 8);
            }
            from += bars.len();
        }
        (from..self.moves.len()).find(|&bar| self.moves[bar] & actions != 0)
    }
}

impl Iterator for Plan {
    type Item = Trade;

    #[inline(always)]
    fn next(&mut self) -> Option<Trade> {
        let entry = self.first_with(self.bar, ENTER_LONG | ENTER_SHORT)?;
        let (side, leave) = match self.moves[entry] & ENTER_SHORT {
            0 => (Trade::LONG, EXIT_LONG),
            _ => (Trade::SHORT, EXIT_SHORT),
        };
        let exit = self.first_with(entry + 1, leave)?;
        self.bar = exit + self.gap;
        Some(Trade { entry, exit, side })
    }
}
