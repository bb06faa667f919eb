//! The profit with no limit and no gap: the sum of how far each exit pushes the cost.
//!
//! This is the loop at the top of `engine`, in lanes. On ticks it is exact. On doubles it
//! runs without the margin, and each buy and sell price has rounded. So its answer stands
//! only where all that rounding together is too small to matter.

use crate::arch::{Isa, Price, Vector, Wide};
use crate::engine::lanes::{self, Lanes, Reader};
use crate::market::{Costs, Fees, Market, TickFee};

/// The profit, or `None` if it does not fit.
pub fn ticks(market: &Market<TickFee>) -> Option<u64> {
    let mut profit = 0_u128;
    sum(market, &mut |block| profit += u128::from(block));
    profit.try_into().ok()
}

/// The profit of one array, or `None` if a price is bad or it is not sure to 1e-9 of itself.
pub fn doubles(market: &Market<Fees>) -> Option<f64> {
    let (costs, mut profit) = (market.costs.without_margin(), 0.0);
    let largest = sum(&Market { costs, ..*market }, &mut |block| profit += block);
    let rounding = market.len() as f64 * largest * 2.0 * f64::EPSILON;
    // If no exit is better without the margin, none is with it.
    (largest < 1e280 && (profit == 0.0 || rounding < 1e-9 * profit)).then_some(profit)
}

type Total<C> = <<C as Costs>::Price as Price>::Total;

/// Banks the sum of each block, and returns the largest |price| if those are doubles.
fn sum<C: Costs>(market: &Market<C>, bank: &mut dyn FnMut(Total<C>)) -> f64 {
    // The first costs are finite, since a gain of infinity less infinity would be NaN.
    let [least, most] = C::Price::FINITE;
    if market.shorts {
        Sum::<C, true>::of(market, least, bank);
    }
    Sum::<C, false>::of(market, most, bank)
}

struct Sum<'a, C: Costs, const SHORT: bool> {
    cost: C::Price,
    bank: &'a mut dyn FnMut(Total<C>),
    largest: f64,
}

impl<'a, C: Costs, const SHORT: bool> Sum<'a, C, SHORT> {
    fn of(market: &Market<C>, cost: C::Price, bank: &'a mut dyn FnMut(Total<C>)) -> f64 {
        let largest = 0.0;
        let mut sum = Self {
            cost,
            bank,
            largest,
        };
        lanes::read(market, &mut sum);
        sum.largest
    }
}

impl<C: Costs, const SHORT: bool> Reader<C> for Sum<'_, C, SHORT> {
    const TWO_ARRAYS: bool = false;

    #[inline(always)]
    fn read<I: Isa, const ONE_ARRAY: bool>(&mut self, lanes: &Lanes<I, C, ONE_ARRAY>) {
        let (mut cost, costs) = (lanes.starts(self.cost), lanes.market.costs);
        let mut sum = Wide::<I, C::Price>::empty_sum();
        let mut largest = Wide::<I, C::Price>::splat(C::Price::default());
        for step in 0..lanes.steps {
            lanes.step(
                step,
                #[inline(always)]
                |price, _| {
                    // The operands are ordered so that NaN changes nothing.
                    let (buy, sell) = (costs.buy::<I>(price), costs.sell::<I>(price));
                    let (gain, next) = if SHORT {
                        (cost.sub(buy.min(cost)), sell.max(buy.min(cost)))
                    } else {
                        (sell.max(cost).sub(cost), buy.min(sell.max(cost)))
                    };
                    (sum, cost) = (gain.add_to(sum), next);
                    largest = price.abs().max(largest);
                },
            );
        }
        let width = Wide::<I, C::Price>::WIDTH;
        self.cost = cost.lane(width - 1);
        (self.bank)(Wide::<I, C::Price>::total(sum));
        if C::QUOTED && !SHORT {
            for lane in 0..width {
                self.largest = largest.lane(lane).into().higher(self.largest);
            }
        }
    }
}
