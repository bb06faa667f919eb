//! Vectors of one lane. They serve any other CPU, and single prices on every CPU.

use super::{Isa, Price, Rows, Vector};

pub struct Portable;

impl Isa for Portable {
    type U32 = One<u32>;
    type F64 = One<f64>;
}

#[derive(Clone, Copy)]
pub struct One<T>(T);

impl<T: Price> One<T> {
    inlined! {
        fn bits(self) -> u64 { self.0.to_bits() }
        fn from_bits(bits: u64) -> Self { Self(T::from_bits(bits)) }
        fn mask(set: bool) -> Self { Self::from_bits(u64::from(set).wrapping_neg()) }
    }
}

impl<T: Price> Vector for One<T> {
    type Item = T;
    type Sum = One<T::Total>;
    const WIDTH: usize = 1;

    inlined! {
        fn splat(value: T) -> Self { Self(value) }
        fn load(from: &[T]) -> Self { Self(from[0]) }
        fn transpose(rows: &Rows<T>) -> [Self; 4] { rows[0].map(Self) }
        fn lane(self, _index: usize) -> T { self.0 }

        fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
        fn sub(self, other: Self) -> Self { Self(self.0 - other.0) }
        fn min(self, other: Self) -> Self { Self(self.0.lower(other.0)) }
        fn max(self, other: Self) -> Self { Self(self.0.higher(other.0)) }

        fn equal(self, other: Self) -> Self { Self::mask(self.0 == other.0) }
        fn and(self, other: Self) -> Self { Self::from_bits(self.bits() & other.bits()) }
        fn and_not(self, other: Self) -> Self { Self::from_bits(self.bits() & !other.bits()) }
        fn or(self, other: Self) -> Self { Self::from_bits(self.bits() | other.bits()) }
        fn note(self, mask: Self, _bar: usize) -> Self { Self::from_bits(self.bits() >> 1 | mask.bits() & 0x8000_8000) }

        fn empty_sum() -> Self::Sum { One(T::Total::default()) }
        fn add_to(self, sum: Self::Sum) -> Self::Sum { One(sum.0 + T::Total::from(self.0)) }
        fn total(sum: Self::Sum) -> T::Total { sum.0 }
    }
}

/// x86-64 has its own, in `sse2`.
#[cfg(not(target_arch = "x86_64"))]
impl super::Floats for One<f64> {
    inlined! {
        fn mul(self, other: Self) -> Self { Self(self.0 * other.0) }
        fn div(self, other: Self) -> Self { Self(self.0 / other.0) }
        fn greater(self, other: Self) -> Self { Self::mask(self.0 > other.0) }
        fn at_least(self, other: Self) -> Self { Self::mask(self.0 >= other.0) }
    }
}
