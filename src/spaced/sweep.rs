//! One bar of the loop at the top of `spaced`, on a vector of any width.
//!
//! Beside its amount, each plan counts its trades, since ties go to the fewest. Side 0 is long. Any
//! side 1 is short: it enters at minus the sell price, and leaves at minus the buy price.

use super::ties::{Tolerance, wins};
use super::window::Window;
use crate::arch::Floats;
use crate::error::{Error, filled};
use crate::spacing::Spacing;

/// The best plan that holds one side.
#[derive(Clone, Copy)]
struct Holding<V> {
    cost: V,
    /// The open trade counts too.
    trades: V,
}

impl<V: Floats> Holding<V> {
    #[inline(always)]
    fn never() -> Self {
        Self {
            cost: V::splat(f64::INFINITY),
            trades: V::splat(0.0),
        }
    }
}

/// The prices at which each side can make one move on a bar, and their tolerances.
#[derive(Clone, Copy)]
struct Offers<V> {
    prices: [V; 2],
    tolerances: [V; 2],
}

/// A mask for each side, of the lanes in which a bar is marked. If both sides are marked as exits,
/// the short is the better.
pub struct Moves<V, const SIDES: usize> {
    pub entries: [V; SIDES],
    pub exits: [V; SIDES],
}

/// The slots of a sweep's windows. A sweep only borrows them, so that the rest of it can stay in
/// registers.
pub struct Memory<V, const SIDES: usize> {
    hold: Vec<(V, [Holding<V>; SIDES])>,
    gap: Vec<(V, V)>,
    has_gap: bool,
}

impl<V: Floats, const SIDES: usize> Memory<V, SIDES> {
    #[inline(always)]
    pub fn new(spacing: Spacing) -> Result<Self, Error> {
        debug_assert!(spacing.gap > 0 || SIDES == 2);
        let zero = V::splat(0.0);
        Ok(Self {
            hold: filled((zero, [Holding::never(); SIDES]), spacing.hold - 1)?,
            gap: filled((zero, zero), spacing.gap.saturating_sub(1))?,
            has_gap: spacing.gap > 0,
        })
    }

    /// A sweep that starts on bar `first`, as if all the bars before were missing. It is called once.
    #[inline(always)]
    pub fn start(&mut self, first: isize) -> Sweep<'_, V, SIDES> {
        Sweep {
            gain: V::splat(0.0),
            trades: V::splat(0.0),
            holdings: [Holding::never(); SIDES],
            hold: Window::new(&mut self.hold, first),
            gap: Window::new(&mut self.gap, first),
            has_gap: self.has_gap,
        }
    }
}

pub struct Sweep<'a, V, const SIDES: usize> {
    /// What the last bar added to the best profit, and the trades that earn that profit.
    pub gain: V,
    trades: V,
    holdings: [Holding<V>; SIDES],
    /// The plans that have not held long enough to exit.
    hold: Window<'a, V, [Holding<V>; SIDES]>,
    /// The trades of the flat plans that have not rested long enough to enter.
    gap: Window<'a, V, V>,
    has_gap: bool,
}

impl<V: Floats, const SIDES: usize> Sweep<'_, V, SIDES> {
    #[inline(always)]
    pub fn take_bar(&mut self, buy: V, sell: V, tolerance: Tolerance) -> Moves<V, SIDES> {
        let (of_buy, of_sell) = (tolerance.of(buy), tolerance.of(sell));
        let to_enter = Offers {
            prices: [buy, sell.negated()],
            tolerances: [of_buy, of_sell],
        };
        let to_exit = Offers {
            prices: [sell, buy.negated()],
            tolerances: [of_sell, of_buy],
        };
        let held_enough = self.hold.pass(self.gain, self.holdings);
        if SIDES == 1 || self.has_gap {
            let rested = self.gap.pass(self.gain, self.trades);
            let entries = self.enter(to_enter, rested);
            let exits = self.exit(to_exit, held_enough);
            Moves { entries, exits }
        } else {
            // With no gap, a reversal enters after this bar's own exit.
            let exits = self.exit(to_exit, held_enough);
            let entries = self.enter(to_enter, (V::splat(0.0), self.trades));
            Moves { entries, exits }
        }
    }

    /// Tries to enter after a flat plan, which has so many trades and has missed `gains_since`.
    #[inline(always)]
    fn enter(&mut self, offers: Offers<V>, (gains_since, trades): (V, V)) -> [V; SIDES] {
        let trades = trades.add(V::splat(1.0));
        let mut entries = [V::splat(0.0); SIDES];
        for (side, holding) in self.holdings.iter_mut().enumerate() {
            let offer = offers.prices[side].add(gains_since);
            let has_no_more_trades = holding.trades.at_least(trades);
            let is_entry = wins(
                holding.cost.sub(offer),
                offers.tolerances[side],
                has_no_more_trades,
            );
            holding.cost = is_entry.select(offer, holding.cost);
            holding.trades = is_entry.select(trades, holding.trades);
            entries[side] = is_entry;
        }
        entries
    }

    /// Tries to exit from each side's plan, which has missed `gains_since`.
    #[inline(always)]
    fn exit(
        &mut self,
        offers: Offers<V>,
        (gains_since, plans): (V, [Holding<V>; SIDES]),
    ) -> [V; SIDES] {
        let mut exits = [V::splat(0.0); SIDES];
        self.gain = V::splat(0.0);
        for (side, plan) in plans.iter().enumerate() {
            let gain = offers.prices[side].sub(plan.cost).sub(gains_since);
            let has_fewer_trades = self.trades.greater(plan.trades);
            let is_exit = wins(
                gain.sub(self.gain),
                offers.tolerances[side],
                has_fewer_trades,
            );
            self.gain = is_exit.select(gain, self.gain);
            self.trades = is_exit.select(plan.trades, self.trades);
            exits[side] = is_exit;
        }
        for holding in &mut self.holdings {
            holding.cost = holding.cost.add(self.gain);
        }
        exits
    }

    /// Passes all that it remembers through `change`. The trades are first counted from those of the
    /// best plan, so that two sweeps which will decide alike from here on have the same values.
    #[inline(always)]
    pub fn revise(&mut self, mut change: impl FnMut(V) -> V) {
        let best_trades = self.trades;
        self.trades = V::splat(0.0);
        self.gain = change(self.gain);
        self.hold.recent = change(self.hold.recent);
        self.gap.recent = change(self.gap.recent);
        for (gain, trades) in self.gap.slots.iter_mut() {
            *gain = change(*gain);
            *trades = change(trades.sub(best_trades));
        }
        for (gain, _) in self.hold.slots.iter_mut() {
            *gain = change(*gain);
        }
        let mut revised = |holdings: [Holding<V>; SIDES]| {
            holdings.map(|holding| Holding {
                cost: change(holding.cost),
                trades: change(holding.trades.sub(best_trades)),
            })
        };
        self.holdings = revised(self.holdings);
        for (_, holdings) in self.hold.slots.iter_mut() {
            *holdings = revised(*holdings);
        }
    }

    /// The number of values that `revise` passes.
    pub fn value_count(&self) -> usize {
        let held = self.hold.slots.len();
        3 + 2 * self.gap.slots.len() + held + 2 * SIDES * (held + 1)
    }
}
