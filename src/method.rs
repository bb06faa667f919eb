//! Checks a call, picks the method for its rules, and asks it for a profit, trades or labels.

use crate::arch::Backend;
use crate::engine::lanes::FEW;
use crate::engine::regrets::{self, Additive, Regrets};
use crate::engine::{labels, swings, trades};
use crate::gap::units::InUnits;
use crate::gap::{Problem, search};
use crate::market::{Compounding, Extent, Fees, Market, TickFee};
use crate::shortcut::Shortcut;
use crate::slot::Slot;
use crate::trade::Sink;
use crate::{Error, Rules};

#[derive(Clone, Copy)]
enum Method {
    NoTrade,
    /// These three are the engine's: for a limit of 1, for a higher one, and for none.
    OneTrade,
    Limited(usize),
    Unlimited,
    /// The general sweep, and its search if there is a limit.
    Gap {
        gap: usize,
        limit: Option<usize>,
    },
}

impl Method {
    /// The cheapest method for the rules, less those that cannot bind on `len` bars.
    fn of(rules: &Rules, len: usize) -> Self {
        // A long trade never gains by entering on the bar where the last one left.
        // So without shorts, a gap of 1 is no gap at all.
        let natural_gap = usize::from(!rules.allow_short);
        let gap = rules.min_gap.min(len).max(natural_gap);
        // There are `len - 1` steps between bars, and k trades need `k + (k - 1) * gap` of them.
        let room = (len + gap).saturating_sub(1) / (gap + 1);
        let limit = Some(rules.max_trades).filter(|&limit| limit < room);
        match (limit.unwrap_or(room), limit) {
            (0, _) => Self::NoTrade,
            // A single trade has no gap to keep.
            (1, _) => Self::OneTrade,
            _ if gap > natural_gap => Self::Gap { gap, limit },
            (_, Some(limit)) => Self::Limited(limit),
            (_, None) => Self::Unlimited,
        }
    }
}

/// A market under valid rules. Its prices are checked when it is asked something.
/// Nothing is emitted or written by a call that fails.
pub struct Call<'a, C: Shortcut + InUnits> {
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

impl<'a, C: Shortcut + InUnits> Call<'a, C> {
    fn new(market: Market<'a, C>, rules: &Rules) -> Self {
        Self {
            market,
            method: Method::of(rules, market.len()),
        }
    }

    #[inline(never)]
    pub fn profit(&self) -> Result<C::Profit, Error> {
        let market = &self.market;
        let shortcut = match self.method {
            Method::Unlimited => C::unlimited(market),
            Method::OneTrade => C::one_trade(market),
            _ => None,
        };
        if let Some(profit) = shortcut {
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
        if matches!(self.method, Method::Unlimited) && labels.len() > FEW {
            return labels::write(&self.market, labels, |extent| self.check_overflow(extent));
        }
        self.check_overflow(C::check(&self.market)?)?;
        let mut written = 0;
        self.find(&mut |trades| {
            for trade in trades {
                labels[written..trade.entry].fill(Slot::of(0));
                labels[trade.entry..trade.exit].fill(Slot::of(trade.side as i8));
                written = trade.exit;
            }
        })?;
        labels[written..].fill(Slot::of(0));
        Ok(())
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
pub enum OnDoubles<'a> {
    Fees(Call<'a, Fees>),
    Compounding(Call<'a, Compounding>),
}

impl<'a> OnDoubles<'a> {
    pub fn new(
        backend: Backend,
        bid: &'a [f64],
        ask: &'a [f64],
        rules: &Rules,
    ) -> Result<Self, Error> {
        rules.check()?;
        Ok(if rules.compound {
            let market = Market::new(backend, bid, ask, Compounding::new(rules), rules)?;
            Self::Compounding(Call::new(market, rules))
        } else {
            let market = Market::new(backend, bid, ask, Fees::new(rules), rules)?;
            Self::Fees(Call::new(market, rules))
        })
    }

    pub fn profit(&self) -> Result<f64, Error> {
        match self {
            Self::Fees(call) => call.profit(),
            Self::Compounding(call) => call.profit(),
        }
    }

    pub fn trades(&self, emit: Sink) -> Result<(), Error> {
        match self {
            Self::Fees(call) => call.trades(emit),
            Self::Compounding(call) => call.trades(emit),
        }
    }

    pub fn labels(&self, labels: &mut [impl Slot<i8>]) -> Result<(), Error> {
        match self {
            Self::Fees(call) => call.labels(labels),
            Self::Compounding(call) => call.labels(labels),
        }
    }

    pub fn regrets(&self, table: &mut [impl Slot<Regrets>]) -> Result<(), Error> {
        match self {
            Self::Fees(call) => call.regrets(table),
            Self::Compounding(call) => call.regrets(table),
        }
    }
}
