//! The path of prices that some rows go through, read a block at a time.
//!
//! In a block, a missing price repeats the one before it. It then makes no move, so the loops on a
//! block need no case for NaN.

use super::moves::{GROUP, Path};
use super::scale::Scale;
use crate::arch::Backend;
use std::ops::Range;

/// The most prices that a block has.
pub const BLOCK: usize = 512;

/// A price of a series, or a bar.
pub trait Row: Copy + Default {
    type Coins: Copy;
    /// How many prices of the path each row has. It has a coin for each.
    const STEPS: usize;

    fn prices(rows: &[Self]) -> &[f64];
    fn coins(coins: &[Self::Coins]) -> &[u8];
    /// The prices of the path that it has, in their order.
    fn path(&self) -> impl IntoIterator<Item = f64>;
    /// The path of some rows. It is written to the `room` unless it is the rows themselves.
    fn path_of<'a>(rows: &'a [Self], room: &'a mut [f64]) -> &'a [f64];

    /// The copies of a block's rows, given the copy of its path. The `room` serves as for `path_of`.
    fn copies<'a, S: Scale>(
        block: &Block<Self>,
        copied_path: &'a mut [f64],
        room: &'a mut [Self],
    ) -> &'a [Self];
}

impl Row for f64 {
    type Coins = u8;
    const STEPS: usize = 1;

    fn prices(rows: &[f64]) -> &[f64] {
        rows
    }

    fn coins(coins: &[u8]) -> &[u8] {
        coins
    }

    fn path(&self) -> impl IntoIterator<Item = f64> {
        [*self]
    }

    #[inline(always)]
    fn path_of<'a>(rows: &'a [f64], _room: &'a mut [f64]) -> &'a [f64] {
        rows
    }

    fn copies<'a, S: Scale>(
        block: &Block<f64>,
        copy: &'a mut [f64],
        _room: &'a mut [f64],
    ) -> &'a [f64] {
        if block.has_holes {
            for (copied, &real) in copy.iter_mut().zip(block.rows) {
                *copied = if real.is_nan() { real } else { *copied };
            }
        }
        copy
    }
}

pub struct Block<'a, R> {
    pub backend: Backend,
    pub first_row: usize,
    pub rows: &'a [R],
    /// Whether a price of its path is missing.
    pub has_holes: bool,
    pub path: Path<'a>,
}

impl<R: Row> Block<'_, R> {
    /// The prices of its path, without the padding.
    pub fn prices(&self) -> &[f64] {
        &self.path.prices[1..=self.rows.len() * R::STEPS]
    }
}

/// There are coins for each row.
pub struct Rows<'a, R: Row> {
    backend: Backend,
    pub all: &'a [R],
    coins: &'a [R::Coins],
    /// The number of rows that come before the path starts.
    pub leading: usize,
    /// The ends of the path. They are NaN if it has no price.
    pub first_price: f64,
    pub last_price: f64,
}

impl<'a, R: Row> Rows<'a, R> {
    pub fn new(backend: Backend, all: &'a [R], coins: &'a [R::Coins]) -> Self {
        debug_assert_eq!(all.len(), coins.len());
        let known = |row: &'a R| row.path().into_iter().filter(|price| !price.is_nan());
        let leading = all.iter().take_while(|row| known(row).count() == 0).count();
        let first_price = all[leading..].iter().flat_map(known).next();
        let last_price = all.iter().rev().find_map(|row| known(row).last());
        Self {
            backend,
            all,
            coins,
            leading,
            first_price: first_price.unwrap_or(f64::NAN),
            last_price: last_price.unwrap_or(f64::NAN),
        }
    }

    /// The places in the path from its first move up to its last. Outside them, the real prices
    /// stay to the last bit.
    pub fn inner_places(&self) -> Range<usize> {
        let places = 0..self.all.len() * R::STEPS;
        let price_at = |place: usize| {
            let mut path = self.all[place / R::STEPS].path().into_iter();
            path.nth(place % R::STEPS).filter(|price| !price.is_nan())
        };
        let differs = |place, end: f64| price_at(place).is_some_and(|price| price != end);
        let first_move = places.clone().find(|&at| differs(at, self.first_price));
        let before_last = places.clone().rfind(|&at| differs(at, self.last_price));
        let (Some(first_move), Some(before_last)) = (first_move, before_last) else {
            return 0..0;
        };
        let last_move = (before_last + 1..places.end).find(|&at| price_at(at).is_some());
        first_move..last_move.unwrap_or(places.end)
    }

    /// Visits all but the leading rows, in order. It looks for holes only if it `may_have_holes`.
    #[inline(never)]
    pub fn for_each_block(&self, may_have_holes: bool, visit: &mut dyn FnMut(&Block<R>)) {
        let (mut room, mut padded, mut padded_coins) =
            ([0.0; BLOCK + 2], [0.0; BLOCK + 1], [0; BLOCK]);
        let mut price_before = self.first_price;
        for first_row in (self.leading..self.all.len()).step_by(BLOCK / R::STEPS) {
            let end = self.all.len().min(first_row + BLOCK / R::STEPS);
            let mut coins = R::coins(&self.coins[first_row..end]);
            let len = coins.len();

            // The row before is read too, so that most blocks need not be copied.
            let (with_row_before, room) = (&self.all[first_row.max(1) - 1..end], &mut room);
            let (mut prices, has_holes) = self.backend.vectorized(
                #[inline(always)]
                move || {
                    let prices = R::path_of(with_row_before, room);
                    (prices, may_have_holes && any_nan(prices))
                },
            );
            if has_holes || first_row == 0 || !len.is_multiple_of(GROUP) {
                let padded_len = len.next_multiple_of(GROUP);
                padded[0] = price_before;
                padded[1..=len].copy_from_slice(&prices[prices.len() - len..]);
                padded[len + 1..=padded_len].fill(f64::NAN);
                fill_forward(&mut padded[if has_holes { 0 } else { len }..=padded_len]);
                padded_coins[..len].copy_from_slice(coins);
                (prices, coins) = (&padded[..=padded_len], &padded_coins[..padded_len]);
            }
            let prices = &prices[prices.len() - coins.len() - 1..];
            price_before = prices[len];
            visit(&Block {
                backend: self.backend,
                first_row,
                rows: &self.all[first_row..end],
                has_holes,
                path: Path { prices, coins },
            });
        }
    }
}

#[inline(always)]
fn any_nan(prices: &[f64]) -> bool {
    let missing: u64 = prices.iter().map(|price| u64::from(price.is_nan())).sum();
    missing > 0
}

/// Replaces each missing price with the one before it. The first is not missing.
fn fill_forward(prices: &mut [f64]) {
    let mut latest = prices[0];
    for price in prices {
        if !price.is_nan() {
            latest = *price;
        }
        *price = latest;
    }
}
