//! Finds the instruction sets that this CPU has, and runs kernels on them.

use super::{Isa, Kernel};
use std::ffi::CStr;
#[cfg(target_arch = "x86_64")]
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The best `Kind`, as a number. It is none of them until the first call.
#[cfg(target_arch = "x86_64")]
static DETECTED: AtomicU8 = AtomicU8::new(u8::MAX);

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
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

    /// All that this CPU has, fastest first.
    #[cfg(any(test, target_arch = "x86_64"))]
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let detected: &[Self] = if !is_x86_feature_detected!("avx2") {
            &[]
        } else if super::avx512::is_worth_using() && !cfg!(bench_avx2) {
            &[Self(Kind::Avx512), Self(Kind::Avx2)]
        } else {
            &[Self(Kind::Avx2)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let detected: &[Self] = &[];
        detected.iter().chain(Self::CERTAIN).copied()
    }

    /// The first of `all`. To ask for each feature again would show in the time of a short call.
    #[inline(always)]
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        match DETECTED.load(Relaxed) {
            kind if kind == Kind::Avx512 as u8 => Self(Kind::Avx512),
            kind if kind == Kind::Avx2 as u8 => Self(Kind::Avx2),
            kind if kind == Kind::Sse2 as u8 => Self(Kind::Sse2),
            _ => Self::detect(),
        }
        #[cfg(not(target_arch = "x86_64"))]
        Self::BASELINE
    }

    /// Threads that race here all store the same kind.
    #[cfg(target_arch = "x86_64")]
    #[cold]
    fn detect() -> Self {
        let best = Self::all().next().unwrap_or(Self::BASELINE);
        DETECTED.store(best.0 as u8, Relaxed);
        best
    }

    /// The back end for work that would not fill the lanes of AVX-512, or has no lanes at all.
    #[inline(always)]
    pub fn narrow(self) -> Self {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => Self(Kind::Avx2),
            _ => self,
        }
    }

    pub fn name(self) -> &'static CStr {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => c"avx512",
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

    /// Runs plain loops that the compiler may turn into this back end's vectors. The closure, and all
    /// that it calls, must be `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorized<T>(self, loops: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);

        impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
            type Output = T;

            #[inline(always)]
            fn run<I: Isa>(self) -> T {
                self.0()
            }
        }
        self.narrow().run(Plain(loops))
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `all` makes this kind only after detecting its instructions, and `best` only
            // repeats what `all` found.
            Kind::Avx512 => unsafe { super::avx512::run(kernel) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the same, and `narrow` makes it only from AVX-512, for which `all` needs AVX2 too.
            Kind::Avx2 => unsafe { super::avx2::run(kernel) },
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => kernel.run::<super::sse2::Sse2>(),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => kernel.run::<super::neon::Neon>(),
            #[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
            Kind::Portable => kernel.run::<super::Portable>(),
        }
    }
}
