//! Finds the bar for which some prices or positions are refused.

use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::error::Error;
use crate::rules::Rules;
use crate::summarize::first_bad_position;

/// It fails with the error and the first bar that has that fault, or the number of bars if none has.
/// With positions, it refuses what a summary of them would.
pub fn check(
    bid: &[f64],
    ask: &[f64],
    rules: &Rules,
    positions: Option<&[f64]>,
) -> Result<(), (Error, usize)> {
    let with_its_bar = |error| (error, first_bad_price(bid, ask, error).unwrap_or(bid.len()));
    if positions.is_some() {
        rules.check_unbounded().map_err(with_its_bar)?;
    }
    let call = OnDoubles::new(Backend::best(), bid, ask, rules);
    call.check().map_err(with_its_bar)?;
    let Some(positions) = positions else {
        return Ok(());
    };
    if positions.len() != bid.len() {
        return Err(with_its_bar(Error::UnequalLengths));
    }
    match first_bad_position(bid, ask, rules, positions) {
        Some(bar) => Err((Error::BadPosition, bar)),
        None => Ok(()),
    }
}

fn first_bad_price(bid: &[f64], ask: &[f64], error: Error) -> Option<usize> {
    let has_the_fault: fn(f64, f64) -> bool = match error {
        Error::InfinitePrice => |bid, ask| bid.is_infinite() || ask.is_infinite(),
        Error::NonPositivePrice => |bid, ask| bid <= 0.0 || ask <= 0.0,
        Error::CrossedQuote => |bid, ask| bid > ask,
        _ => return None,
    };
    let mut quotes = bid.iter().zip(ask);
    quotes.position(|(&bid, &ask)| has_the_fault(bid, ask))
}
