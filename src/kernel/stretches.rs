//! Runs a serial loop on vectors by giving each lane its own stretch of the series.

use crate::arch::{MAX_WIDTH, Vector};
use std::array;

/// The most prices in a block. It keeps sums short, and as it is no power of two
/// the lanes read from different cache sets.
const BLOCK: usize = 4 * MAX_WIDTH * 2_003;

/// A loop whose results over consecutive stretches can be joined.
pub trait Joinable<V: Vector> {
    /// The loop's variables, with one stretch in each lane.
    type Lanes;

    fn start(&mut self, block: &[V::Item]) -> Self::Lanes;
    fn step(&self, lanes: &mut Self::Lanes, prices: V);
    /// Takes in a finished block, whose lanes are in time order.
    fn join(&mut self, lanes: Self::Lanes);
}

/// Feeds `prices` to `job`. The last price may be repeated, which changes no profit.
#[inline(always)]
pub fn feed<V: Vector>(job: &mut impl Joinable<V>, prices: &[V::Item]) {
    let (whole, tail) = prices.split_at(prices.len() - prices.len() % (4 * V::WIDTH));
    let mut padded = [prices.last().copied().unwrap_or_default(); 4 * MAX_WIDTH];
    padded[..tail.len()].copy_from_slice(tail);

    for block in whole.chunks(BLOCK).chain([&padded[..4 * V::WIDTH]]) {
        let (quads, _) = block.as_chunks::<4>();
        let len = quads.len() / V::WIDTH;
        let mut stretches = [&quads[..len]; MAX_WIDTH];
        for (lane, stretch) in stretches.iter_mut().enumerate().take(V::WIDTH) {
            *stretch = &quads[lane * len..][..len];
        }
        let mut lanes = job.start(block);
        #[allow(clippy::needless_range_loop)] // `at` indexes each stretch, not `stretches`.
        for at in 0..len {
            for prices in V::transpose(&array::from_fn(|lane| &stretches[lane][at])) {
                job.step(&mut lanes, prices);
            }
        }
        job.join(lanes);
    }
}
