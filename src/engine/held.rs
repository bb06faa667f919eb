//! The bars of a block after which one side holds its unit, as bits.
//!
//! The lanes run the clamp and keep two bits a bar, which tell an exit, a better entry, an
//! entry that ties with the cost, and a bar that does nothing. Two facts then have to spread
//! along the bars, and each spreads as a carry does in an addition, 64 bars at a time.
//!
//! Forwards, from each exit until the cost moves again: a tie there is no push. Backwards,
//! from each exit to the push before it: the unit is held there.
//!
//! ```text
//! bar    entry  .  tie  .  exit  tie  exit  .  entry
//! push     1    0   1   0   1     0    1    0    1
//! held     0    0   1   1   1     1    0    0    0
//! ```

use super::clamp;
use super::lanes::{self, BLOCK, Lanes, Reader};
use crate::arch::{Backend, Isa, Kernel, Price, Vector, Wide};
use crate::market::{Costs, Market};
use crate::trade::Trade;
use std::mem::take;

pub const WORD: usize = u64::BITS as usize;
const LOW: u64 = u32::MAX as u64;
const WORDS: usize = BLOCK / WORD;

#[derive(Clone)]
pub struct Held {
    /// Bit `i` of word `w` is bar `64 w + i`. Bars from the last push on are clear.
    pub words: [u64; WORDS],
    /// Whether the first push is an exit, so that a unit is held coming in.
    pub coming_in: bool,
    /// The bar of the last push, and whether it is an exit.
    pub last: Option<(usize, bool)>,
}

impl Held {
    pub const NEVER: Self = Self {
        words: [0; WORDS],
        coming_in: false,
        last: None,
    };

    /// Reads a block, given the cost before it and whether the last push was an exit.
    #[inline(always)]
    pub fn find<C: Costs>(&mut self, block: &Market<C>, short: bool, cost: C::Price, exited: bool) {
        // Clearing room for a whole block would slow a short series down.
        let marks: &mut [u64] = if block.len() <= 16 * WORD {
            &mut [0; 2 * 16]
        } else {
            &mut [0; 2 * WORDS]
        };
        if short {
            lanes::read(block, &mut Recorder::<_, { Trade::SHORT }> { marks, cost });
        } else {
            lanes::read(block, &mut Recorder::<_, { Trade::LONG }> { marks, cost });
        }
        self.spread(block.backend, marks, block.len(), exited);
    }

    #[inline(never)]
    fn spread(&mut self, backend: Backend, marks: &mut [u64], len: usize, mut exited: bool) {
        let words = &mut self.words[..len.div_ceil(WORD)];
        // Each pair of marks turns into a word of pushes and a word of exits.
        let pairs = &mut marks.as_chunks_mut().0[..words.len()];
        for pair in &mut *pairs {
            let [early, late] = *pair;
            let (unmoved, as_good) = (late << 32 | early & LOW, late & !LOW | early >> 32);
            let exits = !unmoved & !as_good;
            let after_exit = carries(exits, unmoved, &mut exited);
            *pair = [!unmoved | as_good & !after_exit, exits];
        }
        // The padding may hold entries, but no exit.
        pairs[pairs.len() - 1][0] &= u64::MAX >> (len.wrapping_neg() % WORD);
        let last = pairs.iter().rposition(|&[pushes, _]| pushes != 0);
        self.last = last.map(|at| {
            let bit = pairs[at][0].ilog2() as usize;
            (WORD * at + bit, pairs[at][1] >> bit & 1 == 1)
        });

        // A carry runs towards higher bits, so to run back in time it needs them reversed.
        reverse(backend, pairs.as_flattened_mut());
        let mut held = false;
        for (word, &[pushes, exits]) in words.iter_mut().zip(&*pairs).rev() {
            *word = carries(exits, !pushes, &mut held);
        }
        self.coming_in = held;
        reverse(backend, words);
    }
}

/// The bits that a carry reaches, when it comes from `starts` and runs on through `passes`.
#[inline(always)]
fn carries(starts: u64, passes: u64, carry: &mut bool) -> u64 {
    let sum;
    (sum, *carry) = (starts | passes).carrying_add(starts, *carry);
    sum ^ passes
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

struct Recorder<'a, P, const SIDE: i32> {
    /// Those yet to be recorded, for 32 bars each. The low half says which bars left the cost
    /// as it was, and the high half which had a price to enter at that was as good, or better.
    marks: &'a mut [u64],
    cost: P,
}

impl<C: Costs, const SIDE: i32> Reader<C> for Recorder<'_, C::Price, SIDE> {
    #[inline(always)]
    fn read<I: Isa, const TWO_ARRAYS: bool>(&mut self, lanes: &Lanes<I, C, TWO_ARRAYS>) {
        let (mut cost, costs) = (lanes.starts(self.cost), lanes.market.costs);
        let none = Wide::<I, C::Price>::splat(Price::from_bits(0));
        let low_half = Wide::<I, C::Price>::splat(Price::from_bits(0xffff));
        let (width, pairs) = (Wide::<I, C::Price>::WIDTH, lanes.legs / 2);
        let marks;
        (marks, self.marks) = take(&mut self.marks).split_at_mut(width * pairs);

        let mut early = [none; 2];
        for leg in 0..lanes.legs {
            let (mut unmoved, mut as_good) = (none, none);
            lanes.leg(
                leg,
                #[inline(always)]
                |bid, ask| {
                    let (buy, sell) = (costs.buy::<I>(ask), costs.sell::<I>(bid));
                    let (entered, next) = clamp::<_, SIDE>(cost, buy, sell);
                    let enters = entered.equal(if SIDE == Trade::SHORT { sell } else { buy });
                    unmoved = unmoved.shift_in(next.equal(cost));
                    as_good = as_good.shift_in(enters);
                    cost = next;
                },
            );
            if leg % 2 == 0 {
                early = [unmoved.and(low_half), as_good.and(low_half)];
                continue;
            }
            let unmoved = unmoved.and_not(low_half).or(early[0]);
            let as_good = as_good.and_not(low_half).or(early[1]);
            for lane in 0..width {
                let (low, high) = (unmoved.lane(lane).to_bits(), as_good.lane(lane).to_bits());
                marks[lane * pairs + leg / 2] = low & LOW | high << 32;
            }
        }
        self.cost = cost.lane(width - 1);
    }
}
