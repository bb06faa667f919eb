//! Finds the instruction sets that this CPU has, and runs kernels on them.

use super::Kernel;
use std::ffi::CStr;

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
    #[inline(always)]
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let detected: &[Self] = if !is_x86_feature_detected!("avx2") {
            &[]
        } else if is_x86_feature_detected!("avx512f") && !cfg!(bench_avx2) {
            &[Self(Kind::Avx512), Self(Kind::Avx2)]
        } else {
            &[Self(Kind::Avx2)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let detected: &[Self] = &[];
        detected.iter().chain(Self::CERTAIN).copied()
    }

    #[inline]
    pub fn best() -> Self {
        Self::all().next().unwrap_or(Self::BASELINE)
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

    /// As `run`, for the kernels that AVX-512 serves.
    #[inline(always)]
    pub fn run_widest<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if let Kind::Avx512 = self.0 {
            // SAFETY: only `all` makes this kind, after detecting AVX-512F.
            return unsafe { super::avx512::run(kernel) };
        }
        self.run(kernel)
    }

    #[inline(always)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: only `all` makes these kinds, after detecting AVX2.
            Kind::Avx512 | Kind::Avx2 => unsafe { super::avx2::run(kernel) },
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 => kernel.run::<super::sse2::Sse2>(),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => kernel.run::<super::neon::Neon>(),
            #[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
            Kind::Portable => kernel.run::<super::Portable>(),
        }
    }
}
