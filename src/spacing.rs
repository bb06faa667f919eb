//! How far apart entries and exits must be, and the ring with which a sweep keeps them so.

use crate::error::{Error, filled};
use crate::rules::Rules;
use std::hint::black_box;
use std::mem::replace;

/// Neither is above the number of bars, but for a hold of 1.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// The fewest bars from an exit to the next entry.
    pub gap: usize,
    /// The fewest bars from an entry to its exit, which is at least 1.
    pub hold: usize,
}

impl Spacing {
    pub fn of(rules: &Rules, len: usize) -> Self {
        Self {
            gap: rules.min_gap.min(len),
            hold: rules.min_hold.min(len).max(1),
        }
    }

    /// Whether there is neither a gap nor a hold.
    pub fn is_none(self) -> bool {
        self.gap == 0 && !self.holds()
    }

    /// Whether a trade may not exit on the bar after its entry.
    pub fn holds(self) -> bool {
        self.hold > 1
    }
}

/// Hands values on some bars late. It has a slot for each bar of delay.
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
            // It keeps this a branch, which is well predicted. A select would delay each load.
            black_box(());
            self.next = 0;
        }
        self.next += 1;
        replace(&mut self.slots[self.next - 1], value)
    }

    /// The values whose delay is not over, in any order.
    pub fn waiting(&self) -> &[T] {
        &self.slots
    }

    /// Changes all the values that are waiting.
    #[inline(always)]
    pub fn change(&mut self, change: impl Fn(T) -> T) {
        for slot in &mut self.slots {
            *slot = change(*slot);
        }
    }
}
