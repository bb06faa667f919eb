//! One asset's deals, and the fees that they pay.

use super::books::{Books, Deal};
use super::{Account, History};
use crate::error::{Error, filled, reserved};
use crate::market::logarithm::ln_of_ratio;

/// A ceiling takes rates from 0 to below 1, but rebates and fixed fees can pass either end.
const HIGHEST_RATE: f64 = 0.999;

/// An asset that has at least one fill.
pub struct Ledger<'a> {
    pub asset: usize,
    pub closes: &'a [f64],
    /// Its fills, and then one more deal that closes whatever is still held.
    pub deals: Vec<Deal>,
    /// What the ceilings pay.
    pub fee_rate: f64,
    account: Account,
}

/// A ledger for each asset that was traded, and the run's last wealth.
pub fn of_assets<'a>(
    history: History<'a>,
    account: &Account,
) -> Result<(Vec<Ledger<'a>>, f64), Error> {
    account.check()?;
    let mut books = Books::new(history, account.cash)?;
    let mut by_asset = room_for_deals(history)?;
    while let Some((asset, deal)) = books.next_deal()? {
        by_asset[asset].push(deal);
    }
    let last_wealth = books.end()?;

    let mut ledgers = reserved(by_asset.iter().filter(|deals| !deals.is_empty()).count())?;
    for (asset, mut deals) in by_asset.into_iter().enumerate() {
        let Some(last_fill) = deals.last() else {
            continue;
        };
        let fee_rate = account.fee_rate.unwrap_or_else(|| average_rate(&deals));
        deals.push(books.closing(asset, last_fill.bar)?);
        ledgers.push(Ledger {
            asset,
            closes: history.closes_of(asset),
            deals,
            fee_rate,
            account: *account,
        });
    }
    Ok((ledgers, last_wealth))
}

/// An empty list for each asset, which its deals will not outgrow.
fn room_for_deals(history: History) -> Result<Vec<Vec<Deal>>, Error> {
    let mut counts = filled(0, history.assets())?;
    for fill in history.fills.iter().filter(|fill| fill.is_deal()) {
        counts[fill.asset] += 1;
    }
    let mut by_asset = reserved(counts.len())?;
    for count in counts {
        by_asset.push(reserved(if count > 0 { count + 1 } else { 0 })?);
    }
    Ok(by_asset)
}

/// The fees as a share of the value that was dealt.
///
/// Both are taken relative to the wealth at each fill, because wealth compounds. A fixed fee that
/// was paid while the run was poor then weighs as much as it did in the run.
fn average_rate(fills: &[Deal]) -> f64 {
    let (mut fees, mut dealt) = (0.0, 0.0);
    for fill in fills.iter().filter(|fill| fill.wealth() > 0.0) {
        fees += fill.fee / fill.wealth();
        dealt += fill.value() / fill.wealth();
    }
    match fees > 0.0 {
        true => (fees / dealt).min(HIGHEST_RATE),
        false => 0.0,
    }
}

/// The log by which a wealth grew, plus what a replaced fee `saved`. Ruin is minus infinity.
pub fn log_of_growth(before: f64, after: f64, saved: f64) -> f64 {
    match after > 0.0 && saved.is_finite() {
        true => ln_of_ratio(after, before) + saved,
        false => f64::NEG_INFINITY,
    }
}

impl Ledger<'_> {
    pub fn fills(&self) -> &[Deal] {
        &self.deals[..self.deals.len() - 1]
    }

    pub fn closing(&self) -> &Deal {
        &self.deals[self.deals.len() - 1]
    }

    /// How many of its fills add. It has no more rises than that, and no more positions.
    pub fn count_of_adds(&self) -> usize {
        self.fills().iter().filter(|fill| fill.adds()).count()
    }

    /// The end of the warm-up, or the bar of the first fill if that is earlier.
    pub fn first_bar(&self) -> usize {
        self.account.warm_up.min(self.deals[0].bar)
    }

    pub fn cash(&self) -> f64 {
        self.account.cash
    }

    /// What to take a share of. Where no wealth is left, the starting cash stands in for it.
    pub fn or_cash(&self, wealth: f64) -> f64 {
        match wealth > 0.0 {
            true => wealth,
            false => self.account.cash,
        }
    }

    /// The log that is gained if the account's `fee_rate` replaces a `share` of a deal's fee. The
    /// run is taken to go on at the same stakes, with that much more wealth or less. It is minus
    /// infinity if the new fee takes all the wealth.
    pub fn saved(&self, deal: &Deal, share: f64) -> f64 {
        let Some(fee_rate) = self.account.fee_rate else {
            return 0.0;
        };
        let saving = share * (deal.fee - fee_rate * deal.value());
        let wealth = self.or_cash(deal.wealth() - share * deal.fee);
        (saving / wealth).clamp(-1.0, f64::MAX).ln_1p()
    }

    /// As `saved`, for the whole fees of some deals.
    pub fn saved_by(&self, deals: &[Deal]) -> f64 {
        deals.iter().map(|deal| self.saved(deal, 1.0)).sum()
    }
}
