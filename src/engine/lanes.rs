//! Runs a serial loop on vectors, by giving each lane its own stretch of the series.
//!
//! With four lanes, the first has the first quarter of a block, and so on. A lane takes its
//! stretch in *legs* of 16 bars. The last bars are padded with repeats of the very last, which move
//! no cost and change no profit. Only one leg is copied for that, so no length costs much extra.

use crate::arch::{Isa, Kernel, MAX_WIDTH, Price, Vector, Wide, per_lane, prefetch};
use crate::market::{Costs, Market};
use std::marker::PhantomData;
use std::ops::Range;

const CACHE_LINE: usize = 64;

/// The bars that a lane takes in one leg: as many as `Vector::note` collects.
pub const LEG: usize = 16;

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
pub struct Padded<'a, P> {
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

    /// A leg for each of `V`'s lanes: number `first` of the block, and those `apart` later.
    #[inline(always)]
    fn legs<V: Vector>(&self, first: usize, apart: usize) -> [&[P; LEG]; MAX_WIDTH] {
        let whole = self.whole;
        if first + (V::WIDTH - 1) * apart < whole.len() {
            return per_lane::<V, _>(
                #[inline(always)]
                |lane| &whole[first + lane * apart],
            );
        }
        per_lane::<V, _>(
            #[inline(always)]
            |lane| {
                let leg = first + lane * apart;
                whole
                    .get(leg)
                    .unwrap_or(&self.ends[usize::from(leg > whole.len())])
            },
        )
    }
}

/// Bars cut into a stretch for each lane. Without `TWO_ARRAYS`, each price is loaded once.
pub struct Lanes<'a, I, C: Costs, const TWO_ARRAYS: bool> {
    pub market: &'a Market<'a, C>,
    /// The legs in a stretch, which are an even number.
    pub legs: usize,
    /// The bids and the asks.
    pub padded: [&'a Padded<'a, C::Price>; 2],
    isa: PhantomData<I>,
}

impl<'a, I: Isa, C: Costs, const TWO_ARRAYS: bool> Lanes<'a, I, C, TWO_ARRAYS> {
    pub const WIDTH: usize = Wide::<I, C::Price>::WIDTH;

    #[inline(always)]
    pub fn new(market: &'a Market<'a, C>, padded: [&'a Padded<'a, C::Price>; 2]) -> Self {
        let legs = 2 * market.len().div_ceil(2 * LEG * Self::WIDTH);
        Self {
            market,
            legs,
            padded,
            isa: PhantomData,
        }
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

    /// As `leg`, but it fetches nothing ahead.
    #[inline(always)]
    pub fn visit(&self, leg: usize, mut visit: impl FnMut(Wide<I, C::Price>, Wide<I, C::Price>)) {
        let bids = self.padded[0].legs::<Wide<I, C::Price>>(leg, self.legs);
        let asks = match TWO_ARRAYS {
            true => self.padded[1].legs::<Wide<I, C::Price>>(leg, self.legs),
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
