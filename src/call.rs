//! Checks a call, and asks its method for a profit, trades, labels, regrets or a grade.

use crate::all_in::AllIn;
use crate::arch::Backend;
use crate::engine::grade::{self, Strategy};
use crate::engine::regrets::{self, Regrets};
use crate::engine::{labels, swings, trades};
use crate::error::Error;
use crate::gap::units::InUnits;
use crate::gap::{Problem, search};
use crate::market::{Compounding, Extent, Market, OfDoubles, TickFee, with_costs};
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
        let market = Market::new(backend, prices, prices, fee, rules)?;
        let method = Method::of(rules, prices.len());
        Ok(Self { market, method })
    }
}

impl<'a, C: Shortcuts + InUnits> Call<'a, C> {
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
        let (mut ledger, costs) = (C::Ledger::default(), C::stricter(self.method, market)?);
        let stricter = Self {
            market: Market { costs, ..*market },
            ..*self
        };
        stricter.find(&mut |trades| {
            let dealt = trades.iter().map(|&trade| market.dealt(trade));
            market.costs.book_all(&mut ledger, dealt);
        })?;
        C::profit(ledger)
    }

    /// Emits the trades in time order.
    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        self.check_prices()?;
        self.find(emit)
    }

    /// Writes what is held after each bar.
    fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        if self.method.labels_from_bits(labels.len()) {
            return labels::write(&self.market, labels, |extent| self.check_overflow(extent));
        }
        self.check_prices()?;
        fill_positions(labels, |emit| self.find(emit))
    }

    /// Refuses what `profit` does.
    fn check_prices(&self) -> Result<(), Error> {
        self.check_overflow(C::check(&self.market)?)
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
            Method::AllIn { .. } => unreachable!("only `OnDoubles` takes these rules"),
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
    method: Method,
}

impl<'a> OnDoubles<'a> {
    pub fn new(backend: Backend, bid: &'a [f64], ask: &'a [f64], rules: &'a Rules) -> Self {
        let (quotes, method) = ([bid, ask], Method::of(rules, bid.len()));
        Self {
            backend,
            quotes,
            rules,
            method,
        }
    }

    pub fn profit(&self) -> Result<f64, Error> {
        self.rules.check()?;
        match self.method {
            Method::AllIn { gap } => self.all_in(gap)?.profit(),
            _ => with_costs!(self.rules, |costs| self.with(costs)?.profit()),
        }
    }

    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        self.rules.check()?;
        match self.method {
            Method::AllIn { gap } => self.all_in(gap)?.trades(emit),
            _ => with_costs!(self.rules, |costs| self.with(costs)?.trades(emit)),
        }
    }

    pub fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        self.rules.check()?;
        self.check_length(labels.len())?;
        match self.method {
            Method::AllIn { gap } => self.all_in(gap)?.labels(labels),
            _ => with_costs!(self.rules, |costs| self.with(costs)?.labels(labels)),
        }
    }

    pub fn regrets(&self, table: &mut [impl Slot<Regrets>]) -> Result<(), Error> {
        self.rules.check_fixed_state()?;
        self.check_length(table.len())?;
        with_costs!(self.rules, |costs| {
            let call = self.with(costs)?;
            call.check_prices()?;
            regrets::write(&call.market, table);
        });
        Ok(())
    }

    pub fn grade(&self, positions: &[f64], regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        self.rules.check_unbounded()?;
        self.check_length(positions.len())?;
        self.check_length(regret.len())?;
        let strategy = Strategy::new(self.backend, positions, self.rules.compound)?;
        if let Method::AllIn { gap } = self.method {
            return self.all_in(gap)?.grade(positions, regret);
        }
        with_costs!(self.rules, |costs| {
            let call = self.with(costs)?;
            call.check_prices()?;
            grade::write(&call.market, strategy, regret);
        });
        Ok(())
    }

    fn check_length(&self, len: usize) -> Result<(), Error> {
        (len == self.quotes[0].len())
            .then_some(())
            .ok_or(Error::UnequalLengths)
    }

    fn all_in(&self, gap: usize) -> Result<AllIn<'a>, Error> {
        AllIn::new(self.with(Compounding::new(self.rules))?.market, gap)
    }

    #[inline(always)]
    fn with<C: OfDoubles + Shortcuts + InUnits>(&self, costs: C) -> Result<Call<'a, C>, Error> {
        let ([bid, ask], method) = (self.quotes, self.method);
        let market = Market::new(self.backend, bid, ask, costs, self.rules)?;
        Ok(Call { market, method })
    }
}
