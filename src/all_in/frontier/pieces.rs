//! Cuts a series as `cuts` says, and adds up the frontiers of the pieces. As a recursion it is:
//!
//! ```text
//! frontier(stretch):
//!     if no cut can add more than the floor: return the frontier of a plain leg
//!     profits = frontier(before the cut) + frontier(the cut) + frontier(after it)
//!     mend the first few profits, which a trade across the cut may beat
//! ```
//!
//! The cuts can nest deeper than the caller's stack allows, so the open calls are kept in a list.
//! All their profits lie in one array, with those of each call after those of its caller.

use super::cuts::{self, Shape, Stretch};
use super::floor::Floor;
use super::layers;
use super::sum::Adder;
use crate::all_in::{AllIn, unspaced};
use crate::error::{Error, reserved};

/// Work is counted in units of the time that a layer takes for one bar. These are rough measures.
const BARS_SCANNED_IN_ONE: usize = 2;
const WORK_OF_A_STRETCH: usize = 12;
const WORK_OF_A_PROFIT: usize = 2;

/// What the pieces of a walk take, if they are cut down to so many `trades`.
pub fn usual_work(bars: usize, trades: usize) -> u64 {
    4 * bars as u64 + 64 * trades as u64
}

/// A call of the recursion that waits for its parts.
#[derive(Clone, Copy)]
struct Open {
    stretch: Stretch,
    cut: Stretch,
    /// How many profits its caller wants, and where they start.
    count: usize,
    start: usize,
    floor: Floor,
    /// What `cuts::detour` gives for a falling leg, and otherwise infinity.
    detour: f64,
    parts_done: u8,
}

impl Open {
    fn next_part(&self) -> Option<Stretch> {
        let Self { stretch, cut, .. } = *self;
        match self.parts_done {
            0 => Some(Stretch {
                last: cut.first,
                ..stretch
            }),
            1 => Some(cut),
            2 => Some(Stretch {
                first: cut.last,
                ..stretch
            }),
            _ => None,
        }
    }

    /// A falling leg has to see what two more trades add.
    fn count_of_parts(&self) -> usize {
        match self.stretch.shape {
            Shape::Falling => self.count + 2,
            _ => self.count,
        }
    }
}

/// Why the pieces gave no frontier.
enum Stop {
    CutsBadly,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Neither list ever outgrows the capacity that it starts with.
struct Pieces<'a> {
    all: AllIn<'a>,
    open: Vec<Open>,
    profits: Vec<f64>,
    adder: Adder,
    work_left: u64,
}

impl AllIn<'_> {
    /// Up to `count` profits that keep the promise of a `floor`, or none if they would take more than
    /// `most_work`. With no floor they are exact.
    pub fn frontier_by_pieces(
        &self,
        count: usize,
        floor: Floor,
        most_work: u64,
    ) -> Result<Option<Vec<f64>>, Error> {
        debug_assert!(count >= 2 && self.market.len() > 0);
        let len = self.market.len();
        // This is far deeper than a walk goes, and keeps the memory within its bound.
        let depth = 8 + len / 48;
        let mut pieces = Pieces {
            all: *self,
            open: reserved(depth)?,
            // A stretch has no more profits than bars, and shares one bar with the next.
            profits: reserved(len + depth + 1)?,
            adder: Adder::default(),
            work_left: most_work,
        };
        match pieces.solve(count, floor) {
            Ok(()) => Ok(Some(pieces.profits)),
            Err(Stop::CutsBadly) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

impl Pieces<'_> {
    fn solve(&mut self, count: usize, floor: Floor) -> Result<(), Stop> {
        let last = self.all.market.len() - 1;
        self.begin(
            Stretch {
                first: 0,
                last,
                shape: Shape::Any,
            },
            count,
            floor,
        )?;
        while let Some(&call) = self.open.last() {
            if let Some(part) = call.next_part() {
                self.begin(part, call.count_of_parts(), call.floor.within(call.detour))?;
            } else {
                self.open.pop();
                self.mend(&call)?;
                self.hand_back(call.start)?;
            }
        }
        Ok(())
    }

    /// Opens a call for a stretch, or answers it at once if it has no cut.
    fn begin(&mut self, stretch: Stretch, count: usize, floor: Floor) -> Result<(), Stop> {
        self.spend(WORK_OF_A_STRETCH + stretch.len() / BARS_SCANNED_IN_ONE, 1)?;
        let (market, start) = (&self.all.market, self.profits.len());
        let cut = cuts::find(market, stretch, floor.harmless_move(market, stretch));
        let Some(cut) = cut.filter(|&cut| cuts::pays(market, cut)) else {
            self.push_whole_trade(stretch);
            if cut.is_some() {
                self.push_several_shorts(stretch, start, count)?;
            }
            return self.hand_back(start);
        };
        if self.open.len() == self.open.capacity() {
            return Err(Stop::CutsBadly);
        }
        self.open.push(Open {
            stretch,
            cut,
            count,
            start,
            floor,
            detour: match stretch.shape {
                Shape::Falling => cuts::detour(market, cut),
                _ => f64::INFINITY,
            },
            parts_done: 0,
        });
        Ok(())
    }

    /// The profits of a stretch that is left uncut.
    fn push_whole_trade(&mut self, stretch: Stretch) {
        self.profits.push(0.0);
        if stretch.shape != Shape::Any && stretch.len() > 1 {
            self.profits
                .push(cuts::whole_trade(&self.all.market, stretch));
        }
    }

    /// Even with no rally that pays, a far fall is better taken in several shorts.
    fn push_several_shorts(
        &mut self,
        leg: Stretch,
        start: usize,
        count: usize,
    ) -> Result<(), Stop> {
        debug_assert!(leg.shape == Shape::Falling);
        if leg.len() < unspaced::BARS_OF_TWO_SHORTS {
            return Ok(());
        }
        self.spend(leg.len(), 2)?;
        // Counting the trades needs the memory.
        self.adder = Adder::default();
        let (_, trades) =
            unspaced::profit_and_count(&self.all.falling_stretch(leg.first, leg.last))?;
        let count = count.min(trades + 1).max(2);
        self.profits.resize(start + count, 0.0);
        self.raise_by_layers(leg, start, count)
    }

    /// Turns the sum of a call's parts into its own frontier.
    fn mend(&mut self, call: &Open) -> Result<(), Stop> {
        let profits = &mut self.profits[call.start..];
        if call.stretch.shape != Shape::Any {
            profits[1] = profits[1].max(cuts::whole_trade(&self.all.market, call.stretch));
        }
        let last_doubtful = match call.stretch.shape {
            Shape::Falling => call.floor.last_doubtful(profits, call.count, call.detour),
            _ => 0,
        };
        self.profits.truncate(call.start + call.count);
        self.raise_by_layers(call.stretch, call.start, last_doubtful + 1)
    }

    /// Makes the first `count` profits of a falling leg exact. That of one trade already is.
    fn raise_by_layers(&mut self, leg: Stretch, start: usize, count: usize) -> Result<(), Stop> {
        if count > 2 {
            self.spend(leg.len() + WORK_OF_A_STRETCH, count)?;
            // The layers need the memory.
            self.adder = Adder::default();
            let bars = self.all.falling_stretch(leg.first, leg.last);
            layers::raise(&bars, &mut self.profits[start..start + count])?;
        }
        Ok(())
    }

    /// Adds the profits from `start` on to those that the innermost open call has so far.
    fn hand_back(&mut self, start: usize) -> Result<(), Stop> {
        let Some(call) = self.open.last_mut() else {
            return Ok(());
        };
        call.parts_done += 1;
        if call.parts_done == 1 {
            return Ok(());
        }
        let (so_far, part) = self.profits[call.start..].split_at(start - call.start);
        let sum = self.adder.add(so_far, part, call.count_of_parts())?;
        self.profits.truncate(call.start);
        self.profits.extend_from_slice(sum.profits);
        let work = WORK_OF_A_PROFIT * sum.profits.len() + sum.extra_tries;
        self.spend(work, 1)
    }

    fn spend(&mut self, work: usize, times: usize) -> Result<(), Stop> {
        let left = self.work_left.checked_sub(work as u64 * times as u64);
        self.work_left = left.ok_or(Stop::CutsBadly)?;
        Ok(())
    }
}
