//! The bar whose price makes each label final.
//!
//! What a side holds from its last nudge on hangs on whether the next nudge is an exit. So a label
//! is settled by the next nudge after its bar, and with shorts by the later of the two sides':
//!
//! ```text
//! bar      0  1  2  3  4  5
//! nudge    1  1  1  0  1  0
//! settled  1  2  4  4  6  6     6 is the number of bars, and means "not yet"
//! ```
//!
//! The exception is the bars before a side's first entry that some price could beat. Nothing can
//! be held after those, so that side does not make them wait.

use super::lanes::{self, BLOCK};
use super::nudges::Pair;
use super::side::Side;
use crate::arch::{Backend, Isa, Kernel};
use crate::market::{Market, OfDoubles};
use crate::slot::Slot;
use std::array;

/// In place of a nudge, where a block has no more. It is above any bar, and can be added to one.
const NONE: i16 = BLOCK as i16;

/// For a byte of nudges: the next after each of its bars, and the first of all.
static NEXT: [([i16; 8], i16); 256] = {
    let mut table = [([NONE; 8], NONE); 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (byte, bar) = (at / 8, 7 - at % 8);
        table[byte].0[bar] = table[byte].1;
        if byte >> bar & 1 == 1 {
            table[byte].1 = bar as i16;
        }
        at += 1;
    }
    table
};

/// Writes the bar for each label, or the number of bars if it is not final. The prices are checked.
pub fn write<C: OfDoubles>(market: &Market<C>, known: &mut [impl Slot<usize>]) {
    debug_assert_eq!(market.len(), known.len());
    let sides = &mut Side::both().map(|side| at_first_entry(side, market))[..market.sides()];
    sides.sort_unstable_by_key(|side| side.last);
    let starts: [usize; 3] = array::from_fn(|at| sides.get(at).map_or(market.len(), |s| s.last));
    for (bar, slot) in known[..starts[0]].iter_mut().enumerate() {
        *slot = Slot::of(bar);
    }
    // One side alone, and then both.
    for count in 1..=sides.len() {
        let start = starts[count - 1];
        for bars in lanes::blocks(starts[count] - start) {
            let (first, end) = (start + bars.start, start + bars.end);
            let block = &market.slice(first..end);
            write_block(block, &mut sides[..count], first, &mut known[..end]);
        }
    }
    let waiting = sides
        .iter()
        .fold(market.len(), |bar, side| bar.min(side.last));
    known[waiting..].fill(Slot::of(market.len()));
}

/// The first bar on which the long side, and the short one, can enter at a price that some exit
/// could beat. It is the number of bars if there is none.
pub fn first_entries<C: OfDoubles>(market: &Market<C>) -> [usize; 2] {
    let [long, short] = Side::both();
    let first = |side| at_first_entry(side, market).last;
    let first_short = if market.shorts {
        first(short)
    } else {
        market.len()
    };
    [first(long), first_short]
}

/// A new side whose `last` is its first entry that some price could beat, or the number of bars.
fn at_first_entry<C: OfDoubles>(side: Side<f64>, market: &Market<C>) -> Side<f64> {
    let cost = |bar: usize| match side.is_short() {
        true => market.costs.sell_one(market.bid[bar]),
        false => market.costs.buy_one(market.ask[bar]),
    };
    let found = (0..market.len()).find(|&bar| side.can_exit(&market.costs, cost(bar)));
    let last = found.unwrap_or(market.len());
    Side {
        entry: last,
        last,
        ..side
    }
}

/// Writes a block whose bars count from `first`, and the earlier bars that it settles. The bars
/// from a side's last nudge on are written again once its next is known.
fn write_block<C: OfDoubles, T: Slot<usize>>(
    block: &Market<C>,
    sides: &mut [Side<f64>],
    first: usize,
    known: &mut [T],
) {
    let lasts = [sides[0].last, sides[sides.len() - 1].last];
    let (earlier, own) = known.split_at_mut(first);
    let mut firsts = [NONE; 2];
    let backend = block.backend;
    let (one, rest) = sides.split_at_mut(1);
    one[0].take_block(block, first, &mut |ones| {
        if let [other] = rest {
            let both =
                &mut |others: &mut [Pair]| firsts = fill(backend, [ones, others], first, own);
            other.take_block(block, first, both);
        } else {
            [firsts[0]] = fill(backend, [ones], first, own);
        }
    });
    // The later nudge goes last.
    let is_later = usize::from(firsts[0] > firsts[1]);
    for side in [is_later, 1 - is_later] {
        if firsts[side] < NONE {
            earlier[lasts[side]..].fill(T::of(first + firsts[side] as usize));
        }
    }
}

/// Fills a block backwards, a byte of nudges at a time, and returns each side's first nudge.
#[inline(never)]
fn fill<T: Slot<usize>, const SIDES: usize>(
    backend: Backend,
    sides: [&[Pair]; SIDES],
    first: usize,
    known: &mut [T],
) -> [i16; SIDES] {
    backend.run(Fill(sides, first, known))
}

/// A plain loop, which the compiler puts in the back end's vectors.
struct Fill<'a, T, const SIDES: usize>([&'a [Pair]; SIDES], usize, &'a mut [T]);

impl<T: Slot<usize>, const SIDES: usize> Kernel for Fill<'_, T, SIDES> {
    type Output = [i16; SIDES];

    #[inline(always)]
    fn run<I: Isa>(self) -> [i16; SIDES] {
        let Self(sides, first, known) = self;
        let mut nexts = [NONE; SIDES];
        let mut eight = |byte: usize| {
            let (start, mut latest) = (8 * byte as i16, [0; 8]);
            for (pairs, next) in sides.iter().zip(&mut nexts) {
                let (within, earliest) =
                    &NEXT[usize::from(pairs[byte / 8][0].to_le_bytes()[byte % 8])];
                latest = array::from_fn(|bar| (start + within[bar]).min(*next).max(latest[bar]));
                *next = (start + earliest).min(*next);
            }
            latest.map(|bar| T::of(first + usize::from(bar as u16)))
        };
        let (whole, rest) = known.as_chunks_mut();
        if !rest.is_empty() {
            rest.copy_from_slice(&eight(whole.len())[..rest.len()]);
        }
        for (byte, slots) in whole.iter_mut().enumerate().rev() {
            *slots = eight(byte);
        }
        nexts
    }
}
