//! One bar of the loop at the top of `all_in`, in two halves: its entries, and then its exits.

use super::covers::{Cover, Covers, Keep};
use super::number::Number;
use super::{AllIn, TRADE_MARGIN};
use crate::arch::Price;
use crate::error::Error;
use crate::market::logarithm::power_of_two;
use std::ops::Range;

/// Doubles are scaled down by this many doublings whenever `flat` passes as many.
pub const DOUBLINGS: i32 = 200;

/// After that, `flat` is above 1, and the covers are forgotten that come to under 2 to this power.
const FORGOTTEN: i32 = -300;

/// The bars that room is made for at a time, so that the loop over them calls nothing.
const CHUNK: usize = 64;

/// The bars in chunks, from the last to the first.
pub fn chunks(len: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..len).step_by(CHUNK).rev();
    starts.map(move |start| start..len.min(start + CHUNK))
}

/// The best multiples that can be had from some bar on. Each cover has a `Tag`.
pub struct Ahead<'a, N, Tag> {
    bids: &'a [f64],
    asks: &'a [f64],
    /// With the margin, a long multiplies wealth by `markdown * bid / ask`,
    /// and a short by `ruin_ratio - ask / bid`.
    markdown: N,
    pub ruin_ratio: N,
    /// A cover at this ask is ruin for every short.
    hopeless_ask: f64,
    /// Whether to skip a short's entry or exit where the bar beside it is as good. That saves work,
    /// but the test is often mispredicted.
    pub tries_neighbours: bool,
    /// What 1 in cash comes to, and what one share does.
    pub flat: N,
    pub per_share: N,
    pub covers: Covers<N, Tag>,
}

/// What 1 in cash comes to by each move on a bar. `short` is 0 where waiting must be as good.
pub struct Entries<N, Tag> {
    pub waiting: N,
    pub long: N,
    pub short: N,
    pub cover: Option<Tag>,
}

/// What wealth can still be multiplied by after a bar's exits.
#[derive(Clone, Copy)]
pub struct After<N> {
    pub sale: N,
    pub cover: N,
}

impl<N: Number> After<N> {
    #[inline(always)]
    pub fn either(multiple: N) -> Self {
        Self {
            sale: multiple,
            cover: multiple,
        }
    }

    #[inline(always)]
    pub fn map<M>(self, change: impl Fn(N) -> M) -> After<M> {
        After {
            sale: change(self.sale),
            cover: change(self.cover),
        }
    }
}

impl<N: Number, Tag> Entries<N, Tag> {
    /// With no gap, an exit may be followed on its own bar, but only by the other side.
    #[inline(always)]
    pub fn with_no_gap(&self) -> After<N> {
        After {
            sale: self.waiting.or_better(self.short),
            cover: self.waiting.or_better(self.long),
        }
    }
}

impl<'a, N: Number, Tag: Copy + Default> Ahead<'a, N, Tag> {
    /// Past the last bar.
    #[inline(always)]
    pub fn new(all: &AllIn<'a>, keep: Keep) -> Self {
        let markdown = all.market.costs.markdown;
        Self {
            bids: all.market.bid,
            asks: &all.market.ask[..all.market.len()],
            markdown: (markdown * (1.0 - TRADE_MARGIN)).into(),
            ruin_ratio: (1.0 + markdown - TRADE_MARGIN).into(),
            hopeless_ask: 2.0 * all.extent.high,
            tries_neighbours: true,
            flat: 1.0.into(),
            per_share: 0.0.into(),
            covers: Covers::new(keep),
        }
    }

    /// Must come before the exits of each chunk.
    #[inline(always)]
    pub fn make_room(&mut self, chunk: &Range<usize>) -> Result<(), Error> {
        self.covers.make_room(chunk.len(), self.bids.len())
    }

    /// Lets trades enter on a bar. `LONGS` may be off where none gains.
    #[inline(always)]
    pub fn enter<const LONGS: bool>(&mut self, bar: usize) -> Entries<N, Tag> {
        let (bid, ask) = (self.bids[bar], self.asks[bar]);
        let mut entries = Entries {
            waiting: self.flat,
            long: 0.0.into(),
            short: 0.0.into(),
            cover: None,
        };
        // A short is better sold on the next bar, unless that has a lower bid.
        let next = self.bids.get(bar + 1).filter(|_| self.tries_neighbours);
        if bid > next.map_or(0.0, |next| next.higher(0.0))
            && let Some(cover) = self.covers.best(self.ruin_ratio * bid.into())
        {
            entries.short = cover.worth(self.ruin_ratio, bid.into());
            entries.cover = Some(cover.tag);
            self.flat = self.flat.or_better(entries.short);
        }
        if LONGS {
            entries.long = self.per_share * (self.markdown / ask.into());
            self.flat = self.flat.or_better(entries.long);
        }
        entries
    }

    /// Lets trades exit on a bar, and tells whether a long should. On a tie it does.
    #[inline(always)]
    pub fn exit(&mut self, bar: usize, tag: Tag, after: After<N>) -> bool {
        let (bid, ask) = (self.bids[bar], self.asks[bar]);
        // A short is better covered on the bar before, unless that has a higher ask.
        let before = self
            .asks
            .get(bar.wrapping_sub(1))
            .filter(|_| self.tries_neighbours);
        if ask < before.map_or(self.hopeless_ask, |before| before.lower(self.hopeless_ask)) {
            self.covers.add(Cover::new(tag, after.cover, ask.into()));
        }
        let (sold, kept) = (after.sale * bid.into(), self.per_share);
        self.per_share = kept.or_better(sold);
        sold >= kept
    }

    /// Keeps doubles from overflowing. If it has scaled them, it gives the factor.
    #[inline(always)]
    pub fn rescale(&mut self) -> Option<N> {
        (N::IS_DOUBLE && self.flat > power_of_two(DOUBLINGS).into()).then(|| {
            let factor = power_of_two(-DOUBLINGS).into();
            let least = power_of_two(DOUBLINGS + FORGOTTEN).into();
            self.covers.rescale(least, factor);
            self.flat = self.flat * factor;
            self.per_share = self.per_share * factor;
            factor
        })
    }
}
