//! The lowest and highest of some doubles, from which they are checked and scaled.

use crate::arch::{Backend, Isa, Kernel, Vector};

/// The lowest and highest price that is not NaN, if there is one.
pub fn of(backend: Backend, prices: &[f64]) -> Option<(f64, f64)> {
    Some(backend.run(Extent(prices))).filter(|(low, high)| low <= high)
}

struct Extent<'a>(&'a [f64]);

impl Kernel for Extent<'_> {
    type Output = (f64, f64);

    #[inline(always)]
    fn run<I: Isa>(self) -> (f64, f64) {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        let (mut lows, mut highs) = (I::F64::splat(low), I::F64::splat(high));
        let mut vectors = self.0.chunks_exact(I::F64::WIDTH);
        for prices in &mut vectors {
            let prices = I::F64::load(prices);
            (lows, highs) = (prices.min(lows), prices.max(highs));
        }
        for lane in 0..I::F64::WIDTH {
            (low, high) = (low.min(lows.lane(lane)), high.max(highs.lane(lane)));
        }
        for &price in vectors.remainder().iter().filter(|price| !price.is_nan()) {
            (low, high) = (low.min(price), high.max(price));
        }
        (low, high)
    }
}
