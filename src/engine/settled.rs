//! The bar whose price makes each label final.
//!
//! What a side holds from its last push on hangs on whether the next push is an exit. All before
//! that is final. So each push settles the bars since the one before, as far as the other side
//! lets it.

use super::side::Side;
use crate::market::{Market, OfDoubles};
use crate::slot::Slot;

/// The labels that are written on every bar, since a loop over just those that it settles would
/// often be mispredicted. Any others among them are written again later.
const AT_ONCE: usize = 8;

/// How many labels are final, after `bars` that left these sides.
#[inline(always)]
pub fn count(sides: &[Side<f64>], costs: &impl OfDoubles, bars: usize) -> usize {
    // No exit can follow an entry that no finite price beats, or come before any entry.
    let can_exit = |side: &Side<f64>| match side.is_short() {
        true => costs.buy_one(f64::MIN) < side.cost,
        false => costs.sell_one(f64::MAX) > side.cost,
    };
    let unsettled = sides
        .iter()
        .filter(|side| can_exit(side) || side.open().is_some());
    unsettled.fold(bars, |settled, side| settled.min(side.last))
}

/// Writes the bar for each label, or the number of bars if it is not final. The prices are checked.
pub fn write<C: OfDoubles>(market: &Market<C>, known: &mut [impl Slot<usize>]) {
    let [long, short] = Side::both();
    if C::SHORTS && market.shorts {
        of_sides(market, [long, short], known);
    } else {
        of_sides(market, [long], known);
    }
}

#[inline(always)]
fn of_sides<C: OfDoubles, T: Slot<usize>, const SIDES: usize>(
    market: &Market<C>,
    mut sides: [Side<f64>; SIDES],
    known: &mut [T],
) {
    let mut written = 0;
    for (bar, (&bid, &ask)) in market.bid.iter().zip(market.ask).enumerate() {
        for side in &mut sides {
            side.take_bar(&market.costs, bar, [bid, ask]);
        }
        let settled = count(&sides, &market.costs, bar + 1);
        match known[written..].first_chunk_mut() {
            Some(slots) if settled - written <= AT_ONCE => *slots = [T::of(bar); AT_ONCE],
            _ => known[written..settled].fill(T::of(bar)),
        }
        written = settled;
    }
    known[written..].fill(T::of(market.len()));
}
