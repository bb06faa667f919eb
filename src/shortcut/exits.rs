//! The profit with no limit, gap or hold: the sum of how far each exit nudges the cost.
//!
//! This is the loop at the top of `engine`, in lanes. On ticks it is exact. On doubles it
//! runs without the margin, and each buy and sell price has rounded. So its answer stands
//! only where all that rounding together is too small to matter.

use crate::arch::{Isa, Portable, Price, Vector, Wide};
use crate::engine::clamp;
use crate::engine::lanes::{self, GROUP, Lanes, Reader};
use crate::engine::nudges::FEW;
use crate::market::{Costs, Fees, Market, TickFee};
use crate::trade::Trade;

/// Below this nothing overflows: a price is too small to round the largest fee up to infinity,
/// and the gains of 2^64 bars still fit a double.
const SAFE_PRICE: f64 = 1e280;

/// The profit, or `None` if it does not fit.
pub fn ticks(market: &Market<TickFee>) -> Option<u64> {
    let mut profit = 0_u128;
    sum(market, &mut |block| profit += u128::from(block));
    profit.try_into().ok()
}

/// The profit of one array, or `None` if a price is bad or it is not sure to 1e-9 of itself.
pub fn doubles(market: &Market<Fees>) -> Option<f64> {
    debug_assert!(!market.has_two_arrays());
    let (costs, mut profit) = (market.costs.without_margin(), 0.0);
    let largest = sum(&Market { costs, ..*market }, &mut |block| profit += block);
    let rounding = market.len() as f64 * largest * 2.0 * f64::EPSILON;
    // If no exit is better without the margin, none is with it.
    (largest < SAFE_PRICE && (profit == 0.0 || rounding < 1e-9 * profit)).then_some(profit)
}

type Total<C> = <<C as Costs>::Price as Price>::Total;

/// Banks the sum of each block, and returns the largest |price| if those are doubles.
fn sum<C: Costs>(market: &Market<C>, bank: &mut dyn FnMut(Total<C>)) -> f64 {
    // The first costs are finite, since a gain of infinity less infinity would be NaN.
    let [least, most] = C::Price::FINITE;
    if market.shorts {
        Sum::<C, { Trade::SHORT }>::of(market, least, bank);
    }
    Sum::<C, { Trade::LONG }>::of(market, most, bank)
}

struct Sum<'a, C: Costs, const SIDE: i32> {
    cost: C::Price,
    bank: &'a mut dyn FnMut(Total<C>),
    largest: f64,
}

impl<'a, C: Costs, const SIDE: i32> Sum<'a, C, SIDE> {
    fn of(market: &Market<C>, cost: C::Price, bank: &'a mut dyn FnMut(Total<C>)) -> f64 {
        let largest = 0.0;
        let mut sum = Self {
            cost,
            bank,
            largest,
        };
        // A plain loop takes a few last bars sooner than padded lanes would.
        let tail = market.len() % GROUP;
        let whole = market.len() - if tail <= FEW { tail } else { 0 };
        // The cost goes on from the last lane of a block, so nothing may follow a block that is padded.
        const { assert!(lanes::BLOCK.is_multiple_of(GROUP)) };
        debug_assert!(whole == market.len() || whole.is_multiple_of(GROUP));
        lanes::read(&market.slice(0..whole), &mut sum);
        let mut rest = Running::<Portable, C>::new(Vector::splat(sum.cost));
        for &price in &market.bid[whole..] {
            rest.take::<SIDE>(&market.costs, Vector::splat(price));
        }
        sum.finish(rest);
        sum.largest
    }

    #[inline(always)]
    fn finish<I: Isa>(&mut self, lanes: Running<I, C>) {
        let width = Wide::<I, C::Price>::WIDTH;
        self.cost = lanes.cost.lane(width - 1);
        (self.bank)(Wide::<I, C::Price>::total(lanes.sum));
        if C::Price::ROUNDS && SIDE == Trade::LONG {
            for lane in 0..width {
                self.largest = lanes.largest.lane(lane).into().higher(self.largest);
            }
        }
    }
}

impl<C: Costs, const SIDE: i32> Reader<C> for Sum<'_, C, SIDE> {
    const TWO_ARRAYS: bool = false;

    #[inline(always)]
    fn read<I: Isa, const TWO_ARRAYS: bool>(&mut self, lanes: &Lanes<I, C, TWO_ARRAYS>) {
        let (mut running, costs) = (
            Running::<I, C>::new(lanes.starts(self.cost)),
            lanes.market.costs,
        );
        for leg in 0..lanes.legs {
            lanes.leg(
                leg,
                #[inline(always)]
                |price, _| running.take::<SIDE>(&costs, price),
            );
        }
        self.finish(running);
    }
}

struct Running<I: Isa, C: Costs> {
    cost: Wide<I, C::Price>,
    sum: <Wide<I, C::Price> as Vector>::Sum,
    largest: Wide<I, C::Price>,
}

impl<I: Isa, C: Costs> Running<I, C> {
    #[inline(always)]
    fn new(cost: Wide<I, C::Price>) -> Self {
        let (sum, largest) = (
            Wide::<I, C::Price>::empty_sum(),
            Vector::splat(Default::default()),
        );
        Self { cost, sum, largest }
    }

    #[inline(always)]
    fn take<const SIDE: i32>(&mut self, costs: &C, price: Wide<I, C::Price>) {
        let (buy, sell) = (costs.buy::<I>(price), costs.sell::<I>(price));
        let (entered, next) = clamp::<_, SIDE>(self.cost, buy, sell);
        let gain = match SIDE {
            Trade::SHORT => entered.sub(next),
            _ => next.sub(entered),
        };
        (self.sum, self.cost) = (gain.add_to(self.sum), next);
        self.largest = price.abs().max(self.largest);
    }
}
