//! A trade limit, priced as an extra fee.
//!
//! The best profit is concave in the number of trades: each further trade adds no
//! more than the one before. A sweep with a penalty therefore makes exactly the
//! trades that add more than the penalty. The search narrows two penalties, one
//! giving too many trades and one too few, until a sweep meets the limit or the
//! two are adjacent. Then all the trades in between add the same, and the two
//! plans are spliced.

use super::sweep::{self, Outcome};
use super::{Problem, splice};
use crate::pricing::{MAX_GAIN, Pricing};
use crate::{Error, Trade};

/// Guesses made before plain halving takes over, which ends within 59 more.
const GUESSES: u32 = 24;

/// The best profit, in units, with at most `limit` trades. `limit` is not 0.
pub fn profit<P: Pricing>(problem: &Problem<P>, limit: usize) -> Result<i128, Error> {
    let found = search(limit, |penalty| sweep::outcome(problem, penalty))?;
    Ok(match found {
        Found::Within(best) => best.outcome.profit,
        Found::Tie { few, .. } => {
            let more = (limit - few.outcome.trades) as i128;
            few.outcome.profit + more * i128::from(few.penalty)
        }
    })
}

/// The trades that earn [`profit`].
pub fn trades<P: Pricing>(
    problem: &Problem<P>,
    limit: usize,
    emit: impl FnMut(Trade),
) -> Result<(), Error> {
    match search(limit, |penalty| sweep::outcome(problem, penalty))? {
        Found::Within(best) => sweep::plan(problem, best.penalty)?.for_each(emit),
        Found::Tie { few, many } => {
            let more = limit - few.outcome.trades;
            let few = sweep::plan(problem, few.penalty)?;
            let many = sweep::plan(problem, many.penalty)?;
            splice::join(problem, few, many, more, emit);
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

pub fn search(
    limit: usize,
    mut sweep: impl FnMut(i64) -> Result<Outcome, Error>,
) -> Result<Found, Error> {
    let mut probe = |penalty| sweep(penalty).map(|outcome| Probe { penalty, outcome });
    let mut many = probe(0)?;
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
