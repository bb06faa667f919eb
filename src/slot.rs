//! One way to fill a Rust caller's array and a C caller's, which need not be initialised.

use std::mem::MaybeUninit;

/// A place for a `V` in an output.
pub trait Slot<V>: Copy {
    fn of(value: V) -> Self;
}

impl<V: Copy> Slot<V> for V {
    #[inline(always)]
    fn of(value: V) -> V {
        value
    }
}

impl<V: Copy> Slot<V> for MaybeUninit<V> {
    #[inline(always)]
    fn of(value: V) -> Self {
        Self::new(value)
    }
}
