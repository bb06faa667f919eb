//! Joins two plans that are both best at one penalty into one with a count between theirs.
//!
//! Cut each plan into spans, from one entry to the next. Counting `more` spans ahead
//! in the longer plan, one of its spans must fall inside the shorter plan's. Swapping
//! the ends of two nested spans loses nothing, so the longer plan up to there, the
//! best trade between, and the rest of the shorter plan are again a best plan.

use super::sweep::Plan;
use super::{Problem, single};
use crate::Trade;
use crate::pricing::Pricing;

/// Emits a best plan with `more` trades than `few`, and fewer than `many`.
pub fn join<P: Pricing>(
    problem: &Problem<P>,
    mut few: Plan,
    many: Plan,
    more: usize,
    mut emit: impl FnMut(Trade),
) {
    let mut many = many.peekable();
    many.by_ref().take(more).for_each(&mut emit);
    if few.next().is_none() {
        return;
    }
    while let Some(trade) = many.next() {
        let resume = few.next();
        if let (Some(ahead), Some(resume)) = (many.peek(), resume)
            && ahead.entry > resume.entry
        {
            emit(trade);
            continue;
        }
        let end = resume.map_or(problem.prices.len(), |next| next.entry + 1 - problem.gap);
        let (_, between) = single::best(problem, trade.entry..end);
        return between.into_iter().chain(resume).chain(few).for_each(emit);
    }
}
