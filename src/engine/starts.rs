//! The cost that each lane starts with, which is the one that the stretch before it ends with.
//!
//! All that some bars do to a cost is clamp it, between what they make of the lowest cost and of the
//! highest. If the last leg of a stretch makes the same of both, nothing before it matters.
//! Otherwise the seam to the next lane is *open*, and more of the stretch has to be read.

use super::lanes::{LEG, Lanes, Padded};
use super::{clamp, seam};
use crate::arch::{Isa, Kernel, MAX_WIDTH, Price, Vector, Wide};
use crate::market::{Costs, Extent, Market};
use crate::trade::Trade;

/// To have `seam` join two stretches takes about as long as to read so many legs once more.
const LEGS_FOR_A_SEAM: usize = 5;

impl<I: Isa, C: Costs, const TWO_ARRAYS: bool> Lanes<'_, I, C, TWO_ARRAYS> {
    /// The cost that each lane starts with, if the first starts with `cost`.
    #[inline(always)]
    pub fn starts(&self, cost: C::Price) -> Wide<I, C::Price> {
        let ends = self.ends_from(self.legs - 1);
        let is_open = |lane: usize| ends.low.lane(lane) != ends.high.lane(lane);
        // A lane of padding needs only a cost that its one price does not move.
        let len = self.legs * LEG;
        let has_next = |lane: usize| (lane + 1) * len < self.market.len();
        let is_short = self.legs <= LEGS_FOR_A_SEAM * (Self::WIDTH - 1);
        if is_short && (0..Self::WIDTH - 1).all(|lane| is_open(lane) | !has_next(lane)) {
            return Vector::load(&starts_when_calm(self.market, self.padded, cost));
        }

        let mut starts = [cost; MAX_WIDTH];
        for lane in 0..Self::WIDTH - 1 {
            starts[lane + 1] = ends.low.lane(lane);
            if is_open(lane) && has_next(lane) {
                let stretch = self.market.slice(lane * len..(lane + 1) * len);
                starts[lane + 1] = seam::cost_after(&stretch, starts[lane]);
            }
        }
        Vector::load(&starts)
    }

    /// What the legs from `first_leg` on make of the lowest cost and of the highest.
    #[inline(always)]
    fn ends_from(&self, first_leg: usize) -> Extent<Wide<I, C::Price>> {
        let costs = self.market.costs;
        let (low, high) = (C::Price::LOWEST, C::Price::HIGHEST);
        let mut ends = Extent { low, high }.in_lanes();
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
}

/// The cost that each lane starts with, from a pass over whole stretches. On calm prices, no last leg
/// settles it.
#[inline(never)]
fn starts_when_calm<C: Costs>(
    block: &Market<C>,
    padded: [&Padded<C::Price>; 2],
    cost: C::Price,
) -> [C::Price; MAX_WIDTH] {
    block.backend.run(Starts(block, padded, cost))
}

struct Starts<'a, C: Costs>(&'a Market<'a, C>, [&'a Padded<'a, C::Price>; 2], C::Price);

impl<C: Costs> Kernel for Starts<'_, C> {
    type Output = [C::Price; MAX_WIDTH];

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let Self(block, padded, cost) = self;
        let ends = match block.has_two_arrays() {
            true => Lanes::<I, C, true>::new(block, padded).ends_from(0),
            false => Lanes::<I, C, false>::new(block, padded).ends_from(0),
        };
        let mut starts = [cost; MAX_WIDTH];
        for lane in 0..Wide::<I, C::Price>::WIDTH - 1 {
            let (low, high) = (ends.low.lane(lane), ends.high.lane(lane));
            starts[lane + 1] = starts[lane].lower(high).higher(low);
        }
        starts
    }
}
