//! What a run's own stakes could have earned on one asset's best trades.
//!
//! Hindsight may deal at the closes, and at the run's own fills. Each fill becomes an extra quote
//! before the close of its bar. A purchase has only an ask there, and a sale only a bid. A stop that
//! buys at 100 and sells at 96 within bar 1 gives:
//!
//! ```text
//! bar      0  fill  fill   1   2
//! bid    100     .    96  97  98
//! ask    100   100     .  97  98
//! ```
//!
//! A run that is always all-in is then one of the plans on those quotes. The j-th best trade is what
//! the j-th step of their frontier adds, and it gets the j-th largest stake. No other way to place
//! those stakes on whole positions earns more. That is because the best j trades of any plan earn
//! no more than the first j steps, and a larger stake makes more of any gain.

use super::books::Deal;
use super::ledger::Ledger;
use super::stakes::Stakes;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::error::{Error, reserved};
use crate::rules::Rules;

/// A fill at the close gets no quote if it deals in less than this share of the wealth. Its price is
/// there already. But a second quote would let a plan of any size cover a short, and sell it again.
const NEXT_TO_NOTHING: f64 = 1e-6;

pub struct Ceilings {
    pub ceiling: f64,
    pub fair_ceiling: f64,
}

pub fn of(ledger: &Ledger, stakes: Stakes, allow_short: bool) -> Result<Ceilings, Error> {
    let stakes = stakes.descending()?;
    let Quotes { bid, ask } = Quotes::of(ledger)?;
    let compounding = Rules::new().compound(true).fee_rate(ledger.fee_rate);
    let rules = compounding.allow_short(allow_short);
    let frontier =
        OnDoubles::new(Backend::best(), &bid, &ask, &rules).frontier(stakes.len() + 1)?;

    let mut fair_ceiling = 0.0;
    for (rank, &stake) in stakes.iter().enumerate() {
        fair_ceiling += at_stake(stake, frontier.at(rank + 1) - frontier.at(rank));
    }
    let largest_stake = stakes.first().copied().unwrap_or(0.0);
    Ok(Ceilings {
        ceiling: f64::max(largest_stake * frontier.ceiling, fair_ceiling),
        fair_ceiling,
    })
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

struct Quotes {
    bid: Vec<f64>,
    ask: Vec<f64>,
}

impl Quotes {
    fn of(ledger: &Ledger) -> Result<Self, Error> {
        let mut next_bar = ledger.first_bar();
        let most = ledger.closes.len() - next_bar + ledger.deals.len();
        let (bid, ask) = (reserved(most)?, reserved(most)?);
        let mut quotes = Self { bid, ask };
        for fill in ledger.fills() {
            quotes.add_on_both_sides(&ledger.closes[next_bar..fill.bar]);
            next_bar = fill.bar;
            let least_value = NEXT_TO_NOTHING * ledger.or_cash(fill.wealth());
            if fill.price != ledger.closes[fill.bar] || fill.value() >= least_value {
                quotes.add_on_its_side(fill);
            }
        }
        quotes.add_on_both_sides(&ledger.closes[next_bar..]);
        // What is still open may close at the price of a fill, which has only one side so far.
        let closing = ledger.closing();
        if closing.size != 0.0 {
            quotes.add_on_both_sides(&[closing.price]);
        }
        Ok(quotes)
    }

    fn add_on_both_sides(&mut self, prices: &[f64]) {
        self.bid.extend_from_slice(prices);
        self.ask.extend_from_slice(prices);
    }

    fn add_on_its_side(&mut self, fill: &Deal) {
        let (bid, ask) = match fill.size > 0.0 {
            true => (f64::NAN, fill.price),
            false => (fill.price, f64::NAN),
        };
        self.bid.push(bid);
        self.ask.push(ask);
    }
}
