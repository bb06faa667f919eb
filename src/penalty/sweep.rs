//! The best plan with any number of trades, in one pass.
//!
//! Going from the last bar to the first, keep the best that can still be earned
//! when flat, long and short. An entry at this bar's price turns being flat into a
//! position, and an exit turns a position into being flat `gap` bars on.
//! The pass runs backwards so that its recorded moves replay in time order.
//!
//! Every trade pays an extra `penalty`, and one grain more, of which a quantum has `2^SPARE_BITS`.
//! A further trade adds whole quanta, and no more than the one before. So that grain turns down
//! just the trades that add nothing, and ties go to the fewest trades.

use super::Problem;
use super::plan::{ENTER_LONG, ENTER_SHORT, EXIT_LONG, EXIT_SHORT, Plan};
use super::quanta::{InQuanta, MAX_GAIN, Quanta};
use crate::arch::Price;
use crate::error::{Error, filled};
use crate::spacing::Delay;
use std::hint::select_unpredictable;

/// The bars whose doubles are converted to quanta at a time.
const CHUNK: usize = 256;

/// The grains of a position that could never be closed.
const NEVER: i64 = -1 << 62;

/// What a plan earns, in quanta and with no penalty taken off.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub profit: i128,
    pub trades: usize,
}

/// The outcome of the best plan. `penalty` is at most `MAX_GAIN`.
pub fn outcome<C: InQuanta>(problem: &Problem<C>, penalty: i64) -> Result<Outcome, Error> {
    let grains_in_a_quantum = 1 << C::SPARE_BITS;
    let (grains, trades) = if !C::Price::ROUNDS && problem.market.len() < grains_in_a_quantum {
        // Each trade has taken one grain off the whole quanta, which saves counting them.
        let (grains, ()) = sweep::<C, (), false>(problem, penalty, &mut [])?;
        (
            grains,
            (grains as usize).wrapping_neg() % grains_in_a_quantum,
        )
    } else {
        sweep::<C, usize, false>(problem, penalty, &mut [])?
    };
    let count = trades as i128;
    let profit = ((grains + count) >> C::SPARE_BITS) + count * i128::from(penalty);
    Ok(Outcome { profit, trades })
}

/// The trades of the best plan, in time order.
#[inline(never)]
pub fn plan<C: InQuanta>(problem: &Problem<C>, penalty: i64) -> Result<Plan, Error> {
    let mut moves = filled(0, problem.market.len())?;
    sweep::<C, (), true>(problem, penalty, &mut moves)?;
    Ok(Plan::new(moves, problem.gap))
}

/// Gives the grains that the best plan earns, and its trades. It writes `moves` if it `RECORDS`.
fn sweep<C: InQuanta, T: Count, const RECORDS: bool>(
    problem: &Problem<C>,
    penalty: i64,
    moves: &mut [u8],
) -> Result<(i128, T), Error> {
    match C::SHORTS && problem.market.shorts {
        true => pass::<C, T, RECORDS, true>(problem, penalty, moves),
        false => pass::<C, T, RECORDS, false>(problem, penalty, moves),
    }
}

#[inline(never)]
fn pass<C: InQuanta, T: Count, const RECORDS: bool, const SHORTS: bool>(
    problem: &Problem<C>,
    penalty: i64,
    moves: &mut [u8],
) -> Result<(i128, T), Error> {
    debug_assert!((0..=MAX_GAIN).contains(&penalty));
    let Problem { market, quanta, .. } = problem;
    let in_grains = |quanta: i64| quanta << C::SPARE_BITS;
    // No trade can pay more than this, and a larger toll would not fit.
    let toll = in_grains((quanta.fee() + penalty).min(C::MAX_GAIN)) + 1;
    let mut flat = Value::<T>::default();
    let [mut long, mut short] = [flat.plus(NEVER); 2];
    let mut gap = Delay::new(problem.gap, flat)?;
    let [mut buys, mut sells] = [[0; CHUNK]; 2];
    // How often `flat` has wrapped. It never falls otherwise.
    let mut laps = 0_u64;

    for start in (0..market.len()).step_by(CHUNK).rev() {
        let bars = start..market.len().min(start + CHUNK);
        let prices = &market.bid[bars.clone()];
        let moves = if RECORDS {
            &mut moves[bars.clone()]
        } else {
            &mut []
        };
        if C::Price::ROUNDS {
            problem.convert(bars, &mut buys, &mut sells);
        }
        for at in (0..prices.len().min(CHUNK)).rev() {
            let (buy, sell) = match C::Price::ROUNDS {
                true => (buys[at], sells[at]),
                false => quanta.buy_and_sell(prices[at], prices[at]),
            };
            let (buy, sell) = (in_grains(buy), in_grains(sell));
            // On a tie a trade enters as late as it can, and exits as early.
            let (mut entering, mut entry) = (long.plus(-buy), ENTER_LONG);
            if SHORTS {
                entry |= entering.take_if_better(short.plus(sell), ENTER_SHORT);
            }
            let waiting = flat;
            let mut best = flat.take_if_better(entering, entry);
            laps += u64::from(!RECORDS && flat.grains < waiting.grains);
            let after = gap.pass(flat).after_paying(toll);
            best |= long.take_unless_worse(after.plus(sell), EXIT_LONG);
            if SHORTS {
                best |= short.take_unless_worse(after.plus(-buy), EXIT_SHORT);
            }
            if RECORDS {
                moves[at] = best;
            }
        }
    }
    Ok((
        i128::from(laps) << 64 | i128::from(flat.grains),
        flat.trades,
    ))
}

/// A number of trades, or nothing where none is needed.
trait Count: Copy + Default {
    fn and_one(self) -> Self;
}

impl Count for () {
    fn and_one(self) {}
}

impl Count for usize {
    fn and_one(self) -> Self {
        self + 1
    }
}

/// The best that can still be earned. Its grains wrap, but all values in use are within a few
/// trades of each other. So the sign of a difference still tells which is the larger.
#[derive(Clone, Copy, Default)]
struct Value<T> {
    grains: u64,
    trades: T,
}

impl<T: Count> Value<T> {
    #[inline(always)]
    fn plus(self, grains: i64) -> Self {
        let grains = self.grains.wrapping_add_signed(grains);
        Self { grains, ..self }
    }

    /// With one more trade.
    #[inline(always)]
    fn after_paying(self, toll: i64) -> Self {
        let (grains, trades) = (self.plus(-toll).grains, self.trades.and_one());
        Self { grains, trades }
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        (self.grains.wrapping_sub(other.grains) as i64) < 0
    }

    /// These two return `action` if they take `other`, and otherwise 0.
    #[inline(always)]
    fn take_if_better(&mut self, other: Self, action: u8) -> u8 {
        let takes = self.is_below(other);
        *self = select_unpredictable(takes, other, *self);
        u8::from(takes) * action
    }

    #[inline(always)]
    fn take_unless_worse(&mut self, other: Self, action: u8) -> u8 {
        let takes = !other.is_below(*self);
        *self = select_unpredictable(takes, other, *self);
        u8::from(takes) * action
    }
}
