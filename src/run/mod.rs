//! Grades a finished run by its fills.
//!
//! A run is the closes of some assets, the fills that were made in them, and the cash that they
//! share. Each step is a plain loop:
//!
//! | file | what it finds |
//! | --- | --- |
//! | `books` | The wealth at each fill, with all the assets in one loop |
//! | `ledger` | Each asset's own deals, with that wealth beside them, and what the run earned |
//! | `stakes` | The shares of its wealth that the run chose to risk |
//! | `ceilings` | What those stakes could have earned on the best trades |
//! | `positions` | Where each position starts and ends, and the count of trades |
//! | `rows` | Each position beside its best entry and its best exit |

mod account;
mod books;
mod ceilings;
mod fill;
mod ledger;
mod positions;
mod rows;
mod stakes;

pub use account::Account;
pub use fill::{Fill, first_bad_fill};
pub use rows::GradedTrade;

use crate::error::{Error, finite};
use crate::market;
use crate::summary::Summary;
use books::Books;
use stakes::Stakes;

/// Closes and fills that have been checked.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Those of one asset after those of another.
    closes: &'a [f64],
    bars: usize,
    fills: &'a [Fill],
}

impl<'a> Run<'a> {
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
        let ledgers = ledger::of_assets(self, account)?;
        let (mut trades, mut ceiling, mut fair_ceiling) = (0.0, 0.0, 0.0);
        for ledger in &ledgers {
            let stakes = Stakes::of(ledger)?;
            let mut allow_short = account.allow_short;
            for position in positions::find(ledger, &stakes)? {
                trades += position.trades;
                allow_short |= position.side < 0.0;
            }
            let own = ceilings::of(ledger, stakes, allow_short)?;
            ceiling += own.ceiling;
            fair_ceiling += own.fair_ceiling;
        }
        let earned = ledger::earned(&ledgers)?;
        Ok([finite(trades)?, earned, finite(ceiling)?, fair_ceiling])
    }

    /// The positions of one asset after those of another.
    pub fn graded_trades(self, account: &Account) -> Result<Vec<GradedTrade>, Error> {
        let mut rows = Vec::new();
        for ledger in ledger::of_assets(self, account)? {
            let positions = positions::find(&ledger, &Stakes::of(&ledger)?)?;
            rows::append(&ledger, &positions, &mut rows)?;
        }
        Ok(rows)
    }

    /// The least cash with which the wealth covers all that is held, after each fill that adds.
    pub fn least_cash(self) -> Result<f64, Error> {
        let mut books = Books::new(self, 0.0)?;
        let mut least = 0.0_f64;
        for fill in self.fills() {
            if books.enter(fill)?.adds() {
                least = least.max(finite(books.cash_lacking(fill))?);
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

    /// Those that dealt in something.
    fn fills(self) -> impl Iterator<Item = &'a Fill> {
        self.fills.iter().filter(|fill| fill.size != 0.0)
    }
}
