//! What each move gives up against the best one, with perfect play afterwards.
//!
//! Run from the last bar to the first, the clamp gives what a held unit is *worth*: how
//! much more can still be earned with it than without. That is never less than a bar's sell
//! price, as it can be sold there, nor more than its buy price, as one without can buy it.
//! The same clamp gives what a borrowed unit is *owed*, from infinity down.
//!
//! So against leaving a bar flat, buying adds `worth - buy`, and keeping a unit instead of
//! selling it adds `worth - sell`. Selling short adds `sell - owed`, and staying short adds
//! `buy - owed`. A move's regret is the most that any move adds, less what it adds itself.

use crate::arch::{Isa, Kernel, Price, prefetch_soon};
use crate::market::logarithm::ln;
use crate::market::{Compounding, Costs, Fees, MARGIN, Market};
use crate::slot::Slot;

const NEVER: f64 = f64::INFINITY;

/// How many bars ahead of the loop their regrets are fetched for writing.
const AHEAD: usize = 128;

/// The regrets of a bar, by the position before it and after it, each from -1 to 1.
pub type Regrets = [[f64; 3]; 3];

/// Costs in terms that add up.
pub trait Additive: Costs<Price = f64> {
    /// Gives the buy and the sell price of a bid and an ask, without a margin. NaN stays NaN.
    fn quote(&self) -> impl Fn(f64, f64) -> [f64; 2];

    /// Gives more than the engine's margins come to near some value. A smaller difference
    /// counts as a tie, so that the moves of the labels have no regret at all.
    fn slack(&self) -> impl Fn(f64) -> f64;
}

impl Additive for Fees {
    fn quote(&self) -> impl Fn(f64, f64) -> [f64; 2] {
        let costs = self.without_margin();
        move |bid, ask| [costs.buy_one(ask), costs.sell_one(bid)]
    }

    fn slack(&self) -> impl Fn(f64) -> f64 {
        let (on_fee, cap) = (8.0 * MARGIN * self.fee, 4.0 * self.cap);
        move |value| (8.0 * MARGIN * value.abs() + on_fee).lower(cap)
    }
}

impl Additive for Compounding {
    fn quote(&self) -> impl Fn(f64, f64) -> [f64; 2] {
        let fee = ln(self.markup);
        let level = |price: f64| if price.is_nan() { price } else { ln(price) };
        move |bid, ask| {
            let sell = level(bid);
            [fee + if ask == bid { sell } else { level(ask) }, sell]
        }
    }

    fn slack(&self) -> impl Fn(f64) -> f64 {
        let fee = ln(self.markup);
        move |value| 8.0 * MARGIN * (value.abs() + fee + 1.0)
    }
}

/// Writes the regrets of each bar. The prices have been checked.
pub fn write<C: Additive>(market: &Market<C>, table: &mut [impl Slot<Regrets>]) {
    let backend = market.backend.narrow();
    if C::SHORTS && market.shorts {
        backend.run(Backwards::<_, _, true>(market, table));
    } else {
        backend.run(Backwards::<_, _, false>(market, table));
    }
}

/// It has no vectors, but AVX2's encodings of scalar instructions make it shorter.
struct Backwards<'a, C: Costs, T, const SHORTS: bool>(&'a Market<'a, C>, &'a mut [T]);

impl<C: Additive, T: Slot<Regrets>, const SHORTS: bool> Kernel for Backwards<'_, C, T, SHORTS> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(market, table) = self;
        let (quote, slack) = (market.costs.quote(), market.costs.slack());
        let (mut unit, bars) = (Unit::AT_THE_END, market.slice(0..table.len()));
        for bar in (0..table.len()).rev() {
            prefetch_soon(table, bar.wrapping_sub(AHEAD));
            let [buy, sell] = dealable(quote(bars.bid[bar], bars.ask[bar]));
            let from = |held| unit.regrets::<SHORTS>(held, [buy, sell], &slack);
            table[bar] = T::of([from(-1.0), from(0.0), from(1.0)]);
            unit = unit.before(buy, sell);
        }
    }
}

/// A missing price is infinitely bad. One that overflows can still be dealt at.
#[inline(always)]
pub fn dealable([buy, sell]: [f64; 2]) -> [f64; 2] {
    [
        f64::MAX.lower(buy).lower(NEVER),
        f64::MIN.higher(sell).higher(-NEVER),
    ]
}

/// What a unit is worth and owed after some bar.
#[derive(Clone, Copy)]
pub struct Unit {
    pub worth: f64,
    pub owed: f64,
}

impl Unit {
    pub const AT_THE_END: Self = Self {
        worth: -NEVER,
        owed: NEVER,
    };

    /// The same before that bar, given its prices.
    #[inline(always)]
    pub fn before(self, buy: f64, sell: f64) -> Self {
        let [worth, owed] = [self.worth, self.owed].map(|value| buy.lower(sell.higher(value)));
        Self { worth, owed }
    }

    /// The regrets of leaving that bar short, flat and long, for a position signed as `from`.
    #[inline(always)]
    pub fn regrets<const SHORTS: bool>(
        self,
        from: f64,
        [buy, sell]: [f64; 2],
        slack: impl Fn(f64) -> f64,
    ) -> [f64; 3] {
        // How far `value` is above `price`, and how far below. Both are NaN if both are infinite.
        let apart = |value: f64, price: f64| {
            let unless_tied = |amount: f64| if amount < slack(value) { 0.0 } else { amount };
            (unless_tied(value - price), unless_tied(price - value))
        };
        let (above, below) = apart(self.worth, if from > 0.0 { sell } else { buy });
        if !SHORTS {
            // What the rest comes to when no move leads to a short.
            let unless_short = |regret: f64| {
                if from < 0.0 {
                    NEVER
                } else {
                    regret.lower(NEVER)
                }
            };
            return [NEVER, unless_short(above), unless_short(below)];
        }
        let (more, less) = apart(self.owed, if from < 0.0 { buy } else { sell });
        let (short, long) = (less - more, above - below);
        // Infinity less infinity: the position can be closed neither on this bar nor later.
        if short.is_nan() || long.is_nan() {
            return [NEVER; 3];
        }
        // The best is infinite where a position cannot be left, and then has no regret either.
        let best = short.higher(long).higher(0.0);
        [(best - short).higher(0.0), best, (best - long).higher(0.0)]
    }
}
