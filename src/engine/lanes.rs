//! Runs a serial loop on vectors, by giving each lane its own stretch of the series.
//!
//! With four lanes, the first has the first quarter of a block, and so on. A lane takes its
//! stretch in *legs* of 16 bars. The last bars are padded with repeats of the very last, which move
//! no cost and change no profit. Only one leg is copied for that, so no length costs much extra.

use super::{clamp, seam};
use crate::arch::{Isa, Kernel, MAX_WIDTH, Price, Vector, Wide, per_lane, prefetch};
use crate::market::{Costs, Extent, Market};
use crate::trade::Trade;
use std::marker::PhantomData;
use std::ops::Range;

const CACHE_LINE: usize = 64;

/// The bars that a lane takes in one leg: as many as `Vector::note` collects.
const LEG: usize = 16;

/// To have `seam` join two stretches takes about as long as to read so many legs once more.
const LEGS_FOR_A_SEAM: usize = 4;

/// Bars that give each lane an even number of legs, on every back end.
pub const GROUP: usize = 2 * LEG * MAX_WIDTH;

/// The most bars read at once. It keeps sums short, and as it is no power of two the
/// lanes read from different cache sets.
pub const BLOCK: usize = 31 * GROUP;

/// The blocks of a series of `len` bars.
pub fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len.div_ceil(BLOCK)).map(move |block| block * BLOCK..len.min((block + 1) * BLOCK))
}

/// A loop that takes stretches of bars in time order, some side by side.
pub trait Reader<C: Costs> {
    /// Whether it is ever given a bid and an ask that differ.
    const TWO_ARRAYS: bool = true;

    fn read<I: Isa, const TWO_ARRAYS: bool>(&mut self, lanes: &Lanes<I, C, TWO_ARRAYS>);
}

/// Gives all of `market` to `reader`, a block at a time.
#[inline(always)]
pub fn read<C: Costs>(market: &Market<C>, reader: &mut impl Reader<C>) {
    for bars in blocks(market.len()) {
        let block = &market.slice(bars);
        let bids = &Padded::new(block.bid);
        let asks = if block.has_two_arrays() {
            &Padded::new(block.ask)
        } else {
            bids
        };
        market.backend.run(Read(block, [bids, asks], reader));
    }
}

struct Read<'a, C: Costs, R>(&'a Market<'a, C>, [&'a Padded<'a, C::Price>; 2], &'a mut R);

impl<C: Costs, R: Reader<C>> Kernel for Read<'_, C, R> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        if R::TWO_ARRAYS && self.0.has_two_arrays() {
            self.2.read(&Lanes::<I, C, true>::new(self.0, self.1));
        } else {
            self.2.read(&Lanes::<I, C, false>::new(self.0, self.1));
        }
    }
}

/// The bids or the asks of a block, in legs.
struct Padded<'a, P> {
    whole: &'a [[P; LEG]],
    /// The leg that the last bars start, and one of nothing but padding.
    ends: [[P; LEG]; 2],
}

impl<'a, P: Price> Padded<'a, P> {
    #[inline(never)]
    fn new(prices: &'a [P]) -> Self {
        let (whole, rest) = prices.as_chunks();
        let mut ends = [[prices[prices.len() - 1]; LEG]; 2];
        ends[0][..rest.len()].copy_from_slice(rest);
        Self { whole, ends }
    }

    /// The leg with this number, counted from the start of the block.
    #[inline(always)]
    fn get(&self, leg: usize) -> &[P; LEG] {
        let end = &self.ends[usize::from(leg > self.whole.len())];
        self.whole.get(leg).unwrap_or(end)
    }
}

/// Bars cut into a stretch for each lane. Without `TWO_ARRAYS`, each price is loaded once.
pub struct Lanes<'a, I, C: Costs, const TWO_ARRAYS: bool> {
    pub market: &'a Market<'a, C>,
    /// The legs in a stretch, which are an even number.
    pub legs: usize,
    /// The bids and the asks.
    padded: [&'a Padded<'a, C::Price>; 2],
    isa: PhantomData<I>,
}

impl<'a, I: Isa, C: Costs, const TWO_ARRAYS: bool> Lanes<'a, I, C, TWO_ARRAYS> {
    const WIDTH: usize = Wide::<I, C::Price>::WIDTH;

    #[inline(always)]
    fn new(market: &'a Market<'a, C>, padded: [&'a Padded<'a, C::Price>; 2]) -> Self {
        let legs = 2 * market.len().div_ceil(2 * LEG * Self::WIDTH);
        Self {
            market,
            legs,
            padded,
            isa: PhantomData,
        }
    }

    /// The cost that each lane starts with, if the first starts with `cost`.
    #[inline(always)]
    pub fn starts(&self, cost: C::Price) -> Wide<I, C::Price> {
        // A lane of padding needs only a cost that its one price does not move.
        let len = self.legs * LEG;
        let has_next = |lane: usize| (lane + 1) * len < self.market.len();
        // Mostly the last leg of a stretch brings the lowest cost and the highest to the same.
        let mut first_leg = self.legs - 1;
        let ends = loop {
            let ends = self.ends_from(first_leg);
            let mut open_seams = 0;
            for lane in 0..Self::WIDTH - 1 {
                let is_open = ends.low.lane(lane) != ends.high.lane(lane);
                open_seams += usize::from(is_open & has_next(lane));
            }
            if first_leg == 0 || self.legs > LEGS_FOR_A_SEAM * open_seams {
                break ends;
            }
            first_leg = 0;
        };
        let mut starts = [cost; MAX_WIDTH];
        for lane in 0..Self::WIDTH - 1 {
            let (low, high) = (ends.low.lane(lane), ends.high.lane(lane));
            starts[lane + 1] = starts[lane].lower(high).higher(low);
            if first_leg > 0 && low != high && has_next(lane) {
                let stretch = self.market.slice(lane * len..(lane + 1) * len);
                starts[lane + 1] = seam::cost_after(&stretch, starts[lane]);
            }
        }
        Vector::load(&starts)
    }

    /// What the legs from `first_leg` on make of the lowest cost and of the highest. All that they
    /// do to any other is clamp it between those two.
    #[inline(always)]
    fn ends_from(&self, first_leg: usize) -> Extent<Wide<I, C::Price>> {
        let (mut ends, costs) = (
            Extent {
                low: C::Price::LOWEST,
                high: C::Price::HIGHEST,
            }
            .in_lanes(),
            self.market.costs,
        );
        for leg in first_leg..self.legs {
            self.visit(
                leg,
                #[inline(always)]
                |bid, ask| {
                    let (buy, sell) = (costs.buy::<I>(ask), costs.sell::<I>(bid));
                    ends.low = clamp::<_, { Trade::LONG }>(ends.low, buy, sell).1;
                    ends.high = clamp::<_, { Trade::LONG }>(ends.high, buy, sell).1;
                },
            );
        }
        ends
    }

    /// Calls `visit(bid, ask)` for each of the `LEG` bars of one leg.
    #[inline(always)]
    pub fn leg(&self, leg: usize, visit: impl FnMut(Wide<I, C::Price>, Wide<I, C::Price>)) {
        // The next block is fetched meanwhile, so that whatever reads it first need not wait.
        let per_line = CACHE_LINE / size_of::<C::Price>();
        for line in 0..LEG * Self::WIDTH / per_line {
            let ahead = BLOCK + leg * LEG * Self::WIDTH + line * per_line;
            prefetch(self.market.bid, ahead);
            if TWO_ARRAYS {
                prefetch(self.market.ask, ahead);
            }
        }
        self.visit(leg, visit);
    }

    #[inline(always)]
    fn visit(&self, leg: usize, mut visit: impl FnMut(Wide<I, C::Price>, Wide<I, C::Price>)) {
        let [bids, asks] = self.padded;
        let bids = per_lane::<Wide<I, C::Price>, _>(|lane| bids.get(lane * self.legs + leg));
        let asks = match TWO_ARRAYS {
            true => per_lane::<Wide<I, C::Price>, _>(|lane| asks.get(lane * self.legs + leg)),
            false => bids,
        };
        for at in 0..LEG / 4 {
            let bids = per_lane::<Wide<I, C::Price>, _>(|lane| &bids[lane].as_chunks().0[at]);
            let asks = per_lane::<Wide<I, C::Price>, _>(|lane| &asks[lane].as_chunks().0[at]);
            let bid = Wide::<I, C::Price>::transpose(&bids);
            let ask = Wide::<I, C::Price>::transpose(&asks);
            for bar in 0..4 {
                visit(bid[bar], ask[bar]);
            }
        }
    }
}
