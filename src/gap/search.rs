//! A trade limit under a gap, priced as an extra fee.
//!
//! Each further trade adds no more to the best profit than the one before. To see it,
//! take best plans with k - 1 and k + 1 trades. `splice` shows how to recut them into two
//! plans of k trades that together earn no less, so the best with k earns at least their mean.
//!
//! A sweep with a penalty on each trade therefore makes exactly the trades that add more
//! than the penalty. The search narrows two penalties, one giving too many trades and one
//! too few, until a sweep meets the limit or the two are adjacent. Then all the trades in
//! between add the same, and the two plans are spliced.

use super::sweep::{self, Outcome};
use super::units::{InUnits, MAX_GAIN, Units};
use super::{Problem, splice};
use crate::error::Error;
use crate::trade::Sink;

/// Guesses made before plain halving takes over, which ends within 59 more.
pub const GUESSES: u32 = 24;

/// The best profit with at most `limit` trades. `limit` is not 0.
pub fn profit<C: InUnits>(problem: &Problem<C>, limit: usize) -> Result<C::Profit, Error> {
    let sweep = &mut |penalty| sweep::outcome(problem, penalty);
    problem
        .units
        .profit(match search(limit, problem.units.margin(), sweep)? {
            Found::Within(best) => best.outcome.profit,
            Found::Tie { few, .. } => {
                let more = (limit - few.outcome.trades) as i128;
                few.outcome.profit + more * i128::from(few.penalty)
            }
        })
}

/// Emits the trades that earn [`profit`].
pub fn trades<C: InUnits>(
    problem: &Problem<C>,
    limit: Option<usize>,
    emit: Sink,
) -> Result<(), Error> {
    let (margin, plan) = (problem.units.margin(), |penalty| {
        sweep::plan(problem, penalty)
    });
    let Some(limit) = limit else {
        return plan(margin).map(|plan| plan.emit(emit));
    };
    match search(limit, margin, &mut |penalty| {
        sweep::outcome(problem, penalty)
    })? {
        Found::Within(best) => plan(best.penalty)?.emit(emit),
        Found::Tie { few, many } => {
            let more = limit - few.outcome.trades;
            let best = &|bars| splice::best_within(problem, bars);
            splice::join(best, plan(few.penalty)?, plan(many.penalty)?, more, emit);
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub struct Probe {
    penalty: i64,
    outcome: Outcome,
}

pub enum Found {
    Within(Probe),
    /// Each trade that `many` has over `few` adds `few.penalty`.
    Tie {
        few: Probe,
        many: Probe,
    },
}

/// Tries no penalty below `least`.
#[inline(never)]
pub fn search(
    limit: usize,
    least: i64,
    sweep: &mut dyn FnMut(i64) -> Result<Outcome, Error>,
) -> Result<Found, Error> {
    let mut probe = |penalty| sweep(penalty).map(|outcome| Probe { penalty, outcome });
    let mut many = probe(least)?;
    if many.outcome.trades <= limit {
        return Ok(Found::Within(many));
    }
    let mut few = Probe {
        penalty: MAX_GAIN,
        outcome: Outcome {
            profit: 0,
            trades: 0,
        },
    };
    let mut passes = 0;
    while few.penalty - many.penalty > 1 {
        let penalty = if passes < GUESSES {
            guess(few, many).clamp(many.penalty + 1, few.penalty - 1)
        } else {
            many.penalty.midpoint(few.penalty)
        };
        passes += 1;
        let next = probe(penalty)?;
        match next.outcome.trades {
            trades if trades > limit => many = next,
            trades if trades < limit => few = next,
            _ => return Ok(Found::Within(next)),
        }
    }
    Ok(Found::Tie { few, many })
}

/// What the trades between the two plans add on average.
fn guess(few: Probe, many: Probe) -> i64 {
    let trades = (many.outcome.trades - few.outcome.trades) as i128;
    ((many.outcome.profit - few.outcome.profit) / trades) as i64
}
