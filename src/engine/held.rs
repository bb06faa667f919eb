//! The bars of a block after which one side holds its unit, as bits.
//!
//! The unit is held from each exit back to the nudge before it. That spreads as a carry too, but
//! a carry runs towards higher bits, so to run back in time it needs them reversed.
//!
//! ```text
//! nudge  entry  .  entry  .  exit  .  exit  .  entry
//! held     0    0    1    1   1    1   0    0    0
//! ```

use super::nudges::{Pair, WORDS, carries};
use super::side::Side;
use crate::arch::{Backend, Isa, Kernel};
use crate::market::{Costs, Market};

#[derive(Clone)]
pub struct Held {
    /// Bit `i` of word `w` is bar `64 w + i`. Bars from the last nudge on are clear.
    pub words: [u64; WORDS],
    /// Whether the first nudge is an exit, so that a unit is held coming in.
    pub coming_in: bool,
    /// The bar of the last nudge, and whether it is an exit.
    pub last: Option<(usize, bool)>,
}

impl Held {
    pub const NEVER: Self = Self {
        words: [0; WORDS],
        coming_in: false,
        last: None,
    };

    /// Has a side take a block whose bars count from `first`.
    #[inline(always)]
    pub fn find<C: Costs>(&mut self, side: &mut Side<C::Price>, block: &Market<C>, first: usize) {
        let spread = &mut |pairs: &mut [Pair]| self.spread(block.backend, pairs);
        self.last = side.take_block(block, first, spread);
    }

    #[inline(never)]
    fn spread(&mut self, backend: Backend, pairs: &mut [Pair]) {
        let words = &mut self.words[..pairs.len()];
        reverse(backend, pairs.as_flattened_mut());
        let mut held = false;
        for (word, &[nudges, exits]) in words.iter_mut().zip(&*pairs).rev() {
            *word = carries(exits, !nudges, &mut held);
        }
        self.coming_in = held;
        reverse(backend, words);
    }
}

/// The same for a series that has only one pair. Doubling the reach of each exit is sooner done
/// than reversing the words and back.
#[inline(always)]
pub fn word([nudges, exits]: Pair) -> u64 {
    let (mut held, mut passes) = (exits >> 1, !nudges >> 1);
    for reach in [1, 2, 4, 8, 16, 32] {
        held |= passes & held >> reach;
        passes &= passes >> reach;
    }
    held
}

/// Reverses the bits of each word, which the compiler does with the back end's shuffles.
#[inline(never)]
fn reverse(backend: Backend, words: &mut [u64]) {
    backend.run(Reverse(words));
}

struct Reverse<'a>(&'a mut [u64]);

impl Kernel for Reverse<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        for word in self.0 {
            *word = word.reverse_bits();
        }
    }
}
