//! A trade limit in linear time, for long trades with no gap and no charge per side.
//!
//! Two runs where the second starts higher and ends no lower are worth one trade
//! across both, plus the dip between them if a second trade can be spared. Merging
//! runs so on a stack breaks the series into independent swings, nested one in
//! another, and each swing taken costs one trade. So the best plan takes the largest,
//! and their ends, in time order, alternate entry and exit.

use super::{Problem, filled};
use crate::arch::Backend;
use crate::error::no_memory;
use crate::kernel::runs;
use crate::pricing::Pricing;
use crate::{Error, Trade};
use std::hint::select_unpredictable;

/// The best profit, in units, with at most `limit` trades. `limit` is not 0.
pub fn profit<P: Pricing>(
    backend: Backend,
    problem: &Problem<P>,
    limit: usize,
) -> Result<i128, Error> {
    let fee = problem.pricing.fee();
    let swings = largest_swings(backend, problem, limit)?;
    Ok(swings.iter().map(|s| i128::from(s.gain - fee)).sum())
}

/// The trades that earn [`profit`].
pub fn trades<P: Pricing>(
    backend: Backend,
    problem: &Problem<P>,
    limit: usize,
    mut emit: impl FnMut(Trade),
) -> Result<(), Error> {
    let swings = largest_swings(backend, problem, limit)?;
    let mut ends = filled(0_u64, problem.prices.len().div_ceil(64))?;
    for bar in swings.iter().flat_map(|s| [s.start, s.end]) {
        ends[bar / 64] |= 1 << (bar % 64);
    }
    let mut open = None;
    for (word, mut bits) in ends.into_iter().enumerate() {
        while bits != 0 {
            let bar = 64 * word + bits.trailing_zeros() as usize;
            match open.take() {
                None => open = Some(bar),
                Some(entry) => emit(Trade::long(entry, bar)),
            }
            bits &= bits - 1;
        }
    }
    Ok(())
}

/// A rise or a dip. It gains strictly more than those inside it, so is taken before them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Swing {
    gain: i64,
    start: usize,
    end: usize,
}

fn largest_swings<P: Pricing>(
    backend: Backend,
    problem: &Problem<P>,
    limit: usize,
) -> Result<Vec<Swing>, Error> {
    let mut stack = Stack::new(*problem, limit)?;
    let mut room = Ok(());
    // The level of the last peak stacked, and the lowest valley since, with its bar.
    let (mut top, mut bottom) = (i64::MIN, (i64::MAX, 0));

    runs::each(backend, problem.prices, |valley, peak| {
        let (low, high) = (stack.level(valley), stack.level(peak));
        bottom = select_unpredictable(low <= bottom.0, (low, valley), bottom);
        // Most runs are wiggles that can neither be taken nor extend a swing.
        let rise = high - bottom.0;
        if (rise > stack.floor || (high > top && rise > 0)) && room.is_ok() {
            room = stack.push(bottom.1, peak);
            (top, bottom.0) = (high, i64::MAX);
        }
    });
    room.map(|()| stack.finish())
}

struct Stack<'a, P: Pricing> {
    problem: Problem<'a, P>,
    /// Valleys and peaks that narrow: each run starts higher and ends lower than the one beneath.
    runs: Vec<(usize, usize)>,
    /// The largest `limit` swings so far, among others. It is trimmed when full and never grows.
    swings: Vec<Swing>,
    limit: usize,
    /// A swing is of use only if it gains more than this.
    floor: i64,
}

impl<'a, P: Pricing> Stack<'a, P> {
    fn new(problem: Problem<'a, P>, limit: usize) -> Result<Self, Error> {
        let mut swings = Vec::new();
        let capacity = (problem.prices.len() / 2).min(2 * limit + 256);
        swings.try_reserve_exact(capacity).map_err(no_memory)?;
        Ok(Self {
            problem,
            runs: Vec::new(),
            swings,
            limit,
            floor: problem.pricing.fee(),
        })
    }

    #[inline(always)]
    fn level(&self, bar: usize) -> i64 {
        self.problem.pricing.level(self.problem.prices[bar])
    }

    #[inline(never)]
    fn push(&mut self, mut valley: usize, peak: usize) -> Result<(), Error> {
        let (mut low, high) = (self.level(valley), self.level(peak));
        while let Some(&(old_valley, old_peak)) = self.runs.last() {
            let (old_low, old_high) = (self.level(old_valley), self.level(old_peak));
            if low <= old_low {
                self.offer(old_high - old_low, old_valley, old_peak);
            } else if high >= old_high {
                self.offer(old_high - low, old_peak, valley);
                (valley, low) = (old_valley, old_low);
            } else {
                break;
            }
            self.runs.pop();
        }
        let len = self.runs.len();
        if len == self.runs.capacity() {
            // Double, but never past the most runs that there can be.
            let more = (len + 16).min(self.problem.prices.len() / 2 - len);
            self.runs.try_reserve_exact(more).map_err(no_memory)?;
        }
        self.runs.push((valley, peak));
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, gain: i64, start: usize, end: usize) {
        if gain > self.floor {
            if self.swings.len() == self.swings.capacity() {
                self.floor = keep_largest(&mut self.swings, self.limit).unwrap_or(self.floor);
            }
            self.swings.push(Swing { gain, start, end });
        }
    }

    fn finish(mut self) -> Vec<Swing> {
        while let Some((valley, peak)) = self.runs.pop() {
            self.offer(self.level(peak) - self.level(valley), valley, peak);
        }
        keep_largest(&mut self.swings, self.limit);
        self.swings
    }
}

/// Drops all but the `limit` largest. If that drops any, returns the least gain kept.
fn keep_largest(swings: &mut Vec<Swing>, limit: usize) -> Option<i64> {
    (swings.len() > limit).then(|| {
        swings.select_nth_unstable_by(limit - 1, |a, b| b.cmp(a));
        swings.truncate(limit);
        swings[limit - 1].gain
    })
}
