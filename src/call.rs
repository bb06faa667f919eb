//! Checks a call, and asks its method for a profit, trades, labels, a frontier and so on.

use crate::all_in::AllIn;
use crate::arch::Backend;
use crate::engine::grade::{self, Strategy};
use crate::engine::regrets::{self, Additive, Regrets};
use crate::engine::{labels, settled, swings, trades};
use crate::error::Error;
use crate::market::{Compounding, Extent, Fees, Market, OfDoubles, TickFee, with_costs};
use crate::method::{Method, Shortcuts};
use crate::rules::Rules;
use crate::slot::Slot;
use crate::spaced::quanta::InQuanta;
use crate::spaced::{Problem, search};
use crate::spacing::Spacing;
use crate::trade::{Sink, fill_positions};

/// A market under valid rules. Its prices are checked when it is asked something.
/// Nothing is emitted or written by a call that fails.
pub struct Call<'a, C: Shortcuts + InQuanta> {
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

impl<'a, C: Shortcuts + InQuanta> Call<'a, C> {
    #[inline(never)]
    pub fn profit(&self) -> Result<C::Profit, Error> {
        let market = &self.market;
        if let Some(profit) = C::shortcut(self.method, market) {
            return Ok(profit);
        }
        C::check(market)?;
        if let Method::Spaced { spacing, limit } = self.method {
            let problem = Problem::new(*market, spacing);
            return search::profit(&problem, limit.unwrap_or(usize::MAX));
        }
        let mut ledger = C::Ledger::default();
        let costs = C::stricter(self.method, market)?;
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
        if self.method.is_unlimited_on(&self.market) {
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
            Method::Unlimited => trades::all(market, emit),
            Method::OneTrade => emit(swings::largest(market).as_slice()),
            Method::Limited(limit) => swings::trades(market, limit, emit)?,
            Method::Spaced { spacing, limit } => {
                search::trades(&Problem::new(*market, spacing), limit, emit)?;
            }
        }
        Ok(())
    }
}

impl<C: Shortcuts + InQuanta + Additive + OfDoubles> Call<'_, C> {
    /// The prices have been checked.
    fn below_ceiling(&self, count: usize) -> Result<Vec<f64>, Error> {
        debug_assert!(!matches!(self.method, Method::Spaced { .. }));
        swings::below_ceiling(&self.market, count)
    }

    fn grade(&self, strategy: Strategy, regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        debug_assert!(!matches!(self.method, Method::Spaced { .. }));
        self.check_prices()?;
        grade::write(&self.market, strategy, regret);
        Ok(())
    }
}

/// What answers a call on doubles. All three have the same methods.
enum Solver<'a> {
    Fees(Call<'a, Fees>),
    Compounding(Call<'a, Compounding>),
    AllIn(AllIn<'a>),
}

/// Evaluates `$body` with whichever solver it is.
macro_rules! with_solver {
    ($any:expr, |$solver:ident| $body:expr) => {
        match $any {
            Solver::Fees($solver) => $body,
            Solver::Compounding($solver) => $body,
            Solver::AllIn($solver) => $body,
        }
    };
}

/// A call on doubles, whose rules decide the kind of costs.
pub struct OnDoubles<'a> {
    backend: Backend,
    bid: &'a [f64],
    ask: &'a [f64],
    rules: &'a Rules,
}

impl<'a> OnDoubles<'a> {
    pub fn new(backend: Backend, bid: &'a [f64], ask: &'a [f64], rules: &'a Rules) -> Self {
        Self {
            backend,
            bid,
            ask,
            rules,
        }
    }

    pub fn profit(&self) -> Result<f64, Error> {
        self.rules.check()?;
        with_solver!(self.solver()?, |solver| solver.profit())
    }

    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        self.rules.check()?;
        with_solver!(self.solver()?, |solver| solver.trades(emit))
    }

    pub fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        self.rules.check()?;
        self.check_length(labels.len())?;
        with_solver!(self.solver()?, |solver| solver.labels(labels))
    }

    pub fn grade(&self, positions: &[f64], regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        self.rules.check_unbounded()?;
        self.check_length(positions.len())?;
        self.check_length(regret.len())?;
        let strategy = Strategy::new(self.backend, positions, self.rules.compound)?;
        with_solver!(self.solver()?, |solver| solver.grade(strategy, regret))
    }

    pub fn frontier(&self, profits: &mut [impl Slot<f64>]) -> Result<(), Error> {
        self.rules.check_unbounded()?;
        let (ceiling, below) = with_solver!(self.solver()?, |solver| {
            (solver.profit()?, solver.below_ceiling(profits.len())?)
        });
        // They round in different ways, which must not put them out of order.
        let mut best = 0.0_f64;
        for (trades, slot) in profits.iter_mut().enumerate() {
            best = best.max(
                below
                    .get(trades)
                    .map_or(ceiling, |&profit| profit.min(ceiling)),
            );
            *slot = Slot::of(best);
        }
        Ok(())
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

    pub fn settled_at(&self, bars: &mut [impl Slot<usize>]) -> Result<(), Error> {
        self.rules.check_fixed_state()?;
        self.check_length(bars.len())?;
        with_costs!(self.rules, |costs| {
            let call = self.with(costs)?;
            call.check_prices()?;
            settled::write(&call.market, bars);
        });
        Ok(())
    }

    fn check_length(&self, len: usize) -> Result<(), Error> {
        (len == self.bid.len())
            .then_some(())
            .ok_or(Error::UnequalLengths)
    }

    #[inline(always)]
    fn solver(&self) -> Result<Solver<'a>, Error> {
        let rules = self.rules;
        Ok(if rules.is_all_in() {
            let market = self.with(Compounding::new(rules))?.market;
            Solver::AllIn(AllIn::new(market, Spacing::of(rules, market.len()))?)
        } else if rules.compound {
            Solver::Compounding(self.with(Compounding::new(rules))?)
        } else {
            Solver::Fees(self.with(Fees::new(rules))?)
        })
    }

    #[inline(always)]
    fn with<C: OfDoubles + Shortcuts + InQuanta>(&self, costs: C) -> Result<Call<'a, C>, Error> {
        let market = Market::new(self.backend, self.bid, self.ask, costs, self.rules)?;
        let method = Method::of(self.rules, market.len());
        Ok(Call { market, method })
    }
}
