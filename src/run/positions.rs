//! Cuts an asset's deals into positions.
//!
//! A *position* runs from flat to flat, and a reversal ends one and starts the next. What rounding or
//! a fee in the asset leaves behind is *dust*, and counts as flat. Dust is told by the share of the
//! wealth that is really held. A negligible fill opens no position. The positions give the rows and the
//! count of trades. They also tell the ceilings whether the run sold short, topped a short up, or ended
//! open.

use super::ledger::Ledger;
use super::stakes::Stakes;
use crate::error::{Error, reserved};

/// What is left of a position is dust if it is under this much of the position's largest share.
const DUST: f64 = 0.01;

pub struct Position {
    /// The numbers of its first deal and its last.
    pub first: usize,
    pub last: usize,
    /// 1 or -1.
    pub side: f64,
    /// All the units that it added, over the most that it held.
    pub trades: f64,
    /// The highest that its deals set.
    pub stake: f64,
    /// Whether a fill that is not negligible added to it, on a later bar than its first.
    pub was_topped_up: bool,
}

/// Some units, and the share of the wealth that they are worth.
#[derive(Clone, Copy, Default)]
struct Held {
    units: f64,
    share: f64,
}

/// A position that is still open.
struct Open {
    first: usize,
    side: f64,
    /// What was held just before it.
    dust: Held,
    largest_share: f64,
    highest_stake: f64,
    most_units: f64,
    units_added_again: f64,
    was_topped_up: bool,
}

/// In time order. The closing deal ends any that is still open.
pub fn find(ledger: &Ledger, stakes: &Stakes) -> Result<Vec<Position>, Error> {
    let mut positions = reserved(ledger.count_of_adds())?;
    let mut open: Option<Open> = None;
    // Dust that is only rebalanced is still dust. It has to double, or to outgrow its bound.
    let mut least_to_open = 0.0;
    let mut stake_before = 0.0;
    for (number, (deal, &stake)) in ledger.deals.iter().zip(&stakes.after).enumerate() {
        let held = |units: f64, wealth: f64, stake: f64| {
            // Near ruin a share has no bound, and beside that the whole position would seem dust.
            let share = units.abs() * deal.price / ledger.or_cash(wealth);
            let share = share.min(stake.max(1.0));
            Held { units, share }
        };
        let before = held(deal.units_before, deal.wealth(), stake_before);
        let after = held(deal.units_after(), deal.wealth() - deal.fee, stake);
        stake_before = stake;
        let counts = !stakes.is_negligible[number];

        let Some(position) = &mut open else {
            if counts && deal.adds() && after.share >= least_to_open {
                open = Some(Open::new(number, before, after, stake));
            }
            continue;
        };
        position.largest_share = position.largest_share.max(before.share);
        if deal.size * position.side > 0.0 {
            position.add(before, after, stake);
            position.was_topped_up |= counts && deal.bar > ledger.deals[position.first].bar;
        } else if position.is_dust(after) {
            positions.push(position.closed(number));
            least_to_open = f64::min(2.0 * after.share, DUST * position.largest_share);
            open = None;
        } else if after.units * position.side < 0.0 {
            positions.push(position.closed(number));
            open = counts.then(|| Open::new(number, Held::default(), after, stake));
        }
    }
    Ok(positions)
}

impl Open {
    fn new(first: usize, dust: Held, held: Held, stake: f64) -> Self {
        Self {
            first,
            side: held.units.signum(),
            dust,
            largest_share: held.share,
            highest_stake: stake,
            most_units: held.units.abs(),
            units_added_again: 0.0,
            was_topped_up: false,
        }
    }

    /// Fees that are paid in the asset leave more dust with each position, and it piles up. So units
    /// also count as dust if they are next to what was there before this position.
    fn is_dust(&self, held: Held) -> bool {
        if held.units == 0.0 || held.share < DUST * self.largest_share {
            return true;
        }
        let share_of_new_units = held.share * (1.0 - self.dust.units / held.units).abs();
        share_of_new_units < DUST * (self.largest_share - self.dust.share)
    }

    fn add(&mut self, before: Held, after: Held, stake: f64) {
        self.units_added_again += after.units.abs().min(self.most_units) - before.units.abs();
        self.most_units = self.most_units.max(after.units.abs());
        self.largest_share = self.largest_share.max(after.share);
        self.highest_stake = self.highest_stake.max(stake);
    }

    fn closed(&self, last: usize) -> Position {
        Position {
            first: self.first,
            last,
            side: self.side,
            trades: 1.0 + self.units_added_again / self.most_units,
            stake: self.highest_stake,
            was_topped_up: self.was_topped_up,
        }
    }
}
