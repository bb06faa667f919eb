//! What each move of a strategy gives up, when compounding with shorts.
//!
//! This is the loop at the top of `all_in` too. A strategy's short may have been sold at any
//! bid, so every cover is kept that is the best for one. The only cover that escapes ruin may
//! be far ahead, with a `rest` that no double could hold beside the others. So all are `Vast`.

use super::covers::{Cover, Covers};
use super::number::{Number, Vast};
use super::{AllIn, TRADE_MARGIN};
use crate::error::Error;
use crate::slot::Slot;

impl AllIn<'_> {
    /// Writes the regret of each bar. The positions are -1, 0 or 1, and there is no gap.
    pub fn grade(&self, positions: &[f64], regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        // A call that fails must write nothing. So a first pass makes all the room.
        let mut covers = Covers::NONE;
        self.backwards(&mut covers, &[], &mut |_, _| {})?;
        covers.clear();
        self.backwards(&mut covers, positions, &mut |bar, lost| {
            regret[bar] = Slot::of(lost)
        })
    }

    /// Gives `write` the regret of each bar that has a position.
    #[inline(never)]
    fn backwards(
        &self,
        covers: &mut Covers<Vast>,
        positions: &[f64],
        write: &mut dyn FnMut(usize, f64),
    ) -> Result<(), Error> {
        let (bids, asks, [markdown, most]) = (
            self.market.bid,
            self.market.ask,
            self.markdown_and_most().map(Vast::from),
        );
        let (mut flat, mut unit) = (Vast::from(1.0), Vast::ZERO);
        // The most that the strategy's own short can still come to, and where it was sold.
        let (mut own_short, mut entry) = (Vast::ZERO, usize::MAX);
        for bar in (0..bids.len()).rev() {
            let (bid, ask) = (Vast::from(bids[bar]), Vast::from(asks[bar]));
            let long = unit * (markdown / ask);
            // The multiples from the next bar on, when this one is left short, flat and long.
            let (leaving, keeping) = ([own_short, flat, long], unit);
            let best = covers.best(most * bid).filter(|_| bid > Vast::ZERO);
            let short = best.map_or(Vast::ZERO, |cover| cover.worth(most, bid));
            // An exit may be followed on its own bar, but only by the other side.
            let after_cover = flat.or_better(long);
            unit = unit.or_better(flat.or_better(short) * bid);
            flat = after_cover.or_better(short);
            if ask > Vast::ZERO {
                covers.make_room::<true>(1, bids.len())?;
                covers.add::<true>(Cover::new(bar, after_cover, ask));
            }

            let Some(&to) = positions.get(bar) else {
                continue;
            };
            let from = bar.checked_sub(1).map_or(0.0, |before| positions[before]);
            let rest = leaving[(to + 1.0) as usize];
            let (best, chosen) = if from == 0.0 {
                (flat, rest)
            } else if from > 0.0 {
                (unit, if to > 0.0 { keeping } else { rest * bid })
            } else {
                if entry >= bar {
                    let others = positions[..bar].iter().rposition(|&held| held != from);
                    entry = others.map_or(0, |other| other + 1);
                    let sold = Vast::from(bids[entry]);
                    let best = covers.search(most * sold).filter(|_| sold > Vast::ZERO);
                    own_short = best.map_or(Vast::ZERO, |cover| cover.worth(most, sold));
                }
                let ratio = asks[bar] / bids[entry];
                let covered = if ratio < 2.0 {
                    most - ratio.into()
                } else {
                    Vast::ZERO
                };
                own_short = own_short.or_better(after_cover * covered);
                (own_short, if to < 0.0 { rest } else { rest * covered })
            };
            write(bar, lost(best, chosen));
        }
        Ok(())
    }
}

/// A difference within a few margins counts as a tie, so that the labels have no regret at all.
fn lost(best: Vast, chosen: Vast) -> f64 {
    if chosen == Vast::ZERO {
        return f64::INFINITY;
    }
    let lost = if best > chosen {
        (best / chosen).log()
    } else {
        0.0
    };
    if lost < 4.0 * TRADE_MARGIN { 0.0 } else { lost }
}
