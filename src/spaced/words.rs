//! Feeds a sweep of any width with bars, a word of each lane at a time, and collects its marks.

use super::levels::Levels;
use super::plan::{Marks, WORD};
use super::sweep::Sweep;
use super::ties::Tolerance;
use crate::arch::{Backend, Floats, MAX_WIDTH, per_lane};
use crate::engine::lanes::LEG;
use crate::spacing::Spacing;
use std::ops::Range;

/// The most lanes that a vector of doubles has.
pub const LANES: usize = MAX_WIDTH / 2;

/// Writes what `ties::Floor` gives on each bar of the word that starts on some bar.
type ReadFloors<'a> = &'a dyn Fn(usize, &mut [f64; WORD]);

/// A market as the sweep sees it, whatever its costs are.
pub struct Series<'a> {
    pub len: usize,
    pub spacing: Spacing,
    pub tolerance: Tolerance,
    pub backend: Backend,
    /// Reads a word for each of some lanes. The first starts on a bar, and the others so far apart.
    pub read: &'a dyn Fn(isize, usize, &mut [Levels]),
    /// It is there if the tolerance has a floor. That depends on all earlier bars, so the words must
    /// then be read once each and in order, which lanes do not do.
    pub read_floors: Option<ReadFloors<'a>>,
}

/// Takes `bars` in lane 0, and those `apart` later in each further lane. It gives their gains.
/// Bars before the first and after the last are missing. `levels` is room for a word of each lane.
#[inline(always)]
pub fn take<V: Floats, const SIDES: usize>(
    sweep: &mut Sweep<V, SIDES>,
    series: &Series,
    bars: Range<isize>,
    apart: usize,
    levels: &mut [Levels],
    marks: &mut [Marks],
) -> V {
    debug_assert!(bars.start % WORD as isize == 0 && apart.is_multiple_of(WORD));
    debug_assert!(bars.start >= 0 || marks.is_empty());
    let levels = &mut levels[..V::WIDTH];
    let mut floors = [0.0; WORD];
    let mut gains = V::splat(0.0);
    for first in bars.clone().step_by(WORD) {
        (series.read)(first, apart, levels);
        if V::WIDTH == 1
            && let Some(read_floors) = series.read_floors
        {
            read_floors(first as usize, &mut floors);
        }
        let mut words = [Marks::default(); LANES];
        for leg in 0..WORD.min(bars.end.abs_diff(first)).div_ceil(LEG) {
            gains = gains.add(take_leg(
                sweep,
                series.tolerance,
                levels,
                &floors,
                leg * LEG,
                &mut words,
            ));
        }
        for (lane, &word) in words[..V::WIDTH].iter().enumerate() {
            if let Some(slot) = marks.get_mut(first as usize / WORD + lane * apart / WORD) {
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
    floors: &[f64; WORD],
    start: usize,
    words: &mut [Marks; LANES],
) -> V {
    let zero = V::splat(0.0);
    let mut buys = [[zero; 4]; LEG / 4];
    let mut sells = [[zero; 4]; LEG / 4];
    for four in 0..LEG / 4 {
        let at = start / 4 + four;
        buys[four] = V::transpose(&per_lane::<V, _>(|lane| {
            &levels[lane].buys.as_chunks().0[at]
        }));
        sells[four] = V::transpose(&per_lane::<V, _>(|lane| {
            &levels[lane].sells.as_chunks().0[at]
        }));
    }

    let mut gains = zero;
    let mut entries = [zero; SIDES];
    let mut exits = [zero; SIDES];
    let floors = &floors[start..][..LEG];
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
            entries[side] = entries[side].note(moves.entries[side], bar);
            exits[side] = exits[side].note(moves.exits[side], bar);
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
