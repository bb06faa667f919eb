//! Doubles, with a fee on each round trip and a share of each price dealt at.
//!
//! In binary, 100.01 - 100.00 is a little more than 0.01, so a trade that only breaks
//! even would seem to gain. When there is any fee, each price and the fee are therefore
//! made worse by [`MARGIN`] of themselves. That is more than rounding can add, and far
//! less than the last digit of a 12-digit decimal, so decimals trade as their ticks do.
//! The margin only decides: a trade is booked from the prices as they were given.

use super::{Costs, Extent, Market, extent};
use crate::arch::{Floats, Isa, Price, Vector};
use crate::error::Error;
use crate::rules::Rules;

/// 2^-50.
pub const MARGIN: f64 = 4.0 * f64::EPSILON;

/// Up to this, every whole number is a double.
const EXACT: f64 = (1_u64 << 53) as f64;

/// A margin this small loses no gain of 1, and still outweighs the rounding of 12 digits.
pub const WHOLE_CAP: f64 = 1.0 / 64.0;

#[derive(Clone, Copy)]
pub struct Fees {
    pub fee: f64,
    pub rate: f64,
    /// The most that a margin may be. With no fees nothing rounds, so it is 0. With only
    /// a whole fee it is `WHOLE_CAP`, so that the largest whole numbers stay exact.
    pub cap: f64,
    worse_fee: f64,
    worse_rate: f64,
}

impl Fees {
    #[inline(always)]
    pub fn new(rules: &Rules) -> Self {
        let (fee, rate) = (rules.fee, rules.fee_rate);
        let cap = if rules.is_free() {
            0.0
        } else if rate == 0.0 && fee <= EXACT && fee as i64 as f64 == fee {
            WHOLE_CAP
        } else {
            f64::INFINITY
        };
        Self {
            fee,
            rate,
            cap,
            worse_fee: (fee + cap.lower(fee * MARGIN)).lower(f64::MAX),
            worse_rate: if cap == 0.0 {
                0.0
            } else {
                (rate + MARGIN).lower(1.0)
            },
        }
    }

    pub fn without_margin(self) -> Self {
        Self {
            worse_fee: self.fee,
            worse_rate: self.rate,
            ..self
        }
    }

    /// The rate's share of a price, and its margin.
    #[inline(always)]
    fn charge<V: Floats>(&self, price: V) -> V {
        let charge = price.abs().mul(V::splat(self.worse_rate));
        charge.min(V::splat(self.cap))
    }

    #[inline(always)]
    fn gain(&self, bid: f64, ask: f64, scale: f64) -> f64 {
        let (bid, ask) = (bid * scale, ask * scale);
        (bid - ask) - (bid.abs() * self.rate + ask.abs() * self.rate + self.fee * scale)
    }
}

impl Costs for Fees {
    type Price = f64;
    type Profit = f64;
    /// The sum, and the residue that its additions rounded away.
    type Tally = [f64; 2];
    const ROOM: f64 = f64::MAX / 2.0;

    #[inline(always)]
    fn buy<I: Isa>(&self, ask: I::F64) -> I::F64 {
        ask.add(self.charge(ask)).add(I::F64::splat(self.worse_fee))
    }

    #[inline(always)]
    fn sell<I: Isa>(&self, bid: I::F64) -> I::F64 {
        bid.sub(self.charge(bid))
    }

    fn check(market: &Market<Self>) -> Result<Extent<f64>, Error> {
        extent::checked(market, f64::NEG_INFINITY)
    }

    #[inline(always)]
    fn rank(sell: f64, buy: f64) -> u64 {
        (sell - buy).to_bits()
    }

    #[inline(always)]
    fn book(&self, [sum, residue]: &mut [f64; 2], bid: f64, ask: f64) {
        let mut add = |gain: f64| {
            let next = *sum + gain;
            *residue += gain - (next - *sum);
            *sum = next;
        };
        if bid - ask < f64::MAX {
            add(self.gain(bid, ask, 1.0));
        } else {
            // The gain may still fit, after the fees.
            let half = self.gain(bid, ask, 0.5);
            add(half);
            add(half);
        }
    }

    fn profit([sum, residue]: [f64; 2]) -> Result<f64, Error> {
        // In halves, since a host that rounds downwards never reaches infinity.
        let fits = sum / 2.0 + residue / 2.0 <= f64::MAX / 2.0;
        let profit = (sum + residue).clamp(0.0, f64::MAX);
        fits.then_some(profit).ok_or(Error::Overflow)
    }
}
