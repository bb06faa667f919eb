//! Each position of a run, beside the entry and the exit that hindsight would have chosen.

use super::books::Deal;
use super::ledger::{Ledger, log_of_growth};
use super::positions::Position;
use crate::arch::Price;
use crate::error::{Error, finite};
use crate::market::logarithm::ln_of_ratio;

/// One position of a run. A position runs from flat to flat, or to a reversal. A fill that leaves
/// under a hundredth of its largest share of the wealth ends it too, and what is left is dust.
///
/// The best prices are chosen from the closes, and from the run's own fills on the side that dealt.
/// A fill comes before the close of its bar. On a tie, the bar nearest the run's own wins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct GradedTrade {
    /// The asset that was held.
    pub asset: usize,
    /// The bar of its first fill.
    pub entry: usize,
    /// The bar of its last fill, or that of the latest price if it is still open.
    pub exit: usize,
    /// 1 for long, and -1 for short.
    pub side: isize,
    /// All the units that it added, over the most that it held. These add up to the grade's.
    pub trades: f64,
    /// log(1 + its profit / the wealth at its entry), with its asset's dust and payments until the
    /// next entry. An asset's first row also has those before it. For one asset, these add up to the
    /// grade's, unless the wealth ran out on the way.
    pub earned: f64,
    /// The bar of the best price to enter at, from the exit of the position before until its own.
    pub best_entry: usize,
    /// The bar of the best price to exit at, from its own entry until that of the next position.
    pub best_exit: usize,
    /// The log of the ratio by which the best entry beats `entry_price`.
    pub missed_at_entry: f64,
    /// The log of the ratio by which the best exit beats `exit_price`.
    pub missed_at_exit: f64,
    /// The highest stake that its fills set.
    pub stake: f64,
    /// The mean price of the units that it added.
    pub entry_price: f64,
    /// The mean price of the units that it closed.
    pub exit_price: f64,
}

/// Adds a row for each of an asset's positions.
pub fn append(
    ledger: &Ledger,
    positions: &[Position],
    rows: &mut Vec<GradedTrade>,
) -> Result<(), Error> {
    let room = rows.try_reserve(positions.len());
    room.map_err(|_| Error::NoMemory)?;
    let deals = &ledger.deals;
    for (number, position) in positions.iter().enumerate() {
        let &Position { first, last, .. } = position;
        let exit_before = positions[..number].last().map(|before| before.last);
        let entry_after = positions.get(number + 1).map(|after| after.first);

        // A reversal opens nothing for the position that it ends, and closes nothing of the next.
        let entry_price = mean_price(&deals[first..last], Deal::units_opened)?;
        let exit_price = mean_price(&deals[first + 1..=last], Deal::units_closed)?;
        let best_entry = Best::new(position.side, &deals[first]);
        let best_entry = best_entry.between(ledger, exit_before, Some(last));
        let best_exit = Best::new(-position.side, &deals[last]);
        let best_exit = best_exit.between(ledger, Some(first), entry_after);
        rows.push(GradedTrade {
            asset: ledger.asset,
            entry: deals[first].bar,
            exit: deals[last].bar,
            side: position.side as isize,
            trades: finite(position.trades)?,
            earned: earned(ledger, first, number == 0, entry_after)?,
            best_entry: best_entry.bar,
            best_exit: best_exit.bar,
            missed_at_entry: ln_of_ratio(entry_price, best_entry.price).abs(),
            missed_at_exit: ln_of_ratio(exit_price, best_exit.price).abs(),
            stake: position.stake,
            entry_price,
            exit_price,
        });
    }
    Ok(())
}

/// It moves from the first price towards each later one, so that a single price is not rounded.
fn mean_price(deals: &[Deal], units_of: fn(&Deal) -> f64) -> Result<f64, Error> {
    let (mut mean, mut total) = (0.0, 0.0);
    let (mut lowest, mut highest) = (f64::MAX, 0.0);
    for deal in deals.iter().filter(|deal| units_of(deal) > 0.0) {
        total = finite(total + units_of(deal))?;
        mean += (deal.price - mean) * (units_of(deal) / total);
        (lowest, highest) = (deal.price.min(lowest), deal.price.max(highest));
    }
    // Beside a wild price, rounding could leave that range.
    Ok(mean.max(lowest).min(highest))
}

/// What was earned from the deal that opens a position up to the one that opens the `next`, or to the
/// end. The part of a deal that closes belongs to the position before, if there is one.
fn earned(
    ledger: &Ledger,
    entry: usize,
    is_first: bool,
    next: Option<usize>,
) -> Result<f64, Error> {
    let own_after_closing = |deal: &Deal| deal.own - deal.closing_share() * deal.fee;
    let saved_in_closing = |deal: &Deal| ledger.saved(deal, deal.closing_share());
    let (fills, start) = (ledger.fills(), &ledger.deals[entry]);

    let (own_before, mut saved) = match is_first {
        true => (ledger.cash(), ledger.saved_by(&fills[..entry])),
        false => (own_after_closing(start), -saved_in_closing(start)),
    };
    saved += ledger.saved_by(&fills[entry..next.unwrap_or(fills.len())]);
    saved += next.map_or(0.0, |next| saved_in_closing(&fills[next]));
    let own_after = next.map_or(ledger.closing().own, |next| own_after_closing(&fills[next]));

    let wealth = own_before + start.others;
    let before = ledger.or_cash(wealth);
    let after = finite(own_after + start.others + (before - wealth))?;
    Ok(log_of_growth(before, after, saved))
}

/// The best price so far at which to buy or to sell.
struct Best {
    /// 1 to buy, and -1 to sell.
    direction: f64,
    own_bar: usize,
    bar: usize,
    price: f64,
}

impl Best {
    /// It starts from the run's own deal.
    fn new(direction: f64, own: &Deal) -> Self {
        Self {
            direction,
            own_bar: own.bar,
            bar: own.bar,
            price: own.price,
        }
    }

    /// Looks from one deal to another. `None` is the end of the warm-up, or the end of the run.
    fn between(mut self, ledger: &Ledger, from: Option<usize>, to: Option<usize>) -> Self {
        let fills = ledger.fills();
        let first_bar = from.map_or(ledger.first_bar(), |deal| ledger.deals[deal].bar);
        let last_fill = to.filter(|&deal| deal < fills.len());
        let end_bar = last_fill.map_or(ledger.closes.len(), |fill| fills[fill].bar);
        // The best close is found first, with no branch, so that few need to be offered.
        let closes = &ledger.closes[first_bar..end_bar];
        let cost = |price: f64| self.direction * price;
        let least_cost = closes
            .iter()
            .fold(cost(self.price), |least, &close| cost(close).lower(least));
        let best_price = cost(least_cost);
        for (bar, &close) in (first_bar..).zip(closes) {
            if close == best_price {
                self.offer(bar, close);
            }
        }
        for fill in &fills[from.unwrap_or(0)..=last_fill.unwrap_or(fills.len() - 1)] {
            if fill.size * self.direction > 0.0 {
                self.offer(fill.bar, fill.price);
            }
        }
        // What is still open is valued at the latest price, which serves either side.
        let closing = ledger.closing();
        if last_fill.is_none() && closing.size != 0.0 {
            self.offer(closing.bar, closing.price);
        }
        self
    }

    /// Of equal prices it keeps the nearest to the run's own bar, and then the earliest.
    fn offer(&mut self, bar: usize, price: f64) {
        let rank = |bar: usize| (bar.abs_diff(self.own_bar), bar);
        let is_better = self.direction * price < self.direction * self.price;
        if is_better || (price == self.price && rank(bar) < rank(self.bar)) {
            (self.bar, self.price) = (bar, price);
        }
    }
}
