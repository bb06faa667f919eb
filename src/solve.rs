//! Checks a call, and picks the solver for its rules.

use crate::arch::Backend;
use crate::kernel::{extent, fee, growth, one_trade, rises, runs};
use crate::pricing::{Logs, Pricing, Quotes, Ticks};
use crate::solver::{Problem, limit, merge, single, stack, sweep};
use crate::{Error, Rules, Trade};

pub fn profit_u32(backend: Backend, prices: &[u32], rules: &Rules) -> Result<u64, Error> {
    let fee = rules.tick_fee()?;
    let shape = Shape::of(rules, prices.len());
    match shape.limit {
        None if shape.is_simple() && fee == 0 => rises::ticks(|| backend, prices),
        None if shape.is_simple() => fee::ticks(backend, prices, fee),
        Some(1) if shape.is_simple() => {
            Some(one_trade::ticks(backend, prices).saturating_sub(fee).into())
        }
        _ => return shape.profit(backend, prices, Ticks { fee }),
    }
    .ok_or(Error::Overflow)
}

pub fn profit_f64(backend: Backend, prices: &[f64], rules: &Rules) -> Result<f64, Error> {
    rules.check()?;
    let shape = Shape::of(rules, prices.len());
    let only_costs = shape.limit.is_none() && shape.is_simple();
    if only_costs && !rules.compound {
        // A kernel declines what it cannot answer, bad prices included.
        if rules.is_free()
            && let Some(profit) = rises::quotes(backend, prices)
        {
            return Ok(profit);
        }
        if let Some(profit) = fee::quotes(backend, prices, rules.fee, rules.fee_rate) {
            return Ok(profit);
        }
    }
    let (low, high) = checked_extent(backend, prices, rules)?;
    if rules.compound {
        if only_costs && let Some(profit) = growth::quotes(prices, low, high, rules.fee_rate) {
            return Ok(profit);
        }
        shape.profit(backend, prices, Logs::new(low, high, rules.fee_rate))
    } else {
        let pricing = Quotes::new(high.max(-low), rules.fee, rules.fee_rate);
        shape.profit(backend, prices, pricing)
    }
}

/// Emits the trades in time order. It emits none if it fails.
pub fn trades_u32(
    backend: Backend,
    prices: &[u32],
    rules: &Rules,
    emit: impl FnMut(Trade),
) -> Result<(), Error> {
    let fee = rules.tick_fee()?;
    let may_overflow = u32::try_from(prices.len()).is_err();
    if may_overflow {
        profit_u32(backend, prices, rules)?;
    }
    let shape = Shape::of(rules, prices.len());
    shape.trades(backend, prices, Ticks { fee }, emit)
}

/// Emits the trades in time order. It emits none if it fails.
pub fn trades_f64(
    backend: Backend,
    prices: &[f64],
    rules: &Rules,
    emit: impl FnMut(Trade),
) -> Result<(), Error> {
    rules.check()?;
    let shape = Shape::of(rules, prices.len());
    let (low, high) = checked_extent(backend, prices, rules)?;
    if rules.compound {
        return shape.trades(backend, prices, Logs::new(low, high, rules.fee_rate), emit);
    }
    let may_overflow = ((high - low) * 2.0 * prices.len() as f64).is_infinite();
    if may_overflow {
        profit_f64(backend, prices, rules)?;
    }
    let pricing = Quotes::new(high.max(-low), rules.fee, rules.fee_rate);
    shape.trades(backend, prices, pricing, emit)
}

/// The lowest and highest price, if all are valid. Any will do when all are missing.
fn checked_extent(backend: Backend, prices: &[f64], rules: &Rules) -> Result<(f64, f64), Error> {
    let (low, high) = extent::of(backend, prices).unwrap_or((1.0, 1.0));
    if low.is_infinite() || high.is_infinite() {
        Err(Error::InfinitePrice)
    } else if rules.compound && low <= 0.0 {
        Err(Error::NonPositivePrice)
    } else {
        Ok((low, high))
    }
}

/// The rules on when to trade, less those that cannot bind on a series this long.
#[derive(Clone, Copy)]
struct Shape {
    limit: Option<usize>,
    gap: usize,
    shorts: bool,
}

impl Shape {
    fn of(rules: &Rules, len: usize) -> Self {
        let shorts = rules.allow_short;
        // A long trade never gains by entering where the last one left.
        let free_gap = usize::from(!shorts);
        let spacing = rules.min_gap.min(len).max(free_gap);
        let room = (len + spacing).saturating_sub(1) / (spacing + 1);
        let binds = spacing > free_gap;
        let (limit, gap) = match rules.max_trades {
            limit if binds && limit.min(room) <= 1 => (Some(limit.min(room)), 0),
            limit => (
                (limit < room).then_some(limit),
                if binds { spacing } else { 0 },
            ),
        };
        Self { limit, gap, shorts }
    }

    fn is_simple(self) -> bool {
        self.gap == 0 && !self.shorts
    }

    fn problem<P: Pricing>(self, prices: &[P::Price], pricing: P) -> Problem<'_, P> {
        Problem {
            prices,
            pricing,
            gap: self.gap,
            shorts: self.shorts,
        }
    }

    fn profit<P: Pricing>(
        self,
        backend: Backend,
        prices: &[P::Price],
        pricing: P,
    ) -> Result<P::Profit, Error> {
        let problem = &self.problem(prices, pricing);
        let is_linear = self.is_simple() && !pricing.has_charge();
        let units = match self.limit {
            None => sweep::outcome(problem, 0)?.profit,
            Some(0) => 0,
            Some(1) => single::best(problem, 0..prices.len()).0.into(),
            Some(limit) if is_linear => stack::profit(backend, problem, limit)?,
            Some(limit) => limit::profit(problem, limit)?,
        };
        pricing.profit(units).ok_or(Error::Overflow)
    }

    fn trades<P: Pricing>(
        self,
        backend: Backend,
        prices: &[P::Price],
        pricing: P,
        mut emit: impl FnMut(Trade),
    ) -> Result<(), Error> {
        let problem = &self.problem(prices, pricing);
        let is_linear = self.is_simple() && !pricing.has_charge();
        match self.limit {
            None if is_linear && pricing.fee() == 0 => {
                runs::each(backend, prices, |entry, exit| {
                    emit(Trade::long(entry, exit))
                });
            }
            None if self.is_simple() => merge::trades(backend, problem, emit),
            None => sweep::plan(problem, 0)?.for_each(emit),
            Some(0) => {}
            Some(1) => single::best(problem, 0..prices.len())
                .1
                .into_iter()
                .for_each(emit),
            Some(limit) if is_linear => stack::trades(backend, problem, limit, emit)?,
            Some(limit) => limit::trades(problem, limit, emit)?,
        }
        Ok(())
    }
}
