//! The C entry points for a run, declared as a foreign caller would. Each wrapper asserts that a
//! failure writes nothing.
#![allow(unsafe_code)]

use super::c_api::{OK, SHORT_BUFFER};
use super::random::Random;
use max_profit::{Fill, GradedTrade, Summary};

pub const BAD_FILL: i32 = 21;
pub const REPLACE_FEES: u64 = 4;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CAccount {
    pub struct_size: usize,
    pub cash: f64,
    pub fee_rate: f64,
    pub warm_up: usize,
    pub flags: u64,
}

impl CAccount {
    pub fn new(cash: f64) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            cash,
            fee_rate: 0.0,
            warm_up: 0,
            flags: 0,
        }
    }
}

unsafe extern "C" {
    fn max_profit_grade_run(
        closes: *const f64,
        len: usize,
        assets: usize,
        fills: *const Fill,
        count: usize,
        account: *const CAccount,
        summary: *mut Summary,
    ) -> i32;
    fn max_profit_grade_trades(
        closes: *const f64,
        len: usize,
        assets: usize,
        fills: *const Fill,
        count: usize,
        account: *const CAccount,
        rows: *mut GradedTrade,
        capacity: usize,
        found: *mut usize,
    ) -> i32;
    fn max_profit_least_cash(
        closes: *const f64,
        len: usize,
        assets: usize,
        fills: *const Fill,
        count: usize,
        cash: *mut f64,
    ) -> i32;
    fn max_profit_check_fills(
        len: usize,
        assets: usize,
        fills: *const Fill,
        count: usize,
        fill: *mut usize,
    ) -> i32;
}

pub const NO_SUMMARY: Summary = Summary {
    trades: 7.0,
    earned: 7.0,
    ceiling: 7.0,
    fair_ceiling: 7.0,
    capture: 7.0,
};

pub const NO_ROW: GradedTrade = GradedTrade {
    asset: 7,
    entry: 7,
    exit: 7,
    side: 7,
    trades: 7.0,
    earned: 7.0,
    best_entry: 7,
    best_exit: 7,
    missed_at_entry: 7.0,
    missed_at_exit: 7.0,
    stake: 7.0,
    entry_price: 7.0,
    exit_price: 7.0,
};

/// `closes` has `len` bars for each of the `assets`.
#[derive(Debug)]
pub struct CRun {
    pub closes: Vec<f64>,
    pub len: usize,
    pub assets: usize,
    pub fills: Vec<Fill>,
}

impl CRun {
    /// Small fills of either direction, on a walk for each asset.
    pub fn any(random: &mut Random, len: usize, assets: usize, count: usize) -> Self {
        let ticks = random.walk(len * assets).into_iter();
        let closes: Vec<f64> = ticks.map(|tick| f64::from(tick) / 1000.0).collect();
        let fill = |number| {
            let (bar, asset) = (number * len / count, random.below(assets));
            Fill {
                bar,
                asset,
                price: closes[asset * len + bar],
                size: random.pick(&[-2.0, -1.0, 1.0, 2.0]),
                fee: 0.001,
            }
        };
        let fills = (0..count).map(fill).collect();
        Self {
            closes,
            len,
            assets,
            fills,
        }
    }

    fn parts(&self) -> (*const f64, usize, usize, *const Fill, usize) {
        assert_eq!(self.closes.len(), self.len * self.assets);
        let (closes, fills) = (self.closes.as_ptr(), self.fills.as_ptr());
        (closes, self.len, self.assets, fills, self.fills.len())
    }

    pub fn grade(&self, account: &CAccount) -> Result<Summary, i32> {
        let ((closes, len, assets, fills, count), mut found) = (self.parts(), NO_SUMMARY);
        // SAFETY: every pointer and length comes from a slice or a reference.
        let status =
            unsafe { max_profit_grade_run(closes, len, assets, fills, count, account, &mut found) };
        assert!(status == OK || found == NO_SUMMARY);
        if status == OK { Ok(found) } else { Err(status) }
    }

    /// The number of rows, whether or not they fit `slots`.
    pub fn rows(&self, account: &CAccount, slots: &mut [GradedTrade]) -> Result<usize, i32> {
        let ((closes, len, assets, fills, count), mut found) = (self.parts(), usize::MAX);
        slots.fill(NO_ROW);
        let (rows, room) = (slots.as_mut_ptr(), slots.len());
        // SAFETY: as above.
        let status = unsafe {
            max_profit_grade_trades(
                closes, len, assets, fills, count, account, rows, room, &mut found,
            )
        };
        let answered = status == OK || status == SHORT_BUFFER;
        let written = if answered { found.min(room) } else { 0 };
        assert!(slots[written..].iter().all(|slot| *slot == NO_ROW));
        assert_eq!(
            (found != usize::MAX, found <= room),
            (answered, status == OK)
        );
        if answered { Ok(found) } else { Err(status) }
    }

    pub fn least_cash(&self) -> Result<f64, i32> {
        let ((closes, len, assets, fills, count), mut cash) = (self.parts(), -7.0);
        // SAFETY: as above.
        let status = unsafe { max_profit_least_cash(closes, len, assets, fills, count, &mut cash) };
        assert!(status == OK || cash == -7.0);
        if status == OK { Ok(cash) } else { Err(status) }
    }

    pub fn first_bad_fill(&self) -> Option<usize> {
        let ((_, len, assets, fills, count), mut fill) = (self.parts(), usize::MAX);
        // SAFETY: as above.
        let status = unsafe { max_profit_check_fills(len, assets, fills, count, &mut fill) };
        assert!((status, fill) == (OK, count) || status == BAD_FILL && fill < count);
        (status == BAD_FILL).then_some(fill)
    }
}
