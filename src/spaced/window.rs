//! The sum of the last few gains, and a value from before them.
//!
//! Adding a huge gain to a running sum and later taking it off would leave its rounding behind. So
//! the bars are cut into blocks as long as the window, and nothing is ever taken off. A window is
//! the end of the last block and the start of this one. With a length of 3:
//!
//! ```text
//! gains      a      b    c  |  d    e
//! slots    a+b+c   b+c   c              once their block is full
//! window                 c  +  d+e      after e
//! ```

use crate::arch::Floats;
use std::mem::replace;

pub struct Window<'a, V, T> {
    /// A gain and a value for each bar. Those before `next` are this block's. The others are the
    /// last block's, and have the sum from their bar to its end in place of their gain.
    pub slots: &'a mut [(V, T)],
    next: usize,
    /// The sum of this block's gains.
    pub recent: V,
}

impl<'a, V: Floats, T: Copy> Window<'a, V, T> {
    /// It starts on bar `first`, with slots that have no gains. Blocks count from bar 0, so that
    /// windows that start on different bars come to round alike.
    #[inline(always)]
    pub fn new(slots: &'a mut [(V, T)], first: isize) -> Self {
        Self {
            next: first.rem_euclid(slots.len().max(1) as isize) as usize,
            slots,
            recent: V::splat(0.0),
        }
    }

    /// Takes a bar's gain and its value. Gives the sum of the window that ends with this bar, and
    /// the value of the bar before that window.
    #[inline(always)]
    pub fn pass(&mut self, gain: V, value: T) -> (V, T) {
        let Some(slot) = self.slots.get_mut(self.next) else {
            return (V::splat(0.0), value);
        };
        let (_, old_value) = replace(slot, (gain, value));
        self.recent = self.recent.add(gain);
        self.next += 1;
        if let Some(&(earlier, _)) = self.slots.get(self.next) {
            return (earlier.add(self.recent), old_value);
        }
        let mut to_the_end = V::splat(0.0);
        for (slot, _) in self.slots.iter_mut().rev() {
            to_the_end = to_the_end.add(*slot);
            *slot = to_the_end;
        }
        self.next = 0;
        (replace(&mut self.recent, V::splat(0.0)), old_value)
    }
}
