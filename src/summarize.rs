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
    follow(bid, ask, rules, positions).err()
}

struct Outcome {
    /// The units that were opened.
    trades: f64,
    earned: f64,
}

/// Follows one strategy, and closes it on the last bar. It fails with the first bar that is at fault.
fn follow(bid: &[f64], ask: &[f64], rules: &Rules, positions: &[f64]) -> Result<Outcome, usize> {
    let (mut trades, mut earned) = (0.0, 0.0);
    let (mut held, mut last_price) = (0.0, 0.0);
    for (bar, &given) in positions.iter().enumerate() {
        let position = if bar + 1 < positions.len() {
            given
        } else {
            0.0
        };
        if given != held && !is_allowed(given, rules) {
            return Err(bar);
        }
        if position == held {
            continue;
        }
        let price = if position > held { ask[bar] } else { bid[bar] };
        if price.is_nan() {
            return Err(bar);
        }

        // Each unit is dealt twice, and a fee is for both.
        let size = (position - held).abs();
        trades += size / 2.0;
        if held != 0.0 {
            earned += gain(held, last_price, price, rules);
        }
        if !rules.compound {
            earned -= size * (rules.fee / 2.0 + rules.fee_rate * price.abs());
        }
        (held, last_price) = (position, price);
    }
    Ok(Outcome { trades, earned })
}

fn is_allowed(position: f64, rules: &Rules) -> bool {
    let lowest = if rules.allow_short { -1.0 } else { 0.0 };
    let is_whole = position == 0.0 || position.abs() == 1.0;
    (lowest..=1.0).contains(&position) && (is_whole || !rules.compound)
}

/// What a position gains from one deal to the next. When compounding, that is a whole trade, and its
/// log is net of its fees.
fn gain(held: f64, first: f64, last: f64, rules: &Rules) -> f64 {
    let rate = rules.fee_rate;
    if !rules.compound {
        return held * (last - first);
    }
    if held > 0.0 {
        return ln_of_ratio(last, first) + ln((1.0 - rate) / (1.0 + rate));
    }
    let multiple = 2.0 / (1.0 + rate) - last / first;
    match multiple > 0.0 {
        true => ln(multiple),
        false => f64::NEG_INFINITY,
    }
}
