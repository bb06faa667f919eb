//! The loop at the top of `all_in`, with a record of its best moves.

use super::AllIn;
use super::covers::{Cover, Covers};
use super::number::Number;
use super::replay::{COVER, ENTER_LONG, ENTER_SHORT, EXIT_LONG, LAST_FOR_COVER};
use crate::arch::Price;
use crate::error::{Error, filled};
use crate::market::logarithm::power_of_two;
use std::f64::consts::LN_2;
use std::mem::replace;

/// Multiples are scaled down by this many doublings whenever they pass as many.
const DOUBLINGS: i32 = 200;

/// The bars that room is made for at a time, so that the loop over them calls nothing.
const CHUNK: usize = 64;

/// Returns the profit. `moves` is empty, or has a zero for each bar. The gap is not 0.
/// `LONGS` may be off where none gains and the gap is 1.
#[inline(never)]
pub fn run<N: Number, const LONGS: bool>(all: &AllIn, moves: &mut [i8]) -> Result<f64, Error> {
    let len = all.market.len();
    let (bids, asks) = (all.market.bid, &all.market.ask[..len]);
    let ([mut flat, mut unit], [markdown, most]) = (
        [1.0, 0.0].map(N::from),
        all.markdown_and_most().map(N::from),
    );
    // A ring of `flat` at the next `gap` bars.
    let (mut window, mut slot) = (filled(flat, if LONGS { all.gap } else { 0 })?, 0);
    let (mut covers, mut last_cover, mut next_bid, mut rescales) = (Covers::NONE, 0, 0.0, 0.0);

    for start in (0..len).step_by(CHUNK).rev() {
        let bars = start..len.min(start + CHUNK);
        covers.make_room::<false>(bars.len(), len)?;
        for bar in bars.rev() {
            let (bid, ask) = (bids[bar], asks[bar]);
            let (waiting, mut best) = (flat, 0);
            // A short is better sold on the next bar, unless that has a lower bid.
            if bid > replace(&mut next_bid, bid).higher(0.0)
                && let Some(cover) = covers.best(most * bid.into())
            {
                let short = cover.worth(most, bid.into());
                flat = flat.or_better(short);
                best |= i8::from(short > waiting) * ENTER_SHORT;
                best |= i8::from(replace(&mut last_cover, cover.bar) != cover.bar) * LAST_FOR_COVER;
                if let Some(at_cover) = moves.get_mut(cover.bar) {
                    *at_cover |= COVER;
                }
            }
            let mut rest = waiting;
            if LONGS {
                let long = unit * (markdown / ask.into());
                flat = flat.or_better(long);
                rest = replace(&mut window[slot], flat);
                slot = if slot + 1 < window.len() { slot + 1 } else { 0 };
                // On a tie a trade enters as late as it can, and exits as early.
                let sold = rest * bid.into();
                best |=
                    (i8::from(long > waiting) * ENTER_LONG) | (i8::from(sold >= unit) * EXIT_LONG);
                unit = unit.or_better(sold);
            }
            if let Some(slot) = moves.get_mut(bar) {
                *slot = best;
            }
            // A short is better covered on the bar before, unless that has a higher ask.
            if bar > 0 && ask < asks[bar - 1].lower(all.extent.high) {
                covers.add::<false>(Cover::new(bar, rest, ask.into()));
            }

            if flat > power_of_two(DOUBLINGS).into() {
                let factor = power_of_two(-DOUBLINGS).into();
                // A cover with less than that `rest` beats `flat` for no bid.
                covers.rescale(flat / most, factor);
                window.iter_mut().for_each(|ahead| *ahead = *ahead * factor);
                (flat, unit, rescales) = (flat * factor, unit * factor, rescales + 1.0);
            }
        }
    }
    Ok(rescales * f64::from(DOUBLINGS) * LN_2 + flat.log())
}
