//! Follows the best moves of each bar, in time order.
//!
//! A byte a bar has no room for the bar on which a short is covered. But a later short never has
//! an earlier cover. So it is enough to mark each cover that is the best for some bar, and the
//! last such bar. A short with n of those before its entry exits on the cover with n before it.

use crate::trade::{Sink, Trade};

/// These beat staying flat. Both cannot, but for rounding, and then the long is the better.
pub const ENTER_LONG: i8 = 1;
pub const ENTER_SHORT: i8 = 2;
pub const EXIT_LONG: i8 = 4;
pub const COVER: i8 = 8;
pub const LAST_FOR_COVER: i8 = 16;

/// Replaces the moves of each bar with what is held after it. The gap is not 0.
#[inline(never)]
pub fn into_positions(moves: &mut [i8], gap: usize) {
    let (mut held, mut awaited, mut free_from) = (0, ENTER_LONG | ENTER_SHORT, 0);
    let (mut covers, mut last_entries, mut own_cover) = (0_usize, 0, 0);
    for (bar, slot) in moves.iter_mut().enumerate() {
        let best = *slot;
        covers += usize::from(best & COVER != 0);
        if best & awaited != 0 && (held >= 0 || covers > own_cover) {
            if held != 0 {
                (held, awaited, free_from) = (0, ENTER_LONG | ENTER_SHORT, bar + gap);
            } else if bar >= free_from {
                (held, awaited) = if best & ENTER_LONG != 0 {
                    (1, EXIT_LONG)
                } else {
                    (-1, COVER)
                };
            }
            own_cover = last_entries;
        }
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
