//! The bars on which a short may best be bought back.
//!
//! Cover on a bar with `ask`, after which wealth can still be multiplied by `rest`. A short sold
//! at `bid` then comes to `rest * most - rest * ask / bid`, which is a line in `1 / bid`. The best
//! cover is the highest line, so only those are kept that are the highest for some bid.
//!
//! Covers arrive from the last bar to the first, so a newer one never has a lower `rest`. It
//! therefore beats an older one exactly from some bid upwards, and they stay in the order of
//! those bids. Once the second is as good as the first for some bar's bid, no best plan needs
//! the first again: it wins only for lower bids, and waiting for that bar is better still.

use super::number::Number;
use crate::error::Error;

#[derive(Clone, Copy)]
pub struct Cover<N> {
    rest: N,
    /// `rest * ask`.
    slope: N,
    pub bar: usize,
}

impl<N: Number> Cover<N> {
    #[inline(always)]
    pub fn new(bar: usize, rest: N, ask: N) -> Self {
        let slope = rest * ask;
        Self { rest, slope, bar }
    }

    /// What a short sold at `bid` comes to.
    #[inline(always)]
    pub fn worth(&self, most: N, bid: N) -> N {
        self.rest * most - self.slope / bid
    }

    /// Whether a newer cover is at least as good, given `most * bid`.
    #[inline(always)]
    fn is_overtaken(&self, new: &Self, reach: N) -> bool {
        (new.rest - self.rest) * reach >= new.slope - self.slope
    }
}

/// Slots, of which `first..end` hold the covers that a best plan may need, oldest first.
pub struct Covers<N> {
    slots: Vec<Cover<N>>,
    first: usize,
    end: usize,
}

impl<N: Number> Covers<N> {
    pub const NONE: Self = Self {
        slots: Vec::new(),
        first: 0,
        end: 0,
    };

    /// Makes room to add `more`, and forgets the covers before the first unless `FOR_ANY_BID`.
    /// Memory doubles, and then takes one long step to the `limit` that can be needed. So the two
    /// copies together are never more than a quarter above that.
    #[inline(always)]
    pub fn make_room<const FOR_ANY_BID: bool>(
        &mut self,
        more: usize,
        limit: usize,
    ) -> Result<(), Error> {
        if !FOR_ANY_BID && self.first >= self.end / 2 {
            self.slots.copy_within(self.first..self.end, 0);
            (self.first, self.end) = (0, self.end - self.first);
        }
        let needed = (self.end + more).max(self.slots.len());
        if needed > self.slots.capacity() {
            let capacity = if needed > limit / 8 {
                limit
            } else {
                2 * needed
            };
            let grown = self.slots.try_reserve_exact(capacity - self.slots.len());
            grown.map_err(|_| Error::NoMemory)?;
        }
        self.slots
            .resize(needed, Cover::new(0, 0.0.into(), 0.0.into()));
        Ok(())
    }

    /// Adds the cover of an earlier bar than any so far.
    #[inline(always)]
    pub fn add<const FOR_ANY_BID: bool>(&mut self, new: Cover<N>) {
        let floor = if FOR_ANY_BID { 0 } else { self.first };
        let mut kept = &self.slots[floor..self.end];
        // The last is of no use if the new one overtakes it before it overtakes the one before.
        while let [.., before, last] = kept
            && (new.slope - last.slope) * (last.rest - before.rest)
                <= (last.slope - before.slope) * (new.rest - last.rest)
        {
            kept = &kept[..kept.len() - 1];
        }
        let at =
            floor + kept.len() - usize::from(matches!(kept, [only] if new.slope <= only.slope));
        self.slots[at] = new;
        (self.first, self.end) = (self.first.min(at), at + 1);
    }

    /// The best cover for a short sold on the current bar, if that beats waiting for a later bar.
    /// `reach` is `most * bid`.
    #[inline(always)]
    pub fn best(&mut self, reach: N) -> Option<&Cover<N>> {
        let mut kept = &self.slots[self.first..self.end];
        while let [first, second, ..] = kept
            && first.is_overtaken(second, reach)
        {
            kept = &kept[1..];
        }
        self.first = self.end - kept.len();
        kept.first()
    }

    /// The best cover for any bid, if all were added `FOR_ANY_BID`.
    pub fn search(&self, reach: N) -> Option<&Cover<N>> {
        let (mut low, mut high) = (0, self.end.checked_sub(1)?);
        while low < high {
            let middle = low.midpoint(high);
            if self.slots[middle].is_overtaken(&self.slots[middle + 1], reach) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(&self.slots[low])
    }

    /// Forgets all covers, and keeps the memory.
    pub fn clear(&mut self) {
        (self.first, self.end) = (0, 0);
    }

    /// Forgets the covers whose `rest` is below `least`, and scales the others.
    #[inline(always)]
    pub fn rescale(&mut self, least: N, factor: N) {
        self.first += self.slots[self.first..self.end].partition_point(|cover| cover.rest < least);
        for cover in &mut self.slots[self.first..self.end] {
            (cover.rest, cover.slope) = (cover.rest * factor, cover.slope * factor);
        }
    }
}
