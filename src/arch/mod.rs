//! The instruction sets, behind one small vector trait.
//!
//! A [`Kernel`] is written once, in safe code, and [`Backend::run`] compiles it
//! for each set. The vector types cannot be named outside this module, so a
//! kernel only meets one after `run` has found that the CPU has it.
//!
//! Whatever a kernel calls on vectors must be `#[inline(always)]`: only code
//! inlined into `run` is compiled with the set's instructions enabled.
#![allow(unsafe_code)]

/// Defines a back end's always-inlined vector methods.
///
/// The `unsafe` is sound because the CPU has the instructions, as said above,
/// and each body takes its pointers from slices as long as what it reads.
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
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod sse2;

use std::ffi::CStr;
use std::ops::Sub;

/// The most lanes that any vector has.
pub const MAX_WIDTH: usize = 8;

/// Four consecutive prices for each lane.
pub type Rows<'a, T> = [&'a [T; 4]; MAX_WIDTH];

/// A number that prices come in: `u32` or `f64`.
pub trait Price: Copy + Default + PartialOrd + Sub<Output = Self> {
    /// What a vector's running sum adds up to.
    type Total;
    type Vector<I: Isa>: Vector<Item = Self>;
    const MIN: Self;
    const MAX: Self;

    fn is_missing(self) -> bool;
}

impl Price for u32 {
    type Total = u64;
    type Vector<I: Isa> = I::U32;
    const MIN: Self = u32::MIN;
    const MAX: Self = u32::MAX;

    #[inline(always)]
    fn is_missing(self) -> bool {
        false
    }
}

impl Price for f64 {
    type Total = f64;
    type Vector<I: Isa> = I::F64;
    const MIN: Self = f64::MIN;
    const MAX: Self = f64::MAX;

    #[inline(always)]
    fn is_missing(self) -> bool {
        self.is_nan()
    }
}

/// `WIDTH` prices side by side. Kernels keep integer lanes from overflowing.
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
    /// Bit `i` says that lane `i` is greater than `other`'s.
    fn greater(self, other: Self) -> u64;
    /// Bit `i` says that lane `i` is NaN.
    #[inline(always)]
    fn missing(self) -> u64 {
        0
    }

    fn empty_sum() -> Self::Sum;
    fn add_to(self, sum: Self::Sum) -> Self::Sum;
    fn total(sum: Self::Sum) -> <Self::Item as Price>::Total;

    /// How far `later` is above `self`, or 0. NaN where either is NaN.
    #[inline(always)]
    fn rise_to(self, later: Self) -> Self {
        self.max(later).sub(self)
    }
}

/// What only vectors of doubles do.
pub trait Floats: Vector<Item = f64> {
    fn mul(self, other: Self) -> Self;
    fn abs(self) -> Self;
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

/// Hints that `prices[index]` will soon be read. The index may be out of range.
#[inline(always)]
pub fn prefetch<T>(prices: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(prices.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (prices, index);
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
    Portable,
}

impl Backend {
    /// Those that every CPU of the target has, fastest first.
    const CERTAIN: &[Self] = &[
        #[cfg(target_arch = "x86_64")]
        Self(Kind::Sse2),
        #[cfg(target_arch = "aarch64")]
        Self(Kind::Neon),
        #[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
        Self(Kind::Portable),
    ];

    /// The fastest that needs no detection. Its kernels inline into the caller.
    pub const BASELINE: Self = Self::CERTAIN[0];

    #[inline]
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Self(Kind::Avx2);
        }
        Self::BASELINE
    }

    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let mut all = [&[Self::best()], Self::CERTAIN].concat();
        all.dedup_by_key(|backend| backend.name());
        all
    }

    pub fn name(self) -> &'static CStr {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => c"avx2",
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => c"sse2",
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => c"neon",
            #[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
            Kind::Portable => c"portable",
        }
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `best` makes this kind, after detecting AVX2.
            Kind::Avx2 => unsafe { avx2::run(kernel) },
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => kernel.run::<sse2::Sse2>(),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => kernel.run::<neon::Neon>(),
            #[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
            Kind::Portable => kernel.run::<portable::Portable>(),
        }
    }
}
