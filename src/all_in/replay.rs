//! Follows the best moves of each bar, in time order.
//!
//! A byte a bar has no room for the bar on which a short is covered. But a later short never has
//! an earlier cover. So it is enough to mark the covers that are used, and the last entry that
//! uses each: an entry with n such entries before it exits on the cover with n before it.

use crate::trade::{Sink, Trade};
use std::hint::select_unpredictable;

/// These beat staying flat.
pub const ENTER_LONG: i8 = 1;
pub const ENTER_SHORT: i8 = 2;
/// Where both do, the short is better.
pub const PREFER_SHORT: i8 = 4;
pub const EXIT_LONG: i8 = 8;
pub const COVER: i8 = 16;
pub const LAST_FOR_COVER: i8 = 32;

/// The position to take, by the entries that gain and are allowed, and `PREFER_SHORT`.
const CHOICE: [i8; 8] = [0, 1, -1, 1, 0, 1, -1, -1];

/// Replaces the moves of each bar with what is held after it.
pub fn into_positions(moves: &mut [i8], gap: usize) {
    let (mut held, mut free_from) = (0_i8, 0);
    let (mut covers, mut last_entries, mut own_cover) = (0_usize, 0, 0);
    for (bar, slot) in moves.iter_mut().enumerate() {
        let best = *slot;
        covers += usize::from(best & COVER != 0);
        let exits = (held > 0) & (best & EXIT_LONG != 0) | (held < 0) & (covers > own_cover);
        free_from = select_unpredictable(exits, bar + gap, free_from);
        // The side that has just left may not enter again on this bar.
        let barred = (i8::from(held > 0) * ENTER_LONG) | (i8::from(held < 0) * ENTER_SHORT);
        let choice = CHOICE[(best & !barred & 7) as usize] * i8::from(bar >= free_from);
        let is_flat = exits | (held == 0);
        own_cover = select_unpredictable(is_flat, last_entries, own_cover);
        held = select_unpredictable(is_flat, choice, held);
        last_entries += usize::from(best & LAST_FOR_COVER != 0);
        *slot = held;
    }
}

/// Emits each run of a position as a trade. The last position is 0.
pub fn trades(positions: &[i8], emit: Sink) {
    let mut entry = 0;
    for run in positions.chunk_by(i8::eq) {
        let (exit, side) = (entry + run.len(), run[0].into());
        if side != 0 {
            emit(&[Trade { entry, exit, side }]);
        }
        entry = exit;
    }
}
