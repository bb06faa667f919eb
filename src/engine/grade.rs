//! The regrets of one strategy's moves, with no table of the others.
//!
//! Part of a unit is thin layers, each trading a whole one. In a move from size `a` to size `b`,
//! `min(a, b)` of them go from side to side, those above that close or open, and the rest
//! stay flat. The regret is the mean of theirs.

use super::regrets::{Additive, Unit, dealable};
use crate::arch::{Backend, Isa, Kernel, Price, prefetch_soon};
use crate::error::Error;
use crate::market::Market;
use crate::slot::Slot;

/// The bars taken at a time. Only the clamp is serial, so the compiler puts the loops before and
/// after it in vectors.
const CHUNK: usize = 16;

/// How many bars ahead are fetched, since the CPU does not foresee chunks that run backwards.
const AHEAD: usize = 256;

/// Positions that have been checked.
#[derive(Clone, Copy)]
pub struct Strategy<'a> {
    positions: &'a [f64],
    is_whole: bool,
}

impl<'a> Strategy<'a> {
    /// Refuses a position that is not from -1 to 1, or is a fraction where it `must_be_whole`.
    pub fn new(backend: Backend, positions: &'a [f64], must_be_whole: bool) -> Result<Self, Error> {
        let is_whole = backend.run(All(positions, |size| (size == 0.0) | (size == 1.0)));
        let is_valid =
            is_whole || !must_be_whole && backend.run(All(positions, |size| size <= 1.0));
        is_valid
            .then_some(Self {
                positions,
                is_whole,
            })
            .ok_or(Error::BadPosition)
    }

    pub fn positions(self) -> &'a [f64] {
        self.positions
    }
}

/// Whether the size of every position passes a test. It counts, as that runs in vectors.
struct All<'a, F>(&'a [f64], F);

impl<F: Fn(f64) -> bool> Kernel for All<'_, F> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self) -> bool {
        let passes = |position: &f64| usize::from(self.1(position.abs()));
        self.0.iter().map(passes).sum::<usize>() == self.0.len()
    }
}

/// Writes the regret of each bar. The prices have been checked.
pub fn write<C: Additive>(market: &Market<C>, strategy: Strategy, regret: &mut [impl Slot<f64>]) {
    debug_assert!(C::SHORTS || !market.shorts);
    debug_assert!(strategy.positions.len() == market.len() && regret.len() == market.len());
    if C::SHORTS && market.shorts {
        market
            .backend
            .run(Grade::<_, _, true>(market, strategy, regret));
    } else {
        market
            .backend
            .run(Grade::<_, _, false>(market, strategy, regret));
    }
}

struct Grade<'a, C: Additive, T, const SHORTS: bool>(&'a Market<'a, C>, Strategy<'a>, &'a mut [T]);

impl<C: Additive, T: Slot<f64>, const SHORTS: bool> Kernel for Grade<'_, C, T, SHORTS> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(
            market,
            Strategy {
                positions,
                is_whole,
            },
            regret,
        ) = self;
        let (quote, slack) = (market.costs.quote(), market.costs.slack());
        let mut unit = Unit::AT_THE_END;
        let [mut buy, mut sell, mut worth, mut owed, mut lost] = [[0.0; CHUNK]; 5];
        let mut spares = [[0.0; CHUNK]; 4];
        for end in (1..market.len() + 1).rev().step_by(CHUNK) {
            let [a, b, c, d] = &mut spares;
            let (bid, ask) = (last(&market.bid[..end], a), last(&market.ask[..end], b));
            let (from, to) = (last(&positions[..end - 1], c), last(&positions[..end], d));
            for line in (0..CHUNK).step_by(8) {
                let ahead = end.wrapping_sub(AHEAD + line);
                for values in [market.bid, market.ask, positions] {
                    prefetch_soon(values, ahead);
                }
                prefetch_soon(regret, ahead);
            }
            for at in 0..CHUNK {
                [buy[at], sell[at]] = dealable(quote(bid[at], ask[at]));
            }
            for at in (0..CHUNK).rev() {
                (worth[at], owed[at]) = (unit.worth, unit.owed);
                unit = unit.before(buy[at], sell[at]);
            }
            let regrets = |at: usize, from| {
                let (worth, owed) = (worth[at], owed[at]);
                Unit { worth, owed }.regrets::<SHORTS>(from, [buy[at], sell[at]], &slack)
            };
            if is_whole {
                for at in 0..CHUNK {
                    lost[at] = of_move(regrets(at, from[at]), to[at]);
                }
            } else {
                for at in 0..CHUNK {
                    lost[at] = in_layers(regrets(at, from[at]), regrets(at, 0.0), from[at], to[at]);
                }
            }
            let lost = lost.map(T::of);
            match regret[..end].last_chunk_mut() {
                Some(slots) => *slots = lost,
                None => regret[..end].copy_from_slice(&lost[CHUNK - end..]),
            }
        }
    }
}

/// The last chunk of `values`. If they are too few, it is `spare`, whose zeros come before them.
#[inline(always)]
fn last<'a>(values: &'a [f64], spare: &'a mut [f64; CHUNK]) -> &'a [f64; CHUNK] {
    values.last_chunk().unwrap_or_else(|| {
        spare[CHUNK - values.len()..].copy_from_slice(values);
        spare
    })
}

#[inline(always)]
fn of_move([short, flat, long]: [f64; 3], to: f64) -> f64 {
    let held = if to < 0.0 { short } else { long };
    if to == 0.0 { flat } else { held }
}

#[inline(always)]
fn in_layers(from_held: [f64; 3], from_flat: [f64; 3], from: f64, to: f64) -> f64 {
    let (before, after) = (from.abs(), to.abs());
    let both = before.lower(after);
    // No layers count for nothing, even against an infinite regret.
    let share = |layers: f64, regrets, to| (layers * of_move(regrets, to)).higher(0.0);
    share(both, from_held, to)
        + share(before - both, from_held, 0.0)
        + share(after - both, from_flat, to)
        + share(1.0 - before.higher(after), from_flat, 0.0)
}
