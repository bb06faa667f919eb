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
//!
//! A short gap changes little in which of a few trades are best. So it then first tries some
//! *hints*: the gains of the swings that a limit without a gap would end on.

use super::quanta::{InQuanta, MAX_GAIN, Quanta};
use super::sweep::{self, Outcome};
use super::{Problem, splice};
use crate::engine::swings;
use crate::error::Error;
use crate::trade::Sink;

/// Guesses made before plain halving takes over, which ends within 59 more.
pub const GUESSES: u32 = 24;

/// The best profit with any number of trades.
pub fn unlimited_profit<C: InQuanta>(problem: &Problem<C>) -> Result<C::Profit, Error> {
    let outcome = sweep::outcome(problem, problem.quanta.margin())?;
    problem.quanta.profit(outcome.profit)
}

#[derive(Clone, Copy)]
pub struct Probe {
    penalty: i64,
    outcome: Outcome,
}

#[derive(Clone, Copy)]
pub enum Found {
    /// The limit does not bind.
    Unlimited(Probe),
    /// This penalty gives just as many trades as the limit allows.
    Exact(Probe),
    /// Each trade that `many` has over `few` adds `few.penalty`.
    Tie { few: Probe, many: Probe },
}

impl Found {
    pub fn profit<C: InQuanta>(
        self,
        problem: &Problem<C>,
        limit: usize,
    ) -> Result<C::Profit, Error> {
        problem.quanta.profit(match self {
            Self::Unlimited(best) | Self::Exact(best) => best.outcome.profit,
            Self::Tie { few, .. } => {
                let more = (limit - few.outcome.trades) as i128;
                few.outcome.profit + more * i128::from(few.penalty)
            }
        })
    }

    /// Emits the trades that earn that profit.
    pub fn emit<C: InQuanta>(
        self,
        problem: &Problem<C>,
        limit: usize,
        emit: Sink,
    ) -> Result<(), Error> {
        let plan = |probe: Probe| sweep::plan(problem, probe.penalty);
        match self {
            Self::Unlimited(best) | Self::Exact(best) => plan(best)?.emit(emit),
            Self::Tie { few, many } => {
                let more = limit - few.outcome.trades;
                let best = &|bars| splice::best_within(problem, bars);
                splice::join(best, plan(few)?, plan(many)?, more, emit);
            }
        }
        Ok(())
    }
}

/// Searches for the best plan with at most `limit` trades. `limit` is not 0.
pub fn find<C: InQuanta>(problem: &Problem<C>, limit: usize) -> Result<Found, Error> {
    let Problem { market, quanta, .. } = problem;
    let mut hints = [0; 3];
    if hints_pay(problem, limit) {
        // The first swing that is left out, and then one some way to either side.
        let (way, at) = (2 + limit / 32, |bar| {
            quanta.buy_and_sell(market.bid[bar], market.ask[bar])
        });
        let mut largest = swings::shortlist(market, limit + way + 1)?;
        let mut gain = |rank| {
            let swing = largest.ranked(rank);
            swing.map_or(0, |[sold, bought]| at(sold).1 - at(bought).0 - quanta.fee())
        };
        hints = [
            gain(limit),
            gain(limit + way) - 1,
            gain(limit.saturating_sub(way)),
        ];
    }
    search(limit, quanta.margin(), hints, &mut |penalty| {
        sweep::outcome(problem, penalty)
    })
}

/// Hints save up to five sixths of the time where the gaps take a small share of the bars, and can
/// double it elsewhere. With shorts a gap changes every reversal, so that share is much smaller.
/// Both shares are where the two ways took about as long, on walks of 10^4 to 10^6 bars.
fn hints_pay<C: InQuanta>(problem: &Problem<C>, limit: usize) -> bool {
    let one_in = if problem.market.shorts { 256 } else { 16 };
    limit.saturating_mul(problem.gap.max(1)) < problem.market.len() / one_in
}

/// Tries any `hints` that may help first, and no penalty below `least`.
#[inline(never)]
pub fn search(
    limit: usize,
    least: i64,
    hints: [i64; 3],
    sweep: &mut dyn FnMut(i64) -> Result<Outcome, Error>,
) -> Result<Found, Error> {
    // Neither has been tried. `least` comes after the hints, so that guesses have a real `many`.
    let outcome = Outcome {
        profit: 0,
        trades: 0,
    };
    let [mut many, mut few] = [least - 1, MAX_GAIN].map(|penalty| Probe { penalty, outcome });
    let (mut hints, mut passes) = (hints.into_iter().chain([least]), 0);
    while few.penalty - many.penalty > 1 {
        let untried = many.penalty + 1..few.penalty;
        let penalty = match hints.find(|hint| untried.contains(hint)) {
            Some(hint) => hint,
            None if passes < GUESSES => guess(few, many).clamp(untried.start, untried.end - 1),
            None => many.penalty.midpoint(few.penalty),
        };
        passes += 1;
        let next = Probe {
            penalty,
            outcome: sweep(penalty)?,
        };
        match next.outcome.trades {
            trades if trades > limit => many = next,
            _ if penalty == least => return Ok(Found::Unlimited(next)),
            trades if trades < limit => few = next,
            _ => return Ok(Found::Exact(next)),
        }
    }
    Ok(Found::Tie { few, many })
}

/// What the trades between the two plans add on average.
fn guess(few: Probe, many: Probe) -> i64 {
    let trades = (many.outcome.trades - few.outcome.trades) as i128;
    ((many.outcome.profit - few.outcome.profit) / trades) as i64
}
