//! Copies bars. The path open, close, open, close is copied as one series, so that each gap and each
//! body gets a sign of its own. The wicks are then put back, and are mirrored with their body.

use super::rows::{Block, Row};
use super::scale::Scale;
use crate::arch::Price;

/// Its open, its high, its low and its close.
type Bar = [f64; 4];

impl Row for Bar {
    /// For its gap, and for its body.
    type Coins = [u8; 2];
    const STEPS: usize = 2;

    fn prices(bars: &[Bar]) -> &[f64] {
        bars.as_flattened()
    }

    fn coins(coins: &[[u8; 2]]) -> &[u8] {
        coins.as_flattened()
    }

    fn path(&self) -> impl IntoIterator<Item = f64> {
        [self[0], self[3]]
    }

    #[inline(always)]
    fn path_of<'a>(bars: &'a [Bar], room: &'a mut [f64]) -> &'a [f64] {
        for (slots, &[open, _, _, close]) in room.as_chunks_mut().0.iter_mut().zip(bars) {
            *slots = [open, close];
        }
        &room[..2 * bars.len()]
    }

    fn copies<'a, S: Scale>(
        block: &Block<Bar>,
        path: &'a mut [f64],
        room: &'a mut [Bar],
    ) -> &'a [Bar] {
        with_wicks::<S::ForWicks>(block, path, room);
        &room[..block.rows.len()]
    }
}

#[inline(never)]
fn with_wicks<S: Scale>(block: &Block<Bar>, copied_path: &[f64], copies: &mut [Bar]) {
    let (ends, new_ends) = (block.prices().as_chunks().0, copied_path.as_chunks().0);
    let coins = block.path.coins.as_chunks::<2>().0;
    block.backend.vectorized(
        #[inline(always)]
        || {
            let inputs = block.rows.iter().zip(ends).zip(new_ends).zip(coins);
            for (copy, (((&bar, &ends), &new_ends), &[_, coin])) in copies.iter_mut().zip(inputs) {
                *copy = copy_of::<S>(bar, ends, new_ends, coin & 1 == 1);
            }
        },
    );
}

/// The ends are the bar's two prices on the real path and on the copied one, where none is missing.
#[inline(always)]
fn copy_of<S: Scale>(bar: Bar, ends: [f64; 2], new_ends: [f64; 2], is_turned: bool) -> Bar {
    let [open, high, low, close] = bar;
    // A bar that lacks its open or its close has only the latest price for a body.
    let body = |[first, last]: [f64; 2]| {
        let first = if open.is_nan() { last } else { first };
        (first.lower(last), first.higher(last))
    };
    let ((bottom, top), (new_bottom, new_top)) = (body(ends), body(new_ends));

    // A wick is measured as a move is, from the nearer end of the body. A missing one has no size.
    let or_else = |price: f64, other: f64| if price.is_nan() { other } else { price };
    let upper = S::between_one(top, or_else(high, top));
    let lower = S::between_one(or_else(low, bottom), bottom);
    let is_mirrored = is_turned & !(open.is_nan() & close.is_nan());
    let (upper, lower) = if is_mirrored {
        (lower, upper)
    } else {
        (upper, lower)
    };
    let new_high = S::join_one(new_top, upper);
    // To take a move back is to go from it to the price.
    let new_low = S::between_one(lower, new_bottom);
    // Rounding must not give a range to a bar that had none.
    let new_low = if high == low { new_high } else { new_low };

    let unless_missing = |real: f64, copied: f64| if real.is_nan() { real } else { copied };
    [
        unless_missing(open, new_ends[0]),
        unless_missing(high, new_high),
        unless_missing(low, new_low),
        unless_missing(close, new_ends[1]),
    ]
}
