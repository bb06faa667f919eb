//! The regrets of one strategy's moves, with no table of the others.
//!
//! Part of a unit is thin layers, each trading a whole one. In a move from size `a` to size `b`,
//! `min(a, b)` of them go from side to side, those above that close or open, and the rest
//! stay flat. The regret is the mean of theirs.

use super::regrets::{Additive, Regrets, Unit, dealable};
use crate::arch::{Backend, Isa, Kernel, Price};
use crate::error::Error;
use crate::market::Market;
use crate::slot::Slot;

/// The bars taken at a time. Only the clamp is serial, so the compiler puts the loops before and
/// after it in vectors. They are short enough that the CPU overlaps them with it.
const CHUNK: usize = 32;

/// Refuses a position that is not from -1 to 1, or that is a fraction where they must be `whole`.
pub fn check(backend: Backend, positions: &[f64], whole: bool) -> Result<(), Error> {
    let valid = backend.run(Check(positions, if whole { 1.0 } else { 0.0 }));
    valid.then_some(()).ok_or(Error::BadPosition)
}

/// Positions, and the least size that they may have other than 0.
struct Check<'a>(&'a [f64], f64);

impl Kernel for Check<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self) -> bool {
        let is_valid = |size: f64| (size <= 1.0) & ((size >= self.1) | (size == 0.0));
        let sizes = self.0.iter().map(|position| position.abs());
        sizes.map(|size| usize::from(is_valid(size))).sum::<usize>() == self.0.len()
    }
}

/// Writes the regret of each bar. The prices and the positions have been checked.
pub fn write<C: Additive>(market: &Market<C>, positions: &[f64], regret: &mut [impl Slot<f64>]) {
    if C::SHORTS && market.shorts {
        market
            .backend
            .run(Grade::<_, _, true>(market, positions, regret));
    } else {
        market
            .backend
            .run(Grade::<_, _, false>(market, positions, regret));
    }
}

struct Grade<'a, C: Additive, T, const SHORTS: bool>(&'a Market<'a, C>, &'a [f64], &'a mut [T]);

impl<C: Additive, T: Slot<f64>, const SHORTS: bool> Kernel for Grade<'_, C, T, SHORTS> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(market, positions, regret) = self;
        let (quote, slack) = (market.costs.quote(), market.costs.slack());
        let (mut unit, mut end) = (Unit::AT_THE_END, market.len());
        let [mut buy, mut sell, mut worth, mut owed] = [[0.0; CHUNK]; 4];
        while end > 0 {
            // The first bar goes alone, as no position comes before it.
            let len = (end - 1).clamp(1, CHUNK);
            end -= len;
            let (bid, ask) = (&market.bid[end..][..len], &market.ask[end..][..len]);
            let from = if end > 0 {
                &positions[end - 1..]
            } else {
                &[0.0]
            };
            let (from, to) = (&from[..len], &positions[end..][..len]);
            for at in 0..len {
                [buy[at], sell[at]] = dealable(quote(bid[at], ask[at]));
            }
            for at in (0..len).rev() {
                (worth[at], owed[at]) = (unit.worth, unit.owed);
                unit = unit.before(buy[at], sell[at]);
            }
            for (at, slot) in regret[end..][..len].iter_mut().enumerate() {
                let (worth, owed) = (worth[at], owed[at]);
                let table = Unit { worth, owed }.regrets::<SHORTS>(buy[at], sell[at], &slack);
                *slot = T::of(in_layers(table, from[at], to[at]));
            }
        }
    }
}

#[inline(always)]
fn in_layers([short, flat, long]: Regrets, from: f64, to: f64) -> f64 {
    let side = |position: f64, short, long| if position < 0.0 { short } else { long };
    let across = side(
        from,
        side(to, short[0], short[2]),
        side(to, long[0], long[2]),
    );
    let (closing, opening) = (side(from, short[1], long[1]), side(to, flat[0], flat[2]));
    let (before, after) = (from.abs(), to.abs());
    let both = before.lower(after);
    // No layers count for nothing, even against an infinite regret.
    let share = |layers: f64, regret: f64| (layers * regret).higher(0.0);
    (share(both, across) + share(before - both, closing))
        + (share(after - both, opening) + share(1.0 - before.higher(after), flat[1]))
}
