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
//! At each seam, what the lane remembers is then compared with the true sweep. If they are the same
//! to the last bit, so are all the lane's marks, and the true sweep goes on from the lane's end.
//! Otherwise the true sweep takes that stretch itself. The marks are thus those of one plain pass.

use super::levels::Levels;
use super::plan::{Marks, WORD};
use super::sweep::{Memory, Sweep};
use super::ties::Tolerance;
use crate::arch::{Backend, Floats, Isa, Kernel, Portable, Vector};
use crate::error::{Error, filled};
use crate::spacing::Spacing;
use std::array;
use std::ops::Range;

/// The most lanes that a vector of doubles has.
const LANES: usize = 4;

/// The bars whose masks `Vector::shift_in` collects.
const LEG: usize = 16;

/// The most bars whose gains the true sweep adds up before it books them.
const PIECE: usize = 64 * WORD;

type Scalar = <Portable as Isa>::F64;

/// A market as the sweep sees it, whatever its costs are.
pub struct Series<'a> {
    pub len: usize,
    pub spacing: Spacing,
    pub tolerance: Tolerance,
    pub backend: Backend,
    /// Whether the tolerance has a floor. That depends on all earlier bars, so the words must then
    /// be read once each and in order, which lanes do not do.
    pub has_floor: bool,
    /// Reads the word that starts on a bar.
    pub read: &'a dyn Fn(usize, &mut Levels),
}

/// Gives all the gains to `book`, in sums. `marks` is empty, or has an item for each word of bars.
#[inline(never)]
pub fn run<const SIDES: usize>(
    series: &Series,
    marks: &mut [Marks],
    book: &mut dyn FnMut(f64),
) -> Result<(), Error> {
    let mut memory = Memory::<Scalar, SIDES>::new(series.spacing)?;
    let mut sweep = memory.start(0);
    let lanes = if series.has_floor {
        1
    } else {
        series.backend.run(Width)
    };
    let mut done = warm_up(series.spacing).min(series.len);
    sweep = take_alone(sweep, series, 0..done, marks, book);

    while let Some(stretch) = stretch_for(series.spacing, series.len - done, lanes) {
        let mut seams = filled(Seam::default(), sweep.value_count())?;
        let gains = series.backend.run(Round::<SIDES> {
            series,
            first: done,
            stretch,
            marks,
            seams: &mut seams,
        })?;
        for (lane, &gains) in gains[..lanes].iter().enumerate() {
            if jump(&mut sweep, &seams, lane) {
                book(gains);
            } else {
                sweep = take_alone(sweep, series, done..done + stretch, marks, book);
            }
            done += stretch;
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
    // All lanes must be at the same place in their words, and in the blocks of both windows.
    let [for_hold, for_gap] = [spacing.hold, spacing.gap].map(|bars| bars.max(2) - 1);
    let blocks = for_hold.checked_mul(for_gap)?;
    let period = blocks.checked_mul(WORD >> blocks.trailing_zeros().min(WORD.ilog2()))?;
    let warm_up = warm_up(spacing);
    let wanted = warm_up.saturating_mul(16).max(period);
    let stretch = wanted.min(bars_left / lanes) / period * period;
    (lanes > 1 && stretch / 2 >= warm_up).then_some(stretch)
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
            let piece = first..self.bars.end.min(first + PIECE);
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
        let early = first - warm_up(series.spacing);
        let mut memory = Memory::<I::F64, SIDES>::new(series.spacing)?;
        let mut sweep = memory.start(early);
        let mut levels = [Levels::MISSING; LANES];
        let mut gains = [0.0; LANES];
        // The warm-up and the stretch share one loop, so that it is compiled once.
        for (bars, marks) in [
            (early..first, &mut [][..]),
            (first..first + stretch, self.marks),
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

/// Takes `bars` in lane 0, and those `apart` later in each further lane. It gives their gains.
/// `levels` is room for a word of each lane.
#[inline(always)]
fn take<V: Floats, const SIDES: usize>(
    sweep: &mut Sweep<V, SIDES>,
    series: &Series,
    bars: Range<usize>,
    apart: usize,
    levels: &mut [Levels],
    marks: &mut [Marks],
) -> V {
    debug_assert!(bars.start.is_multiple_of(WORD) && apart.is_multiple_of(WORD));
    let levels = &mut levels[..V::WIDTH];
    let mut gains = V::splat(0.0);
    for first in bars.clone().step_by(WORD) {
        for (lane, levels) in levels.iter_mut().enumerate() {
            (series.read)(first + lane * apart, levels);
        }
        let mut words = [Marks::default(); LANES];
        for leg in 0..WORD.min(bars.end - first).div_ceil(LEG) {
            gains = gains.add(take_leg(
                sweep,
                series.tolerance,
                levels,
                leg * LEG,
                &mut words,
            ));
        }
        for (lane, &word) in words[..V::WIDTH].iter().enumerate() {
            if let Some(slot) = marks.get_mut((first + lane * apart) / WORD) {
                *slot = word;
            }
        }
    }
    gains
}

/// Takes the leg that starts so far into each lane's word, and adds its marks to those `words`.
#[inline(always)]
fn take_leg<V: Floats, const SIDES: usize>(
    sweep: &mut Sweep<V, SIDES>,
    tolerance: Tolerance,
    levels: &[Levels],
    start: usize,
    words: &mut [Marks; LANES],
) -> V {
    let zero = V::splat(0.0);
    let mut buys = [[zero; 4]; LEG / 4];
    let mut sells = [[zero; 4]; LEG / 4];
    for four in 0..LEG / 4 {
        let at = start / 4 + four;
        let of = |lane: usize| &levels[lane % V::WIDTH];
        buys[four] = V::transpose(&array::from_fn(|lane| &of(lane).buys.as_chunks().0[at]));
        sells[four] = V::transpose(&array::from_fn(|lane| &of(lane).sells.as_chunks().0[at]));
    }

    let mut gains = zero;
    let mut entries = [zero; SIDES];
    let mut exits = [zero; SIDES];
    let floors = &levels[0].floors[start..][..LEG];
    for (bar, &floor) in floors.iter().enumerate() {
        let tolerance = if V::WIDTH == 1 {
            tolerance.above(floor)
        } else {
            tolerance
        };
        let moves = sweep.take_bar(
            buys.as_flattened()[bar],
            sells.as_flattened()[bar],
            tolerance,
        );
        gains = gains.add(sweep.gain);
        for side in 0..SIDES {
            entries[side] = entries[side].shift_in(moves.entries[side]);
            exits[side] = exits[side].shift_in(moves.exits[side]);
        }
    }

    for (lane, word) in words[..V::WIDTH].iter_mut().enumerate() {
        let bits = |masks: V| (masks.lane(lane).to_bits() & 0xffff) << start;
        for side in 0..SIDES {
            word.entries[side] |= bits(entries[side]);
            word.exits[side] |= bits(exits[side]);
        }
    }
    gains
}
