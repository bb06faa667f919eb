//! Grades a finished run by its fills.
//!
//! A run is the closes of some assets, the fills that were made in them, and the cash that they
//! share. Each step is a plain loop:
//!
//! | file | what it finds |
//! | --- | --- |
//! | `books` | The wealth at each fill, with all the assets in one loop |
//! | `ledger` | Each asset's own deals, with that wealth beside them |
//! | `stakes` | The shares of its wealth that the run chose to risk |
//! | `positions` | Where each position starts and ends, and the count of trades |
//! | `quotes` | The prices at which hindsight may deal |
//! | `ceilings` | What the stakes could have earned on the best trades |
//! | `rows` | Each position beside its best entry and its best exit |

mod account;
mod books;
mod ceilings;
mod fill;
mod ledger;
mod positions;
mod quotes;
mod rows;
mod stakes;

pub use account::Account;
pub use fill::{Fill, first_bad_fill};
pub use rows::GradedTrade;

use crate::error::{Error, finite};
use crate::market;
use crate::summary::Summary;
use books::Books;
use ceilings::Shorts;
use positions::Position;
use quotes::Quotes;
use stakes::Stakes;

/// A run's closes and fills, which have been checked.
#[derive(Clone, Copy)]
pub struct History<'a> {
    /// Those of one asset after those of another.
    closes: &'a [f64],
    bars: usize,
    fills: &'a [Fill],
}

impl<'a> History<'a> {
    pub fn new(closes: &'a [f64], assets: usize, fills: &'a [Fill]) -> Result<Self, Error> {
        let bars = closes.len().checked_div(assets).unwrap_or(0);
        if bars * assets != closes.len() {
            return Err(Error::UnequalLengths);
        }
        market::check_series(closes, true)?;
        match first_bad_fill(bars, assets, fills) {
            Some(_) => Err(Error::BadFill),
            None => Ok(Self {
                closes,
                bars,
                fills,
            }),
        }
    }

    pub fn grade(self, account: &Account) -> Result<Summary, Error> {
        let [trades, earned, ceiling, fair_ceiling] = self.unraised_grade(account)?;
        Ok(Summary::new(trades, earned, ceiling, fair_ceiling))
    }

    /// The first four numbers of the grade, before the ceilings are raised to what was earned.
    pub fn unraised_grade(self, account: &Account) -> Result<[f64; 4], Error> {
        let (ledgers, last_wealth) = ledger::of_assets(self, account)?;
        let (mut trades, mut saved, mut ceiling, mut fair_ceiling) = (0.0, 0.0, 0.0, 0.0);
        for ledger in &ledgers {
            let stakes = Stakes::of(ledger)?;
            let positions = positions::find(ledger, &stakes)?;
            trades = positions
                .iter()
                .fold(trades, |sum, position| sum + position.trades);
            saved += ledger.saved_by(ledger.fills());

            let shorts = shorts_for(&positions, account);
            let quotes = Quotes::of(ledger, &stakes, &positions)?;
            drop(positions);
            let own = ceilings::of(quotes, &stakes.descending()?, ledger.fee_rate, shorts)?;
            ceiling += own.ceiling;
            fair_ceiling += own.fair_ceiling;
        }
        let earned = ledger::log_of_growth(account.cash, last_wealth, saved);
        Ok([finite(trades)?, earned, finite(ceiling)?, fair_ceiling])
    }

    /// The positions of one asset after those of another.
    pub fn graded_trades(self, account: &Account) -> Result<Vec<GradedTrade>, Error> {
        let mut rows = Vec::new();
        let (ledgers, _) = ledger::of_assets(self, account)?;
        for ledger in ledgers {
            let positions = positions::find(&ledger, &Stakes::of(&ledger)?)?;
            rows::append(&ledger, &positions, &mut rows)?;
        }
        Ok(rows)
    }

    /// The least cash with which the wealth covers all that is held, after each fill that adds.
    pub fn least_cash(self) -> Result<f64, Error> {
        let mut books = Books::new(self, 0.0)?;
        let mut least = 0.0_f64;
        while let Some((asset, deal)) = books.next_deal()? {
            if deal.adds() {
                least = least.max(finite(books.cash_lacking(asset))?);
            }
        }
        Ok(if least > 0.0 { least } else { 1.0 })
    }

    /// With no bars, there is no asset to speak of.
    fn assets(self) -> usize {
        self.closes.len().checked_div(self.bars).unwrap_or(0)
    }

    fn closes_of(self, asset: usize) -> &'a [f64] {
        &self.closes[asset * self.bars..][..self.bars]
    }
}

/// Hindsight may do on an asset's short side what the run did.
fn shorts_for(positions: &[Position], account: &Account) -> Shorts {
    let mut shorts = positions.iter().filter(|position| position.side < 0.0);
    if shorts.clone().any(|short| short.was_topped_up) {
        Shorts::ToppedUp
    } else if account.allow_short || shorts.next().is_some() {
        Shorts::Whole
    } else {
        Shorts::None
    }
}
