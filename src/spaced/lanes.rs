//! Runs the sweep over a series, with a stretch of it in each lane of a vector where that pays.
//!
//! The sweep soon forgets how it started. So each lane warms up on the bars before its stretch:
//!
//! ```text
//! lane 0   warm|---stretch---|
//! lane 1                 warm|---stretch---|
//! lane 2                               warm|---stretch---|
//! ```
//!
//! The bars before the first are missing, and so are those that pad the last stretches.
//!
//! At each seam, what the lane remembers is then compared with the true sweep. If they are the same
//! to the last bit, so are all the lane's marks, and the true sweep goes on from the lane's end.
//! Otherwise the true sweep takes that stretch itself. The marks are thus those of one plain pass.

use super::levels::Levels;
use super::plan::{Marks, WORD};
use super::sweep::{Memory, Sweep};
use super::words::{LANES, Series, take};
use crate::arch::{Isa, Kernel, Portable, Vector};
use crate::error::{Error, filled};
use crate::spacing::Spacing;
use std::array;
use std::ops::Range;

/// The most bars whose gains the true sweep adds up before it books them.
const PIECE: usize = 64 * WORD;

/// A long series has stretches of about so many warm-ups. Longer ones cost more if a seam fails.
const WARM_UPS_IN_A_STRETCH: usize = 32;

type Scalar = <Portable as Isa>::F64;

/// Gives all the gains to `book`, in sums. `marks` is empty, or has an item for each word of bars.
#[inline(never)]
pub fn run<const SIDES: usize>(
    series: &Series,
    marks: &mut [Marks],
    book: &mut dyn FnMut(f64),
) -> Result<(), Error> {
    let mut memory = Memory::<Scalar, SIDES>::new(series.spacing)?;
    let mut sweep = memory.start(0);
    let lanes = match series.read_floors {
        Some(_) => 1,
        None => series.backend.run(Width),
    };
    let mut done = 0;
    while let Some(stretch) = stretch_for(series.spacing, series.len - done, lanes) {
        let mut seams = filled(Seam::default(), sweep.value_count())?;
        let gains = take_round(Round::<SIDES> {
            series,
            first: done,
            stretch,
            marks,
            seams: &mut seams,
        })?;
        for (lane, &gains) in gains[..lanes].iter().enumerate() {
            let end = series.len.min(done + stretch);
            if jump(&mut sweep, &seams, lane) {
                book(gains);
            } else {
                sweep = take_alone(sweep, series, done..end, marks, book);
            }
            done = end;
        }
    }
    take_alone(sweep, series, done..series.len, marks, book);
    Ok(())
}

/// The bars that a lane warms up on. They have room for some dozens of trades.
fn warm_up(spacing: Spacing) -> usize {
    let words = (spacing.hold + spacing.gap).max(5);
    words.saturating_mul(WORD)
}

/// The bars for each lane's next stretch, unless too few are left to pay for the warm-up.
fn stretch_for(spacing: Spacing, bars_left: usize, lanes: usize) -> Option<usize> {
    // A step in lanes takes longer than a step alone, so a round must save enough of them.
    let most_steps = match lanes {
        1 => return None,
        2 => bars_left / 4 * 3,
        _ => bars_left / 2,
    };
    let warm_up = warm_up(spacing);
    let longest = most_steps.checked_sub(warm_up).filter(|&bars| bars > 0)?;

    // All lanes must be at the same place in their words, and in the blocks of both windows.
    let [for_hold, for_gap] = [spacing.hold, spacing.gap].map(|bars| bars.max(2) - 1);
    let blocks = for_hold.checked_mul(for_gap)?;
    let period = blocks.checked_mul(WORD >> blocks.trailing_zeros().min(WORD.ilog2()))?;

    // The last round takes all that is left, and so is padded.
    let usual = warm_up.saturating_mul(WARM_UPS_IN_A_STRETCH).max(period) / period * period;
    let stretch = bars_left
        .div_ceil(lanes)
        .min(usual)
        .next_multiple_of(period);
    (stretch <= longest).then_some(stretch)
}

/// One value of the sweep in each lane, at the start of its stretch and at the end.
#[derive(Clone, Copy, Default)]
struct Seam {
    start: [f64; LANES],
    end: [f64; LANES],
}

/// Moves the true sweep to the end of a lane's stretch, if the two agree at its start.
fn jump<const SIDES: usize>(sweep: &mut Sweep<Scalar, SIDES>, seams: &[Seam], lane: usize) -> bool {
    let mut starts = seams.iter().map(|seam| seam.start[lane]);
    let mut agrees = true;
    sweep.revise(|value| {
        agrees &= starts.next() == Some(value.lane(0));
        value
    });
    if agrees {
        let mut ends = seams.iter().map(|seam| Scalar::splat(seam.end[lane]));
        sweep.revise(|value| ends.next().unwrap_or(value));
    }
    agrees
}

/// The true sweep takes `bars`. It is passed by value, so that it can stay in registers meanwhile.
#[inline(never)]
fn take_alone<'a, const SIDES: usize>(
    sweep: Sweep<'a, Scalar, SIDES>,
    series: &Series,
    bars: Range<usize>,
    marks: &mut [Marks],
    book: &mut dyn FnMut(f64),
) -> Sweep<'a, Scalar, SIDES> {
    series.backend.run(Alone {
        sweep,
        series,
        bars,
        marks,
        book,
    })
}

/// It has only one lane, but is still faster in the instructions of the best back end.
struct Alone<'a, 'b, const SIDES: usize> {
    sweep: Sweep<'a, Scalar, SIDES>,
    series: &'b Series<'b>,
    bars: Range<usize>,
    marks: &'b mut [Marks],
    book: &'b mut dyn FnMut(f64),
}

impl<'a, const SIDES: usize> Kernel for Alone<'a, '_, SIDES> {
    type Output = Sweep<'a, Scalar, SIDES>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let mut sweep = self.sweep;
        let mut levels = [Levels::MISSING];
        for first in self.bars.clone().step_by(PIECE) {
            let piece = first as isize..self.bars.end.min(first + PIECE) as isize;
            let gains = take(&mut sweep, self.series, piece, 0, &mut levels, self.marks);
            (self.book)(gains.lane(0));
        }
        sweep
    }
}

struct Width;

impl Kernel for Width {
    type Output = usize;

    fn run<I: Isa>(self) -> usize {
        I::F64::WIDTH
    }
}

/// A function of its own leaves all the registers to the round.
#[inline(never)]
fn take_round<const SIDES: usize>(round: Round<SIDES>) -> Result<[f64; LANES], Error> {
    round.series.backend.run(round)
}

/// A stretch for each lane, from bar `first` on. It gives the gains of each.
struct Round<'a, const SIDES: usize> {
    series: &'a Series<'a>,
    first: usize,
    stretch: usize,
    marks: &'a mut [Marks],
    seams: &'a mut [Seam],
}

impl<const SIDES: usize> Kernel for Round<'_, SIDES> {
    type Output = Result<[f64; LANES], Error>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let Self {
            series,
            first,
            stretch,
            ..
        } = self;
        let in_lanes = |vector: I::F64| array::from_fn(|lane| vector.lane(lane % I::F64::WIDTH));
        let first = first as isize;
        let early = first - warm_up(series.spacing) as isize;
        let mut memory = Memory::<I::F64, SIDES>::new(series.spacing)?;
        let mut sweep = memory.start(early);
        let mut levels = [Levels::MISSING; LANES];
        let mut gains = [0.0; LANES];
        // The warm-up and the stretch share one loop, so that it is compiled once.
        for (bars, marks) in [
            (early..first, &mut [][..]),
            (first..first + stretch as isize, self.marks),
        ] {
            gains = in_lanes(take(&mut sweep, series, bars, stretch, &mut levels, marks));
            let mut seams = self.seams.iter_mut();
            sweep.revise(|value| {
                if let Some(seam) = seams.next() {
                    seam.start = seam.end;
                    seam.end = in_lanes(value);
                }
                value
            });
        }
        Ok(gains)
    }
}
