//! With no gap or hold, the engine's plan is the best but for cutting some shorts into several.
//!
//! Let `m` be the markup and `t` its inverse. A short whose ask is `x` times its bid gains
//! `t - x`, so it breaks even just where the engine's does. Take two shorts in a row, with `x`
//! and `y`, where the second sells for `rise` times what the first bought for. They beat one
//! short across both by
//!
//! ```text
//! (t - x) (t - y) (1 + m) - x y (m - rise)
//! ```
//!
//! Where a long fits between them, `rise` is above `m`, so no best short spans one of the
//! engine's longs. The best longs and the best shorts thus never overlap, and each short lies
//! within one of the engine's. That one stays whole unless it falls far or has a rise near `m`.

use super::{AllIn, replay};
use crate::arch::Price;
use crate::engine::trades;
use crate::error::{Error, filled};
use crate::market::{Compounding, Costs, Extent};
use crate::trade::Trade;

/// One short may not enter on the bar where another exits.
pub const BARS_OF_TWO_SHORTS: usize = 4;

pub fn profit(all: &AllIn) -> Result<f64, Error> {
    add_up(all, |stretch| Ok((stretch.sweep::<false>(&mut [])?, 1))).map(|(profit, _)| profit)
}

/// The profit, and the number of trades in its plan.
pub fn profit_and_count(all: &AllIn) -> Result<(f64, usize), Error> {
    add_up(all, |stretch| {
        let mut positions = filled(0, stretch.market.len())?;
        let profit = stretch.sweep::<false>(&mut positions)?;
        let mut count = 0;
        replay::trades(&positions, &mut |trades| count += trades.len());
        Ok((profit, count))
    })
}

/// `cut` gives the profit and the number of shorts of a stretch that may have to be cut.
#[inline(never)]
fn add_up(
    all: &AllIn,
    cut: fn(AllIn) -> Result<(f64, usize), Error>,
) -> Result<(f64, usize), Error> {
    let market = &all.market;
    let mut tally = [0.0; 2];
    let (mut of_cuts, mut count) = (0.0, 0);
    for_each(all, |Trade { entry, exit, side }, stretch| {
        let (bid, ask) = match stretch {
            Some(stretch) => {
                let (profit, shorts) = cut(stretch)?;
                of_cuts += profit;
                count += shorts;
                return Ok(());
            }
            None if side == Trade::LONG => (market.bid[exit], market.ask[entry]),
            // The long that gains as much as the short.
            None => (
                1.0 + market.costs.markup * (1.0 - market.ask[exit] / market.bid[entry]),
                1.0,
            ),
        };
        market.costs.book(&mut tally, bid, ask);
        count += 1;
        Ok(())
    })?;
    Ok((Compounding::profit(tally)? + of_cuts, count))
}

/// The `positions` start as zeros.
pub fn plan(all: &AllIn, positions: &mut [i8]) -> Result<(), Error> {
    for_each(all, |Trade { entry, exit, side }, stretch| {
        match stretch {
            Some(stretch) => _ = stretch.sweep::<false>(&mut positions[entry..=exit])?,
            None => positions[entry..exit].fill(side as i8),
        }
        Ok(())
    })
}

/// Visits the engine's trades in time order, each with its bars if it may have to be cut.
#[inline(always)]
fn for_each(
    all: &AllIn,
    mut visit: impl FnMut(Trade, Option<AllIn>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut done = Ok(());
    trades::all(&all.market, &mut |trades| {
        let mut trades = trades.iter();
        done = done
            .and_then(|()| trades.try_for_each(|&trade| visit(trade, stretch_to_cut(all, trade))));
    });
    done
}

#[inline(always)]
fn stretch_to_cut<'a>(all: &AllIn<'a>, Trade { entry, exit, side }: Trade) -> Option<AllIn<'a>> {
    if side == Trade::LONG || exit + 1 - entry < BARS_OF_TWO_SHORTS {
        return None;
    }
    let stretch = all.falling_stretch(entry, exit);
    let (market, Extent { low, high }) = (stretch.market, stretch.extent);
    let harmless_rise = harmless_rise(market.costs.markup, high, low);
    let mut lowest = f64::INFINITY;
    let may_gain = (1..exit - entry).any(|bar| {
        let rise = market.bid[bar] / lowest;
        lowest = market.ask[bar].lower(lowest);
        rise > harmless_rise
    });
    may_gain.then_some(stretch)
}

/// A short from `high` to `low` is best left whole unless it has a `rise` above this.
#[inline(always)]
fn harmless_rise(m: f64, high: f64, low: f64) -> f64 {
    // No short within has a lower `x` than the whole, which bounds `(t - x) / x`.
    let odds = high / low / m - 1.0;
    m - (1.0 + m) * odds * odds
}
