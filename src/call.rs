//! Checks a call, and asks its method for a profit, trades, labels, a frontier and so on.

use crate::all_in::AllIn;
use crate::arch::{Backend, Price};
use crate::engine::grade::{self, Strategy};
use crate::engine::regrets::{self, Additive, Regrets};
use crate::engine::{labels, settled, swings, trades};
use crate::error::Error;
use crate::frontier::Frontier;
use crate::market::{Compounding, Costs, Extent, Fees, Market, OfDoubles, TickFee, with_costs};
use crate::method::{Method, Shortcuts};
use crate::penalty::Problem;
use crate::penalty::quanta::InQuanta;
use crate::penalty::search::{self, Found};
use crate::rules::Rules;
use crate::slot::Slot;
use crate::spaced::{InLevels, Spaced};
use crate::spacing::Spacing;
use crate::trade::{Sink, fill_positions};

/// Costs that every method can work with.
pub trait Solvable: Shortcuts + InLevels + InQuanta {}

impl<C: Shortcuts + InLevels + InQuanta> Solvable for C {}

/// A market under valid rules. Its prices are checked when it is asked something.
/// Nothing is emitted or written by a call that fails.
pub struct Call<'a, C: Solvable> {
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

impl<'a, C: Solvable> Call<'a, C> {
    #[inline(never)]
    pub fn profit(&self) -> Result<C::Profit, Error> {
        let market = &self.market;
        if let Some(profit) = C::shortcut(self.method, market) {
            return Ok(profit);
        }
        let extent = C::check(market)?;
        match self.method {
            // On ticks the integer sweep is faster, and a profit has no ties to break.
            Method::Spaced(spacing) if !C::Price::ROUNDS && !spacing.holds() => {
                return search::unlimited_profit(&Problem::new(*market, spacing.gap));
            }
            Method::Spaced(spacing) => {
                if let Some(profit) = self.spaced(spacing, extent).profit()? {
                    return Ok(profit);
                }
            }
            Method::LimitedWithGap { gap, limit } => {
                let problem = Problem::new(*market, gap);
                return search::find(&problem, limit)?.profit(&problem, limit);
            }
            _ => {}
        }
        let mut tally = C::Tally::default();
        let costs = C::stricter(self.method, market)?;
        let stricter = Self {
            market: Market { costs, ..*market },
            ..*self
        };
        stricter.find(extent, &mut |trades| {
            let dealt = trades.iter().map(|&trade| market.dealt(trade));
            market.costs.book_all(&mut tally, dealt);
        })?;
        C::profit(tally)
    }

    /// Emits the trades in time order.
    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        self.find(self.check_prices()?, emit)
    }

    /// Writes what is held after each bar.
    fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        if matches!(self.method, Method::Unlimited) {
            return labels::write(&self.market, labels, |extent| self.check_overflow(extent));
        }
        let extent = self.check_prices()?;
        if let Method::Spaced(spacing) = self.method {
            self.spaced(spacing, extent).plan()?.write_labels(labels);
            return Ok(());
        }
        fill_positions(labels, |emit| self.find(extent, emit))
    }

    /// Refuses what `profit` does, and gives the extent of the prices.
    fn check_prices(&self) -> Result<Extent<f64>, Error> {
        let extent = C::check(&self.market)?;
        self.check_overflow(extent)?;
        Ok(extent)
    }

    fn spaced(&self, spacing: Spacing, extent: Extent<f64>) -> Spaced<'a, C> {
        Spaced {
            market: self.market,
            extent,
            spacing,
        }
    }

    /// Refuses a profit that does not fit, as `profit` does.
    fn check_overflow(&self, extent: Extent<f64>) -> Result<(), Error> {
        if extent.may_overflow::<C>(self.market.len()) {
            self.profit()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn find(&self, extent: Extent<f64>, emit: Sink) -> Result<(), Error> {
        let market = &self.market;
        match self.method {
            Method::NoTrade => {}
            Method::Unlimited => trades::all(market, emit),
            Method::OneTrade => emit(swings::largest(market).as_slice()),
            Method::Limited(limit) => swings::trades(market, limit, emit)?,
            Method::Spaced(spacing) => self.spaced(spacing, extent).plan()?.emit(emit),
            Method::LimitedWithGap { gap, limit } => self.find_within(gap, limit, extent, emit)?,
        }
        Ok(())
    }

    /// A limit that the plan with no limit keeps to anyway changes none of its trades.
    fn find_within(
        &self,
        gap: usize,
        limit: usize,
        extent: Extent<f64>,
        emit: Sink,
    ) -> Result<(), Error> {
        let problem = Problem::new(self.market, gap);
        let found = search::find(&problem, limit)?;
        if matches!(found, Found::Unlimited(_)) {
            let plan = self.spaced(Spacing { gap, hold: 1 }, extent).plan()?;
            if plan.trade_count() <= limit {
                plan.emit(emit);
                return Ok(());
            }
        }
        found.emit(&problem, limit, emit)
    }
}

impl<C: Solvable + Additive + OfDoubles> Call<'_, C> {
    fn frontier(&self, count: usize) -> Result<Frontier, Error> {
        debug_assert!(!self.method.has_spacing());
        // This checks the prices too.
        let ceiling = self.profit()?;
        let below = swings::below_ceiling(&self.market, count)?;
        Ok(Frontier::new(ceiling, below))
    }

    fn grade(&self, strategy: Strategy, regret: &mut [impl Slot<f64>]) -> Result<(), Error> {
        debug_assert!(!self.method.has_spacing());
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

    /// Refuses what `profit` does, but never allocates. So it looks for an overflow only where there
    /// is no limit, gap or hold.
    pub fn check(&self) -> Result<(), Error> {
        self.rules.check()?;
        with_costs!(self.rules, |costs| {
            let call = self.with(costs)?;
            match call.method {
                Method::Unlimited => call.check_prices()?,
                _ => Costs::check(&call.market)?,
            }
        });
        Ok(())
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

    /// The profits with fewer than `count` trades, and the ceiling.
    pub fn frontier(&self, count: usize) -> Result<Frontier, Error> {
        self.rules.check_unbounded()?;
        with_solver!(self.solver()?, |solver| solver.frontier(count))
    }

    pub fn write_frontier(&self, profits: &mut [impl Slot<f64>]) -> Result<(), Error> {
        let frontier = self.frontier(profits.len())?;
        for (trades, slot) in profits.iter_mut().enumerate() {
            *slot = Slot::of(frontier.at(trades));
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
        self.rules.min_gap(0).min_hold(0).check_fixed_state()?;
        self.check_length(bars.len())?;
        with_costs!(self.rules, |costs| {
            let call = self.with(costs)?;
            let extent = call.check_prices()?;
            match call.method {
                Method::Spaced(spacing) => call.spaced(spacing, extent).settled_at(bars)?,
                _ => settled::write(&call.market, bars),
            }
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
    fn with<C: OfDoubles + Solvable>(&self, costs: C) -> Result<Call<'a, C>, Error> {
        let market = Market::new(self.backend, self.bid, self.ask, costs, self.rules)?;
        let method = Method::of(self.rules, market.len());
        Ok(Call { market, method })
    }
}
