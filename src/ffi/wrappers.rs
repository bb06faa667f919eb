//! What the exported functions wrap a call in: a check of its pointers, and a guard against panics.

use super::args::{self, Answer};
use super::guard::guarded;
use super::rules::{self, CRules};
use super::status::Status;
use crate::arch::{Backend, prefetch};
use crate::call::OnDoubles;
use crate::error::Error;
use crate::rules::Rules;
use crate::trade::Trade;
use std::mem::MaybeUninit;

/// A call that gives one number.
///
/// # Safety
/// As for [`args::quotes`], [`rules::read`] and [`Answer::new`].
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
                rules::read(rules)?,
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
/// As for [`args::quotes`], [`rules::read`] and [`args::output`].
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
                rules::read(rules)?,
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
/// As for [`args::quotes`], [`rules::read`], [`args::output`] and [`Answer::new`].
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
                rules::read(rules)?,
                args::output(trades.cast(), capacity)?,
                Answer::new(count)?,
            )
        };
        let mut buffer = Buffer::new(slots);
        find(bid, ask, &rules, &mut buffer)?;
        buffer.finish(count)
    })
}

/// A `Trade` whose padding is a field. Copying a `Trade` would leave junk there, and equal trades
/// would then differ under `memcmp`.
#[repr(C)]
pub struct PaddedTrade {
    entry: usize,
    exit: usize,
    side: i32,
    padding: [u8; size_of::<usize>() - size_of::<i32>()],
}

const _: () = assert!(size_of::<PaddedTrade>() == size_of::<Trade>());

impl From<Trade> for PaddedTrade {
    #[inline(always)]
    fn from(Trade { entry, exit, side }: Trade) -> Self {
        Self {
            entry,
            exit,
            side,
            padding: Default::default(),
        }
    }
}

/// The caller's slots. It counts the trades that do not fit, too.
pub struct Buffer<'a> {
    slots: &'a mut [MaybeUninit<PaddedTrade>],
    count: usize,
}

impl<'a> Buffer<'a> {
    pub fn new(slots: &'a mut [MaybeUninit<PaddedTrade>]) -> Self {
        Self { slots, count: 0 }
    }

    /// Sets the count, and refuses one that did not fit.
    pub fn finish(self, count: Answer<usize>) -> Result<(), Status> {
        count.set_count(self.count, self.slots.len())
    }

    pub fn extend(&mut self, trades: &[Trade]) {
        let free = self.slots.get_mut(self.count..).unwrap_or_default();
        let fitting = trades.len().min(free.len());
        for (slot, &trade) in free.iter_mut().zip(trades) {
            slot.write(trade.into());
        }
        self.count += trades.len();
        // The slots for the next batch are fetched while it is being found.
        for ahead in (0..fitting).step_by(2) {
            prefetch(free, fitting + ahead);
        }
    }
}
