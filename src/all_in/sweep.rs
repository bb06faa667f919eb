//! The loop at the top of `all_in`, with a record of its best moves.

use super::AllIn;
use super::ahead::{self, After, Ahead, DOUBLINGS};
use super::covers::Keep;
use super::number::Number;
use super::replay::{COVER, ENTER_LONG, ENTER_SHORT, EXIT_LONG, LAST_FOR_COVER};
use crate::error::Error;
use crate::spacing::Delay;
use std::f64::consts::LN_2;

/// Returns the profit. `moves` is empty, or has a zero for each bar.
/// `LONGS` may be off where none gains and there is no gap or hold.
#[inline(never)]
pub fn run<N: Number, const LONGS: bool, const HOLDS: bool>(
    all: &AllIn,
    moves: &mut [i8],
) -> Result<f64, Error> {
    debug_assert_eq!(HOLDS, all.spacing.holds());
    debug_assert!(LONGS || all.spacing.is_none());
    let mut ahead = Ahead::<N, usize>::new(all, Keep::ForBestPlans);
    // The hold may bar a short from the bar beside it.
    ahead.tries_neighbours = !HOLDS;
    let lag = if HOLDS { all.spacing.hold - 1 } else { 0 };
    let mut gap = Delay::new(all.spacing.gap, ahead.flat)?;
    let mut hold = Delay::new(lag, After::either(ahead.flat))?;
    let mut last_cover = 0;
    let mut doublings = 0.0;
    let mut mark = |bar: usize, is_best: bool, action: i8| {
        if let Some(best) = moves.get_mut(bar) {
            *best |= i8::from(is_best) * action;
        }
    };

    for chunk in ahead::chunks(all.market.len()) {
        ahead.make_room(&chunk)?;
        for bar in chunk.rev() {
            // On a tie a trade enters as late as it can.
            let entries = ahead.enter::<LONGS>(bar);
            let mut after = entries.with_no_gap();
            if let Some(cover) = entries.cover {
                mark(bar, entries.short > after.cover, ENTER_SHORT);
                mark(bar, cover != last_cover, LAST_FOR_COVER);
                mark(cover, true, COVER);
                last_cover = cover;
            }
            if LONGS && all.spacing.gap > 0 {
                after = After::either(gap.pass(ahead.flat));
            }
            if HOLDS {
                after = hold.pass(after);
            }
            let exit = bar + lag;
            let sells = exit < all.market.len() && ahead.exit(exit, exit, after);
            if LONGS {
                mark(bar, entries.long > entries.waiting, ENTER_LONG);
                mark(exit, sells, EXIT_LONG);
            }
            if let Some(factor) = ahead.rescale() {
                gap.change(|multiple| multiple * factor);
                hold.change(|after| after.map(|multiple| multiple * factor));
                doublings += f64::from(DOUBLINGS);
            }
        }
    }
    Ok(doublings * LN_2 + ahead.flat.log())
}
