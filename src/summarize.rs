//! Holds some strategies' positions against the best that their own numbers of trades could do.

use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::error::{Error, finite, reserved};
use crate::market::logarithm::{ln, ln_of_ratio};
use crate::rules::Rules;
use crate::slot::Slot;
use crate::summary::Summary;

/// `positions` has the bars of one strategy after those of another. They share one frontier.
pub fn write(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: &[f64],
    summaries: &mut [impl Slot<Summary>],
) -> Result<(), Error> {
    rules.check_unbounded()?;
    let call = OnDoubles::new(Backend::best(), bid, ask, rules);
    call.check()?;
    if bid.len().checked_mul(summaries.len()) != Some(positions.len()) {
        return Err(Error::UnequalLengths);
    }
    let mut results = reserved(summaries.len())?;
    for strategy in 0..summaries.len() {
        let own = &positions[strategy * bid.len()..][..bid.len()];
        let outcome = follow(bid, ask, rules, own).map_err(|_bar| Error::BadPosition)?;
        // Only compounding has ruin.
        if !rules.compound {
            finite(outcome.earned)?;
        }
        results.push(outcome);
    }

    let most_trades = results.iter().map(|own| own.trades).fold(0.0, f64::max);
    let frontier = call.frontier(most_trades.ceil() as usize + 1)?;
    for (slot, Outcome { trades, earned }) in summaries.iter_mut().zip(results) {
        // For 2.5 trades, the fair ceiling lies halfway between those for 2 and for 3.
        let [fewer, more] =
            [trades.floor(), trades.ceil()].map(|whole| frontier.at(whole as usize));
        let fair_ceiling = fewer + trades.fract() * (more - fewer);
        *slot = Slot::of(Summary::new(trades, earned, frontier.ceiling, fair_ceiling));
    }
    Ok(())
}

/// The three slices are equally long.
pub fn first_bad_position(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: &[f64],
) -> Option<usize> {
    for_each_move(bid, ask, rules, positions, |_, _| {}).err()
}

struct Outcome {
    /// The units that were opened.
    trades: f64,
    earned: f64,
}

/// It fails with the first bar that is at fault.
fn follow(bid: &[f64], ask: &[f64], rules: &Rules, positions: &[f64]) -> Result<Outcome, usize> {
    let (mut trades, mut earned) = (0.0, 0.0);
    let (mut held, mut last_price) = (0.0, 0.0);
    let fees_of_a_long = ln((1.0 - rules.fee_rate) / (1.0 + rules.fee_rate));
    for_each_move(bid, ask, rules, positions, |position, price| {
        // Each unit is dealt twice, and a fee is for both.
        let size = f64::abs(position - held);
        trades += size / 2.0;
        if !rules.compound {
            if held != 0.0 {
                earned += held * (price - last_price);
            }
            earned -= size * (rules.fee / 2.0 + rules.fee_rate * price.abs());
        } else if held > 0.0 {
            earned += ln_of_ratio(price, last_price) + fees_of_a_long;
        } else if held < 0.0 {
            earned += log_of_short(last_price, price, rules.fee_rate);
        }
        (held, last_price) = (position, price);
    })?;
    Ok(Outcome { trades, earned })
}

/// Visits each new position of one strategy, with the price at which it is taken. A position that is
/// left open closes on the last bar that has a price for that. It fails with the first bar at fault.
#[inline(always)]
fn for_each_move(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: &[f64],
    mut visit: impl FnMut(f64, f64),
) -> Result<(), usize> {
    let last_priced = |prices: &[f64]| prices.iter().rposition(|price| !price.is_nan());
    let [last_bid, last_ask] = [bid, ask].map(|prices| last_priced(prices).unwrap_or(0));
    let mut held = 0.0;
    for (bar, &given) in positions.iter().enumerate() {
        if given == held && bar < last_bid.min(last_ask) {
            continue;
        }
        if !is_allowed(given, rules) {
            return Err(bar);
        }
        let last_chance = if given > 0.0 { last_bid } else { last_ask };
        let position = if bar < last_chance { given } else { 0.0 };
        if position == held {
            continue;
        }
        let price = if position > held { ask[bar] } else { bid[bar] };
        if price.is_nan() {
            return Err(bar);
        }
        visit(position, price);
        held = position;
    }
    Ok(())
}

fn is_allowed(position: f64, rules: &Rules) -> bool {
    let lowest = if rules.allow_short { -1.0 } else { 0.0 };
    let is_whole = position == 0.0 || position.abs() == 1.0;
    (lowest..=1.0).contains(&position) && (is_whole || !rules.compound)
}

/// What a whole short earns when compounding, after its fees.
fn log_of_short(entry: f64, exit: f64, rate: f64) -> f64 {
    let multiple = 2.0 / (1.0 + rate) - exit / entry;
    match multiple > 0.0 {
        true => ln(multiple),
        false => f64::NEG_INFINITY,
    }
}
