//! The best plan, found by walking back over the sweep's marks.
//!
//! Its last trade exits on the last bar that is marked as an exit. That trade entered on the last
//! entry mark of its side that lies a hold before. The trade before it exited on the last exit mark
//! that lies a gap before that entry, and so on.

use crate::engine::labels::write_word;
use crate::error::{Error, filled};
use crate::slot::Slot;
use crate::spacing::Spacing;
use crate::trade::{Sink, Trade};

pub use crate::engine::nudges::WORD;

/// The marks of a word of bars, for the long side and the short one. Bit `i` is the word's bar `i`.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub entries: [u64; 2],
    pub exits: [u64; 2],
}

pub struct Plan {
    /// For each word and side, the bars on which that side is entered or left.
    turns: Vec<[u64; 2]>,
}

impl Plan {
    #[inline(never)]
    pub fn new(marks: &[Marks], spacing: Spacing, len: usize) -> Result<Self, Error> {
        let mut turns = filled([0; 2], marks.len())?;
        let mut last_exit = len.checked_sub(1);
        while let Some(exit) = last_marked(marks, last_exit, |word| word.exits[0] | word.exits[1]) {
            let side = (marks[exit / WORD].exits[1] >> (exit % WORD) & 1) as usize;
            let last_entry = exit.checked_sub(spacing.hold);
            let Some(entry) = last_marked(marks, last_entry, |word| word.entries[side]) else {
                unreachable!("only a plan that has entered can exit");
            };
            for bar in [entry, exit] {
                turns[bar / WORD][side] ^= 1 << (bar % WORD);
            }
            last_exit = entry.checked_sub(spacing.gap);
        }
        Ok(Self { turns })
    }

    pub fn trade_count(&self) -> usize {
        let turns = self.turns.as_flattened().iter();
        turns.map(|bits| bits.count_ones() as usize).sum::<usize>() / 2
    }

    /// Emits the trades in time order, a word at a time.
    #[inline(never)]
    pub fn emit(&self, emit: Sink) {
        let mut trades = [Trade::NONE; WORD + 1];
        // The last of them is the open trade, and has a side of 0 while there is none.
        let mut count = 0;
        for (word, &[longs, shorts]) in self.turns.iter().enumerate() {
            let mut left = longs | shorts;
            while left != 0 {
                let bit = left.trailing_zeros();
                left &= left - 1;
                let bar = word * WORD + bit as usize;
                let held = trades[count].side;
                trades[count].exit = bar;
                count += usize::from(held != 0);
                // A side that turns here, and is not the one that was held, is entered.
                let enters_long = longs >> bit & 1 == 1 && held != Trade::LONG;
                let enters_short = shorts >> bit & 1 == 1 && held != Trade::SHORT;
                trades[count].entry = bar;
                trades[count].side = i32::from(enters_long) - i32::from(enters_short);
            }
            emit(&trades[..count]);
            trades[0] = trades[count];
            count = 0;
        }
    }

    #[inline(never)]
    pub fn write_labels(&self, labels: &mut [impl Slot<i8>]) {
        let mut held = [0; 2];
        for (turns, labels) in self.turns.iter().zip(labels.chunks_mut(WORD)) {
            held = [0, 1].map(|side| held_after(turns[side], held[side]));
            write_word(held[0], (held[1] != 0).then_some(held[1]), labels);
        }
    }
}

/// The last bar up to `last` that has one of the marks which `bits` picks.
#[inline(always)]
fn last_marked(
    marks: &[Marks],
    last: Option<usize>,
    bits: impl Fn(&Marks) -> u64,
) -> Option<usize> {
    let mut last = last?;
    loop {
        let up_to_last = bits(&marks[last / WORD]) << (WORD - 1 - last % WORD);
        if up_to_last != 0 {
            return Some(last - up_to_last.leading_zeros() as usize);
        }
        last = last.checked_sub(last % WORD + 1)?;
    }
}

/// A side is held after the bars that an odd number of its turns lead up to. `before` is the same
/// for the word before.
#[inline(always)]
fn held_after(turns: u64, before: u64) -> u64 {
    let mut held = turns ^ before >> (WORD - 1);
    for reach in [1, 2, 4, 8, 16, 32] {
        held ^= held << reach;
    }
    held
}
