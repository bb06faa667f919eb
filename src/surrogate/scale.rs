//! How moves are measured and joined. One algorithm serves all the scales.

use crate::arch::{Backend, Floats, Isa, MAX_WIDTH, Portable, Vector};
use crate::market::logarithm::{ln, power_of_two};

type Single = <Portable as Isa>::F64;

pub trait Scale {
    /// The scale for a bar's wicks, which are measured on the prices themselves.
    type ForWicks: Scale;
    /// To add this zero changes no number, not even its sign, so the compiler can leave that out.
    const NO_MOVE: f64 = -0.0;

    /// The scales for wild prices take one back end for all CPUs, which keeps the library small.
    #[inline(always)]
    fn backend(_best: Backend) -> Backend {
        Backend::BASELINE
    }

    /// The move from one price to another. By default it is the difference of their levels.
    #[inline(always)]
    fn between<V: Floats>(from: V, to: V) -> V {
        let mut moves = [0.0; MAX_WIDTH];
        for (lane, slot) in moves[..V::WIDTH].iter_mut().enumerate() {
            *slot = Self::level(to.lane(lane)) - Self::level(from.lane(lane));
        }
        V::load(&moves)
    }
    /// Takes a level or a move one move further.
    #[inline(always)]
    fn join<V: Floats>(first: V, then: V) -> V {
        first.add(then)
    }

    /// A move as a number that can be added to others, and the way back.
    #[inline(always)]
    fn size(of_move: f64) -> f64 {
        of_move
    }
    #[inline(always)]
    fn move_of(size: f64) -> f64 {
        size
    }

    /// A price as a level to move from, and the way back.
    #[inline(always)]
    fn level(price: f64) -> f64 {
        price
    }
    #[inline(always)]
    fn price(level: f64) -> f64 {
        level
    }

    #[inline(always)]
    fn between_one(from: f64, to: f64) -> f64 {
        Self::between(Single::splat(from), Single::splat(to)).lane(0)
    }
    #[inline(always)]
    fn join_one(first: f64, then: f64) -> f64 {
        Self::join(Single::splat(first), Single::splat(then)).lane(0)
    }
}

/// A scale that a copy tries first.
pub trait Usual: Scale {
    /// The scale that gives the same copy, and holds any move that the copy could make.
    type ForWildPrices: Scale;
    /// A level whose size is under this is sure to be a valid price.
    const ROOM: f64;
    /// Valid prices are above this.
    const FLOOR: f64;
}

pub struct Differences;

impl Usual for Differences {
    type ForWildPrices = Shrunk;
    const ROOM: f64 = 1e300;
    const FLOOR: f64 = f64::NEG_INFINITY;
}

impl Scale for Differences {
    type ForWicks = Self;

    #[inline(always)]
    fn backend(best: Backend) -> Backend {
        best
    }
    #[inline(always)]
    fn between<V: Floats>(from: V, to: V) -> V {
        to.sub(from)
    }
}

pub struct Ratios;

impl Usual for Ratios {
    type ForWildPrices = Logs;
    /// Normal doubles end a little beyond e^700 and e^-700.
    const ROOM: f64 = 700.0;
    const FLOOR: f64 = 0.0;
}

impl Scale for Ratios {
    type ForWicks = Self;
    const NO_MOVE: f64 = 1.0;

    #[inline(always)]
    fn backend(best: Backend) -> Backend {
        best
    }
    #[inline(always)]
    fn between<V: Floats>(from: V, to: V) -> V {
        to.div(from)
    }
    #[inline(always)]
    fn join<V: Floats>(first: V, then: V) -> V {
        first.mul(then)
    }
    /// A ratio that has left the normal doubles gets a size beyond `ROOM`.
    #[inline(always)]
    fn size(ratio: f64) -> f64 {
        ln(ratio.clamp(f64::MIN_POSITIVE, f64::MAX))
    }
    #[inline(always)]
    fn move_of(size: f64) -> f64 {
        size.exp()
    }
}

/// The differences of logarithms, for prices whose ratios may be no doubles.
pub struct Logs;

impl Scale for Logs {
    type ForWicks = Ratios;

    #[inline(never)]
    fn level(price: f64) -> f64 {
        ln(price)
    }
    #[inline(always)]
    fn price(level: f64) -> f64 {
        level.exp()
    }
}

/// The differences of prices that are made far smaller, for those whose sums may be no doubles.
pub struct Shrunk;

impl Scale for Shrunk {
    type ForWicks = Differences;

    #[inline(always)]
    fn level(price: f64) -> f64 {
        price * power_of_two(-64)
    }
    #[inline(always)]
    fn price(level: f64) -> f64 {
        level * power_of_two(64)
    }
}
