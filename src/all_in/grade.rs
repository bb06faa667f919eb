//! What each move of a strategy gives up, when compounding with shorts.
//!
//! This is the loop at the top of `all_in` too. A strategy's short may have been sold at any
//! bid, so every cover is kept that is the best for one. The only cover that escapes ruin may
//! be far ahead, and come to less than a double can hold beside the others. So doubles give up
//! at a move that comes to next to nothing, and the loop then runs in `Vast`.

use super::ahead::{self, Ahead};
use super::covers::Keep;
use super::number::{Number, Vast};
use super::{AllIn, TRADE_MARGIN};
use crate::engine::grade::Strategy;
use crate::error::{Error, filled};
use crate::slot::Slot;

/// Far above all that a forgotten cover comes to, at any ordinary price.
const NEXT_TO_NOTHING: f64 = 1e-45;

impl AllIn<'_> {
    /// Writes the regret of each bar. The positions are whole, and there is no gap or hold.
    pub fn grade(&self, strategy: Strategy, regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        debug_assert!(self.spacing.is_none());
        debug_assert!(strategy.positions().iter().all(|held| held.fract() == 0.0));
        // Memory may run out midway, and a call that fails must write nothing.
        let mut scratch = filled(0.0, regret.len())?;
        if !(self.is_ordinary() && backwards::<f64>(self, strategy, &mut scratch)?) {
            backwards::<Vast>(self, strategy, &mut scratch)?;
        }
        for (slot, lost) in regret.iter_mut().zip(scratch) {
            *slot = Slot::of(lost);
        }
        Ok(())
    }
}

/// Returns false if it gives up.
#[inline(never)]
fn backwards<N: Number>(
    all: &AllIn,
    strategy: Strategy,
    regret: &mut [f64],
) -> Result<bool, Error> {
    let (bids, asks) = (all.market.bid, all.market.ask);
    let positions = strategy.positions();
    let mut ahead = Ahead::<N, ()>::new(all, Keep::ForAnyBid);
    // The most that the strategy's own short can still come to, and where it was sold.
    let mut own_short = N::from(0.0);
    let mut entry = usize::MAX;

    for chunk in ahead::chunks(bids.len()) {
        ahead.make_room(&chunk)?;
        for bar in chunk.rev() {
            let kept_share = ahead.per_share;
            let entries = ahead.enter::<true>(bar);
            let after = entries.with_no_gap();
            ahead.exit(bar, (), after);

            let from = bar.checked_sub(1).map_or(0.0, |before| positions[before]);
            let to = positions[bar];
            let onwards = [own_short, entries.waiting, entries.long][(to + 1.0) as usize];
            let (best, chosen) = if from == 0.0 {
                (ahead.flat, onwards)
            } else if from > 0.0 {
                let sold = onwards * bids[bar].into();
                (ahead.per_share, if to > 0.0 { kept_share } else { sold })
            } else {
                if entry >= bar {
                    let others = positions[..bar].iter().rposition(|&held| held != from);
                    entry = others.map_or(0, |other| other + 1);
                    own_short = ahead.covers.most_for(ahead.ruin_ratio, bids[entry]);
                }
                let covered = match asks[bar] / bids[entry] {
                    ratio @ ..2.0 => N::from(0.0).or_better(ahead.ruin_ratio - ratio.into()),
                    _ => N::from(0.0),
                };
                own_short = own_short.or_better(after.cover * covered);
                (
                    own_short,
                    if to < 0.0 { onwards } else { onwards * covered },
                )
            };
            // That is 0 for NaN, a move that cannot be made.
            let chosen = N::from(0.0).or_better(chosen);
            if N::IS_DOUBLE && chosen < NEXT_TO_NOTHING.into() {
                return Ok(false);
            }
            regret[bar] = lost(best, chosen);
            if let Some(factor) = ahead.rescale() {
                own_short = own_short * factor;
            }
        }
    }
    Ok(true)
}

/// A difference within a few margins counts as a tie, so that the labels have no regret at all.
#[inline(always)]
fn lost<N: Number>(best: N, chosen: N) -> f64 {
    if chosen == 0.0.into() {
        return f64::INFINITY;
    }
    let lost = if best > chosen {
        (best / chosen).log()
    } else {
        0.0
    };
    if lost < 4.0 * TRADE_MARGIN { 0.0 } else { lost }
}
