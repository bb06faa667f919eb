//! Buy and sell prices as whole numbers of some quantum.
//!
//! For doubles, the quantum is a tiny share of the prices that trades can gain on. Those lie
//! between the lowest ask and the highest bid that the best plan with no gap deals at.
//! Any other price is moved to that range, with a missing ask at its top and a missing bid
//! at its bottom. No trade gains by that, and only a wild price that is dealt at coarsens the quantum.

use crate::arch::Price;
use crate::engine::trades;
use crate::error::Error;
use crate::market::logarithm::{ln, ln_near_one, power_of_two, split};
use crate::market::{Compounding, Costs, Extent, Fees, MARGIN, Market, TickFee, WHOLE_CAP};
use std::f64::consts::LN_2;

/// No price is more than `2^LEVEL_BITS` quanta from zero.
const LEVEL_BITS: i32 = 58;

/// No trade gains more quanta than this, so no fee need be larger.
pub const MAX_GAIN: i64 = 2 << LEVEL_BITS;

pub trait InQuanta: Costs {
    type Quanta: Quanta<Self>;
    /// No trade gains more quanta than this.
    const MAX_GAIN: i64 = MAX_GAIN;
    /// How far that can be shifted, and still leave room in an `i64` for the sums of `sweep`.
    const SPARE_BITS: u32 = 60 - Self::MAX_GAIN.ilog2();

    /// `range` gives one that holds every price that trades can gain on.
    fn quanta(self, range: impl FnOnce() -> Extent<f64>) -> Self::Quanta;
}

pub trait Quanta<C: Costs>: Copy {
    /// Without the fee of a round trip.
    fn buy_and_sell(&self, bid: C::Price, ask: C::Price) -> (i64, i64);
    /// The cost of a round trip, at most `MAX_GAIN`.
    fn fee(&self) -> i64;
    /// What rounding may add to a trade. A trade is made only if it adds more.
    fn margin(&self) -> i64;
    /// A total of quanta as the caller's number, or [`Error::Overflow`].
    fn profit(&self, quanta: i128) -> Result<C::Profit, Error>;
}

/// Whole ticks are their own quanta.
impl InQuanta for TickFee {
    type Quanta = Self;
    const MAX_GAIN: i64 = 1 << 32;

    fn quanta(self, _: impl FnOnce() -> Extent<f64>) -> Self {
        self
    }
}

impl Quanta<Self> for TickFee {
    #[inline(always)]
    fn buy_and_sell(&self, bid: u32, _ask: u32) -> (i64, i64) {
        (bid.into(), bid.into())
    }

    fn fee(&self) -> i64 {
        self.0.into()
    }

    fn margin(&self) -> i64 {
        0
    }

    fn profit(&self, quanta: i128) -> Result<u64, Error> {
        <Self as Costs>::profit(quanta.unsigned_abs())
    }
}

/// The range of the prices that trades can gain on. Any one price will do if there are none.
pub fn useful<C: Costs>(market: &Market<C>) -> Extent<f64> {
    let mut range = Extent::EMPTY;
    trades::all(market, &mut |trades| {
        for &trade in trades {
            let (bid, ask) = market.dealt(trade);
            range = range.with(ask.into(), bid.into());
        }
    });
    if range.low > range.high {
        return range.with(1.0, 1.0);
    }
    range
}

impl Extent<f64> {
    #[inline(always)]
    fn bid(self, bid: f64) -> f64 {
        bid.higher(self.low).lower(self.high)
    }

    #[inline(always)]
    fn ask(self, ask: f64) -> f64 {
        ask.lower(self.high).higher(self.low)
    }
}

/// Doubles in fixed point. The quantum is a power of two, under 2^-56 of the largest useful
/// |price|. What does not convert exactly is rounded against the trader.
#[derive(Clone, Copy)]
pub struct FixedPoint {
    range: Extent<f64>,
    /// Quanta per 1.0, as two factors, since their product may not be a double.
    scale: [f64; 2],
    fees: Fees,
}

impl InQuanta for Fees {
    type Quanta = FixedPoint;

    fn quanta(self, range: impl FnOnce() -> Extent<f64>) -> FixedPoint {
        let range = range();
        let shift = LEVEL_BITS - 1 - split(range.high.max(-range.low)).1;
        FixedPoint {
            range,
            scale: [power_of_two(shift / 2), power_of_two(shift - shift / 2)],
            fees: self,
        }
    }
}

impl FixedPoint {
    #[inline(always)]
    fn scaled(&self, amount: f64) -> f64 {
        amount * self.scale[0] * self.scale[1]
    }

    /// What a price is bought for.
    #[inline(always)]
    fn charged(&self, price: f64) -> i64 {
        let quanta = self.scaled(price);
        round_up(quanta) - round_up(-quanta.abs() * self.fees.rate)
    }
}

/// What a cast gives, for up to `MAX_GAIN` either way.
#[inline(always)]
fn towards_zero(quanta: f64) -> i64 {
    let size = -round_up(-quanta.abs());
    if quanta < 0.0 { -size } else { size }
}

/// The same range. Unlike a cast it runs in vectors: a large number added to a small one rounds it,
/// and leaves it in its own low bits. That is done for the high half, and then for the rest.
#[inline(always)]
fn round_up(quanta: f64) -> i64 {
    let [for_high, for_low] = [84, 52].map(|exponent| 1.5 * power_of_two(exponent));
    let high = quanta + for_high;
    let rest = quanta - (high - for_high);
    let low = rest + for_low;
    let whole = (high.to_bits() << 32).wrapping_add(low.to_bits().wrapping_sub(for_low.to_bits()));
    whole as i64 + i64::from(low - for_low < rest)
}

impl Quanta<Fees> for FixedPoint {
    #[inline(always)]
    fn buy_and_sell(&self, bid: f64, ask: f64) -> (i64, i64) {
        let (bid, ask) = (self.range.bid(bid), self.range.ask(ask));
        (self.charged(ask), -self.charged(-bid))
    }

    fn fee(&self) -> i64 {
        round_up(self.scaled(self.fees.fee).min(MAX_GAIN as f64))
    }

    /// As in `Fees`, for two prices and a fee that are as large as they can be. It is there
    /// with no fees too, so that of plans that tie in decimal the one with fewest trades wins.
    fn margin(&self) -> i64 {
        let cap = self.scaled(self.fees.cap.max(WHOLE_CAP));
        (2.0 * MARGIN * MAX_GAIN as f64).min(cap) as i64
    }

    fn profit(&self, quanta: i128) -> Result<f64, Error> {
        let profit = quanta as f64 / self.scale[0];
        // Before the last division, since a host that rounds downwards never reaches infinity.
        let fits = profit < f64::MAX && profit <= f64::MAX * self.scale[1];
        fits.then(|| profit / self.scale[1]).ok_or(Error::Overflow)
    }
}

/// Compounding, as plain trading on logarithms, where the markup is a fixed fee.
#[derive(Clone, Copy)]
pub struct Logarithms {
    range: Extent<f64>,
    /// Quanta per 1.0 of logarithm: as many as the range allows.
    scale: f64,
    /// Quanta per doubling of the price.
    octave: i64,
    lowest_exponent: i32,
    fee: f64,
}

impl InQuanta for Compounding {
    type Quanta = Logarithms;

    fn quanta(self, range: impl FnOnce() -> Extent<f64>) -> Logarithms {
        let range = range();
        let lowest_exponent = split(range.low).1;
        let octaves = (split(range.high).1 - lowest_exponent + 1).unsigned_abs();
        let scale = power_of_two(LEVEL_BITS - octaves.next_power_of_two().ilog2() as i32);
        Logarithms {
            range,
            scale,
            octave: (LN_2 * scale) as i64,
            lowest_exponent,
            fee: ln(self.markup),
        }
    }
}

impl Logarithms {
    #[inline(always)]
    fn level(&self, price: f64) -> i64 {
        let (mantissa, exponent) = split(price);
        i64::from(exponent - self.lowest_exponent) * self.octave
            + towards_zero(ln_near_one(mantissa) * self.scale)
    }
}

impl Quanta<Compounding> for Logarithms {
    #[inline(always)]
    fn buy_and_sell(&self, bid: f64, ask: f64) -> (i64, i64) {
        let (bid, ask) = (self.range.bid(bid), self.range.ask(ask));
        (self.level(ask), self.level(bid))
    }

    fn fee(&self) -> i64 {
        ((self.fee * self.scale) as i64).min(MAX_GAIN)
    }

    /// The logarithms round, and so does each octave that the fee spans.
    fn margin(&self) -> i64 {
        ((2.0 * MARGIN * self.scale + 4.0) * (1.0 + self.fee)) as i64
    }

    fn profit(&self, quanta: i128) -> Result<f64, Error> {
        Ok(quanta as f64 / self.scale)
    }
}
