//! The bars on which a short may best be bought back.
//!
//! Cover on a bar with `ask`, and wealth can still be multiplied by `after`. A short sold at `bid`
//! then comes to `after * ruin_ratio - after * ask / bid`, which is a line in `1 / bid`. The best
//! cover is the highest line, so only those are kept that are the highest for some bid.
//!
//! Covers arrive from the last bar to the first, so a newer one never has a lower `after`. It
//! therefore beats an older one exactly from some bid upwards, and they stay in the order of
//! those bids. Once the second is as good as the first for some bar's bid, no best plan needs
//! the first again: it wins only for lower bids, and waiting for that bar is better still.

use super::number::Number;
use crate::error::Error;
use std::mem::take;

#[derive(Clone, Copy)]
pub struct Cover<N, Tag> {
    after: N,
    /// `after * ask`.
    slope: N,
    /// Its bar, or nothing if no plan is to be made.
    pub tag: Tag,
}

impl<N: Number, Tag> Cover<N, Tag> {
    #[inline(always)]
    pub fn new(tag: Tag, after: N, ask: N) -> Self {
        let slope = after * ask;
        Self { after, slope, tag }
    }

    /// What a short sold at `bid` comes to.
    #[inline(always)]
    pub fn worth(&self, ruin_ratio: N, bid: N) -> N {
        self.after * ruin_ratio - self.slope / bid
    }

    /// Whether a newer cover is at least as good, for a short that is ruined at `ruinous_ask`.
    #[inline(always)]
    fn is_overtaken(&self, new: &Self, ruinous_ask: N) -> bool {
        (new.after - self.after) * ruinous_ask >= new.slope - self.slope
    }
}

#[derive(Clone, Copy)]
pub enum Keep {
    ForBestPlans,
    ForAnyBid,
}

/// Slots, of which `first..end` hold the covers that a best plan may need, oldest first.
pub struct Covers<N, Tag> {
    slots: Vec<Cover<N, Tag>>,
    first: usize,
    end: usize,
    keep: Keep,
}

impl<N: Number, Tag: Copy + Default> Covers<N, Tag> {
    #[inline(always)]
    pub fn new(keep: Keep) -> Self {
        Self {
            slots: Vec::new(),
            first: 0,
            end: 0,
            keep,
        }
    }

    /// The slot of the oldest cover that is kept.
    #[inline(always)]
    fn oldest(&self) -> usize {
        match self.keep {
            Keep::ForBestPlans => self.first,
            Keep::ForAnyBid => 0,
        }
    }

    #[inline(always)]
    fn forget_before(&mut self, slot: usize) {
        self.slots.copy_within(slot..self.end, 0);
        self.first = self.first.saturating_sub(slot);
        self.end -= slot;
    }

    /// Makes room to add `more`, where no more than `limit` are ever added.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize, limit: usize) -> Result<(), Error> {
        if self.oldest() > self.end / 2 {
            self.forget_before(self.oldest());
        }
        if self.end + more > self.slots.len() {
            // By value, since lending them out would keep all the loop's state in memory.
            self.slots = grown(take(&mut self.slots), self.end + more, limit)?;
        }
        Ok(())
    }

    /// Adds the cover of an earlier bar than any so far.
    #[inline(always)]
    pub fn add(&mut self, new: Cover<N, Tag>) {
        let mut kept = &self.slots[self.oldest()..self.end];
        // With no more to follow it, a dearer cover is the best for no bid.
        if matches!(kept, [.., last] if new.after <= last.after && new.slope > last.slope) {
            return;
        }
        // The last is of no use if the new one overtakes it before it overtakes the one before.
        while let [.., before, last] = kept
            && (new.slope - last.slope) * (last.after - before.after)
                <= (last.slope - before.slope) * (new.after - last.after)
        {
            kept = &kept[..kept.len() - 1];
        }
        let replaces_all = matches!(kept, [only] if new.slope <= only.slope);
        let at = self.oldest() + kept.len() - usize::from(replaces_all);
        self.slots[at] = new;
        self.first = self.first.min(at);
        self.end = at + 1;
    }

    /// The best cover for a short sold on the current bar, if that beats waiting for a later bar.
    #[inline(always)]
    pub fn best(&mut self, ruinous_ask: N) -> Option<&Cover<N, Tag>> {
        let mut kept = &self.slots[self.first..self.end];
        while let [first, second, ..] = kept
            && first.is_overtaken(second, ruinous_ask)
        {
            kept = &kept[1..];
        }
        self.first = self.end - kept.len();
        kept.first()
    }

    /// The most that a short sold at `bid` comes to, or 0, if covers are kept for any bid.
    #[inline(always)]
    pub fn most_for(&self, ruin_ratio: N, bid: f64) -> N {
        if self.end == 0 || bid.is_nan() {
            return 0.0.into();
        }
        let ruinous_ask = ruin_ratio * bid.into();
        let (mut low, mut high) = (0, self.end - 1);
        while low < high {
            let middle = low.midpoint(high);
            if self.slots[middle].is_overtaken(&self.slots[middle + 1], ruinous_ask) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        N::from(0.0).or_better(self.slots[low].worth(ruin_ratio, bid.into()))
    }

    /// Forgets the covers whose `after` is below `least`, and scales the others.
    #[inline(always)]
    pub fn rescale(&mut self, least: N, factor: N) {
        let kept = &self.slots[self.oldest()..self.end];
        self.forget_before(self.oldest() + kept.partition_point(|cover| cover.after < least));
        for cover in &mut self.slots[..self.end] {
            cover.after = cover.after * factor;
            cover.slope = cover.slope * factor;
        }
    }
}

/// Memory doubles, and then takes one jump to the `limit`. So the two copies together are
/// never more than a quarter above that.
#[inline(never)]
fn grown<N: Number, Tag: Copy + Default>(
    mut slots: Vec<Cover<N, Tag>>,
    needed: usize,
    limit: usize,
) -> Result<Vec<Cover<N, Tag>>, Error> {
    if needed > slots.capacity() {
        let capacity = if needed > limit / 8 {
            limit
        } else {
            2 * needed
        };
        let reserved = slots.try_reserve_exact(capacity - slots.len());
        reserved.map_err(|_| Error::NoMemory)?;
    }
    slots.resize(needed, Cover::new(Tag::default(), 0.0.into(), 0.0.into()));
    Ok(slots)
}
