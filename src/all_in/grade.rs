//! What each move of a strategy gives up, when compounding with shorts.
//!
//! This is the loop at the top of `all_in` too. A strategy's short may have been sold at any
//! bid, so every cover is kept that is the best for one. The only cover that escapes ruin may
//! be far ahead, with a `rest` that no double could hold beside the others. So all are `Vast`.

use super::covers::Covers;
use super::number::{Number, Vast};
use super::{AllIn, TRADE_MARGIN};
use crate::error::Error;
use crate::slot::Slot;

impl AllIn<'_> {
    /// Writes the regret of each bar. The positions are -1, 0 or 1, and there is no gap.
    pub fn grade(&self, positions: &[f64], regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        // A call that fails must write nothing. The first pass finds the room that the second needs.
        let covers = Covers::new(self.ask, self.most, self.ask.len());
        let mut covers = self.backwards(covers, &[], &mut |_, _| {})?;
        covers.clear();
        self.backwards(covers, positions, &mut |bar, lost| {
            regret[bar] = Slot::of(lost)
        })?;
        Ok(())
    }

    /// Gives `write` the regret of each bar that has a position.
    #[inline(never)]
    fn backwards<'a>(
        &self,
        mut covers: Covers<'a, Vast>,
        positions: &[f64],
        write: &mut dyn FnMut(usize, f64),
    ) -> Result<Covers<'a, Vast>, Error> {
        let (mut flat, mut unit, markdown) =
            (Vast::from(1.0), Vast::ZERO, Vast::from(self.markdown));
        // The most that the strategy's own short can still come to, and where it was sold.
        let (mut own_short, mut entry) = (Vast::ZERO, usize::MAX);
        for bar in (0..self.bid.len()).rev() {
            let (bid, ask) = (Vast::from(self.bid[bar]), Vast::from(self.ask[bar]));
            let long = unit * (markdown / ask);
            // The multiples from the next bar on, when this one is left short, flat and long.
            let (leaving, keeping) = ([own_short, flat, long], unit);
            let best = (bid > Vast::ZERO).then(|| covers.best(bid)).flatten();
            let short = best.map_or(Vast::ZERO, |(short, _)| short);
            unit = unit.or_better(flat.or_better(short) * bid);
            if ask > Vast::ZERO {
                covers.add::<true>(bar, flat.or_better(long))?;
            }
            flat = flat.or_better(long).or_better(short);

            let Some(&to) = positions.get(bar) else {
                continue;
            };
            let from = bar.checked_sub(1).map_or(0.0, |before| positions[before]);
            let rest = leaving[(to + 1.0) as usize];
            own_short = Vast::ZERO;
            let (best, chosen) = if from == 0.0 {
                (flat, rest)
            } else if from > 0.0 {
                (unit, if to > 0.0 { keeping } else { rest * bid })
            } else {
                if entry >= bar {
                    let others = positions[..bar].iter().rposition(|&held| held != from);
                    entry = others.map_or(0, |other| other + 1);
                }
                let sold = self.bid[entry];
                if !sold.is_nan() {
                    own_short = covers.search(sold.into()).unwrap_or(Vast::ZERO);
                }
                let covered = Vast::from(self.most - self.ask[bar] / sold);
                (own_short, if to < 0.0 { rest } else { rest * covered })
            };
            write(bar, lost(best, chosen));
        }
        Ok(covers)
    }
}

/// A difference within the margin counts as a tie, so that the labels have no regret at all.
fn lost(best: Vast, chosen: Vast) -> f64 {
    if chosen == Vast::ZERO {
        return f64::INFINITY;
    }
    let lost = (chosen.or_better(best) / chosen).log();
    if lost < TRADE_MARGIN { 0.0 } else { lost }
}
