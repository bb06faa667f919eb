//! A trade limit without a gap, in linear time.
//!
//! A limited plan deals only where the unlimited one does, so take that plan's trades as
//! runs from a valley (a buy price) to a peak (a sell price). Two runs where the second
//! starts higher and ends no lower are worth one run across both, plus the dip between:
//!
//! ```text
//! 1→5 and 3→6   =   the run 1→6, which gains 5, and the dip 5→3, which adds 2
//! ```
//!
//! Merging so on a stack breaks the series into *swings*, runs and dips nested in one
//! another. Each costs one trade, and gains less than the swing around it. So the best
//! plan takes the largest, and their ends, in time order, alternate entry and exit.
//!
//! Shorts bring their own swings, with prices upside down, and compete for the same
//! trades. A short run inside a long one is also a dip of it, with the same gain. The dip
//! is taken first, so the long has left before the short enters; and the other way round.

use super::held::WORD;
use super::trades::{self, Side};
use crate::arch::Price;
use crate::error::{filled, reserved};
use crate::market::{Costs, Market};
use crate::trade::Sink;
use crate::{Error, Trade};
use std::hint::select_unpredictable;

/// The largest swing, which needs no stack: it enters at the best entry before its exit.
pub fn largest<C: Costs>(market: &Market<C>, sides: &mut [Side<C::Price>]) -> Option<Trade> {
    let (mut best, mut best_gain) = (None, 0);
    let mut bottoms = [(C::Price::HIGHEST, 0); 2];
    trades::all(market, sides, &mut |trades| {
        for &trade in trades {
            let (low, high) = levels(market, trade);
            let bottom = &mut bottoms[usize::from(trade.side == Trade::SHORT)];
            *bottom = select_unpredictable(low <= bottom.0, (low, trade.entry), *bottom);
            let (gain, entry) = (C::rank(high, bottom.0), bottom.1);
            if gain > best_gain {
                (best, best_gain) = (Some(Trade { entry, ..trade }), gain);
            }
        }
    });
    best
}

/// The best plan with at most `limit` trades. `limit` is not 0.
pub fn plan<C: Costs>(
    market: &Market<C>,
    sides: &mut [Side<C::Price>],
    limit: usize,
) -> Result<Ends, Error> {
    // A trade takes a step from one bar to the next, and two of one side have a step between.
    let len = market.len();
    let most = (len / 2 * sides.len()).min(len.saturating_sub(1));
    let mut largest = Largest {
        swings: reserved(most.min(limit + limit.min(len / 8) + 256))?,
        limit,
        floor: (0, 0),
    };
    for side in sides.chunks_mut(1) {
        let mut stack = Stack {
            market,
            side: side[0].sign as i32,
            // Growing copies, which would take too much beside many swings.
            runs: reserved(largest.swings.capacity().min(len / 2))?,
            top: C::Price::LOWEST,
            bottom: (C::Price::HIGHEST, 0),
            largest: &mut largest,
        };
        stack.take_all(side)?;
    }
    largest.ends(len)
}

/// A bit for each bar where a long enters or exits, and one for shorts.
pub struct Ends(Vec<[u64; 2]>);

impl Ends {
    #[inline(never)]
    pub fn emit(&self, emit: Sink) {
        let mut open = None;
        for (word, &[longs, shorts]) in self.0.iter().enumerate() {
            let mut bits = longs | shorts;
            while bits != 0 {
                let bit = bits.trailing_zeros();
                let bar = WORD * word + bit as usize;
                let (is_long, is_short) = (longs >> bit & 1 == 1, shorts >> bit & 1 == 1);
                open = match open {
                    None => Some((bar, if is_long { Trade::LONG } else { Trade::SHORT })),
                    Some((entry, side)) => {
                        emit(&[Trade {
                            entry,
                            exit: bar,
                            side,
                        }]);
                        (is_long && is_short).then_some((bar, -side))
                    }
                };
                bits &= bits - 1;
            }
        }
    }
}

/// A trade's valley and peak.
#[inline(always)]
fn levels<C: Costs>(market: &Market<C>, trade: Trade) -> (C::Price, C::Price) {
    let (bid, ask) = market.dealt(trade);
    let (buy, sell) = (market.costs.buy_one(ask), market.costs.sell_one(bid));
    match trade.side {
        Trade::SHORT if C::SHORTS => (sell.mirrored(), buy.mirrored()),
        _ => (buy, sell),
    }
}

struct Stack<'a, C: Costs> {
    market: &'a Market<'a, C>,
    side: i32,
    /// The bars of runs that narrow: each starts higher and ends lower than the one beneath.
    runs: Vec<(usize, usize)>,
    /// The last peak stacked, and the lowest valley since, with its bar.
    top: C::Price,
    bottom: (C::Price, usize),
    largest: &'a mut Largest,
}

impl<C: Costs> Stack<'_, C> {
    fn take_all(&mut self, side: &mut [Side<C::Price>]) -> Result<(), Error> {
        let mut room = Ok(());
        trades::all(self.market, side, &mut |trades| {
            room = room.and_then(|()| match self.side {
                Trade::SHORT if C::SHORTS => self.take(trades, Trade::SHORT),
                _ => self.take(trades, Trade::LONG),
            });
        });
        while let Some((valley, peak)) = self.runs.pop() {
            let (low, high) = self.levels(valley, peak);
            self.offer(C::rank(high, low), valley, peak, false);
        }
        room
    }

    #[inline(always)]
    fn take(&mut self, trades: &[Trade], side: i32) -> Result<(), Error> {
        let (market, mut bottom) = (*self.market, self.bottom);
        let mut floor = self.largest.floor.0;
        for &trade in trades {
            let (low, high) = levels(&market, Trade { side, ..trade });
            bottom = select_unpredictable(low <= bottom.0, (low, trade.entry), bottom);
            // Most runs are wiggles that can neither be taken nor extend a swing.
            if C::rank(high, bottom.0) > floor || high > self.top {
                self.push(bottom.1, trade.exit)?;
                (self.top, bottom.0, floor) = (high, C::Price::HIGHEST, self.largest.floor.0);
            }
        }
        self.bottom = bottom;
        Ok(())
    }

    #[inline(always)]
    fn levels(&self, entry: usize, exit: usize) -> (C::Price, C::Price) {
        let side = self.side;
        levels(self.market, Trade { entry, exit, side })
    }

    #[inline(never)]
    fn push(&mut self, mut valley: usize, peak: usize) -> Result<(), Error> {
        let (mut low, high) = self.levels(valley, peak);
        while let Some(&(old_valley, old_peak)) = self.runs.last() {
            let (old_low, old_high) = self.levels(old_valley, old_peak);
            if low <= old_low {
                self.offer(C::rank(old_high, old_low), old_valley, old_peak, false);
            } else if high >= old_high {
                self.offer(C::rank(old_high, low), old_peak, valley, true);
                (valley, low) = (old_valley, old_low);
            } else {
                break;
            }
            self.runs.pop();
        }
        let len = self.runs.len();
        if len == self.runs.capacity() {
            // Double, but never past the most runs that there can be.
            let more = len.min(self.market.len() / 2 - len);
            let grown = self.runs.try_reserve_exact(more);
            grown.map_err(|_| Error::NoMemory)?;
        }
        self.runs.push((valley, peak));
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, gain: u64, start: usize, end: usize, is_dip: bool) {
        let span = 2 * (end - start) + usize::from(is_dip);
        if (gain, span) > self.largest.floor {
            let place = 2 * start + usize::from(self.side == Trade::SHORT);
            self.largest.add(Swing { gain, span, place });
        }
    }
}

/// Swings are taken in descending order. Where gains are equal, or round to the same,
/// the longer swing goes first, so that none is taken before the swing around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Swing {
    gain: u64,
    /// Twice the bars from start to end, plus 1 for a dip.
    span: usize,
    /// Twice the start, plus 1 for the short side.
    place: usize,
}

struct Largest {
    /// The largest `limit` swings so far, among others. It is trimmed when full and never grows.
    swings: Vec<Swing>,
    limit: usize,
    /// A swing is of use only if its gain and span are above these.
    floor: (u64, usize),
}

impl Largest {
    #[inline(never)]
    fn ends(mut self, len: usize) -> Result<Ends, Error> {
        self.trim();
        let mut ends = filled([0; 2], len.div_ceil(WORD))?;
        for Swing { span, place, .. } in self.swings {
            for bar in [place / 2, place / 2 + span / 2] {
                ends[bar / WORD][place % 2] |= 1 << (bar % WORD);
            }
        }
        Ok(Ends(ends))
    }

    #[inline(never)]
    fn add(&mut self, swing: Swing) {
        if self.swings.len() == self.swings.capacity() {
            self.trim();
        }
        self.swings.push(swing);
    }

    #[inline(never)]
    fn trim(&mut self) {
        if self.swings.len() > self.limit {
            let descending = |a: &Swing, b: &Swing| b.cmp(a);
            let least = self
                .swings
                .select_nth_unstable_by(self.limit - 1, descending);
            self.floor = (least.1.gain, least.1.span);
            self.swings.truncate(self.limit);
        }
    }
}
