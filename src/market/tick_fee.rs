//! Whole ticks, with a whole fee on each round trip. Nothing here rounds.

use super::{Costs, Extent, Market};
use crate::arch::{Isa, Vector};
use crate::error::Error;

#[derive(Clone, Copy)]
pub struct TickFee(pub u32);

impl Costs for TickFee {
    type Price = u32;
    type Profit = u64;
    type Tally = u128;
    const ROOM: f64 = 1.8e19;
    const TWO_ARRAYS: bool = false;

    /// It stops at `u32::MAX`, as nothing sells for more.
    #[inline(always)]
    fn buy<I: Isa>(&self, ask: I::U32) -> I::U32 {
        let ceiling = I::U32::splat(u32::MAX - self.0);
        ask.min(ceiling).add(I::U32::splat(self.0))
    }

    #[inline(always)]
    fn sell<I: Isa>(&self, bid: I::U32) -> I::U32 {
        bid
    }

    fn check(_: &Market<Self>) -> Result<Extent<f64>, Error> {
        let (low, high) = (0.0, u32::MAX.into());
        Ok(Extent { low, high })
    }

    #[inline(always)]
    fn rank(sell: u32, buy: u32) -> u64 {
        (sell - buy).into()
    }

    #[inline(always)]
    fn book(&self, tally: &mut u128, bid: u32, ask: u32) {
        *tally += u128::from(bid - ask - self.0);
    }

    fn profit(tally: u128) -> Result<u64, Error> {
        tally.try_into().map_err(|_| Error::Overflow)
    }
}
