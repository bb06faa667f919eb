//! Hands values on some bars late, which is how a sweep keeps a gap.

use crate::error::{Error, filled};
use std::mem::replace;

/// A ring with a slot for each bar of delay.
pub struct Delay<T> {
    slots: Vec<T>,
    next: usize,
}

impl<T: Copy> Delay<T> {
    /// For the first `bars`, it gives `first`.
    pub fn new(bars: usize, first: T) -> Result<Self, Error> {
        let slots = filled(first, bars)?;
        Ok(Self { slots, next: 0 })
    }

    /// Takes this bar's value, and gives the one whose delay is over.
    #[inline(always)]
    pub fn pass(&mut self, value: T) -> T {
        if self.next >= self.slots.len() {
            if self.slots.is_empty() {
                return value;
            }
            self.next = 0;
        }
        self.next += 1;
        replace(&mut self.slots[self.next - 1], value)
    }

    /// Changes all the values that are waiting.
    #[inline(always)]
    pub fn change(&mut self, change: impl Fn(T) -> T) {
        for slot in &mut self.slots {
            *slot = change(*slot);
        }
    }
}
