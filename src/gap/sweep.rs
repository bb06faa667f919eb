//! The best plan with any number of trades, in one pass.
//!
//! Going from the last bar to the first, keep the best that can still be earned
//! when flat, long and short. Being flat may turn into a position at this bar's
//! price; a position may turn into being flat `gap` bars on. The pass runs
//! backwards so that its recorded moves replay in time order.
//!
//! Every trade pays an extra `penalty` plus half a unit. Gains are whole units, so
//! the half only breaks ties, towards the fewest trades. Values count half-units.

use super::Problem;
use super::units::{InUnits, Units};
use crate::error::{Error, filled};
use crate::trade::{Sink, Trade};
use std::hint::select_unpredictable;
use std::mem::replace;

const ENTER_LONG: u8 = 1;
const ENTER_SHORT: u8 = 2;
const EXIT_LONG: u8 = 4;
const EXIT_SHORT: u8 = 8;

/// Values stay within this of the flat value, which is banked when it passes
/// this. So nothing overflows, however long the series.
const SPAN: i64 = 1 << 62;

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
    let window = &mut filled(State::default(), problem.gap)?;
    Ok(if C::SHORTS && problem.market.shorts {
        pass::<C, true>(problem, penalty, window, record)
    } else {
        pass::<C, false>(problem, penalty, window, record)
    })
}

#[derive(Clone, Copy, Default)]
struct State {
    value: i64,
    trades: usize,
}

impl State {
    /// Becomes the given state if `better`, and then returns `action`.
    #[inline(always)]
    fn take_if(&mut self, better: bool, value: i64, trades: usize, action: u8) -> u8 {
        self.value = select_unpredictable(better, value, self.value);
        self.trades = select_unpredictable(better, trades, self.trades);
        u8::from(better) * action
    }

    /// On a tie it waits, so a trade enters as late as it can.
    #[inline(always)]
    fn enter(&mut self, position: Self, cash: i64, action: u8) -> u8 {
        let value = position.value + cash;
        self.take_if(value > self.value, value, position.trades, action)
    }

    /// On a tie it leaves, so a trade exits as early as it can.
    #[inline(always)]
    fn exit(&mut self, flat: Self, cash: i64, action: u8) -> u8 {
        let value = flat.value + cash;
        self.take_if(value >= self.value, value, flat.trades + 1, action)
    }
}

/// `window` is a ring of the flat states at the next `gap` bars.
#[inline(never)]
fn pass<C: InUnits, const SHORTS: bool>(
    problem: &Problem<C>,
    penalty: i64,
    window: &mut [State],
    mut record: impl FnMut(usize, u8),
) -> Outcome {
    let toll = 2 * (problem.units.fee() + penalty) + 1;
    let impossible = State {
        value: -SPAN,
        trades: 0,
    };
    let (mut flat, mut long, mut short) = (State::default(), impossible, impossible);
    let (mut banked, mut slot) = (0_i128, 0);

    for (bar, (buy, sell)) in problem.bars().enumerate().rev() {
        let mut moves = flat.enter(long, -2 * buy, ENTER_LONG);
        if SHORTS {
            moves |= flat.enter(short, 2 * sell, ENTER_SHORT);
        }
        let after = window
            .get_mut(slot)
            .map_or(flat, |ahead| replace(ahead, flat));
        slot = if slot + 1 < window.len() { slot + 1 } else { 0 };
        moves |= long.exit(after, 2 * sell - toll, EXIT_LONG);
        if SHORTS {
            moves |= short.exit(after, -2 * buy - toll, EXIT_SHORT);
        }
        record(bar, moves);
        // It takes several trades, a gap apart, to get here again.
        if flat.value > SPAN {
            banked += i128::from(SPAN);
            flat.value -= SPAN;
            long.value -= SPAN;
            short.value -= if SHORTS { SPAN } else { 0 };
            bank(window);
        }
    }
    let penalties = flat.trades as i128 * i128::from(2 * penalty + 1);
    Outcome {
        profit: (banked + i128::from(flat.value) + penalties) / 2,
        trades: flat.trades,
    }
}

#[cold]
#[inline(never)]
fn bank(window: &mut [State]) {
    window.iter_mut().for_each(|state| state.value -= SPAN);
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
