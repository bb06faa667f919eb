//! Checks a call, and asks its method for a profit, trades, labels or regrets.

use crate::arch::Backend;
use crate::engine::regrets::{self, Additive, Regrets};
use crate::engine::{labels, swings, trades};
use crate::error::Error;
use crate::gap::units::InUnits;
use crate::gap::{Problem, search};
use crate::market::{Extent, Market, OfDoubles, TickFee, with_costs};
use crate::method::{Method, Shortcuts};
use crate::rules::Rules;
use crate::slot::Slot;
use crate::trade::{Sink, fill_positions};

/// A market under valid rules. Its prices are checked when it is asked something.
/// Nothing is emitted or written by a call that fails.
pub struct Call<'a, C: Shortcuts + InUnits> {
    market: Market<'a, C>,
    method: Method,
}

impl<'a> Call<'a, TickFee> {
    pub fn on_ticks(backend: Backend, prices: &'a [u32], rules: &Rules) -> Result<Self, Error> {
        let fee = TickFee(rules.tick_fee()?);
        Ok(Self::new(
            Market::new(backend, prices, prices, fee, rules)?,
            rules,
        ))
    }
}

impl<'a, C: Shortcuts + InUnits> Call<'a, C> {
    fn new(market: Market<'a, C>, rules: &Rules) -> Self {
        Self {
            market,
            method: Method::of(rules, market.len()),
        }
    }

    #[inline(never)]
    pub fn profit(&self) -> Result<C::Profit, Error> {
        let market = &self.market;
        if let Some(profit) = C::shortcut(self.method, market) {
            return Ok(profit);
        }
        C::check(market)?;
        if let Method::Gap { gap, limit } = self.method {
            let problem = Problem::new(*market, gap);
            return search::profit(&problem, limit.unwrap_or(usize::MAX));
        }
        let mut ledger = C::Ledger::default();
        self.find(&mut |trades| {
            let dealt = trades.iter().map(|&trade| market.dealt(trade));
            market.costs.book_all(&mut ledger, dealt);
        })?;
        C::profit(ledger)
    }

    /// Emits the trades in time order.
    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        self.check_overflow(C::check(&self.market)?)?;
        self.find(emit)
    }

    /// Writes what is held after each bar.
    pub fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        if labels.len() != self.market.len() {
            return Err(Error::UnequalLengths);
        }
        if self.method.labels_from_bits(labels.len()) {
            return labels::write(&self.market, labels, |extent| self.check_overflow(extent));
        }
        self.check_overflow(C::check(&self.market)?)?;
        fill_positions(labels, |emit| self.find(emit))
    }

    /// Writes the regrets of each bar. The rules have no limit and no gap.
    fn regrets(&self, table: &mut [impl Slot<Regrets>]) -> Result<(), Error>
    where
        C: Additive,
    {
        if table.len() != self.market.len() {
            return Err(Error::UnequalLengths);
        }
        self.check_overflow(C::check(&self.market)?)?;
        regrets::write(&self.market, table);
        Ok(())
    }

    /// Refuses a profit that does not fit, as `profit` does.
    fn check_overflow(&self, extent: Extent<f64>) -> Result<(), Error> {
        if extent.may_overflow::<C>(self.market.len()) {
            self.profit()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn find(&self, emit: Sink) -> Result<(), Error> {
        let market = &self.market;
        match self.method {
            Method::NoTrade => {}
            Method::Unlimited => trades::all(market, emit),
            Method::OneTrade => emit(swings::largest(market).as_slice()),
            Method::Limited(limit) => swings::trades(market, limit, emit)?,
            Method::Gap { gap, limit } => {
                search::trades(&Problem::new(*market, gap), limit, emit)?;
            }
        }
        Ok(())
    }
}

/// A call on doubles, whose rules decide the kind of costs.
pub struct OnDoubles<'a> {
    backend: Backend,
    quotes: [&'a [f64]; 2],
    rules: &'a Rules,
}

impl<'a> OnDoubles<'a> {
    pub fn new(backend: Backend, bid: &'a [f64], ask: &'a [f64], rules: &'a Rules) -> Self {
        let quotes = [bid, ask];
        Self {
            backend,
            quotes,
            rules,
        }
    }

    pub fn profit(&self) -> Result<f64, Error> {
        with_costs!(self.rules, |costs| self.with(costs)?.profit())
    }

    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        with_costs!(self.rules, |costs| self.with(costs)?.trades(emit))
    }

    pub fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        with_costs!(self.rules, |costs| self.with(costs)?.labels(labels))
    }

    pub fn regrets(&self, table: &mut [impl Slot<Regrets>]) -> Result<(), Error> {
        self.rules.check_unbounded()?;
        with_costs!(self.rules, |costs| self.with(costs)?.regrets(table))
    }

    #[inline(always)]
    fn with<C: OfDoubles + Shortcuts + InUnits>(&self, costs: C) -> Result<Call<'a, C>, Error> {
        self.rules.check()?;
        let [bid, ask] = self.quotes;
        let market = Market::new(self.backend, bid, ask, costs, self.rules)?;
        Ok(Call::new(market, self.rules))
    }
}
