//! Positive doubles, with everything reinvested.
//!
//! A trade multiplies wealth by `bid / (ask * markup)`, where the markup is
//! `(1 + rate) / (1 - rate)`. So it gains when the bid is above `ask * markup`, and only
//! the profit needs a logarithm. The margin of `fees` is folded into the markup.

use super::logarithm::{ln, power_of_two};
use super::{Costs, Extent, MARGIN, Market, extent};
use crate::arch::{Floats, Isa, Vector};
use crate::error::Error;
use crate::rules::Rules;

/// Two multiples under this can be multiplied without overflow.
const LARGE: f64 = 1e150;

#[derive(Clone, Copy)]
pub struct Compounding {
    pub markup: f64,
    pub worse_markup: f64,
    pub markdown: f64,
    /// Under a gap or a hold, the logarithms are of the prices over 2 to this power.
    pub base_exponent: i32,
}

impl Compounding {
    #[inline]
    pub fn new(rules: &Rules) -> Self {
        let markup = (1.0 + rules.fee_rate) / (1.0 - rules.fee_rate);
        let margin = if rules.is_free() { 0.0 } else { 2.0 * MARGIN };
        Self {
            markup,
            worse_markup: markup * (1.0 + margin),
            markdown: 1.0 / markup,
            base_exponent: 0,
        }
    }
}

impl Costs for Compounding {
    type Price = f64;
    type Profit = f64;
    /// A logarithm that is banked, and the growth since: wealth is `e^banked * (1 + growth)`.
    type Tally = [f64; 2];
    const ROOM: f64 = f64::INFINITY;
    const SHORTS: bool = false;

    /// A subnormal product has few digits. It is rounded down, since a bid is above a
    /// number exactly when it is above the last double at or below that number.
    #[inline(always)]
    fn buy<I: Isa>(&self, ask: I::F64) -> I::F64 {
        let (markup, zoom) = (I::F64::splat(self.worse_markup), power_of_two(64));
        let rounded = ask.mul(markup);
        let precise = ask.mul(I::F64::splat(self.worse_markup * zoom));
        let went_up = rounded.mul(I::F64::splat(zoom)).greater(precise);
        rounded.sub(went_up.and(I::F64::splat(f64::from_bits(1))))
    }

    #[inline(always)]
    fn sell<I: Isa>(&self, bid: I::F64) -> I::F64 {
        bid
    }

    fn check(market: &Market<Self>) -> Result<Extent<f64>, Error> {
        extent::checked(market, 0.0)
    }

    /// The bits of the ratio, whose exponent may run on into the sign bit.
    #[inline(always)]
    fn rank(sell: f64, buy: f64) -> u64 {
        if sell / buy < f64::MAX {
            return (sell / buy).to_bits();
        }
        (sell * power_of_two(-600) / (buy * power_of_two(600))).to_bits() + (1200 << 52)
    }

    #[inline(always)]
    fn book(&self, [banked, growth]: &mut [f64; 2], bid: f64, ask: f64) {
        let ratio = bid / ask;
        if ratio < LARGE && *growth < LARGE {
            let multiple = ratio * self.markdown;
            *growth = *growth * multiple + (multiple - 1.0);
        } else {
            (*banked, *growth) = (bank(*banked, *growth, [bid, ask, self.markup]), 0.0);
        }
    }

    fn profit([banked, growth]: [f64; 2]) -> Result<f64, Error> {
        Ok((banked + ln(1.0 + growth)).max(0.0))
    }
}

#[cold]
fn bank(banked: f64, growth: f64, trade: [f64; 3]) -> f64 {
    let [bid, ask, markup] = trade.map(ln);
    banked + ln(1.0 + growth) + (bid - ask - markup)
}
