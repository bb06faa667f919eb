//! The lowest ask and the highest bid of some bars, and the pass that refuses bad prices.

use super::{Costs, Market, OfDoubles};
use crate::arch::{Backend, Isa, Kernel, Portable, Price, Vector, Wide};
use crate::error::Error;
use std::array;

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
        survey(self).dealt()
    }
}

/// The extent, if every price is finite and above `floor`, and no bid is above its ask.
#[inline(never)]
pub fn checked(market: &Market<impl OfDoubles>, floor: f64) -> Result<Extent<f64>, Error> {
    let found = survey(market);
    let all = found.bids.with(found.asks.low, found.asks.high);
    if all.low == f64::NEG_INFINITY || all.high == f64::INFINITY {
        Err(Error::InfinitePrice)
    } else if all.low <= floor {
        Err(Error::NonPositivePrice)
    } else if found.crossed {
        Err(Error::CrossedQuote)
    } else {
        Ok(found.dealt())
    }
}

/// The extent of the bids and of the asks, and whether any bid is above its ask.
struct Survey<P> {
    bids: Extent<P>,
    asks: Extent<P>,
    crossed: bool,
}

impl<P: Price> Survey<P> {
    #[inline(always)]
    fn dealt(self) -> Extent<P> {
        let (low, high) = (self.asks.low, self.bids.high);
        Extent { low, high }
    }
}

#[inline(always)]
fn survey<C: Costs>(market: &Market<C>) -> Survey<C::Price> {
    if market.has_two_arrays() {
        run_scan::<_, 2, true>(market.backend, market.bid, market.ask)
    } else {
        run_scan::<_, 4, false>(market.backend, market.bid, market.bid)
    }
}

#[inline(never)]
fn run_scan<P: Price, const PARTS: usize, const TWO_ARRAYS: bool>(
    backend: Backend,
    bid: &[P],
    ask: &[P],
) -> Survey<P> {
    backend.run(Scan::<_, PARTS, TWO_ARRAYS>(bid, ask))
}

/// Reads bids and asks in `PARTS` side by side, as many as there are registers for. No `min`
/// then waits for the one before, and main memory serves several streams faster than one.
struct Scan<'a, P, const PARTS: usize, const TWO_ARRAYS: bool>(&'a [P], &'a [P]);

impl<P: Price, const PARTS: usize, const TWO_ARRAYS: bool> Kernel
    for Scan<'_, P, PARTS, TWO_ARRAYS>
{
    type Output = Survey<P>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Survey<P> {
        if self.0.len() < PARTS * Wide::<I, P>::WIDTH {
            return scan::<Wide<Portable, P>, 1, TWO_ARRAYS>(self.0, self.1);
        }
        scan::<Wide<I, P>, PARTS, TWO_ARRAYS>(self.0, self.1)
    }
}

#[inline(always)]
fn scan<V: Vector, const PARTS: usize, const TWO_ARRAYS: bool>(
    bid: &[V::Item],
    ask: &[V::Item],
) -> Survey<V::Item> {
    // A price may be seen twice, so the parts overlap to be whole vectors.
    let len = bid.len();
    let part = len.div_ceil(PARTS).next_multiple_of(V::WIDTH);
    let cut = |prices| {
        array::from_fn(|at| &<[_]>::split_at(prices, (at * part).min(len - part)).1[..part])
    };
    let [bid, ask]: [[_; PARTS]; 2] = [cut(bid), cut(if TWO_ARRAYS { ask } else { bid })];
    let [mut bids, mut asks] = [[Extent::EMPTY.in_lanes::<V>(); PARTS]; 2];
    let mut crossings = [V::splat(Default::default()); PARTS];
    let mut at = 0;
    while at + V::WIDTH <= part {
        for index in 0..PARTS {
            let (bid, ask) = (V::load(&bid[index][at..]), V::load(&ask[index][at..]));
            bids[index].widen(bid, bid);
            asks[index].widen(ask, ask);
            crossings[index] = bid.sub(ask).max(crossings[index]);
        }
        at += V::WIDTH;
    }
    for index in 1..PARTS {
        bids[0].widen(bids[index].low, bids[index].high);
        asks[0].widen(asks[index].low, asks[index].high);
        crossings[0] = crossings[0].max(crossings[index]);
    }
    Survey {
        bids: bids[0].of_all_lanes(),
        asks: if TWO_ARRAYS { asks } else { bids }[0].of_all_lanes(),
        crossed: TWO_ARRAYS && (0..V::WIDTH).any(|lane| crossings[0].lane(lane).into() > 0.0),
    }
}
