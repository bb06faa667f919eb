//! Positive doubles, with everything reinvested.
//!
//! A trade multiplies wealth by `bid / (ask * markup)`, where the markup is
//! `(1 + rate) / (1 - rate)`. So it gains when the bid is above `ask * markup`, and only
//! the profit needs a logarithm. The margin of `fees` is folded into the markup.

use super::logarithm::{ln, power_of_two};
use super::{Costs, Extent, Ledger, MARGIN, Market, extent};
use crate::arch::{Floats, Isa, Vector};
use crate::{Error, Rules};

/// Two multiples under this can be multiplied without overflow.
const LARGE: f64 = 1e150;

#[derive(Clone, Copy)]
pub struct Compounding {
    pub markup: f64,
    worse_markup: f64,
    markdown: f64,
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
        }
    }
}

impl Costs for Compounding {
    type Price = f64;
    type Profit = f64;
    /// Wealth is `1 + running`, times the multiple whose logarithm is `banked`.
    type Ledger = Ledger;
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
        extent::checked(market.backend, market.bid, market.ask, 0.0)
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
    fn book(&self, ledger: &mut Ledger, bid: f64, ask: f64) {
        let ratio = bid / ask;
        if ratio < LARGE && ledger.running < LARGE {
            let multiple = ratio * self.markdown;
            ledger.running = ledger.running * multiple + (multiple - 1.0);
        } else {
            *ledger = banked(*ledger, [bid, ask, self.markup]);
        }
    }

    fn profit(ledger: Ledger) -> Result<f64, Error> {
        Ok((ledger.banked + ln(1.0 + ledger.running)).max(0.0))
    }
}

#[cold]
fn banked(ledger: Ledger, trade: [f64; 3]) -> Ledger {
    let [bid, ask, markup] = trade.map(ln);
    Ledger {
        banked: ledger.banked + ln(1.0 + ledger.running) + (bid - ask - markup),
        running: 0.0,
    }
}
