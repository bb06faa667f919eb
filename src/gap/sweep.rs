//! The best plan with any number of trades, in one pass.
//!
//! Going from the last bar to the first, keep the best that can still be earned
//! when flat, long and short. Being flat may turn into a position at this bar's
//! price; a position may turn into being flat `gap` bars on. The pass runs
//! backwards so that its recorded moves replay in time order.
//!
//! Every trade pays an extra `penalty`. A value has what is left of the gains in its high bits,
//! less the number of trades in its low bits. So ties go to the fewest trades.

use super::Problem;
use super::units::{InUnits, Units};
use crate::arch::Price;
use crate::error::{Error, filled};
use crate::trade::{Sink, Trade};
use std::hint::select_unpredictable;
use std::mem::replace;
use std::ops::{Add, Shl, Sub};

const ENTER_LONG: u8 = 1;
const ENTER_SHORT: u8 = 2;
const EXIT_LONG: u8 = 4;
const EXIT_SHORT: u8 = 8;

/// An integer that holds a value.
trait Value:
    Copy
    + Ord
    + From<i64>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
{
    /// The low bits, which have room for the trades.
    const LOW: u32;
    /// Values stay within this of the flat value, which is banked when it passes this.
    /// So nothing overflows, however long the series.
    const SPAN: Self;
}

/// For ticks, on fewer than `2^LOW` bars.
impl Value for i64 {
    const LOW: u32 = 26;
    const SPAN: Self = 1 << 62;
}

impl Value for i128 {
    const LOW: u32 = 64;
    const SPAN: Self = 1 << 126;
}

/// What a plan earns, in units and with no penalty taken off.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub profit: i128,
    pub trades: usize,
}

/// The outcome of the best plan. `penalty` is at most `MAX_GAIN`.
pub fn outcome<C: InUnits>(problem: &Problem<C>, penalty: i64) -> Result<Outcome, Error> {
    sweep(problem, penalty, |_, _| {})
}

/// The trades of the best plan, in time order.
#[inline(never)]
pub fn plan<C: InUnits>(problem: &Problem<C>, penalty: i64) -> Result<Plan, Error> {
    let mut moves = filled(0, problem.market.len())?;
    let slots = moves.as_mut_slice();
    sweep(problem, penalty, move |bar, best| slots[bar] = best)?;
    Ok(Plan {
        moves,
        gap: problem.gap,
        bar: 0,
    })
}

fn sweep<C: InUnits>(
    problem: &Problem<C>,
    penalty: i64,
    record: impl FnMut(usize, u8),
) -> Result<Outcome, Error> {
    let is_narrow = !C::Price::ROUNDS && problem.market.len() < 1 << i64::LOW;
    // No trade on ticks pays a penalty as large as this.
    let narrow_penalty = penalty.min(u32::MAX.into());
    match (is_narrow, C::SHORTS && problem.market.shorts) {
        (true, true) => pass::<C, i64, true>(problem, narrow_penalty, record),
        (true, false) => pass::<C, i64, false>(problem, narrow_penalty, record),
        (false, true) => pass::<C, i128, true>(problem, penalty, record),
        (false, false) => pass::<C, i128, false>(problem, penalty, record),
    }
}

/// Takes `value` if it is `better`, and then returns `action`.
#[inline(always)]
fn take<V: Value>(best: &mut V, value: V, better: fn(&V, &V) -> bool, action: u8) -> u8 {
    let is_better = better(&value, best);
    *best = select_unpredictable(is_better, value, *best);
    u8::from(is_better) * action
}

#[inline(never)]
fn pass<C: InUnits, V: Value, const SHORTS: bool>(
    problem: &Problem<C>,
    penalty: i64,
    mut record: impl FnMut(usize, u8),
) -> Result<Outcome, Error> {
    let of = |units| V::from(units) << V::LOW;
    let (toll, zero) = (of(problem.units.fee() + penalty) + 1.into(), of(0));
    let (mut flat, mut long, mut short) = (zero, zero - V::SPAN, zero - V::SPAN);
    // A ring of the flat values at the next `gap` bars.
    let (window, mut slot, mut banked) = (&mut filled(zero, problem.gap)?[..], 0, 0);

    for (bar, (buy, sell)) in problem.bars().enumerate().rev() {
        // On a tie a trade enters as late as it can, and exits as early.
        let (buy, sell) = (of(buy), of(sell));
        let (mut entering, mut entry) = (long - buy, ENTER_LONG);
        if SHORTS {
            entry |= take(&mut entering, short + sell, V::gt, ENTER_SHORT);
        }
        let mut moves = take(&mut flat, entering, V::gt, entry);
        let after = window
            .get_mut(slot)
            .map_or(flat, |ahead| replace(ahead, flat))
            - toll;
        slot += 1;
        moves |= take(&mut long, after + sell, V::ge, EXIT_LONG);
        if SHORTS {
            moves |= take(&mut short, after - buy, V::ge, EXIT_SHORT);
        }
        record(bar, moves);
        if slot >= window.len() {
            slot = 0;
            // One turn of the ring has room for one more trade, and it takes several to get here.
            if flat > V::SPAN {
                banked += V::SPAN.into() >> V::LOW;
                (flat, long) = (flat - V::SPAN, long - V::SPAN);
                short = if SHORTS { short - V::SPAN } else { short };
                bank(window);
            }
        }
    }
    let trades = -flat.into() & ((1 << V::LOW) - 1);
    Ok(Outcome {
        profit: banked + ((flat.into() + trades) >> V::LOW) + trades * i128::from(penalty),
        trades: trades as usize,
    })
}

#[cold]
#[inline(never)]
fn bank<V: Value>(window: &mut [V]) {
    window
        .iter_mut()
        .for_each(|value| *value = *value - V::SPAN);
}

/// Replays the moves that a pass found best at each bar.
pub struct Plan {
    moves: Vec<u8>,
    gap: usize,
    bar: usize,
}

impl Plan {
    #[inline(never)]
    pub fn emit(self, emit: Sink) {
        self.for_each(|trade| emit(&[trade]));
    }

    /// The bar before which a trade must exit, if `next` follows it.
    pub fn room_before(&self, next: Option<Trade>) -> usize {
        next.map_or(self.moves.len(), |next| next.entry + 1 - self.gap)
    }

    fn first_with(&self, from: usize, actions: u8) -> Option<usize> {
        let mut moves = self.moves.get(from..)?.iter();
        Some(from + moves.position(|best| best & actions != 0)?)
    }
}

impl Iterator for Plan {
    type Item = Trade;

    #[inline(never)]
    fn next(&mut self) -> Option<Trade> {
        let entry = self.first_with(self.bar, ENTER_LONG | ENTER_SHORT)?;
        // Where both are marked, the short was tried second and beat the long.
        let (side, leave) = match self.moves[entry] & ENTER_SHORT {
            0 => (Trade::LONG, EXIT_LONG),
            _ => (Trade::SHORT, EXIT_SHORT),
        };
        let exit = self.first_with(entry + 1, leave)?;
        self.bar = exit + self.gap;
        Some(Trade { entry, exit, side })
    }
}
