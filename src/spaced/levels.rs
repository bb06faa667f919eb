//! Buy and sell prices as *levels*: doubles whose difference is what a trade gains.
//!
//! Ticks are whole doubles, on which the sweep never rounds. Compounding is plain trading on
//! logarithms, where the markup is a fixed fee.

use super::plan::WORD;
use super::ties::{Floor, Tolerance};
use crate::arch::{Isa, Kernel, prefetch_soon};
use crate::market::logarithm::{ln, ln_near_one, split};
use crate::market::{Compounding, Costs, Extent, Fees, Market, TickFee, WHOLE_CAP};
use crate::rules::Rules;
use std::cell::Cell;
use std::f64::consts::LN_2;

pub trait InLevels: Costs {
    /// What a unit is bought for before the fee of a round trip, and what it is sold for.
    fn levels(&self, bid: Self::Price, ask: Self::Price) -> (f64, f64);
    /// The fee of a round trip.
    fn level_fee(&self) -> f64;
    fn tolerance(&self) -> Tolerance;

    /// What its tolerance needs on prices of this extent.
    fn floor(&self, _: Extent<f64>) -> Option<Floor> {
        None
    }

    /// The same costs, with levels that add up more precisely on prices of this extent. They are
    /// for a profit alone, since a later price must not change how an earlier bar is marked.
    fn fitted_to(self, _: Extent<f64>) -> Self {
        self
    }

    /// Adds what some bars gained.
    fn book_gains(tally: &mut Self::Tally, gains: f64);
}

impl InLevels for TickFee {
    #[inline(always)]
    fn levels(&self, bid: u32, _ask: u32) -> (f64, f64) {
        (bid.into(), bid.into())
    }

    fn level_fee(&self) -> f64 {
        self.0.into()
    }

    fn tolerance(&self) -> Tolerance {
        Tolerance::new(0.0, 0.0)
    }

    fn book_gains(tally: &mut u128, gains: f64) {
        *tally += u128::from(gains as u64);
    }
}

impl InLevels for Fees {
    #[inline(always)]
    fn levels(&self, bid: f64, ask: f64) -> (f64, f64) {
        (ask + ask.abs() * self.rate, bid - bid.abs() * self.rate)
    }

    fn level_fee(&self) -> f64 {
        self.fee
    }

    /// Decimals round with no fees too. The cap keeps the largest whole numbers exact.
    fn tolerance(&self) -> Tolerance {
        Tolerance::new(self.fee, self.cap.max(WHOLE_CAP))
    }

    fn floor(&self, extent: Extent<f64>) -> Option<Floor> {
        Floor::new(extent, self.rate > 0.0)
    }

    fn book_gains(tally: &mut [f64; 2], gains: f64) {
        Self::new(&Rules::new()).book(tally, gains, 0.0);
    }
}

impl InLevels for Compounding {
    #[inline(always)]
    fn levels(&self, bid: f64, ask: f64) -> (f64, f64) {
        let level = |price: f64| {
            let (mantissa, exponent) = split(price);
            let level = f64::from(exponent - self.base_exponent) * LN_2 + ln_near_one(mantissa);
            if price.is_nan() { price } else { level }
        };
        (level(ask), level(bid))
    }

    fn level_fee(&self) -> f64 {
        ln(self.markup)
    }

    /// The last bit of a price is as much in its logarithm as the last bit of 1.
    fn tolerance(&self) -> Tolerance {
        Tolerance::new(1.0 + self.level_fee(), f64::INFINITY)
    }

    /// Logarithms far from 0 have few digits left for a gain, so the prices are brought nearer to 1.
    fn fitted_to(self, extent: Extent<f64>) -> Self {
        let nearest_to_one = extent.low.max(1.0).min(extent.high);
        Self {
            base_exponent: split(nearest_to_one.clamp(f64::MIN_POSITIVE, f64::MAX)).1,
            ..self
        }
    }

    fn book_gains([banked, _]: &mut [f64; 2], gains: f64) {
        *banked += gains;
    }
}

/// The levels of a word of bars. The buys include the fee of a round trip.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Levels {
    pub buys: [f64; WORD],
    pub sells: [f64; WORD],
}

impl Levels {
    pub const MISSING: Self = Self {
        buys: [f64::NAN; WORD],
        sells: [f64::NAN; WORD],
    };
}

/// Reads a word for each lane: from bar `first` for lane 0, and `apart` later for each further one.
/// Bars before the first and after the last are missing.
#[inline(never)]
pub fn read<C: InLevels>(market: &Market<C>, first: isize, apart: usize, lanes: &mut [Levels]) {
    market.backend.run(Read {
        market,
        first,
        apart,
        lanes,
    });
}

/// Writes the floors of the word that starts on bar `first`. `floor` has taken all the bars before.
pub fn read_floors<C: Costs>(
    market: &Market<C>,
    first: usize,
    floor: &Cell<Floor>,
    floors: &mut [f64; WORD],
) {
    let mut so_far = floor.get();
    for (slot, bar) in floors.iter_mut().zip(first..market.len()) {
        *slot = so_far.after(market.bid[bar].into(), market.ask[bar].into());
    }
    floor.set(so_far);
}

struct Read<'a, C: InLevels> {
    market: &'a Market<'a, C>,
    first: isize,
    apart: usize,
    lanes: &'a mut [Levels],
}

impl<C: InLevels> Kernel for Read<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let market = *self.market;
        for (lane, levels) in self.lanes.iter_mut().enumerate() {
            let first = self.first + (lane * self.apart) as isize;
            let start = usize::try_from(first)
                .unwrap_or(usize::MAX)
                .min(market.len());
            let end = market.len().min(start + WORD);
            if end - start < WORD {
                *levels = Levels::MISSING;
            }
            // The CPU does not foresee so many streams.
            for bar in (end..end + WORD).step_by(8) {
                prefetch_soon(market.bid, bar);
            }
            convert(&market.slice(start..end), levels);
        }
    }
}

/// Plain loops, which the compiler puts in the back end's vectors.
#[inline(always)]
fn convert<C: InLevels>(market: &Market<C>, Levels { buys, sells }: &mut Levels) {
    let fee = market.costs.level_fee();
    let slots = buys.iter_mut().zip(sells);
    let store = |slots: (&mut f64, &mut f64), (buy, sell): (f64, f64)| {
        *slots.0 = buy + fee;
        *slots.1 = sell;
    };
    if market.has_two_arrays() {
        for (slots, (&bid, &ask)) in slots.zip(market.bid.iter().zip(market.ask)) {
            store(slots, market.costs.levels(bid, ask));
        }
    } else {
        // One price a bar needs only one logarithm.
        for (slots, &price) in slots.zip(market.bid) {
            store(slots, market.costs.levels(price, price));
        }
    }
}
