//! The instruction sets, behind one small vector trait.
//!
//! A [`Kernel`] is written once, in safe code, and [`Backend::run`] compiles it
//! for each set. The vector types cannot be named outside this module, so a
//! kernel only meets one after `run` has found that the CPU has it.
//!
//! Whatever a kernel calls on vectors must be `#[inline(always)]`: only code
//! inlined into `run` is compiled with the set's instructions enabled.
//!
//! That multiplies code by sets, costs, sides and callers. So throughout the crate,
//! `#[inline(never)]` marks where one copy is to serve them all. It keeps the library small,
//! and the stack frames of long series out of the calls on short ones.
#![allow(unsafe_code)]

/// Defines methods that are always inlined.
macro_rules! inlined {
    ($(fn $name:ident($($parameter:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameter)*) -> $output $body
    )*};
}

/// As `inlined`, for methods that call intrinsics.
///
/// The `unsafe` is sound because the CPU has the instructions, as said above,
/// and each body takes its pointers from slices as long as what it reads.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($parameter:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $name($($parameter)*) -> $output {
            // SAFETY: as this macro's documentation says.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
#[cfg(target_arch = "aarch64")]
mod neon;
#[forbid(unsafe_code)]
mod portable;
mod prefetch;
#[forbid(unsafe_code)]
mod price;
#[cfg(target_arch = "x86_64")]
mod sse2;
#[forbid(unsafe_code)]
mod sums;

pub use backend::Backend;
pub use portable::Portable;
pub use prefetch::{prefetch, prefetch_soon};
pub use price::{Price, Wide};
pub use sums::{DoubleSum, TickSum};

use sums::InVectors;

/// The most lanes that any [`Vector`] has.
pub const MAX_WIDTH: usize = 8;

/// Four consecutive prices for each lane.
pub type Rows<'a, T> = [&'a [T; 4]; MAX_WIDTH];

/// `WIDTH` prices side by side. Kernels keep integer lanes from overflowing.
/// A comparison gives a mask: a vector whose lanes have all their bits set, or none.
pub trait Vector: Copy {
    type Item: Price;
    /// A running sum of vectors. For `u32` it is exact while the total fits 64 bits.
    type Sum: Copy;
    const WIDTH: usize;

    fn splat(value: Self::Item) -> Self;
    /// The first `WIDTH` items of `from`.
    fn load(from: &[Self::Item]) -> Self;
    /// Four vectors: lane `i` of vector `j` is `rows[i][j]`.
    fn transpose(rows: &Rows<Self::Item>) -> [Self; 4];
    /// Lane `index`, which is below `WIDTH`.
    fn lane(self, index: usize) -> Self::Item;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// The smaller, or `other` where either is NaN.
    fn min(self, other: Self) -> Self;
    /// The larger, or `other` where either is NaN.
    fn max(self, other: Self) -> Self;

    fn equal(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// Collects up to 16 masks, starting from 0: shifts each lane's lowest two groups of 16
    /// bits down by one, and sets their top bits where `mask` is set. That is their mean.
    fn shift_in(self, mask: Self) -> Self;

    fn empty_sum() -> Self::Sum;
    fn add_to(self, sum: Self::Sum) -> Self::Sum;
    fn total(sum: Self::Sum) -> <Self::Item as Price>::Total;

    /// Clears the sign bit, which only doubles have.
    #[inline(always)]
    fn abs(self) -> Self {
        self.and_not(Self::splat(Price::from_bits(1 << 63)))
    }

    /// How far `later` is above `self`, or 0. NaN where either is NaN.
    #[inline(always)]
    fn rise_to(self, later: Self) -> Self {
        self.max(later).sub(self)
    }

    /// The rise from each of the first `WIDTH` prices to the next.
    #[inline(always)]
    fn rises(prices: &[Self::Item]) -> Self {
        Self::load(prices).rise_to(Self::load(&prices[1..]))
    }

    /// Adds the rises from the first `2 * WIDTH` prices.
    #[inline(always)]
    fn add_rises(prices: &[Self::Item], sum: Self::Sum) -> Self::Sum {
        Self::rises(&prices[Self::WIDTH..]).add_to(Self::rises(prices).add_to(sum))
    }
}

/// What only vectors of doubles do.
pub trait Floats: Vector<Item = f64, Sum = Self> {
    fn mul(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn at_least(self, other: Self) -> Self;

    #[inline(always)]
    fn negated(self) -> Self {
        Self::splat(-0.0).sub(self)
    }

    /// `if_set` in the lanes where this mask is set, and `if_clear` in the others.
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_set.and(self).or(if_clear.and_not(self))
    }
}

/// An instruction set.
pub trait Isa {
    type U32: Vector<Item = u32>;
    type F64: Floats;
    type TickSum: TickSum;
    type DoubleSum: DoubleSum;
}

/// A computation over the vectors of any instruction set.
pub trait Kernel {
    type Output;

    fn run<I: Isa>(self) -> Self::Output;
}
