//! The C entry points, declared as a foreign caller would.
#![allow(unsafe_code)]

use super::oracle::{Bars, Quotes, Regrets, Spec};
use max_profit::Trade;

pub const OK: i32 = 0;
pub const CONFLICTING_RULES: i32 = 9;
pub const OVERFLOW: i32 = 12;
pub const SHORT_BUFFER: i32 = 13;
pub const NO_MEMORY: i32 = 15;
pub const INTERNAL_ERROR: i32 = 16;
pub const UNSUPPORTED_RULES: i32 = 18;
pub const BAD_POSITION: i32 = 20;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CRules {
    pub struct_size: usize,
    pub max_trades: usize,
    pub min_gap: usize,
    pub fee: f64,
    pub fee_rate: f64,
    pub flags: u64,
    pub min_hold: usize,
    pub set_up: u64,
}

impl From<Spec> for CRules {
    fn from(spec: Spec) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            max_trades: spec.limit,
            min_gap: spec.gap,
            fee: spec.fee,
            fee_rate: spec.rate,
            flags: u64::from(spec.shorts) + 2 * u64::from(spec.compound),
            min_hold: spec.hold,
            set_up: 0x4d50_5231,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct CStream([u64; 32]);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct CProgress {
    pub profit: f64,
    pub bars: usize,
    pub settled: usize,
    pub open: Trade,
}

unsafe extern "C" {
    fn max_profit_grade(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        positions: *const f64,
        regret: *mut f64,
    ) -> i32;
    fn max_profit_frontier(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        profits: *mut f64,
        count: usize,
    ) -> i32;
    fn max_profit_settled_at(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        bars: *mut usize,
    ) -> i32;
    fn max_profit_regrets(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        regrets: *mut f64,
    ) -> i32;
    fn max_profit_stream_init(stream: *mut CStream, rules: *const CRules) -> i32;
    fn max_profit_stream_push(
        stream: *mut CStream,
        bid: *const f64,
        ask: *const f64,
        len: usize,
        trades: *mut Trade,
        capacity: usize,
        count: *mut usize,
    ) -> i32;
    fn max_profit_stream_progress(stream: *const CStream, progress: *mut CProgress) -> i32;
    fn max_profit_bid_ask(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        profit: *mut f64,
    ) -> i32;
    fn max_profit_trades_bid_ask(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        trades: *mut Trade,
        capacity: usize,
        count: *mut usize,
    ) -> i32;
    fn max_profit_labels(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        positions: *mut i8,
    ) -> i32;
    pub fn max_profit(prices: *const u32, len: usize) -> u64;
    pub fn max_profit_positions(
        trades: *const Trade,
        count: usize,
        positions: *mut i8,
        len: usize,
    ) -> i32;
    fn max_profit_u32(
        prices: *const u32,
        len: usize,
        rules: *const CRules,
        profit: *mut u64,
    ) -> i32;
    fn max_profit_f64(
        prices: *const f64,
        len: usize,
        rules: *const CRules,
        profit: *mut f64,
    ) -> i32;
    fn max_profit_trades_u32(
        prices: *const u32,
        len: usize,
        rules: *const CRules,
        trades: *mut Trade,
        capacity: usize,
        count: *mut usize,
    ) -> i32;
    fn max_profit_trades_f64(
        prices: *const f64,
        len: usize,
        rules: *const CRules,
        trades: *mut Trade,
        capacity: usize,
        count: *mut usize,
    ) -> i32;
}

/// What outputs hold before a call, to show that a failure leaves them alone.
pub const UNTOUCHED: Trade = Trade {
    entry: 7,
    exit: 7,
    side: 7,
};

/// The profit and trades calls for a kind of prices. Each asserts that a failure writes nothing.
pub trait Calls {
    type Profit: From<u8> + PartialEq;

    fn bars(&self) -> usize;
    fn call_profit(&self, rules: &CRules, profit: &mut Self::Profit) -> i32;
    fn call_trades(&self, rules: &CRules, slots: &mut [Trade], count: &mut usize) -> i32;

    fn profit(&self, rules: &CRules) -> Result<Self::Profit, i32> {
        let mut profit = 7.into();
        let status = self.call_profit(rules, &mut profit);
        assert!(status == OK || profit == 7.into());
        if status == OK {
            Ok(profit)
        } else {
            Err(status)
        }
    }

    /// The number of trades, whether or not they fit `slots`.
    fn trades(&self, rules: &CRules, slots: &mut [Trade]) -> Result<usize, i32> {
        counted(slots, |slots, count| self.call_trades(rules, slots, count))
    }
}

fn counted(
    slots: &mut [Trade],
    call: impl FnOnce(&mut [Trade], &mut usize) -> i32,
) -> Result<usize, i32> {
    let (mut count, capacity) = (usize::MAX, slots.len());
    slots.fill(UNTOUCHED);
    let status = call(slots, &mut count);
    let answered = status == OK || status == SHORT_BUFFER;
    let written = if answered { count.min(capacity) } else { 0 };
    assert!(slots[written..].iter().all(|slot| *slot == UNTOUCHED));
    assert_eq!(
        (count != usize::MAX, count <= capacity),
        (answered, status == OK)
    );
    if answered { Ok(count) } else { Err(status) }
}

macro_rules! calls {
    ($prices:ty, $total:ty, $profit:ident, $trades:ident, |$this:ident| $first:expr $(, $second:expr)?) => {
        impl Calls for $prices {
            type Profit = $total;

            fn bars(&self) -> usize {
                let $this = self;
                $first.len()
            }

            fn call_profit(&self, rules: &CRules, profit: &mut $total) -> i32 {
                let $this = self;
                // SAFETY: every pointer comes from a reference, and the arrays are equally long.
                unsafe { $profit($first.as_ptr(), $($second.as_ptr(),)? self.bars(), rules, profit) }
            }

            fn call_trades(&self, rules: &CRules, slots: &mut [Trade], count: &mut usize) -> i32 {
                let ($this, capacity, slots) = (self, slots.len(), slots.as_mut_ptr());
                // SAFETY: as above.
                unsafe { $trades($first.as_ptr(), $($second.as_ptr(),)? self.bars(), rules, slots, capacity, count) }
            }
        }
    };
}

calls! { Vec<u32>, u64, max_profit_u32, max_profit_trades_u32, |ticks| ticks }
calls! { Vec<f64>, f64, max_profit_f64, max_profit_trades_f64, |doubles| doubles }
calls! { Quotes, f64, max_profit_bid_ask, max_profit_trades_bid_ask, |quotes| quotes.bid, quotes.ask }

/// Fills `positions`, which has a slot for each bar.
pub fn labels(prices: &impl Bars, rules: &CRules, positions: &mut [i8]) -> Result<(), i32> {
    let (bid, ask, len) = (
        prices.bid().as_ptr(),
        prices.ask().as_ptr(),
        prices.bid().len(),
    );
    positions[..len].fill(7);
    // SAFETY: every pointer comes from a slice of at least `len` items.
    let status = unsafe { max_profit_labels(bid, ask, len, rules, positions.as_mut_ptr()) };
    assert!(status == OK || positions[..len].iter().all(|&held| held == 7));
    if status == OK { Ok(()) } else { Err(status) }
}

/// Fills `table`, which has a slot for each bar.
pub fn regrets(prices: &impl Bars, rules: &CRules, table: &mut [Regrets]) -> Result<(), i32> {
    let (bid, ask, len) = (
        prices.bid().as_ptr(),
        prices.ask().as_ptr(),
        prices.bid().len(),
    );
    table[..len].fill([[7.0; 3]; 3]);
    // SAFETY: every pointer comes from a slice of at least `len` bars.
    let status = unsafe { max_profit_regrets(bid, ask, len, rules, table.as_mut_ptr().cast()) };
    assert!(status == OK || table[..len].iter().all(|&bar| bar == [[7.0; 3]; 3]));
    if status == OK { Ok(()) } else { Err(status) }
}

/// Fills `regret`. It and `positions` have a slot for each bar.
pub fn grade(
    prices: &impl Bars,
    rules: &CRules,
    positions: &[f64],
    regret: &mut [f64],
) -> Result<(), i32> {
    let (bid, ask, len) = (
        prices.bid().as_ptr(),
        prices.ask().as_ptr(),
        prices.bid().len(),
    );
    regret[..len].fill(7.0);
    // SAFETY: every pointer comes from a slice of at least `len` items.
    let status = unsafe {
        max_profit_grade(
            bid,
            ask,
            len,
            rules,
            positions[..len].as_ptr(),
            regret.as_mut_ptr(),
        )
    };
    assert!(status == OK || regret[..len].iter().all(|&lost| lost == 7.0));
    if status == OK { Ok(()) } else { Err(status) }
}

pub fn frontier(prices: &impl Bars, rules: &CRules, profits: &mut [f64]) -> Result<(), i32> {
    let (bid, ask, count) = (prices.bid(), prices.ask().as_ptr(), profits.len());
    profits.fill(7.0);
    // SAFETY: every pointer and length comes from a slice.
    let status = unsafe {
        max_profit_frontier(
            bid.as_ptr(),
            ask,
            bid.len(),
            rules,
            profits.as_mut_ptr(),
            count,
        )
    };
    assert!(status == OK || profits.iter().all(|&profit| profit == 7.0));
    if status == OK { Ok(()) } else { Err(status) }
}

/// Fills `bars`, which has a slot for each bar.
pub fn settled_at(prices: &impl Bars, rules: &CRules, bars: &mut [usize]) -> Result<(), i32> {
    let (bid, ask) = (prices.bid(), prices.ask().as_ptr());
    let bars = &mut bars[..bid.len()];
    bars.fill(usize::MAX);
    // SAFETY: every pointer comes from a slice of that length.
    let status =
        unsafe { max_profit_settled_at(bid.as_ptr(), ask, bid.len(), rules, bars.as_mut_ptr()) };
    assert!(status == OK || bars.iter().all(|&bar| bar == usize::MAX));
    if status == OK { Ok(()) } else { Err(status) }
}

impl CStream {
    pub fn new(rules: &CRules) -> Result<Self, i32> {
        let mut stream = Self([7; 32]);
        // SAFETY: both pointers come from references.
        let status = unsafe { max_profit_stream_init(&mut stream, rules) };
        assert!(status == OK || stream == Self([7; 32]));
        if status == OK {
            Ok(stream)
        } else {
            Err(status)
        }
    }

    /// The number of final trades. Unless they fit `slots`, the stream must not have changed.
    pub fn push(&mut self, prices: &impl Bars, slots: &mut [Trade]) -> Result<usize, i32> {
        let (bid, ask, len) = (
            prices.bid().as_ptr(),
            prices.ask().as_ptr(),
            prices.bid().len(),
        );
        let before = self.clone();
        // SAFETY: every pointer comes from a reference, and the arrays are equally long.
        let count = counted(slots, |slots, count| unsafe {
            max_profit_stream_push(self, bid, ask, len, slots.as_mut_ptr(), slots.len(), count)
        });
        assert!(count.is_ok_and(|count| count <= slots.len()) || *self == before);
        count
    }

    pub fn progress(&self) -> CProgress {
        let mut progress = CProgress {
            profit: 7.0,
            bars: 7,
            settled: 7,
            open: UNTOUCHED,
        };
        // SAFETY: both pointers come from references.
        let status = unsafe { max_profit_stream_progress(self, &mut progress) };
        assert_eq!(status, OK);
        progress
    }
}
