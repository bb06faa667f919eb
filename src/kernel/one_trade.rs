//! The gain of the best single long trade on ticks.
//!
//! That trade lies within one stretch, or sells at the top of a stretch what it
//! bought at the lowest price before it.

use super::stretches::{Joinable, feed};
use crate::arch::{Backend, Isa, Kernel, Vector};

pub fn ticks(backend: Backend, prices: &[u32]) -> u32 {
    backend.run(OneTrade(prices))
}

struct OneTrade<'a>(&'a [u32]);

impl Kernel for OneTrade<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<I: Isa>(self) -> u32 {
        let mut best = Best {
            low: u32::MAX,
            gain: 0,
        };
        feed::<I::U32>(&mut best, self.0);
        best.gain
    }
}

struct Best {
    low: u32,
    gain: u32,
}

struct Stretches<V> {
    low: V,
    high: V,
    gain: V,
}

impl<V: Vector<Item = u32>> Joinable<V> for Best {
    type Lanes = Stretches<V>;

    #[inline(always)]
    fn start(&mut self, _block: &[u32]) -> Stretches<V> {
        Stretches {
            low: V::splat(u32::MAX),
            high: V::splat(0),
            gain: V::splat(0),
        }
    }

    #[inline(always)]
    fn step(&self, lanes: &mut Stretches<V>, prices: V) {
        lanes.low = lanes.low.min(prices);
        lanes.high = lanes.high.max(prices);
        lanes.gain = lanes.gain.max(prices.sub(lanes.low));
    }

    #[inline(always)]
    fn join(&mut self, lanes: Stretches<V>) {
        for lane in 0..V::WIDTH {
            let across = lanes.high.lane(lane).saturating_sub(self.low);
            self.gain = self.gain.max(across).max(lanes.gain.lane(lane));
            self.low = self.low.min(lanes.low.lane(lane));
        }
    }
}
