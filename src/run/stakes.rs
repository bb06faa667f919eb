//! The shares of its wealth that a run chose to risk on one asset.
//!
//! Only fills move the *stake*, and prices never do:
//!
//! - A fill that adds raises it by its value and its fee, over the wealth just before.
//! - A fill that reduces cuts it in proportion to the units. A reversal does both, and closes first.
//! - A fill that adds rises from the share of the wealth that is really held, if that is below the
//!   stake. So to make up for a fall in the price counts as staking again. It never lowers the stake.
//!
//! Each *rise* passes through some levels. The j-th largest stake is the total width of the levels
//! that at least j rises passed through. Stakes that go 0, 1, 0.25, 0.75, 0 give:
//!
//! ```text
//! levels          rises
//! 0    to 0.25        1
//! 0.25 to 0.75        2      so the largest stake is 1, and the second is 0.5
//! 0.75 to 1           1
//! ```

use super::books::Deal;
use super::ledger::Ledger;
use crate::error::{Error, filled, finite, reserved};

/// A fill is *negligible* if its share of the wealth is under this much of the largest stake.
const NEGLIGIBLE: f64 = 1e-6;
/// It is not once those in a row add up to this much of it, as the slices of a large order may.
const NOTICEABLE: f64 = 0.01;
/// Near ruin a stake has no bound. Beside any that is above this, real fills would seem negligible.
const HIGHEST_YARDSTICK: f64 = 100.0;

pub struct Stakes {
    /// The stake after each deal.
    pub after: Vec<f64>,
    /// For each deal.
    pub is_negligible: Vec<bool>,
    /// The level at which each rise starts, and that at which it ends.
    lows: Vec<f64>,
    highs: Vec<f64>,
}

impl Stakes {
    pub fn of(ledger: &Ledger) -> Result<Self, Error> {
        let most_rises = ledger.count_of_adds();
        let mut after = reserved(ledger.deals.len())?;
        let (mut lows, mut highs) = (reserved(most_rises)?, reserved(most_rises)?);

        let mut stake = 0.0;
        // The wealth just before the last rise, and the deal before this one if that added.
        let mut wealth = 0.0;
        let mut last_to_add: Option<&Deal> = None;
        for deal in &ledger.deals {
            let units_kept = deal.units_before.abs() - deal.units_closed();
            if deal.units_closed() > 0.0 {
                stake *= units_kept / deal.units_before.abs();
            }
            if deal.adds() {
                let closing_fee = deal.closing_share() * deal.fee;
                if !last_to_add.is_some_and(|last| are_one_order(last, deal)) {
                    wealth = ledger.or_cash(deal.wealth() - closing_fee);
                    let low = f64::min(stake, units_kept * deal.price / wealth);
                    lows.push(low);
                    highs.push(low);
                }
                let cost = deal.units_opened() * deal.price + (deal.fee - closing_fee);
                let last_rise = highs.len() - 1;
                highs[last_rise] += finite(cost / wealth)?.max(0.0);
                stake = stake.max(finite(highs[last_rise])?);
            }
            last_to_add = deal.adds().then_some(deal);
            after.push(stake);
        }
        let largest = after.iter().copied().fold(0.0, f64::max);
        Ok(Self {
            after,
            is_negligible: negligible_deals(ledger, largest.min(HIGHEST_YARDSTICK))?,
            lows,
            highs,
        })
    }

    /// The largest stake, the second largest, and so on.
    pub fn descending(mut self) -> Result<Vec<f64>, Error> {
        self.lows.sort_unstable_by(f64::total_cmp);
        self.highs.sort_unstable_by(f64::total_cmp);

        // Going up the levels, `widths[j]` gathers those that exactly `j` rises pass through.
        let mut widths = filled(0.0, self.lows.len() + 1)?;
        let (mut level, mut rises) = (0.0, 0);
        let mut lows = self.lows.into_iter().peekable();
        for high in self.highs {
            while let Some(low) = lows.next_if(|&low| low <= high) {
                widths[rises] += low - level;
                (level, rises) = (low, rises + 1);
            }
            widths[rises] += high - level;
            (level, rises) = (high, rises - 1);
        }

        // From exactly so many rises to at least so many.
        for rises in (1..widths.len() - 1).rev() {
            widths[rises] += widths[rises + 1];
        }
        widths.remove(0);
        widths.retain(|&width| width > 0.0);
        Ok(widths)
    }
}

fn negligible_deals(ledger: &Ledger, largest_stake: f64) -> Result<Vec<bool>, Error> {
    let mut marks = reserved(ledger.deals.len())?;
    let mut in_a_row = 0.0_f64;
    for deal in &ledger.deals {
        let share = deal.size * deal.price / ledger.or_cash(deal.wealth());
        in_a_row += share;
        let is_negligible =
            share.abs() < NEGLIGIBLE * largest_stake && in_a_row.abs() < NOTICEABLE * largest_stake;
        if !is_negligible {
            in_a_row = 0.0;
        }
        marks.push(is_negligible);
    }
    Ok(marks)
}

/// Two purchases in a row, or two sales, on one bar and at one price. They make one rise, because
/// the fee of the first would otherwise count as a loss that the second makes up for.
fn are_one_order(first: &Deal, second: &Deal) -> bool {
    let has_one_direction = (first.size > 0.0) == (second.size > 0.0);
    first.bar == second.bar && first.price == second.price && has_one_direction
}
