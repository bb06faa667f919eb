//! The profit with no rules: the sum of all bar-to-bar rises.
//!
//! A trade earns the sum of the steps that it is held over, so no plan beats
//! holding over exactly the steps that rise.

use crate::arch::{Backend, Isa, Kernel, MAX_WIDTH, Vector, prefetch};

/// Vectors per turn of a main loop.
const UNROLL: usize = 4;
/// Up to this many prices, detecting the CPU costs more than wide vectors save.
const SHORT: usize = 16;
/// From this many prices on, the series is taken to come from main memory.
const LONG: usize = 1 << 22;
/// How many prices ahead of the loop a long series is prefetched.
const AHEAD: usize = 1024;
/// Steps whose rises are sure to fit 64 bits.
const TICK_BLOCK: usize = 1 << 30;
/// Steps summed before a double's total is banked, which bounds rounding.
const DOUBLE_BLOCK: usize = 1 << 12;

/// The sum of the rises, or `None` if it does not fit.
#[inline(always)]
pub fn ticks(backend: impl Fn() -> Backend, prices: &[u32]) -> Option<u64> {
    if prices.len() <= SHORT {
        Some(Backend::BASELINE.run(FewRises(prices)))
    } else {
        many_ticks(&backend, prices)
    }
}

#[inline(never)]
fn many_ticks(backend: &dyn Fn() -> Backend, prices: &[u32]) -> Option<u64> {
    let backend = backend();
    if prices.len() < LONG {
        return Some(backend.run(TickRises::<false>(prices)));
    }
    blocks(prices, TICK_BLOCK).try_fold(0_u64, |total, block| {
        total.checked_add(backend.run(TickRises::<true>(block)))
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

/// The rises of the `WIDTH` steps that start at `prices[at]`.
#[inline(always)]
fn rises<V: Vector>(prices: &[V::Item], at: usize) -> V {
    V::load(&prices[at..]).rise_to(V::load(&prices[at + 1..]))
}

/// A sliding window on this gives lanes that `min` keeps or clears.
const MASKS: [u32; 3 * MAX_WIDTH] = {
    let mut masks = [0; 3 * MAX_WIDTH];
    let mut lane = MAX_WIDTH;
    while lane < 2 * MAX_WIDTH {
        masks[lane] = u32::MAX;
        lane += 1;
    }
    masks
};

/// Adds the steps from `prices[at]` on. The series has more than `WIDTH` prices.
#[inline(always)]
fn finish<V: Vector<Item = u32>>(prices: &[u32], mut at: usize, mut sum: V::Sum) -> u64 {
    let last = prices.len() - 1 - V::WIDTH;
    while at < last {
        sum = rises::<V>(prices, at).add_to(sum);
        at += V::WIDTH;
    }
    let unseen = V::load(&MASKS[MAX_WIDTH - (at - last)..]);
    V::total(rises::<V>(prices, last).min(unseen).add_to(sum))
}

struct FewRises<'a>(&'a [u32]);

impl Kernel for FewRises<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        if self.0.len() > I::U32::WIDTH {
            return finish::<I::U32>(self.0, 0, I::U32::empty_sum());
        }
        let steps = self.0.windows(2);
        steps.map(|p| u64::from(p[1].saturating_sub(p[0]))).sum()
    }
}

struct TickRises<'a, const PREFETCH: bool>(&'a [u32]);

impl<const PREFETCH: bool> Kernel for TickRises<'_, PREFETCH> {
    type Output = u64;

    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        let (prices, width) = (self.0, I::U32::WIDTH);
        if prices.len() <= width {
            return FewRises(prices).run::<I>();
        }
        let head = (prices.as_ptr().addr() / size_of::<u32>()).wrapping_neg() % width;
        let in_head = I::U32::load(&MASKS[2 * MAX_WIDTH - head..]);
        let mut sum = rises::<I::U32>(prices, 0)
            .min(in_head)
            .add_to(I::U32::empty_sum());
        let mut rest = &prices[head..];
        while rest.len() > UNROLL * width {
            if PREFETCH {
                prefetch(rest, AHEAD);
                prefetch(rest, AHEAD + 16);
            }
            for vector in 0..UNROLL {
                sum = rises::<I::U32>(rest, vector * width).add_to(sum);
            }
            rest = &rest[UNROLL * width..];
        }
        finish::<I::U32>(prices, prices.len() - rest.len(), sum)
    }
}

/// Unlike ticks, doubles get no aligned head: rounding must not depend on the address.
struct DoubleRises<'a>(&'a [f64]);

impl Kernel for DoubleRises<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self) -> f64 {
        let (mut rest, width) = (self.0, I::F64::WIDTH);
        let mut sums = [I::F64::empty_sum(); UNROLL];
        while rest.len() > UNROLL * width {
            for (vector, sum) in sums.iter_mut().enumerate() {
                *sum = rises::<I::F64>(rest, vector * width).add_to(*sum);
            }
            rest = &rest[UNROLL * width..];
        }
        let mut total = 0.0;
        for sum in sums {
            total += I::F64::total(sum);
        }
        for step in rest.windows(2) {
            total += if step[0] > step[1] { step[0] } else { step[1] } - step[0];
        }
        total
    }
}
