//! The best plan of a series that arrives in pieces.
//!
//! The engine needs nothing of the past but each side's last nudge and entry. A stream keeps
//! those, with their prices, and the total of the trades that are final.

use crate::arch::Backend;
use crate::engine::{side::Side, trades};
use crate::error::Error;
use crate::market::{Extent, Market, OfDoubles, with_costs};
use crate::rules::Rules;
use crate::trade::{Sink, Trade};

/// Follows a live series in constant memory. However the series is cut into pushes, the
/// final trades and then [`Progress::open`] are those of [`trades_bid_ask`](crate::trades_bid_ask).
///
/// ```
/// use max_profit::{Rules, Stream, Trade};
///
/// let (mut stream, mut done) = (Stream::new(&Rules::new().fee(1.0))?, Vec::new());
/// for prices in [7.0, 1.0, 5.0, 3.0, 6.0].chunks(2) {
///     stream.push(prices, prices, |trade| done.push(trade))?;
/// }
/// let progress = stream.progress();
/// assert_eq!(done, [Trade { entry: 1, exit: 2, side: 1 }]);
/// assert_eq!(progress.open, Some(Trade { entry: 3, exit: 4, side: 1 }));
/// assert_eq!((progress.profit, progress.settled), (5.0, 4));
/// # Ok::<(), max_profit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stream {
    style: Style,
    fee: f64,
    fee_rate: f64,
    bars: usize,
    extent: Extent<f64>,
    tally: [f64; 2],
    sides: [Side<f64>; 2],
    entry_prices: [f64; 2],
}

/// No number of trades within a range of prices this wide can overflow.
const SAFE_RANGE: f64 = 1e280;

/// A word wide, so that a C caller who compares streams meets no padding.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
enum Style {
    Long,
    LongAndShort,
    Compounding,
}

/// Where a [`Stream`] stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The best profit of all bars so far.
    pub profit: f64,
    /// The bars pushed so far.
    pub bars: usize,
    /// No later price can change the positions of this many bars, from the first.
    pub settled: usize,
    /// The last trade of the best plan, if its exit may still move.
    pub open: Option<Trade>,
}

impl Stream {
    /// A stream with no bars yet.
    ///
    /// # Errors
    /// The rules are invalid, have a trade limit, a gap or a hold, or compound with shorts.
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        rules.check_fixed_state()?;
        Ok(Self {
            style: match (rules.compound, rules.allow_short) {
                (true, _) => Style::Compounding,
                (_, true) => Style::LongAndShort,
                _ => Style::Long,
            },
            fee: rules.fee,
            fee_rate: rules.fee_rate,
            bars: 0,
            extent: Extent::EMPTY,
            tally: [0.0; 2],
            sides: Side::both(),
            entry_prices: [0.0; 2],
        })
    }

    /// Takes more bars, and gives `emit` each trade that they make final, in time order.
    /// Bars count from the stream's start. It never allocates.
    ///
    /// # Errors
    /// As for [`profit_bid_ask`](crate::profit_bid_ask). Nothing is then emitted or changed.
    pub fn push(
        &mut self,
        bid: &[f64],
        ask: &[f64],
        mut emit: impl FnMut(Trade),
    ) -> Result<(), Error> {
        let emit = &mut |trades: &[Trade]| trades.iter().copied().for_each(&mut emit);
        self.push_on(Backend::best, bid, ask, emit)
    }

    /// The ceiling so far, and how much of its plan is certain.
    #[must_use]
    pub fn progress(&self) -> Progress {
        with_costs!(&self.rules(), |costs| self.progress_with(costs))
    }

    #[inline(always)]
    pub(crate) fn push_on(
        &mut self,
        backend: impl Fn() -> Backend,
        bid: &[f64],
        ask: &[f64],
        emit: Sink,
    ) -> Result<(), Error> {
        let rules = &self.rules();
        with_costs!(rules, |costs| match (bid, ask) {
            (&[bid], &[ask]) if self.is_ordinary(bid, ask) => self.take_one(costs, bid, ask, emit),
            _ => self.take(&Market::new(backend(), bid, ask, costs, rules)?, emit)?,
        });
        Ok(())
    }

    /// Whether a bar is valid under all rules, and too near the others for any profit to overflow.
    fn is_ordinary(&self, bid: f64, ask: f64) -> bool {
        let Extent { low, high } = self.extent.with(bid, ask);
        0.0 < bid && bid <= ask && high - low < SAFE_RANGE && self.bars < usize::MAX
    }

    /// A live feed pushes one bar, where setting up for many would take most of the time.
    #[inline(always)]
    fn take_one(&mut self, costs: impl OfDoubles, bid: f64, ask: f64, emit: Sink) {
        for at in 0..1 + usize::from(self.style == Style::LongAndShort) {
            let (side, entry_price) = (&mut self.sides[at], &mut self.entry_prices[at]);
            let ends = [*entry_price, side.price];
            if let Some(trade) = side.take_bar(&costs, self.bars, [bid, ask]) {
                costs.book(&mut self.tally, ends[1 - at], ends[at]);
                emit(&[trade]);
            }
            let prices = [*entry_price, side.price];
            *entry_price = prices[usize::from(side.entry == self.bars)];
        }
        (self.extent, self.bars) = (self.extent.with(ask, bid), self.bars + 1);
    }

    fn rules(&self) -> Rules {
        Rules::new()
            .fee(self.fee)
            .fee_rate(self.fee_rate)
            .allow_short(self.style == Style::LongAndShort)
            .compound(self.style == Style::Compounding)
    }

    #[inline(never)]
    fn take<C: OfDoubles>(&mut self, market: &Market<C>, emit: Sink) -> Result<(), Error> {
        let Extent { low, high } = C::check(market)?;
        let bars = self.bars.checked_add(market.len()).ok_or(Error::Overflow)?;
        let extent = self.extent.with(low, high);
        if extent.may_overflow::<C>(bars) {
            let mut trial = self.clone();
            trial.advance(market, &mut |_| {});
            trial.profit(market.costs)?;
        }
        self.extent = extent;
        self.advance(market, emit);
        Ok(())
    }

    #[inline(never)]
    fn advance<C: OfDoubles>(&mut self, market: &Market<C>, emit: Sink) {
        let prices = self.prices(market.bid, market.ask);
        let (sides, tally) = (&mut self.sides[..market.sides()], &mut self.tally);
        trades::advance(market, self.bars, sides, &mut |trades| {
            let dealt = trades.iter().map(|&trade| prices.dealt(trade));
            market.costs.book_all(tally, dealt);
            emit(trades);
        });
        let [long, short] = &self.sides;
        self.entry_prices = [
            prices.at(ASK, long.entry, ENTRY),
            prices.at(BID, short.entry, ENTRY),
        ];
        self.bars += market.len();
    }

    #[inline(always)]
    fn prices<'a>(&self, bid: &'a [f64], ask: &'a [f64]) -> Prices<'a> {
        let ([long, short], [bought, sold]) = (&self.sides, self.entry_prices);
        Prices {
            first: self.bars,
            arrays: [bid, ask],
            kept: [[sold, long.price], [bought, short.price]],
        }
    }

    fn open(&self) -> Option<Trade> {
        self.sides.iter().find_map(Side::open)
    }

    #[inline(never)]
    fn profit<C: OfDoubles>(&self, costs: C) -> Result<f64, Error> {
        let mut tally = self.tally;
        if let Some(trade) = self.open() {
            let (bid, ask) = self.prices(&[], &[]).dealt(trade);
            costs.book(&mut tally, bid, ask);
        }
        C::profit(tally)
    }

    fn progress_with(&self, costs: impl OfDoubles) -> Progress {
        // What a side holds from its last nudge on is open, unless no exit can follow that.
        let waits = |side: &&Side<f64>| side.can_exit(&costs, side.cost) || side.open().is_some();
        let waiting = self.sides.iter().filter(waits).map(|side| side.last);
        Progress {
            // A push that would overflow it has been refused.
            profit: self.profit(costs).unwrap_or(f64::MAX),
            bars: self.bars,
            settled: waiting.fold(self.bars, usize::min),
            open: self.open(),
        }
    }
}

const BID: usize = 0;
const ASK: usize = 1;
const ENTRY: usize = 0;
const EXIT: usize = 1;

/// The bids and asks from bar `first` on, and the few from before that a trade can still deal at.
struct Prices<'a> {
    first: usize,
    arrays: [&'a [f64]; 2],
    /// A bid and an ask, for an entry and for an exit.
    kept: [[f64; 2]; 2],
}

impl Prices<'_> {
    #[inline(always)]
    fn at(&self, array: usize, bar: usize, end: usize) -> f64 {
        let recent = self.arrays[array].get(bar.wrapping_sub(self.first));
        *recent.unwrap_or(&self.kept[array][end])
    }

    /// The bid that a trade sells at, and the ask that it buys at.
    #[inline(always)]
    fn dealt(&self, Trade { entry, exit, side }: Trade) -> (f64, f64) {
        match side {
            Trade::LONG => (self.at(BID, exit, EXIT), self.at(ASK, entry, ENTRY)),
            _ => (self.at(BID, entry, ENTRY), self.at(ASK, exit, EXIT)),
        }
    }
}
