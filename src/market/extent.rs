//! The lowest ask and the highest bid of some bars, and the pass that refuses bad prices.

use super::{Costs, Market};
use crate::Error;
use crate::arch::{Backend, Isa, Kernel, Price, Vector, Wide};
use std::array;

/// Parts of a series that are scanned side by side. No `min` then waits for the one
/// before, and main memory serves several streams faster than one.
const PARTS: usize = 4;

/// A lowest and a highest price, or a vector of each. NaN never counts.
#[derive(Clone, Copy, Debug)]
pub struct Extent<T> {
    pub low: T,
    pub high: T,
}

impl<P: Price> Extent<P> {
    pub const EMPTY: Self = Self {
        low: P::HIGHEST,
        high: P::LOWEST,
    };

    #[inline(always)]
    pub fn with(self, low: P, high: P) -> Self {
        Self {
            low: low.lower(self.low),
            high: high.higher(self.high),
        }
    }

    #[inline(always)]
    pub fn in_lanes<V: Vector<Item = P>>(self) -> Extent<V> {
        Extent {
            low: V::splat(self.low),
            high: V::splat(self.high),
        }
    }
}

impl<V: Vector> Extent<V> {
    #[inline(always)]
    pub fn widen(&mut self, low: V, high: V) {
        (self.low, self.high) = (low.min(self.low), high.max(self.high));
    }

    #[inline(always)]
    fn of_all_lanes(self) -> Extent<V::Item> {
        let mut all = Extent::EMPTY;
        for lane in 0..V::WIDTH {
            all = all.with(self.low.lane(lane), self.high.lane(lane));
        }
        all
    }
}

impl Extent<f64> {
    /// Whether the profit of so many bars has to be computed to know that it fits.
    pub fn may_overflow<C: Costs>(self, bars: usize) -> bool {
        (self.high - self.low) * bars as f64 > C::ROOM
    }
}

impl<C: Costs> Market<'_, C> {
    /// The lowest ask and the highest bid.
    #[inline(always)]
    pub fn extent(&self) -> Extent<C::Price> {
        extent(self.backend, self.bid, self.ask)
    }
}

#[inline(never)]
fn extent<P: Price>(backend: Backend, bid: &[P], ask: &[P]) -> Extent<P> {
    backend.run(Scan(bid, ask))
}

/// The extent, if every price is finite and above `floor`, and no bid is above its ask.
#[inline(never)]
pub fn checked(
    backend: Backend,
    bid: &[f64],
    ask: &[f64],
    floor: f64,
) -> Result<Extent<f64>, Error> {
    let (bids, asks, crossed) = if bid.as_ptr() == ask.as_ptr() {
        let extent = extent(backend, bid, bid);
        (extent, extent, false)
    } else {
        backend.run(Survey(bid, ask))
    };
    let all = bids.with(asks.low, asks.high);
    if all.low == f64::NEG_INFINITY || all.high == f64::INFINITY {
        Err(Error::InfinitePrice)
    } else if all.low <= floor {
        Err(Error::NonPositivePrice)
    } else if crossed {
        Err(Error::CrossedQuote)
    } else {
        Ok(Extent::EMPTY.with(asks.low, bids.high))
    }
}

/// Bids and asks, for their extent.
struct Scan<'a, P>(&'a [P], &'a [P]);

impl<P: Price> Kernel for Scan<'_, P> {
    type Output = Extent<P>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Extent<P> {
        let Self(bids, asks) = self;
        if bids.as_ptr() == asks.as_ptr() {
            scan::<Wide<I, P>>(bids, bids)
        } else {
            scan::<Wide<I, P>>(bids, asks)
        }
    }
}

#[inline(always)]
fn scan<V: Vector>(bids: &[V::Item], asks: &[V::Item]) -> Extent<V::Item> {
    let (len, asks) = (bids.len(), &asks[..bids.len()]);
    if len < PARTS * V::WIDTH {
        let quotes = bids.iter().zip(asks);
        return quotes.fold(Extent::EMPTY, |all, (&bid, &ask)| all.with(ask, bid));
    }
    // A price may be seen twice, so the parts overlap to be whole vectors.
    let part = len.div_ceil(PARTS).next_multiple_of(V::WIDTH);
    let cut = |prices| {
        array::from_fn(|at| &<[_]>::split_at(prices, (at * part).min(len - part)).1[..part])
    };
    let [bids, asks]: [[_; PARTS]; 2] = [cut(bids), cut(asks)];
    let mut extents = [Extent::EMPTY.in_lanes::<V>(); PARTS];
    let mut at = 0;
    while at + V::WIDTH <= part {
        for (index, extent) in extents.iter_mut().enumerate() {
            extent.widen(V::load(&asks[index][at..]), V::load(&bids[index][at..]));
        }
        at += V::WIDTH;
    }
    let [mut all, others @ ..] = extents;
    for other in others {
        all.widen(other.low, other.high);
    }
    all.of_all_lanes()
}

/// Bids and asks, for the extent of each and whether they cross.
struct Survey<'a>(&'a [f64], &'a [f64]);

impl Kernel for Survey<'_> {
    type Output = (Extent<f64>, Extent<f64>, bool);

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let [mut bid, mut ask] = [self.0, self.1].map(|side| side.chunks_exact(I::F64::WIDTH));
        let [mut bids, mut asks] = [Extent::EMPTY.in_lanes(); 2];
        let mut crossing = I::F64::splat(0.0);
        for (bid, ask) in (&mut bid).zip(&mut ask) {
            let (bid, ask) = (I::F64::load(bid), I::F64::load(ask));
            bids.widen(bid, bid);
            asks.widen(ask, ask);
            crossing = bid.sub(ask).max(crossing);
        }
        let (mut bids, mut asks) = (bids.of_all_lanes(), asks.of_all_lanes());
        let mut crossed = I::F64::total(crossing) > 0.0;
        for (&bid, &ask) in bid.remainder().iter().zip(ask.remainder()) {
            (bids, asks) = (bids.with(bid, bid), asks.with(ask, ask));
            crossed |= bid > ask;
        }
        (bids, asks, crossed)
    }
}
