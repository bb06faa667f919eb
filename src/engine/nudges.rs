//! The nudges of one side in a block, as bits.
//!
//! The clamp leaves two marks a bar: whether the cost is unmoved, and whether the price to enter
//! at was as good as the cost. They tell an exit, a better entry, an entry that ties with the cost,
//! and a bar that does nothing. A tie is no nudge from an exit until the cost moves again. That
//! fact spreads along the bars as a carry does in an addition, 64 bars at a time.
//!
//! ```text
//! bar      entry  .  tie  .  exit  tie  exit  .  entry
//! unmoved    0    1   1   1   0     1    0    1    0
//! as good    1    0   1   0   0     1    0    0    1
//! nudge      1    0   1   0   1     0    1    0    1
//! ```

use super::clamp;
use super::lanes::{self, BLOCK, GROUP, Lanes, Reader};
use crate::arch::{Isa, Kernel, Portable, Price, Vector, Wide};
use crate::market::{Costs, Market};
use crate::trade::Trade;
use std::mem::replace;

pub const WORD: usize = u64::BITS as usize;
pub const WORDS: usize = BLOCK / WORD;
/// Up to this many bars, setting up lanes costs more than they save.
pub const FEW: usize = WORD;
const LOW: u64 = u32::MAX as u64;

/// A word of the nudges, and a word of those that are exits. Bit `i` of pair `p` is bar `64 p + i`.
pub type Pair = [u64; 2];

/// Lends the pairs of a block to `take`, given the cost before it and whether the last nudge was
/// an exit.
#[inline(always)]
pub fn find<C: Costs>(
    block: &Market<C>,
    short: bool,
    (cost, exited): (C::Price, bool),
    take: &mut dyn FnMut(&mut [Pair]),
) {
    debug_assert!((1..=BLOCK).contains(&block.len()));
    if block.len() <= FEW {
        return take(&mut [of_few(block, short, (cost, exited))]);
    }
    // Clearing room for a whole block would slow a short series down.
    let pairs: &mut [Pair] = if block.len() <= 4 * GROUP {
        &mut [[0; 2]; 4 * GROUP / WORD]
    } else {
        &mut [[0; 2]; WORDS]
    };
    let marks = pairs.as_flattened_mut();
    if short {
        lanes::read(block, &mut Recorder::<_, { Trade::SHORT }> { marks, cost });
    } else {
        lanes::read(block, &mut Recorder::<_, { Trade::LONG }> { marks, cost });
    }
    take(from_recorded(pairs, block.len(), exited));
}

/// The pair of up to `FEW` bars, from the plain loop.
#[inline(never)]
pub fn of_few<C: Costs>(bars: &Market<C>, short: bool, state: (C::Price, bool)) -> Pair {
    bars.backend.run(Few(bars, short, state))
}

/// It has no vectors, but the newer encodings of scalar instructions make it shorter.
struct Few<'a, C: Costs>(&'a Market<'a, C>, bool, (C::Price, bool));

impl<C: Costs> Kernel for Few<'_, C> {
    type Output = Pair;

    #[inline(always)]
    fn run<I: Isa>(self) -> Pair {
        let Self(bars, short, (cost, mut exited)) = self;
        let marks = match short {
            true => plain_marks::<C, { Trade::SHORT }>(bars, cost),
            false => plain_marks::<C, { Trade::LONG }>(bars, cost),
        };
        from_marks(marks, &mut exited)
    }
}

/// The bar of the last nudge, and whether it is an exit.
#[inline(always)]
pub fn last(pairs: &[Pair]) -> Option<(usize, bool)> {
    let at = pairs.iter().rposition(|&[nudges, _]| nudges != 0)?;
    let bit = pairs[at][0].ilog2() as usize;
    Some((WORD * at + bit, pairs[at][1] >> bit & 1 == 1))
}

/// The bits that a carry reaches, when it comes from `starts` and runs on through `passes`.
#[inline(always)]
pub fn carries(starts: u64, passes: u64, carry: &mut bool) -> u64 {
    let sum;
    (sum, *carry) = (starts | passes).carrying_add(starts, *carry);
    sum ^ passes
}

/// One bar of the clamp, which gives masks for its two marks.
#[inline(always)]
fn mark<I: Isa, C: Costs, const SIDE: i32>(
    costs: &C,
    cost: &mut Wide<I, C::Price>,
    [bid, ask]: [Wide<I, C::Price>; 2],
) -> [Wide<I, C::Price>; 2] {
    let (buy, sell) = (costs.buy::<I>(ask), costs.sell::<I>(bid));
    let (entered, next) = clamp::<_, SIDE>(*cost, buy, sell);
    let unmoved = next.equal(replace(cost, next));
    [
        unmoved,
        entered.equal(if SIDE == Trade::SHORT { sell } else { buy }),
    ]
}

#[inline(always)]
fn from_marks([unmoved, as_good]: [u64; 2], exited: &mut bool) -> Pair {
    let exits = !unmoved & !as_good;
    let after_exit = carries(exits, unmoved, exited);
    [!unmoved | as_good & !after_exit, exits]
}

/// The two marks of up to a word of bars. Any bits after those are of bars that do nothing.
#[inline(always)]
fn plain_marks<C: Costs, const SIDE: i32>(bars: &Market<C>, cost: C::Price) -> [u64; 2] {
    debug_assert!(bars.len() <= WORD);
    let (mut cost, mut unmoved, mut as_good) = (Vector::splat(cost), 0_u64, 0_u64);
    for (&bid, &ask) in bars.bid.iter().zip(bars.ask) {
        let quotes = [bid, ask].map(Vector::splat);
        let masks = mark::<Portable, C, SIDE>(&bars.costs, &mut cost, quotes);
        unmoved = (unmoved + (masks[0].lane(0).to_bits() & 1)).rotate_right(1);
        as_good = (as_good + (masks[1].lane(0).to_bits() & 1)).rotate_right(1);
    }
    let len = bars.len() as u32;
    [
        unmoved.rotate_left(len) | u64::MAX.unbounded_shl(len),
        as_good.rotate_left(len),
    ]
}

/// Turns what a `Recorder` wrote for `len` bars into their pairs.
#[inline(never)]
fn from_recorded(pairs: &mut [Pair], len: usize, mut exited: bool) -> &mut [Pair] {
    let pairs = &mut pairs[..len.div_ceil(WORD)];
    for pair in &mut *pairs {
        let [early, late] = *pair;
        let marks = [late << 32 | early & LOW, late & !LOW | early >> 32];
        *pair = from_marks(marks, &mut exited);
    }
    // What lies past the last bar is padding, or was never recorded.
    let last = &mut pairs[pairs.len() - 1];
    *last = last.map(|word| word & u64::MAX >> (len.wrapping_neg() % WORD));
    pairs
}

struct Recorder<'a, P, const SIDE: i32> {
    /// For 32 bars each: the low half says which are unmoved, and the high half which as good.
    marks: &'a mut [u64],
    cost: P,
}

impl<C: Costs, const SIDE: i32> Reader<C> for Recorder<'_, C::Price, SIDE> {
    #[inline(always)]
    fn read<I: Isa, const TWO_ARRAYS: bool>(&mut self, lanes: &Lanes<I, C, TWO_ARRAYS>) {
        let (mut cost, costs) = (lanes.starts(self.cost), lanes.market.costs);
        let none = Wide::<I, C::Price>::splat(Price::from_bits(0));
        let low_half = Wide::<I, C::Price>::splat(Price::from_bits(0xffff));
        let (width, per_lane) = (Wide::<I, C::Price>::WIDTH, lanes.legs / 2);
        let marks = &mut self.marks[..width * per_lane];

        let mut early = [none; 2];
        for leg in 0..lanes.legs {
            let (mut unmoved, mut as_good) = (none, none);
            let mut bar = 0;
            lanes.leg(
                leg,
                #[inline(always)]
                |bid, ask| {
                    let masks = mark::<I, C, SIDE>(&costs, &mut cost, [bid, ask]);
                    unmoved = unmoved.note(masks[0], bar);
                    as_good = as_good.note(masks[1], bar);
                    bar += 1;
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
                marks[lane * per_lane + leg / 2] = low & LOW | high << 32;
            }
        }
    }
}
