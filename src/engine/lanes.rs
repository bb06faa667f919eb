//! Runs a serial loop on vectors, by giving each lane its own stretch of the series.
//!
//! With four lanes, the first has the first quarter of a block, and so on. The last bars
//! are padded with repeats of the very last, which move no cost and change no profit.

use super::{clamp, seam};
use crate::arch::{Isa, Kernel, MAX_WIDTH, Price, Vector, Wide, prefetch};
use crate::market::{Costs, Extent, Market};
use crate::trade::Trade;
use std::array;
use std::marker::PhantomData;
use std::ops::Range;

/// Up to this many bars, setting up lanes costs more than they save.
pub const FEW: usize = 32;

const CACHE_LINE: usize = 64;

/// The bars that a lane takes in one leg: as many as `Vector::shift_in` collects.
const LEG: usize = 16;

/// Bars that give each lane an even number of legs, on every back end.
pub const GROUP: usize = 2 * LEG * MAX_WIDTH;

/// The most bars read at once. It keeps sums short, and as it is no power of two the
/// lanes read from different cache sets.
pub const BLOCK: usize = 63 * GROUP;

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

/// Gives all of `market` to `reader`.
#[inline(always)]
pub fn read<C: Costs>(market: &Market<C>, reader: &mut impl Reader<C>) {
    let ask = market.has_two_arrays().then_some(market.ask);
    in_groups(market.bid, ask, &mut |bid, ask, bars| {
        let mut groups = *market;
        (groups.bid, groups.ask) = (bid, ask);
        market.backend.run(Read(&groups, bars, reader));
    });
}

/// Takes the bids and asks of whole groups, and the number of their bars that are no padding.
type TakeGroups<'a, P> = &'a mut dyn FnMut(&[P], &[P], usize);

#[inline(never)]
fn in_groups<P: Price>(bid: &[P], ask: Option<&[P]>, read: TakeGroups<P>) {
    let rest = bid.len() % GROUP;
    let whole = bid.len() - rest;
    for block in blocks(whole) {
        read(
            &bid[block.clone()],
            &ask.unwrap_or(bid)[block.clone()],
            block.len(),
        );
    }
    if rest > 0 {
        padded(&bid[whole..], &mut |bid| match ask {
            None => read(bid, bid, rest),
            Some(ask) => padded(&ask[whole..], &mut |ask| read(bid, ask, rest)),
        });
    }
}

#[inline(never)]
fn padded<P: Price>(prices: &[P], read: &mut dyn FnMut(&[P])) {
    // Doubles have half as many lanes, so half a group may do.
    let len = prices
        .len()
        .next_multiple_of(GROUP * size_of::<u32>() / size_of::<P>());
    let group = &mut [P::default(); GROUP][..len];
    group[..prices.len()].copy_from_slice(prices);
    group[prices.len()..].fill(prices[prices.len() - 1]);
    read(group);
}

struct Read<'a, C: Costs, R>(&'a Market<'a, C>, usize, &'a mut R);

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

/// A lane's stretch, as legs of fours.
type Stretch<'a, P> = &'a [[[P; 4]; LEG / 4]];

/// Bars cut into a stretch for each lane. Without `TWO_ARRAYS`, each price is loaded once.
pub struct Lanes<'a, I, C: Costs, const TWO_ARRAYS: bool> {
    pub market: &'a Market<'a, C>,
    /// The bars before the padding.
    bars: usize,
    /// The legs in a stretch.
    pub legs: usize,
    bids: [Stretch<'a, C::Price>; MAX_WIDTH],
    asks: [Stretch<'a, C::Price>; MAX_WIDTH],
    isa: PhantomData<I>,
}

impl<'a, I: Isa, C: Costs, const TWO_ARRAYS: bool> Lanes<'a, I, C, TWO_ARRAYS> {
    const WIDTH: usize = Wide::<I, C::Price>::WIDTH;

    #[inline(always)]
    fn new(market: &'a Market<'a, C>, bars: usize) -> Self {
        let legs = market.len() / (LEG * Self::WIDTH);
        let ask = if TWO_ARRAYS { market.ask } else { market.bid };
        Self {
            market,
            bars,
            legs,
            bids: Self::cut(market.bid, legs),
            asks: Self::cut(ask, legs),
            isa: PhantomData,
        }
    }

    #[inline(always)]
    fn cut(prices: &'a [C::Price], legs: usize) -> [Stretch<'a, C::Price>; MAX_WIDTH] {
        let mut rest = prices.as_chunks().0.as_chunks().0;
        let mut stretches = [&rest[..legs]; MAX_WIDTH];
        for stretch in &mut stretches[..Self::WIDTH] {
            (*stretch, rest) = rest.split_at(legs);
        }
        stretches
    }

    /// The cost that each lane starts with, if the first starts with `cost`.
    #[inline(always)]
    pub fn starts(&self, cost: C::Price) -> Wide<I, C::Price> {
        // Mostly the last leg of a stretch brings the lowest cost and the highest to the same.
        let (mut ends, costs) = (Extent::EMPTY.in_lanes(), self.market.costs);
        self.leg(
            self.legs - 1,
            #[inline(always)]
            |bid, ask| {
                let (buy, sell) = (costs.buy::<I>(ask), costs.sell::<I>(bid));
                ends.low = clamp::<_, { Trade::LONG }>(ends.low, buy, sell).1;
                ends.high = clamp::<_, { Trade::LONG }>(ends.high, buy, sell).1;
            },
        );
        let (mut starts, len) = ([cost; MAX_WIDTH], self.legs * LEG);
        for lane in 0..Self::WIDTH - 1 {
            starts[lane + 1] = ends.low.lane(lane);
            if starts[lane + 1] != ends.high.lane(lane) {
                // A lane of padding needs only a cost that its one price does not move.
                let end = ((lane + 1) * len).min(self.bars);
                let start = if end < self.bars { end - len } else { end - 1 };
                starts[lane + 1] = seam::cost_after(&self.market.slice(start..end), starts[lane]);
            }
        }
        Vector::load(&starts)
    }

    /// Calls `visit(bid, ask)` for each of the `LEG` bars of one leg.
    #[inline(always)]
    pub fn leg(&self, leg: usize, mut visit: impl FnMut(Wide<I, C::Price>, Wide<I, C::Price>)) {
        // The next block is fetched meanwhile, so that whatever reads it first need not wait.
        let per_line = CACHE_LINE / size_of::<C::Price>();
        for line in 0..LEG * Self::WIDTH / per_line {
            let ahead = BLOCK + leg * LEG * Self::WIDTH + line * per_line;
            prefetch(self.market.bid, ahead);
            if TWO_ARRAYS {
                prefetch(self.market.ask, ahead);
            }
        }
        for at in 0..LEG / 4 {
            let bids = array::from_fn(|lane| &self.bids[lane][leg][at]);
            let asks = array::from_fn(|lane| &self.asks[lane][leg][at]);
            let bid = Wide::<I, C::Price>::transpose(&bids);
            let ask = Wide::<I, C::Price>::transpose(&asks);
            for bar in 0..4 {
                visit(bid[bar], ask[bar]);
            }
        }
    }
}
