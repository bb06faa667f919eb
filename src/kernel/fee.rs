//! The profit of long trades that pay fees, with no limit and no gap.
//!
//! The textbook loop keeps the best cash when flat and when holding. Only their
//! difference matters: the `cost` of the unit held. Each bar clamps that cost
//! between its sell and buy prices, and every push upwards is profit.
//!
//! A lane does not know the cost that its stretch starts with, so it starts flat.
//! A unit carried in adds `reach - cost` if that is positive, where `reach` is the
//! best sell price, each capped by the cheapest buy so far. Its cost is forgotten
//! by the end unless every sell price in the stretch is below every buy price.

use super::stretches::{Joinable, feed};
use crate::arch::{Backend, Floats, Isa, Kernel, Price, Vector};

/// The profit, or `None` if it does not fit.
pub fn ticks(backend: Backend, prices: &[u32], fee: u32) -> Option<u64> {
    backend.run(Ticks { prices, fee })
}

/// The profit, or `None` if prices are so large or small that doubles might
/// overflow or underflow on the way. Infinite prices are among those.
pub fn quotes(backend: Backend, prices: &[f64], fee: f64, rate: f64) -> Option<f64> {
    let (profit, largest) = backend.run(Quotes { prices, fee, rate });
    (largest == 0.0 || (1e-280..1e280).contains(&largest)).then_some(profit)
}

struct Stretches<V: Vector> {
    profit: V::Sum,
    cost: V,
    cheapest: V,
    reach: V,
}

impl<V: Vector> Stretches<V> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            profit: V::empty_sum(),
            cost: V::splat(V::Item::MAX),
            cheapest: V::splat(V::Item::MAX),
            reach: V::splat(V::Item::MIN),
        }
    }

    /// The operands are ordered so that a NaN bar changes nothing.
    #[inline(always)]
    fn step(&mut self, buy: V, sell: V) {
        let pushed = sell.max(self.cost);
        self.profit = pushed.sub(self.cost).add_to(self.profit);
        self.cost = buy.min(pushed);
        self.cheapest = buy.min(self.cheapest);
        self.reach = self.cheapest.min(sell).max(self.reach);
    }

    /// Carries `cost` through one lane, and returns the profit that adds.
    #[inline(always)]
    fn carry(&self, lane: usize, cost: &mut V::Item) -> V::Item {
        let (reach, cheapest) = (self.reach.lane(lane), self.cheapest.lane(lane));
        let pushed = if reach > *cost { reach } else { *cost };
        let profit = pushed - *cost;
        *cost = if pushed < cheapest {
            pushed
        } else {
            self.cost.lane(lane)
        };
        profit
    }
}

struct Ticks<'a> {
    prices: &'a [u32],
    fee: u32,
}

impl Kernel for Ticks<'_> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Option<u64> {
        let mut job = TickLoop {
            fee: I::U32::splat(self.fee),
            ceiling: I::U32::splat(u32::MAX - self.fee),
            cost: u32::MAX,
            profit: 0,
        };
        feed(&mut job, self.prices);
        job.profit.try_into().ok()
    }
}

struct TickLoop<V> {
    fee: V,
    /// Buy prices saturate, as nothing sells above `u32::MAX` anyway.
    ceiling: V,
    cost: u32,
    profit: u128,
}

impl<V: Vector<Item = u32>> Joinable<V> for TickLoop<V> {
    type Lanes = Stretches<V>;

    #[inline(always)]
    fn start(&mut self, _block: &[u32]) -> Stretches<V> {
        Stretches::new()
    }

    #[inline(always)]
    fn step(&self, lanes: &mut Stretches<V>, prices: V) {
        lanes.step(prices.min(self.ceiling).add(self.fee), prices);
    }

    #[inline(always)]
    fn join(&mut self, lanes: Stretches<V>) {
        self.profit += u128::from(V::total(lanes.profit));
        for lane in 0..V::WIDTH {
            self.profit += u128::from(lanes.carry(lane, &mut self.cost));
        }
    }
}

struct Quotes<'a> {
    prices: &'a [f64],
    fee: f64,
    rate: f64,
}

impl Kernel for Quotes<'_> {
    /// The profit and the largest |price|.
    type Output = (f64, f64);

    #[inline(always)]
    fn run<I: Isa>(self) -> (f64, f64) {
        let mut job = QuoteLoop {
            fee: I::F64::splat(self.fee),
            rate: I::F64::splat(self.rate),
            origin: 0.0,
            cost: f64::MAX,
            profit: 0.0,
            largest: 0.0,
        };
        feed(&mut job, self.prices);
        (job.profit, job.largest)
    }
}

struct QuoteLoop<V> {
    fee: V,
    rate: V,
    /// Prices count from the block's first, so that a small fee is not rounded
    /// away, trade after trade, by adding it to a large price.
    origin: f64,
    cost: f64,
    profit: f64,
    largest: f64,
}

impl<V: Floats> Joinable<V> for QuoteLoop<V> {
    /// With each lane's largest |price|.
    type Lanes = (Stretches<V>, V);

    #[inline(always)]
    fn start(&mut self, block: &[f64]) -> Self::Lanes {
        if let Some(&first) = block.iter().find(|price| !price.is_nan()) {
            self.cost += self.origin - first;
            self.origin = first;
        }
        (Stretches::new(), V::splat(0.0))
    }

    #[inline(always)]
    fn step(&self, (lanes, largest): &mut Self::Lanes, prices: V) {
        let (level, size) = (prices.sub(V::splat(self.origin)), prices.abs());
        let charge = size.mul(self.rate);
        lanes.step(level.add(charge.add(self.fee)), level.sub(charge));
        *largest = size.max(*largest);
    }

    #[inline(always)]
    fn join(&mut self, (lanes, largest): Self::Lanes) {
        self.profit += V::total(lanes.profit);
        for lane in 0..V::WIDTH {
            self.profit += lanes.carry(lane, &mut self.cost);
            self.largest = self.largest.max(largest.lane(lane));
        }
    }
}
