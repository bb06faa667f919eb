//! Follows the wealth of a run through its fills.
//!
//! The *wealth* at a fill is the starting cash, plus the profit so far at that price, less the fees
//! so far. With 1,000 in cash and no fee:
//!
//! ```text
//! fill             units   profit so far   wealth
//! buy 10 at 100       10               0    1,000
//! sell 4 at 120        6             200    1,200
//! sell 6 at 110        0             140    1,140
//! ```
//!
//! A payment only changes the cash. Another asset that has a fill on the same bar is valued at its
//! latest such fill, or at its first if that is still to come, so that its close does not leak into
//! fills at the open. Any other is valued at that bar's close, or else at its latest price before.

use super::{Fill, History};
use crate::error::{Error, filled, finite};

/// Units under this share of a fill are only what rounding has left of a sum.
const ROUNDING: f64 = 1e-12;

/// A purchase or a sale, or the closing of what is still held at the end, with the account just
/// before it.
#[derive(Clone, Copy)]
pub struct Deal {
    pub bar: usize,
    pub price: f64,
    pub size: f64,
    pub fee: f64,
    pub units_before: f64,
    /// The starting cash, plus this asset's profit so far.
    pub own: f64,
    /// The profit of the other assets so far.
    pub others: f64,
}

impl Deal {
    /// Just before the deal.
    pub fn wealth(&self) -> f64 {
        self.own + self.others
    }

    /// What it bought or sold, in money.
    pub fn value(&self) -> f64 {
        self.size.abs() * self.price
    }

    pub fn units_after(&self) -> f64 {
        self.units_before + self.size
    }

    /// A reversal closes all that was held, and opens the rest of its size.
    pub fn units_closed(&self) -> f64 {
        match (self.units_before > 0.0) == (self.size > 0.0) {
            true => 0.0,
            false => self.size.abs().min(self.units_before.abs()),
        }
    }

    pub fn units_opened(&self) -> f64 {
        self.size.abs() - self.units_closed()
    }

    /// Whether it opens any units, as a reversal does too.
    pub fn adds(&self) -> bool {
        self.units_opened() > 0.0
    }

    /// The share of its size that closes. The same share of its fee pays for that.
    pub fn closing_share(&self) -> f64 {
        match self.adds() {
            true => self.units_closed() / self.size.abs(),
            false => 1.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Holding {
    /// The starting cash, less all that this asset's fills and payments took. A sum that starts from the cash
    /// keeps a last sale that brings next to nothing.
    balance: f64,
    units: f64,
    latest_price: f64,
}

impl Holding {
    /// The starting cash, plus its profit.
    fn own(&self) -> f64 {
        self.balance + self.units * self.latest_price
    }

    fn profit(&self, cash: f64) -> f64 {
        (self.balance - cash) + self.units * self.latest_price
    }

    /// What is held, long or short, in money.
    fn exposure(&self) -> f64 {
        self.units.abs() * self.latest_price
    }
}

pub struct Books<'a> {
    history: History<'a>,
    cash: f64,
    holdings: Vec<Holding>,
    /// Those that have not been entered yet.
    fills: &'a [Fill],
    /// That of the latest purchase or sale.
    bar: Option<usize>,
    /// Sums over all the holdings, so that a fill need not visit each.
    profit: f64,
    exposure: f64,
}

impl<'a> Books<'a> {
    pub fn new(history: History<'a>, cash: f64) -> Result<Self, Error> {
        let nothing = Holding {
            balance: cash,
            units: 0.0,
            latest_price: 0.0,
        };
        Ok(Self {
            history,
            cash,
            holdings: filled(nothing, history.assets())?,
            fills: history.fills,
            bar: None,
            profit: 0.0,
            exposure: 0.0,
        })
    }

    /// Enters the fills up to the next purchase or sale, and gives its asset and its deal.
    #[inline]
    pub fn next_deal(&mut self) -> Result<Option<(usize, Deal)>, Error> {
        while let Some((fill, later)) = self.fills.split_first() {
            if fill.is_deal() {
                // A fill needs the value of the other assets alone.
                if self.bar != Some(fill.bar) && self.holdings.len() > 1 {
                    self.value_on(fill.bar);
                }
                self.bar = Some(fill.bar);
            }
            self.fills = later;
            if fill.is_deal() {
                return Ok(Some((fill.asset, self.enter(fill)?)));
            }
            if fill.is_payment() {
                let holding = &mut self.holdings[fill.asset];
                let others = self.profit - holding.profit(self.cash);
                holding.balance -= fill.fee;
                self.profit = others + holding.profit(self.cash);
            }
        }
        Ok(None)
    }

    #[inline]
    fn enter(&mut self, fill: &Fill) -> Result<Deal, Error> {
        let holding = &mut self.holdings[fill.asset];
        let others = self.profit - holding.profit(self.cash);
        let others_exposure = self.exposure - holding.exposure();
        let closes_all = (holding.units + fill.size).abs() <= ROUNDING * fill.size.abs();
        let size = if closes_all {
            -holding.units
        } else {
            fill.size
        };
        let deal = Deal {
            bar: fill.bar,
            price: fill.price,
            size,
            fee: fill.fee,
            units_before: holding.units,
            own: holding.balance + holding.units * fill.price,
            others,
        };

        holding.balance -= size * fill.price + fill.fee;
        holding.units += size;
        holding.latest_price = fill.price;
        self.profit = others + holding.profit(self.cash);
        self.exposure = others_exposure + holding.exposure();
        finite(deal.wealth() - deal.fee).map(|_| deal)
    }

    /// How far all that is held exceeds the wealth, just after a deal in an asset.
    pub fn cash_lacking(&self, asset: usize) -> f64 {
        let holding = &self.holdings[asset];
        let others_profit = self.profit - holding.profit(self.cash);
        let others_exposure = self.exposure - holding.exposure();
        // Units that are long cover themselves. A short owes its value, and must cover as much again.
        let shorted = (-holding.units).max(0.0) * holding.latest_price;
        2.0 * shorted - holding.balance + (others_exposure - others_profit)
    }

    /// Values every holding at its latest price, once every fill has been entered, and gives the wealth.
    pub fn end(&mut self) -> Result<f64, Error> {
        let Some(last_bar) = self.history.bars.checked_sub(1) else {
            return Ok(self.cash);
        };
        self.value_on(last_bar);
        // The holding with the least left is taken whole, since its profit could round that away.
        let least = self
            .holdings
            .iter()
            .min_by(|a, b| a.own().total_cmp(&b.own()));
        finite(least.map_or(self.cash, |own| {
            own.own() + (self.profit - own.profit(self.cash))
        }))
    }

    /// The deal that closes an asset after the `end`. It pays no fee, and its size is 0 if nothing is
    /// held.
    pub fn closing(&self, asset: usize, last_fill_bar: usize) -> Result<Deal, Error> {
        let holding = &self.holdings[asset];
        let mut closes = self.history.closes_of(asset).iter();
        let last_close = closes.rposition(|close| !close.is_nan());
        let deal = Deal {
            bar: last_fill_bar.max(last_close.unwrap_or(0)),
            price: holding.latest_price,
            size: -holding.units,
            fee: 0.0,
            units_before: holding.units,
            own: holding.own(),
            others: self.profit - holding.profit(self.cash),
        };
        finite(deal.wealth()).map(|_| deal)
    }

    /// Values every holding at its first fill on a bar, or else at its last close up to that bar.
    #[inline]
    fn value_on(&mut self, bar: usize) {
        // The fills of the bar before came before its close, so that is read again.
        let unread = self.bar.unwrap_or(0)..bar + 1;
        for (asset, holding) in self.holdings.iter_mut().enumerate() {
            let closes = &self.history.closes_of(asset)[unread.clone()];
            if let Some(&close) = closes.iter().rfind(|close| !close.is_nan()) {
                holding.latest_price = close;
            }
        }
        let to_come = self.fills.iter();
        let count = to_come
            .take_while(|fill| !fill.is_deal() || fill.bar == bar)
            .count();
        let on_this_bar = self.fills[..count].iter().filter(|fill| fill.is_deal());
        for fill in on_this_bar.rev() {
            self.holdings[fill.asset].latest_price = fill.price;
        }

        (self.profit, self.exposure) = (0.0, 0.0);
        for holding in &self.holdings {
            self.profit += holding.profit(self.cash);
            self.exposure += holding.exposure();
        }
    }
}
