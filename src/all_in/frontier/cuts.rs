//! Where the frontier of a stretch of bars is the sum of the frontiers of its parts.
//!
//! If no best plan holds a trade across some bar, then each is a plan up to that bar and a plan
//! from it on. The frontier of the stretch is then the *sum* of those two: for each number of
//! trades, the best way to share them out.
//!
//! **The extremes.** No best plan needs to hold across the highest bid. A long would sooner exit
//! there, and a short would sooner enter there. The same goes for the lowest ask. So any stretch
//! can be cut at both, which leaves a *leg* between them: a stretch from one extreme to the other.
//!
//! **A rising leg** is cut at both ends of its deepest fall, which makes three legs.
//!
//! ```text
//!                        end
//!            b          /
//!           / \        /        The bid at b is the highest up to c,
//!          /   \      /         and the ask at c is the lowest from b on.
//!         /     c ---
//!    start
//! ```
//!
//! As with the extremes, a trade across `b` or `c` would sooner deal there, unless it is a long
//! across both. With one trade, the long across the whole leg is indeed the best. With more, that
//! long can step out of the fall, and pay for the extra trade in one of two ways: it drops a short
//! beside it, or it joins the long beside it. Neither of those was worth more than the deepest
//! fall is. So the sum of the three legs is exact from two trades on.
//!
//! **A falling leg** is cut at both ends of its largest rally, and the sum again misses only the
//! plans that hold a short across both. But two shorts can beat one by more than the rally, since
//! the second stakes what the first has gained. So the exchange above may fail. However, such a
//! short can always step out of the rally, and go long over it. That takes two more trades. It
//! gains at least what a long and a short over the rally's two prices do, which is the *detour*. If
//! two more trades add no more than the detour to the sum, then no plan that it misses can beat it.
//! Where they add more, the layers must decide. On a walk that is for very few trades.
//!
//! Two parts share a bar, but never cover a short and sell another on it. One of those two would
//! deal at the worst price of its part, and so would lose.

use crate::arch::Price;
use crate::market::logarithm::{ln, ln_of_ratio};
use crate::market::{Compounding, Costs, Market};
use std::cmp::Reverse;

type Prices<'a> = Market<'a, Compounding>;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Its extremes have not been looked for.
    Any,
    /// From its lowest ask to its highest bid.
    Rising,
    /// From its highest bid to its lowest ask.
    Falling,
}

/// The bars from `first` to `last`, which is included.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub first: usize,
    pub last: usize,
    pub shape: Shape,
}

impl Stretch {
    pub fn len(self) -> usize {
        self.last - self.first + 1
    }

    fn distance_from_middle(self, bar: usize) -> usize {
        bar.abs_diff(self.first.midpoint(self.last))
    }

    /// The bid at a leg's high end, and the ask at its low end.
    pub fn ends(self, market: &Prices) -> (f64, f64) {
        match self.shape {
            Shape::Rising => (market.bid[self.last], market.ask[self.first]),
            _ => (market.bid[self.first], market.ask[self.last]),
        }
    }
}

/// The leg between a stretch's extremes, or the largest move against a leg's own direction. There is
/// none unless its bid over its ask is above the `harmless` ratio.
///
/// Of bars that tie, it takes those nearest the middle. Otherwise a zigzag would be cut as many
/// times over as it has bars.
pub fn find(market: &Prices, stretch: Stretch, harmless: f64) -> Option<Stretch> {
    match stretch.shape {
        Shape::Any => at_extremes(market, stretch, harmless),
        Shape::Rising => at_largest_move::<true>(market, stretch, harmless),
        Shape::Falling => at_largest_move::<false>(market, stretch, harmless),
    }
}

/// Whether a trade over a leg pays its costs.
pub fn pays(market: &Prices, leg: Stretch) -> bool {
    let (bid, ask) = leg.ends(market);
    bid / ask > market.costs.worse_markup
}

fn at_extremes(market: &Prices, stretch: Stretch, harmless: f64) -> Option<Stretch> {
    let (mut high, mut low) = (0.0, f64::INFINITY);
    let (mut high_bar, mut low_bar) = (stretch.first, stretch.first);
    let is_nearer =
        |bar, other| stretch.distance_from_middle(bar) < stretch.distance_from_middle(other);
    for bar in stretch.first..=stretch.last {
        let (bid, ask) = (market.bid[bar], market.ask[bar]);
        if bid > high || (bid == high && is_nearer(bar, high_bar)) {
            (high, high_bar) = (bid, bar);
        }
        if ask < low || (ask == low && is_nearer(bar, low_bar)) {
            (low, low_bar) = (ask, bar);
        }
    }
    (high / low > harmless).then_some(Stretch {
        first: low_bar.min(high_bar),
        last: low_bar.max(high_bar),
        shape: if low_bar < high_bar {
            Shape::Rising
        } else {
            Shape::Falling
        },
    })
}

/// Looks for the deepest fall if `FALL`, and otherwise for the largest rally.
fn at_largest_move<const FALL: bool>(
    market: &Prices,
    leg: Stretch,
    harmless: f64,
) -> Option<Stretch> {
    let (starts, ends) = if FALL {
        (market.bid, market.ask)
    } else {
        (market.ask, market.bid)
    };
    // The best price so far for a move to start from.
    let mut start = if FALL { 0.0 } else { f64::INFINITY };
    // The largest move so far: its ratio, the price that it starts from, and the bar that it ends on.
    let (mut ratio, mut best_start, mut last) = (harmless, start, leg.first);
    let mut best_order = (0, Reverse(usize::MAX));
    let steps = starts[leg.first..leg.last]
        .iter()
        .zip(&ends[leg.first + 1..=leg.last]);
    for (bar, (&before, &end)) in (leg.first + 1..).zip(steps) {
        start = if FALL {
            before.higher(start)
        } else {
            before.lower(start)
        };
        let (bid, ask) = if FALL { (start, end) } else { (end, start) };
        // The product spares most bars a division.
        if bid >= just_under(ratio) * ask && bid / ask >= ratio {
            // Ratios can overflow, and ranks cannot.
            let order = (
                Compounding::rank(bid, ask),
                Reverse(leg.distance_from_middle(bar)),
            );
            if order > best_order {
                best_order = order;
                (ratio, best_start, last) = (bid / ask, start, bar);
            }
        }
    }
    if ratio <= harmless {
        return None;
    }
    let first = starts[..last]
        .iter()
        .rposition(|&price| price == best_start);
    Some(Stretch {
        first: first.unwrap_or(leg.first),
        last,
        shape: if FALL { Shape::Falling } else { Shape::Rising },
    })
}

/// Below a ratio by more than a division can round, even if that ratio has overflowed.
#[inline(always)]
fn just_under(ratio: f64) -> f64 {
    ratio.lower(f64::MAX) * (1.0 - 4.0 * f64::EPSILON)
}

/// What one trade across the whole of a leg earns.
pub fn whole_trade(market: &Prices, leg: Stretch) -> f64 {
    let (bid, ask) = leg.ends(market);
    match leg.shape {
        Shape::Rising => long_gain(market, bid, ask),
        _ => short_gain(market, bid, ask),
    }
}

/// The least that a short across a `rally` gains by stepping out of it, and going long over it.
pub fn detour(market: &Prices, rally: Stretch) -> f64 {
    let (bid, ask) = rally.ends(market);
    long_gain(market, bid, ask) + short_gain(market, bid, ask)
}

fn long_gain(market: &Prices, bid: f64, ask: f64) -> f64 {
    let multiple = bid / ask * market.costs.markdown;
    match multiple.is_finite() {
        true => ln(multiple),
        false => ln_of_ratio(bid, ask) + ln(market.costs.markdown),
    }
}

pub fn short_gain(market: &Prices, bid: f64, ask: f64) -> f64 {
    ln(1.0 + market.costs.markdown - ask / bid)
}
