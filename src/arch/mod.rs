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

pub use backend::Backend;
pub use portable::Portable;
pub use prefetch::{prefetch, prefetch_soon};
pub use price::{Price, Wide};

/// The most lanes that any [`Vector`] has.
pub const MAX_WIDTH: usize = 16;

/// Four consecutive prices for each lane.
pub type Rows<'a, T> = [&'a [T; 4]; MAX_WIDTH];

/// An item for each of `V`'s lanes, repeated to fill the array. It is spelled out, because the
/// compiler would turn a loop over the lanes' addresses into slow gathers.
#[inline(always)]
pub fn per_lane<V: Vector, T>(item: impl Fn(usize) -> T) -> [T; MAX_WIDTH] {
    macro_rules! items {
        ($($lane:literal)*) => { [$(item($lane % V::WIDTH)),*] };
    }
    items!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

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
    /// Collects the masks of bars 0 to 15, in that order and starting from 0. In the end, each lane's
    /// lowest two groups of 16 bits both have a bit for each bar. Most back ends shift each mask in
    /// from the top, which is to take the mean of the two.
    fn note(self, mask: Self, bar: usize) -> Self;

    fn empty_sum() -> Self::Sum;
    fn add_to(self, sum: Self::Sum) -> Self::Sum;
    /// For doubles, it adds the upper half of the lanes to the lower, until one is left.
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
    fn div(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn at_least(self, other: Self) -> Self;

    /// Writes the first `WIDTH` items of `to`.
    #[inline(always)]
    fn store(self, to: &mut [f64]) {
        for (lane, slot) in to[..Self::WIDTH].iter_mut().enumerate() {
            *slot = self.lane(lane);
        }
    }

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
}

/// A computation over the vectors of any instruction set.
pub trait Kernel {
    type Output;

    fn run<I: Isa>(self) -> Self::Output;
}
