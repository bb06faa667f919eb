//! Follows the best moves of each bar, in time order.
//!
//! A byte a bar has no room for the bar on which a short is covered. But a later short never has
//! an earlier cover, so the bars that share a best cover lie together. `sweep` marks each such
//! cover, and the last bar that it serves. The two kinds of mark then pair off in order:
//!
//! ```text
//! bar               0    1    2    3    4
//! price           100   50   50   40   20
//! best cover        1         4    4
//! LAST_FOR_COVER  1st            2nd
//! COVER                1st            2nd
//! ```
//!
//! The short sold on bar 2 comes after one `LAST_FOR_COVER`, so it exits on the second `COVER`.

use crate::spacing::Spacing;
use crate::trade::{Sink, Trade};

/// A long beats staying flat, and a short beats both.
pub const ENTER_LONG: i8 = 1;
pub const ENTER_SHORT: i8 = 2;
pub const EXIT_LONG: i8 = 4;
pub const COVER: i8 = 8;
pub const LAST_FOR_COVER: i8 = 16;

const ENTER: i8 = ENTER_LONG | ENTER_SHORT;

/// Replaces the moves of each bar with what is held after it.
#[inline(never)]
pub fn into_positions(moves: &mut [i8], Spacing { gap, hold }: Spacing) {
    // The position, the moves that end it, and the first bar on which they may.
    let (mut held, mut awaited, mut free_from) = (0, ENTER, 0);
    // The two kinds of mark so far, and how many covers the open short lets pass.
    let (mut covers, mut lasts, mut passed) = (0_usize, 0, 0);
    for (bar, slot) in moves.iter_mut().enumerate() {
        let best = *slot;
        covers += usize::from(best & COVER != 0);
        if best & awaited != 0 && bar >= free_from && (held >= 0 || covers > passed) {
            let allowed = match held {
                0 => ENTER,
                _ if gap > 0 => 0,
                1 => ENTER_SHORT,
                _ => ENTER_LONG,
            };
            (held, awaited, free_from) = match best & allowed {
                0 => (0, ENTER, bar + gap),
                ENTER_LONG => (1, EXIT_LONG, bar + hold),
                _ => (-1, COVER, bar + hold),
            };
            passed = lasts;
        }
        lasts += usize::from(best & LAST_FOR_COVER != 0);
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
