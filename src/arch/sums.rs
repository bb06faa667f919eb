//! What the plain sums ask of an instruction set. It is less than a [`Vector`], so that
//! AVX-512 can serve these alone. Step `i` goes from `prices[i]` to the next.

use super::{Floats, MAX_WIDTH, Vector};

/// A running sum of rises, which is exact while the total fits 64 bits.
pub trait TickSum: Copy {
    const WIDTH: usize;

    fn new() -> Self;
    /// Adds the first `2 * WIDTH` steps.
    fn add_two_vectors(self, prices: &[u32]) -> Self;
    /// These add up to `WIDTH` steps at either end of a series that has at least that many.
    fn add_first(self, prices: &[u32], steps: usize) -> Self;
    fn add_last(self, prices: &[u32], steps: usize) -> Self;
    fn total(self) -> u64;
}

/// A running sum of rises in each lane.
pub trait DoubleSum: Copy {
    const WIDTH: usize;

    fn new() -> Self;
    /// Adds the first `WIDTH` steps.
    fn add_vector(self, prices: &[f64]) -> Self;
    fn plus(self, other: Self) -> Self;
    /// Adds the upper half of the lanes to the lower, until one is left.
    fn total(self) -> f64;
}

/// The sums of any set that has whole vectors.
#[derive(Clone, Copy)]
pub struct InVectors<V: Vector>(V::Sum);

/// A sliding window on this keeps the lanes from some lane on, or those before it.
const MASKS: [[u32; MAX_WIDTH]; 3] = [[0; MAX_WIDTH], [u32::MAX; MAX_WIDTH], [0; MAX_WIDTH]];

impl<V: Vector<Item = u32>> TickSum for InVectors<V> {
    const WIDTH: usize = V::WIDTH;

    inlined! {
        fn new() -> Self { Self(V::empty_sum()) }
        fn add_two_vectors(self, prices: &[u32]) -> Self { Self(V::add_rises(prices, self.0)) }
        fn add_first(self, prices: &[u32], steps: usize) -> Self {
            let kept = V::load(&MASKS.as_flattened()[2 * MAX_WIDTH - steps..]);
            Self(V::rises(prices).and(kept).add_to(self.0))
        }
        fn add_last(self, prices: &[u32], steps: usize) -> Self {
            let kept = V::load(&MASKS.as_flattened()[MAX_WIDTH - V::WIDTH + steps..]);
            Self(V::rises(&prices[prices.len() - 1 - V::WIDTH..]).and(kept).add_to(self.0))
        }
        fn total(self) -> u64 { V::total(self.0) }
    }
}

impl<V: Floats> DoubleSum for InVectors<V> {
    const WIDTH: usize = V::WIDTH;

    inlined! {
        fn new() -> Self { Self(V::empty_sum()) }
        fn add_vector(self, prices: &[f64]) -> Self { Self(V::rises(prices).add_to(self.0)) }
        fn plus(self, other: Self) -> Self { Self(self.0.add(other.0)) }
        fn total(self) -> f64 { V::total(self.0) }
    }
}
