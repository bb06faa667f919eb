//! The profit of the best single long trade on ticks.
//!
//! That trade lies within one lane's stretch, or sells at the top of a stretch what it
//! bought at the lowest price before it.

use crate::arch::{Isa, Vector};
use crate::engine::lanes::{self, Lanes, Reader};
use crate::market::{Extent, Market, TickFee};

pub fn ticks(market: &Market<TickFee>) -> u32 {
    debug_assert!(!market.shorts);
    let mut best = Best {
        low: u32::MAX,
        gain: 0,
    };
    lanes::read(market, &mut best);
    best.gain.saturating_sub(market.costs.0)
}

struct Best {
    low: u32,
    gain: u32,
}

impl Reader<TickFee> for Best {
    #[inline(always)]
    fn read<I: Isa, const TWO_ARRAYS: bool>(&mut self, lanes: &Lanes<I, TickFee, TWO_ARRAYS>) {
        let (mut seen, mut gain) = (Extent::EMPTY.in_lanes::<I::U32>(), I::U32::splat(0));
        for leg in 0..lanes.legs {
            lanes.leg(
                leg,
                #[inline(always)]
                |price, _| {
                    seen.widen(price, price);
                    gain = gain.max(price.sub(seen.low));
                },
            );
        }
        for lane in 0..I::U32::WIDTH {
            let across = seen.high.lane(lane).saturating_sub(self.low);
            self.gain = self.gain.max(across).max(gain.lane(lane));
            self.low = self.low.min(seen.low.lane(lane));
        }
    }
}
