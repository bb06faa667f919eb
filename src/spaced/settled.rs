//! The bar whose price makes each label final, under a gap or a hold.
//!
//! Whatever prices come next, the best plan will build on one of the sweep's recent plans. It may
//! exit from the holding plan of bar `t` until bar `t + hold` has been seen. It may enter from the
//! flat plan of bar `t` until bar `t + gap` has been seen, or the next bar if there is no gap. An
//! extreme enough price makes it do either.
//!
//! So for each of those plans, find where it *parts* from the final labels: the first bar on which
//! it holds something else, if it never moves again. That label and all later ones stay open for as
//! long as the plan can be built on. A plan parts where the one that it came from does, unless that
//! one was still right up to the move.

use super::plan::{Marks, WORD};
use crate::error::{Error, filled};
use crate::slot::Slot;
use crate::spacing::{Delay, Spacing};
use std::hint::select_unpredictable;

/// The label that each side holds.
const SIDES: [i8; 2] = [1, -1];

/// `first_entries` has the first bar on which each side can enter at a price that some exit beats.
pub fn write(
    marks: &[Marks],
    labels: &[i8],
    spacing: Spacing,
    first_entries: [usize; 2],
    known: &mut [impl Slot<usize>],
) -> Result<(), Error> {
    let open_until = match first_entries[1] < labels.len() {
        true => open_until::<2>(marks, labels, spacing, first_entries)?,
        false => open_until::<1>(marks, labels, spacing, first_entries)?,
    };
    let mut latest = 0;
    for (bar, (slot, until)) in known.iter_mut().zip(open_until).enumerate() {
        latest = latest.max(until).max(bar);
        *slot = Slot::of(latest.min(labels.len()));
    }
    Ok(())
}

/// For each bar, how long the plans that part there can be built on. One more item is for the plans
/// that never part. A plan is noted on the last bar that can build on it, which is when it leaves
/// its delay. So each note can overwrite the one before.
#[inline(never)]
fn open_until<const SIDE_COUNT: usize>(
    marks: &[Marks],
    labels: &[i8],
    spacing: Spacing,
    first_entries: [usize; 2],
) -> Result<Vec<usize>, Error> {
    let never = labels.len();
    let mut open_until = filled(0, never + 1)?;
    // Where the flat plan and each holding plan part.
    let mut flat = labels.iter().position(|&held| held != 0).unwrap_or(never);
    let mut holdings = [never; SIDE_COUNT];
    let mut gap = Delay::new(spacing.gap, flat)?;
    let mut hold = Delay::new(spacing.hold - 1, holdings)?;
    let mut start = 0;

    for run in labels.chunk_by(|label, next| label == next) {
        let end = start + run.len();
        for bar in start..end {
            // Where a plan parts if it moves to `held` here, after one that parts at `before`.
            let after_moving = |before: usize, held: i8| {
                let from_here = if run[0] == held { end } else { bar };
                select_unpredictable(before < bar, before, from_here)
            };
            let word = &marks[bar / WORD];
            let is_marked = |bits: u64| bits >> (bar % WORD) & 1 == 1;

            let held_enough = hold.pass(holdings);
            for (side, &before) in held_enough.iter().enumerate() {
                let after = after_moving(before, 0);
                flat = select_unpredictable(is_marked(word.exits[side]), after, flat);
                open_until[before] = bar;
            }

            let rested = gap.pass(flat);
            open_until[rested] = bar + usize::from(spacing.gap == 0);
            for (side, holding) in holdings.iter_mut().enumerate() {
                let enters = is_marked(word.entries[side]) & (bar >= first_entries[side]);
                *holding =
                    select_unpredictable(enters, after_moving(rested, SIDES[side]), *holding);
            }
        }
        start = end;
    }

    // The plans that are still waiting can be built on after the last bar.
    let still_held = hold.waiting().as_flattened().iter().chain(&holdings);
    for &parts in still_held.chain(gap.waiting()) {
        open_until[parts] = labels.len();
    }
    Ok(open_until)
}
