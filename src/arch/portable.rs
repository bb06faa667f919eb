//! Any other CPU, and the tests on all of them: vectors of one lane.

use super::{Floats, Isa, Price, Rows, Vector};
use std::ops::Add;

pub struct Portable;

impl Isa for Portable {
    type U32 = One<u32>;
    type F64 = One<f64>;
}

#[derive(Clone, Copy)]
pub struct One<T>(T);

impl<T> Vector for One<T>
where
    T: Price + Add<Output = T>,
    T::Total: Copy + Default + From<T> + Add<Output = T::Total>,
{
    type Item = T;
    type Sum = T::Total;
    const WIDTH: usize = 1;

    intrinsics! {
        fn splat(value: T) -> Self { Self(value) }
        fn load(from: &[T]) -> Self { Self(from[0]) }
        fn transpose(rows: &Rows<T>) -> [Self; 4] { rows[0].map(Self) }
        fn lane(self, _index: usize) -> T { self.0 }

        fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
        fn sub(self, other: Self) -> Self { Self(self.0 - other.0) }
        fn min(self, other: Self) -> Self { if self.0 < other.0 { self } else { other } }
        fn max(self, other: Self) -> Self { if self.0 > other.0 { self } else { other } }
        fn greater(self, other: Self) -> u64 { (self.0 > other.0).into() }
        fn missing(self) -> u64 { self.0.is_missing().into() }

        fn empty_sum() -> T::Total { T::Total::default() }
        fn add_to(self, sum: T::Total) -> T::Total { sum + self.0.into() }
        fn total(sum: T::Total) -> T::Total { sum }
    }
}

impl Floats for One<f64> {
    intrinsics! {
        fn mul(self, other: Self) -> Self { Self(self.0 * other.0) }
        fn abs(self) -> Self { Self(self.0.abs()) }
    }
}
