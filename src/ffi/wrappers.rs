//! What the exported functions wrap a call in: a check of its pointers, and a guard against panics.

use super::args::{self, Answer, CRules};
use super::status::Status;
use crate::arch::{Backend, prefetch};
use crate::call::OnDoubles;
use crate::error::Error;
use crate::rules::Rules;
use crate::trade::Trade;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Keeps a panic, which would be a bug here, from aborting the caller's process.
pub fn guarded(call: impl FnOnce() -> Result<(), Status>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.err().unwrap_or(Status::OK),
        Err(_) => Status::INTERNAL_ERROR,
    }
}

/// A call that gives one number.
///
/// # Safety
/// As for [`args::quotes`], [`args::rules`] and [`Answer::new`].
pub unsafe fn profit_call<P, T>(
    quotes: [*const P; 2],
    len: usize,
    rules: *const CRules,
    profit: *mut T,
    find: impl FnOnce(&[P], &[P], &Rules) -> Result<T, Error>,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let ([bid, ask], rules, profit) = unsafe {
            (
                args::quotes(quotes, len)?,
                args::rules(rules)?,
                Answer::new(profit)?,
            )
        };
        profit.set(find(bid, ask, &rules)?);
        Ok(())
    })
}

/// A call on doubles that writes `count` items.
///
/// # Safety
/// As for [`args::quotes`], [`args::rules`] and [`args::output`].
pub unsafe fn array_call<T>(
    quotes: [*const f64; 2],
    len: usize,
    rules: *const CRules,
    items: *mut T,
    count: usize,
    write: impl FnOnce(OnDoubles, &mut [MaybeUninit<T>]) -> Result<(), Error>,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let ([bid, ask], rules, slots) = unsafe {
            (
                args::quotes(quotes, len)?,
                args::rules(rules)?,
                args::output(items, count)?,
            )
        };
        Ok(write(
            OnDoubles::new(Backend::best(), bid, ask, &rules),
            slots,
        )?)
    })
}

/// A call that writes up to `capacity` trades, and counts them all.
///
/// # Safety
/// As for [`args::quotes`], [`args::rules`], [`args::output`] and [`Answer::new`].
pub unsafe fn trades_call<P>(
    quotes: [*const P; 2],
    len: usize,
    rules: *const CRules,
    trades: *mut Trade,
    capacity: usize,
    count: *mut usize,
    find: impl FnOnce(&[P], &[P], &Rules, &mut Buffer) -> Result<(), Error>,
) -> Status {
    guarded(|| {
        // SAFETY: the caller keeps the header's contract.
        let ([bid, ask], rules, slots, count) = unsafe {
            (
                args::quotes(quotes, len)?,
                args::rules(rules)?,
                args::output(trades, capacity)?,
                Answer::new(count)?,
            )
        };
        let mut buffer = Buffer::new(slots);
        find(bid, ask, &rules, &mut buffer)?;
        buffer.finish(count)
    })
}

/// The caller's slots. It counts the trades that do not fit, too.
pub struct Buffer<'a> {
    slots: &'a mut [MaybeUninit<Trade>],
    count: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(slots: &'a mut [MaybeUninit<Trade>]) -> Self {
        Self { slots, count: 0 }
    }

    /// Sets the count, and refuses one that did not fit.
    pub fn finish(self, count: Answer<usize>) -> Result<(), Status> {
        count.set(self.count);
        (self.count <= self.slots.len())
            .then_some(())
            .ok_or(Status::SHORT_BUFFER)
    }

    pub fn extend(&mut self, trades: &[Trade]) {
        let free = self.slots.get_mut(self.count..).unwrap_or_default();
        let fitting = trades.len().min(free.len());
        free[..fitting].write_copy_of_slice(&trades[..fitting]);
        self.count += trades.len();
        // The slots for the next batch are fetched while it is being found.
        for ahead in (0..fitting).step_by(2) {
            prefetch(free, fitting + ahead);
        }
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guarded(|| panic!("a bug")), Status::INTERNAL_ERROR);
}
