//! The two types that prices come in.

use super::{Isa, Vector};
use std::ops::{Add, Sub};

/// The vector of an instruction set that holds prices of type `P`.
pub type Wide<I, P> = <P as Price>::Vector<I>;

/// A number that prices come in: `u32` or `f64`.
pub trait Price:
    Copy + Default + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Into<f64>
{
    /// What a vector's running sum adds up to.
    type Total: Copy + Default + From<Self> + Add<Output = Self::Total>;
    type Vector<I: Isa>: Vector<Item = Self>;
    const LOWEST: Self;
    const HIGHEST: Self;
    /// The lowest and the highest that are finite.
    const FINITE: [Self; 2];
    /// Whether its sums can round.
    const ROUNDS: bool;

    fn to_bits(self) -> u64;
    /// Takes as many of the low bits as it has room for.
    fn from_bits(bits: u64) -> Self;
    /// Turns the order upside down, and keeps differences.
    fn mirrored(self) -> Self;

    /// The smaller, or `other` where either is NaN.
    #[inline(always)]
    fn lower(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// The larger, or `other` where either is NaN.
    #[inline(always)]
    fn higher(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
}

impl Price for u32 {
    type Total = u64;
    type Vector<I: Isa> = I::U32;
    const LOWEST: Self = u32::MIN;
    const HIGHEST: Self = u32::MAX;
    const FINITE: [Self; 2] = [u32::MIN, u32::MAX];
    const ROUNDS: bool = false;

    inlined! {
        fn to_bits(self) -> u64 { self.into() }
        fn from_bits(bits: u64) -> Self { bits as u32 }
        fn mirrored(self) -> Self { !self }
    }
}

impl Price for f64 {
    type Total = f64;
    type Vector<I: Isa> = I::F64;
    const LOWEST: Self = f64::NEG_INFINITY;
    const HIGHEST: Self = f64::INFINITY;
    const FINITE: [Self; 2] = [f64::MIN, f64::MAX];
    const ROUNDS: bool = true;

    inlined! {
        fn to_bits(self) -> u64 { f64::to_bits(self) }
        fn from_bits(bits: u64) -> Self { f64::from_bits(bits) }
        fn mirrored(self) -> Self { -self }
    }
}
