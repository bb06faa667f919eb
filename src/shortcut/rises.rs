//! The profit with no rules: the sum of all bar-to-bar rises.
//!
//! A trade earns the sum of the steps that it is held over, so no plan beats
//! holding over exactly the steps that rise.

use crate::arch::{Backend, Isa, Kernel, MAX_WIDTH, Price, Vector, prefetch_soon};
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
    backend().run(TickRises::<false>(prices))
}

#[inline(never)]
fn uncached_ticks(backend: impl Fn() -> Backend, prices: &[u32]) -> Option<u64> {
    blocks(prices, TICK_BLOCK).try_fold(0_u64, |total, block| {
        total.checked_add(backend().run(TickRises::<true>(block)))
    })
}

/// The sum of the rises, or `None` if it is near overflow, or a price is NaN or infinite.
pub fn doubles(backend: Backend, prices: &[f64]) -> Option<f64> {
    // Every other such price spoils the sum by starting a step.
    if prices.last().is_some_and(|last| !last.is_finite()) {
        return None;
    }
    blocks(prices, DOUBLE_BLOCK).try_fold(0.0, |total, block| {
        Some(total + backend.run(DoubleRises(block))).filter(|&total| total < f64::MAX)
    })
}

/// Pieces of at most `steps` steps. Each starts on the last price of the one before.
fn blocks<T>(prices: &[T], steps: usize) -> impl Iterator<Item = &[T]> {
    (1..prices.len())
        .step_by(steps)
        .map(move |bar| &prices[bar - 1..prices.len().min(bar + steps)])
}

/// A sliding window on this keeps the lanes from some lane on, or those before it.
const MASKS: [[u32; MAX_WIDTH]; 3] = [[0; MAX_WIDTH], [u32::MAX; MAX_WIDTH], [0; MAX_WIDTH]];

/// The rises of up to `WIDTH` first steps, of prices that have at least that many.
#[inline(always)]
fn first_rises<V: Vector<Item = u32>>(prices: &[u32], steps: usize) -> V {
    let kept = V::load(&MASKS.as_flattened()[2 * MAX_WIDTH - steps..]);
    V::rises(prices).and(kept)
}

/// The same for the last steps.
#[inline(always)]
fn last_rises<V: Vector<Item = u32>>(prices: &[u32], steps: usize) -> V {
    let kept = V::load(&MASKS.as_flattened()[MAX_WIDTH - V::WIDTH + steps..]);
    V::rises(&prices[prices.len() - 1 - V::WIDTH..]).and(kept)
}

/// Adds the first `TURN` steps.
#[inline(always)]
fn turn<V: Vector<Item = u32>>(prices: &[u32], mut sum: V::Sum) -> V::Sum {
    let prices = &prices[..=TURN];
    for at in 0..TURN / (2 * V::WIDTH) {
        sum = V::add_rises(&prices[at * 2 * V::WIDTH..], sum);
    }
    sum
}

/// Adds the fewer than `MOST` steps of `rest`, which is the end of `prices`. Those have at least
/// `WIDTH`. The bound lets the loop unroll whole.
#[inline(always)]
fn finish<V: Vector<Item = u32>, const MOST: usize>(
    prices: &[u32],
    rest: &[u32],
    mut sum: V::Sum,
) -> u64 {
    sum = last_rises::<V>(prices, (rest.len() - 1) % V::WIDTH).add_to(sum);
    for vector in 1..MOST / V::WIDTH {
        if rest.len() <= vector * V::WIDTH {
            break;
        }
        sum = V::rises(&rest[(vector - 1) * V::WIDTH..]).add_to(sum);
    }
    V::total(sum)
}

/// At most `TINY` prices.
struct TinyRises<'a>(&'a [u32]);

impl Kernel for TinyRises<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        if self.0.len() > I::U32::WIDTH {
            return finish::<I::U32, TINY>(self.0, self.0, I::U32::empty_sum());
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
        if prices.len() <= I::U32::WIDTH {
            return TinyRises(prices).run::<I>();
        }
        // After the head, loads are aligned.
        let head = (prices.as_ptr().addr() / size_of::<u32>()).wrapping_neg() % I::U32::WIDTH;
        let (mut sum, mut rest) = (
            first_rises::<I::U32>(prices, head).add_to(I::U32::empty_sum()),
            &prices[head..],
        );
        if IN_PARTS {
            let part = (rest.len() - 1) / (PARTS * TURN) * TURN;
            let parts: [_; PARTS] = array::from_fn(|at| &rest[at * part..][..=part]);
            for at in (0..part).step_by(TURN) {
                for prices in parts {
                    prefetch_soon(prices, at + AHEAD);
                    prefetch_soon(prices, at + AHEAD + TURN / 2);
                    sum = turn::<I::U32>(&prices[at..], sum);
                }
            }
            rest = &rest[PARTS * part..];
        }
        while rest.len() > 2 * TURN {
            sum = turn::<I::U32>(rest, sum);
            sum = turn::<I::U32>(&rest[TURN..], sum);
            rest = &rest[2 * TURN..];
        }
        finish::<I::U32, { 2 * TURN }>(prices, rest, sum)
    }
}

/// Unlike ticks, doubles get no aligned head: rounding must not depend on the address.
struct DoubleRises<'a>(&'a [f64]);

impl Kernel for DoubleRises<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self) -> f64 {
        let (mut rest, width) = (self.0, I::F64::WIDTH);
        let mut sums = &mut [I::F64::empty_sum(); SUMS][..SUMS / width];
        while rest.len() > SUMS {
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = I::F64::rises(&rest[vector * width..]).add_to(*sum);
            }
            rest = &rest[SUMS..];
        }
        while sums.len() > 1 {
            let upper;
            (sums, upper) = sums.split_at_mut(sums.len() / 2);
            for (sum, &other) in sums.iter_mut().zip(&*upper) {
                *sum = sum.add(other);
            }
        }
        let steps = rest.windows(2);
        steps.fold(I::F64::total(sums[0]), |total, p| {
            total + (p[0].higher(p[1]) - p[0])
        })
    }
}
