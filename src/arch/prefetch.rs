//! Hints that bring memory into the cache before it is needed.

/// Fetches `prices[index]` into the second-level cache. The index may be out of range.
#[inline(always)]
pub fn prefetch<T>(prices: &[T], index: usize) {
    prefetch_to::<T, 2>(prices, index);
}

/// As `prefetch`, into the first-level cache.
#[inline(always)]
pub fn prefetch_soon<T>(prices: &[T], index: usize) {
    prefetch_to::<T, 3>(prices, index);
}

/// The hints are `_MM_HINT_T1` and `_MM_HINT_T0`, whose names other targets lack.
#[inline(always)]
fn prefetch_to<T, const HINT: i32>(prices: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<HINT>(prices.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (prices, index);
}
