//! What a run's own stakes could have earned on one asset's best trades.
//!
//! The j-th best trade is what the j-th step of the frontier of the quotes adds, and it gets the j-th
//! largest stake. No other way to place those stakes on whole positions earns more. That is because
//! the best j trades of any plan earn no more than the first j steps, and a larger stake makes more of
//! any gain.
//!
//! A whole short can at most double its stake, but one that is topped up as the price falls has no
//! such bound. Kept at a stake s, it comes near s times the log of the fall. So where the run topped up
//! a short, hindsight may too, and the frontier is that of the logs of the quotes. A long that is
//! merely held gains more than s times its log, as its share grows. That surplus is added, for the
//! steps of the frontier without shorts.

use super::quotes::Quotes;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::error::Error;
use crate::frontier::Frontier;
use crate::market::logarithm::ln;
use crate::rules::Rules;

/// What hindsight may do on the short side.
#[derive(Clone, Copy, PartialEq)]
pub enum Shorts {
    None,
    Whole,
    ToppedUp,
}

pub struct Ceilings {
    pub ceiling: f64,
    pub fair_ceiling: f64,
}

/// The `stakes` come largest first.
pub fn of(
    quotes: Quotes,
    stakes: &[f64],
    fee_rate: f64,
    shorts: Shorts,
) -> Result<Ceilings, Error> {
    let frontier_of = |quotes: &Quotes, rules: Rules| {
        OnDoubles::new(Backend::best(), &quotes.bid, &quotes.ask, &rules).frontier(stakes.len() + 1)
    };
    let (frontier, fair_ceiling);
    if shorts == Shorts::ToppedUp {
        let logs = quotes.into_logs();
        let rules = Rules::new().fee(ln((1.0 + fee_rate) / (1.0 - fee_rate)));
        let longs = frontier_of(&logs, rules)?;
        let surplus = sum_over(stakes, &longs, |stake, gain| {
            at_stake(stake, gain) - stake * gain
        });
        drop(longs);
        frontier = frontier_of(&logs, rules.allow_short(true))?;
        fair_ceiling = sum_over(stakes, &frontier, |stake, gain| stake * gain) + surplus;
    } else {
        let rules = Rules::new().compound(true).fee_rate(fee_rate);
        frontier = frontier_of(&quotes, rules.allow_short(shorts == Shorts::Whole))?;
        fair_ceiling = sum_over(stakes, &frontier, at_stake);
    }
    let largest_stake = stakes.first().copied().unwrap_or(0.0);
    Ok(Ceilings {
        ceiling: f64::max(largest_stake * frontier.ceiling, fair_ceiling),
        fair_ceiling,
    })
}

/// Adds up what each stake `earns` on its own step of a frontier.
fn sum_over(stakes: &[f64], frontier: &Frontier, earns: impl Fn(f64, f64) -> f64) -> f64 {
    let mut total = 0.0;
    for (rank, &stake) in stakes.iter().enumerate() {
        total += earns(stake, frontier.at(rank + 1) - frontier.at(rank));
    }
    total
}

/// The most that a stake earns on a trade whose log is `gain` when all-in.
fn at_stake(stake: f64, gain: f64) -> f64 {
    // On credit, a run can come near this by staking its gains again as the price moves.
    if stake >= 1.0 {
        return stake * gain;
    }
    let growth = gain.exp_m1();
    match growth.is_finite() {
        true => (stake * growth).ln_1p(),
        false => gain + (stake + (-gain).exp()).ln(),
    }
}
