//! Memory between two unreadable pages, so that any stray read faults.
#![allow(unsafe_code)]

use std::{ptr, slice};

/// A multiple of every page size in use.
const SIZE: usize = 1 << 16;

pub struct Fenced(*mut libc::c_void);

impl Fenced {
    pub fn new() -> Self {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a fresh mapping, of which the middle third is opened.
        unsafe {
            let base = libc::mmap(ptr::null_mut(), 3 * SIZE, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(base, libc::MAP_FAILED);
            assert_eq!(
                libc::mprotect(base.add(SIZE), SIZE, libc::PROT_READ | libc::PROT_WRITE),
                0
            );
            Self(base)
        }
    }

    /// Calls `check` on copies of `prices` that lie `offset` items from each fence.
    pub fn at_both_ends<T: crate::arch::Price>(
        &mut self,
        prices: &[T],
        offset: usize,
        check: impl Fn(&[T]),
    ) {
        // SAFETY: the middle third is aligned and ours, and any bits are a valid price.
        let room = unsafe {
            slice::from_raw_parts_mut(self.0.add(SIZE).cast::<T>(), SIZE / size_of::<T>())
        };
        for start in [offset, room.len() - prices.len() - offset] {
            let copy = &mut room[start..][..prices.len()];
            copy.copy_from_slice(prices);
            check(copy);
        }
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        // SAFETY: the mapping made by `new`, which nothing borrows any more.
        unsafe { libc::munmap(self.0, 3 * SIZE) };
    }
}
