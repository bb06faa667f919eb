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
struct Cover<N> {
    rest: N,
    bar: usize,
}

pub struct Covers<'a, N> {
    asks: &'a [f64],
    most: N,
    /// From the oldest to the newest. No best plan needs those before `first`.
    kept: Vec<Cover<N>>,
    first: usize,
    /// The most that can ever be kept.
    room: usize,
}

impl<'a, N: Number> Covers<'a, N> {
    pub fn new(asks: &'a [f64], most: f64, room: usize) -> Self {
        let (most, kept) = (most.into(), Vec::new());
        Self {
            asks,
            most,
            kept,
            first: 0,
            room,
        }
    }

    /// Forgets all covers, and keeps the memory.
    pub fn clear(&mut self) {
        self.kept.clear();
        self.first = 0;
    }

    #[inline(always)]
    fn slope(&self, cover: Cover<N>) -> N {
        cover.rest * self.asks[cover.bar].into()
    }

    #[inline(always)]
    fn worth(&self, cover: Cover<N>, bid: N) -> N {
        cover.rest * self.most - self.slope(cover) / bid
    }

    /// Whether the cover after `at` is at least as good for `bid`.
    #[inline(always)]
    fn is_overtaken(&self, at: usize, bid: N) -> bool {
        let (old, new) = (self.kept[at], self.kept[at + 1]);
        (new.rest - old.rest) * (self.most * bid) >= self.slope(new) - self.slope(old)
    }

    /// Adds the cover of an earlier bar than any so far. Unless `FOR_ANY_BID`, those that no
    /// best plan needs are forgotten.
    #[inline(always)]
    pub fn add<const FOR_ANY_BID: bool>(&mut self, bar: usize, rest: N) -> Result<(), Error> {
        let (new, floor) = (
            Cover { rest, bar },
            if FOR_ANY_BID { 0 } else { self.first },
        );
        let (slope, mut len) = (self.slope(new), self.kept.len());
        while len > floor {
            let last = self.kept[len - 1];
            // The last is of no use if the new one overtakes it before it overtakes the one before.
            let is_needed = slope > self.slope(last)
                && (len == floor + 1 || {
                    let before = self.kept[len - 2];
                    (slope - self.slope(last)) * (last.rest - before.rest)
                        > (self.slope(last) - self.slope(before)) * (rest - last.rest)
                });
            if is_needed {
                break;
            }
            len -= 1;
        }
        self.kept.truncate(len);
        self.first = self.first.min(len);
        if len == self.kept.capacity() {
            self.make_room(floor)?;
        }
        self.kept.push(new);
        Ok(())
    }

    /// Forgets the covers before `floor`, and grows if that leaves little room. The last step
    /// is a long one, so that the two copies together take at most a quarter more than `room`.
    #[cold]
    fn make_room(&mut self, floor: usize) -> Result<(), Error> {
        self.kept.drain(..floor);
        self.first -= floor;
        let (len, capacity) = (self.kept.len(), self.kept.capacity());
        if 2 * len < capacity {
            return Ok(());
        }
        let doubled = (2 * capacity).max(64);
        let wanted = if doubled > self.room / 4 {
            self.room
        } else {
            doubled
        };
        self.kept
            .try_reserve_exact(wanted - len)
            .map_err(|_| Error::NoMemory)
    }

    /// What a short sold on the current bar comes to, and on which bar it is covered. That is
    /// exact if it beats waiting for a later bar.
    #[inline(always)]
    pub fn best(&mut self, bid: N) -> Option<(N, usize)> {
        while self.first + 1 < self.kept.len() && self.is_overtaken(self.first, bid) {
            self.first += 1;
        }
        let cover = *self.kept.get(self.first)?;
        Some((self.worth(cover, bid), cover.bar))
    }

    /// What a short sold at any bid comes to, if all covers were added `FOR_ANY_BID`.
    pub fn search(&self, bid: N) -> Option<N> {
        let (mut low, mut high) = (0, self.kept.len().checked_sub(1)?);
        while low < high {
            let middle = low.midpoint(high);
            if self.is_overtaken(middle, bid) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(self.worth(self.kept[low], bid))
    }

    /// Scales the covers, and forgets those that cannot beat `flat` for any bid.
    pub fn rescale(&mut self, factor: N, flat: N) {
        let beaten = self
            .kept
            .partition_point(|cover| cover.rest * self.most < flat);
        self.first = self.first.max(beaten);
        for cover in &mut self.kept[self.first..] {
            cover.rest = cover.rest * factor;
        }
        self.kept.drain(..self.first);
        self.first = 0;
    }
}
