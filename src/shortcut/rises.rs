//! The profit with no rules: the sum of all bar-to-bar rises.
//!
//! A trade earns the sum of the steps that it is held over, so no plan beats
//! holding over exactly the steps that rise.

use crate::arch::{Backend, DoubleSum, Isa, Kernel, Price, TickSum, prefetch_soon};
use std::array;

/// Up to this many prices, detecting the CPU costs more than wide vectors save.
pub const TINY: usize = 16;
/// From this many prices on, a series is taken not to be in the first-level cache. It is then
/// summed in parts side by side, as memory serves several streams faster than one.
pub const UNCACHED: usize = 1 << 13;
pub const PARTS: usize = 4;
/// The steps that a loop takes at a time: two cache lines, or two of the widest vectors.
pub const TURN: usize = 32;
/// How many prices ahead each part is prefetched.
const AHEAD: usize = 192;
/// Steps whose rises are sure to fit 64 bits.
const TICK_BLOCK: usize = 1 << 30;
/// Steps summed before a double's total is banked, which bounds rounding.
pub const DOUBLE_BLOCK: usize = 1 << 12;
/// The running sums of doubles. Every back end has this many, so that all round alike.
pub const SUMS: usize = 16;

/// The sum of the rises, or `None` if it does not fit.
#[inline(always)]
pub fn ticks(backend: impl Fn() -> Backend, prices: &[u32]) -> Option<u64> {
    if prices.len() <= TINY {
        Some(Backend::BASELINE.run(TinyRises(prices)))
    } else if prices.len() < UNCACHED {
        Some(cached_ticks(backend, prices))
    } else {
        uncached_ticks(backend, prices)
    }
}

#[inline(never)]
fn cached_ticks(backend: impl Fn() -> Backend, prices: &[u32]) -> u64 {
    backend().run_widest(TickRises::<false>(prices))
}

#[inline(never)]
fn uncached_ticks(backend: impl Fn() -> Backend, prices: &[u32]) -> Option<u64> {
    blocks(prices, TICK_BLOCK).try_fold(0_u64, |total, block| {
        total.checked_add(backend().run_widest(TickRises::<true>(block)))
    })
}

/// The sum of the rises, or `None` if it is near overflow, or a price is NaN or infinite.
pub fn doubles(backend: Backend, prices: &[f64]) -> Option<f64> {
    // Every other such price spoils the sum by starting a step.
    if prices.last().is_some_and(|last| !last.is_finite()) {
        return None;
    }
    blocks(prices, DOUBLE_BLOCK).try_fold(0.0, |total, block| {
        Some(total + backend.run_widest(DoubleRises(block))).filter(|&total| total < f64::MAX)
    })
}

/// Pieces of at most `steps` steps. Each starts on the last price of the one before.
fn blocks<T>(prices: &[T], steps: usize) -> impl Iterator<Item = &[T]> {
    (1..prices.len())
        .step_by(steps)
        .map(move |bar| &prices[bar - 1..prices.len().min(bar + steps)])
}

/// Adds the first `TURN` steps.
#[inline(always)]
fn turn<S: TickSum>(prices: &[u32], mut sum: S) -> S {
    let prices = &prices[..=TURN];
    for at in 0..TURN / (2 * S::WIDTH) {
        sum = sum.add_two_vectors(&prices[at * 2 * S::WIDTH..]);
    }
    sum
}

/// Adds the fewer than `MOST` steps of `rest`, which is the end of `prices`. Those have at least
/// `WIDTH`. The bound lets the loop unroll whole.
#[inline(always)]
fn finish<S: TickSum, const MOST: usize>(prices: &[u32], rest: &[u32], mut sum: S) -> u64 {
    sum = sum.add_last(prices, (rest.len() - 1) % S::WIDTH);
    for vector in 1..MOST / S::WIDTH {
        if rest.len() <= vector * S::WIDTH {
            break;
        }
        sum = sum.add_first(&rest[(vector - 1) * S::WIDTH..], S::WIDTH);
    }
    sum.total()
}

/// At most `TINY` prices.
struct TinyRises<'a>(&'a [u32]);

impl Kernel for TinyRises<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        if self.0.len() > I::TickSum::WIDTH {
            return finish::<_, TINY>(self.0, self.0, I::TickSum::new());
        }
        let steps = self.0.windows(2);
        steps.map(|p| u64::from(p[1].saturating_sub(p[0]))).sum()
    }
}

struct TickRises<'a, const IN_PARTS: bool>(&'a [u32]);

impl<const IN_PARTS: bool> Kernel for TickRises<'_, IN_PARTS> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        let prices = self.0;
        if prices.len() <= I::TickSum::WIDTH {
            return TinyRises(prices).run::<I>();
        }
        // After the head, loads are aligned.
        let head = (prices.as_ptr().addr() / size_of::<u32>()).wrapping_neg() % I::TickSum::WIDTH;
        let (mut sum, mut rest) = (I::TickSum::new().add_first(prices, head), &prices[head..]);
        if IN_PARTS {
            let part = (rest.len() - 1) / (PARTS * TURN) * TURN;
            let parts: [_; PARTS] = array::from_fn(|at| &rest[at * part..][..=part]);
            for at in (0..part).step_by(TURN) {
                for prices in parts {
                    prefetch_soon(prices, at + AHEAD);
                    prefetch_soon(prices, at + AHEAD + TURN / 2);
                    sum = turn(&prices[at..], sum);
                }
            }
            rest = &rest[PARTS * part..];
        }
        while rest.len() > 2 * TURN {
            (sum, rest) = (turn(&rest[TURN..], turn(rest, sum)), &rest[2 * TURN..]);
        }
        finish::<_, { 2 * TURN }>(prices, rest, sum)
    }
}

/// Unlike ticks, doubles get no aligned head: rounding must not depend on the address.
struct DoubleRises<'a>(&'a [f64]);

impl Kernel for DoubleRises<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self) -> f64 {
        let (mut rest, width) = (self.0, I::DoubleSum::WIDTH);
        let mut sums = &mut [I::DoubleSum::new(); SUMS][..SUMS / width];
        while rest.len() > SUMS {
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = sum.add_vector(&rest[vector * width..]);
            }
            rest = &rest[SUMS..];
        }
        while sums.len() > 1 {
            let upper;
            (sums, upper) = sums.split_at_mut(sums.len() / 2);
            for (sum, &other) in sums.iter_mut().zip(&*upper) {
                *sum = sum.plus(other);
            }
        }
        let steps = rest.windows(2);
        steps.fold(sums[0].total(), |total, p| {
            total + (p[0].higher(p[1]) - p[0])
        })
    }
}
