//! Keeps the largest of the swings that it is offered, and turns them into trades.

use super::nudges::WORD;
use crate::error::{Error, filled, reserved};
use crate::trade::{Sink, Trade};

/// Swings are taken in descending order. Where gains are equal, or round to the same,
/// the longer swing goes first, so that none is taken before the swing around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Swing {
    gain: u64,
    /// Twice the bars from start to end, plus 1 for a dip.
    span: usize,
    /// Twice the start, plus 1 for the short side.
    place: usize,
}

impl Swing {
    fn sold_and_bought(self) -> [usize; 2] {
        let (start, end) = (self.place / 2, self.place / 2 + self.span / 2);
        if self.span % 2 == self.place % 2 {
            [end, start]
        } else {
            [start, end]
        }
    }
}

pub struct Shortlist {
    /// The largest `limit` swings so far, among others. It is trimmed when full and never grows.
    swings: Vec<Swing>,
    limit: usize,
    /// A swing is of use only if its gain and span are above these.
    pub floor: (u64, usize),
}

impl Shortlist {
    /// The `capacity` is above `limit`, or all the swings that there can be.
    pub fn new(limit: usize, capacity: usize) -> Result<Self, Error> {
        let (swings, floor) = (reserved(capacity)?, (0, 0));
        Ok(Self {
            swings,
            limit,
            floor,
        })
    }

    #[inline(always)]
    pub fn offer(&mut self, gain: u64, [start, end]: [usize; 2], side: i32, is_dip: bool) {
        let span = 2 * (end - start) + usize::from(is_dip);
        if (gain, span) > self.floor {
            if self.swings.len() == self.swings.capacity() {
                self.trim();
            }
            let place = 2 * start + usize::from(side == Trade::SHORT);
            self.swings.push(Swing { gain, span, place });
        }
    }

    #[inline(never)]
    fn trim(&mut self) {
        let Self { swings, limit, .. } = self;
        if swings.len() > *limit {
            let least = nth_largest(swings, *limit - 1);
            self.floor = (least.gain, least.span);
            swings.truncate(*limit);
        }
    }

    /// The bars on which a swing sells and buys, if there is one with `rank` larger ones.
    pub fn ranked(&mut self, rank: usize) -> Option<[usize; 2]> {
        self.swings.get(rank)?;
        Some(nth_largest(&mut self.swings, rank).sold_and_bought())
    }

    /// Those bars of all that are within the limit, from the largest down.
    pub fn descending(mut self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        self.trim();
        self.swings.sort_unstable();
        self.swings.into_iter().rev().map(Swing::sold_and_bought)
    }

    /// The ends of each side's swings, in time order, alternate entry and exit.
    #[inline(never)]
    pub fn emit(mut self, bars: usize, emit: Sink) -> Result<(), Error> {
        self.trim();
        let mut ends = filled([0_u64; 2], bars.div_ceil(WORD))?;
        for Swing { span, place, .. } in self.swings {
            for bar in [place / 2, place / 2 + span / 2] {
                ends[bar / WORD][place % 2] |= 1 << (bar % WORD);
            }
        }
        let mut batch = [Trade::NONE; 16];
        let (mut count, mut open) = (0, None);
        for (word, [longs, shorts]) in ends.into_iter().enumerate() {
            let mut bits = longs | shorts;
            while bits != 0 {
                let bit = bits.trailing_zeros();
                let bar = WORD * word + bit as usize;
                let (is_long, is_short) = (longs >> bit & 1 == 1, shorts >> bit & 1 == 1);
                open = match open {
                    None => Some((bar, if is_long { Trade::LONG } else { Trade::SHORT })),
                    Some((entry, side)) => {
                        let exit = bar;
                        batch[count] = Trade { entry, exit, side };
                        count = (count + 1) % batch.len();
                        if count == 0 {
                            emit(&batch);
                        }
                        (is_long && is_short).then_some((bar, -side))
                    }
                };
                bits &= bits - 1;
            }
        }
        emit(&batch[..count]);
        Ok(())
    }
}

/// Also moves the larger ones before it.
fn nth_largest(swings: &mut [Swing], rank: usize) -> Swing {
    *swings.select_nth_unstable_by(rank, |a, b| b.cmp(a)).1
}
