//! Turns C's pointers into Rust values, refusing those that visibly cannot be valid.

use super::Status;
use crate::rules::Rules;
use std::mem::{MaybeUninit, offset_of};
use std::slice;

/// The flags, which `header.h` defines for C.
const ALLOW_SHORT: u64 = 1;
const COMPOUND: u64 = 2;

/// What a plan may do, and what it pays. Start from MAX_PROFIT_RULES_INIT and set what
/// you need; a zeroed struct is refused. The rules combine, with these exceptions:
///  - Compounding takes no fee. With shorts it takes no trade limit, regret table, settled_at
///    or stream.
///  - A min_hold takes no trade limit.
///  - The u32 calls take only a whole-number fee, and no fee_rate or compounding.
///  - Only profits, trades and labels take a trade limit, a min_gap or a min_hold.
#[repr(C)]
pub struct CRules {
    /// sizeof(max_profit_rules), so that versions can add fields. Earlier sizes stay valid.
    pub struct_size: usize,
    /// The most round trips. 0 allows none, MAX_PROFIT_UNLIMITED any number.
    pub max_trades: usize,
    /// The fewest bars from an exit to the next entry, missing bars included.
    /// 0 allows a reversal on one bar, 1 is the next bar, 2 is a one-day cooldown.
    pub min_gap: usize,
    /// The cost of a round trip, in price units. Finite, and 0 or more.
    pub fee: f64,
    /// The cost of each buy and each sell, as a share of |price|. From 0 to below 1.
    pub fee_rate: f64,
    /// 0, MAX_PROFIT_ALLOW_SHORT, MAX_PROFIT_COMPOUND, or both joined by |.
    pub flags: u64,
    /// The fewest bars from a trade's entry to its exit, missing bars included. 0 and 1 are no
    /// rule, and len or more allows no trade. Time stays O(len). It adds up to 32 bytes of working
    /// memory for each bar of the hold, counted up to len, to the figures of each call.
    pub min_hold: usize,
}

/// The `struct_size` of versions 1.0 to 1.2.
const BEFORE_MIN_HOLD: usize = offset_of!(CRules, min_hold);

/// Checks a pointer to `len` items, where `len` is not 0.
#[inline]
fn check<T>(items: *const T, len: usize) -> Result<(), Status> {
    if items.is_null() {
        Err(Status::NULL_POINTER)
    } else if !items.is_aligned() {
        Err(Status::MISALIGNED)
    } else if len > isize::MAX as usize / size_of::<T>() {
        Err(Status::BAD_LENGTH)
    } else {
        Ok(())
    }
}

/// # Safety
/// Unless they are refused, `len` items can be read and do not change during `'a`.
#[inline]
pub unsafe fn input<'a, T>(items: *const T, len: usize) -> Result<&'a [T], Status> {
    if len == 0 {
        return Ok(&[]);
    }
    check(items, len)?;
    // SAFETY: not NULL, aligned and of a possible length; the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(items, len) })
}

/// The bid and the ask.
///
/// # Safety
/// As for `input`.
pub unsafe fn quotes<'a, T>([bid, ask]: [*const T; 2], len: usize) -> Result<[&'a [T]; 2], Status> {
    // SAFETY: the caller's promise.
    unsafe { Ok([input(bid, len)?, input(ask, len)?]) }
}

/// # Safety
/// Unless they are refused, `len` items can be written and nothing else uses them during `'a`.
pub unsafe fn output<'a, T>(items: *mut T, len: usize) -> Result<&'a mut [MaybeUninit<T>], Status> {
    if len == 0 {
        return Ok(&mut []);
    }
    check(items, len)?;
    // SAFETY: as in `input`, and the items need not be initialised.
    Ok(unsafe { slice::from_raw_parts_mut(items.cast(), len) })
}

/// A checked place for one result. It borrows nothing, so it may be one of the inputs.
pub struct Answer<T>(*mut T);

impl<T> Answer<T> {
    /// # Safety
    /// Unless it is refused, `place` can be written until the answer is set.
    pub unsafe fn new(place: *mut T) -> Result<Self, Status> {
        check(place, 1).map(|()| Self(place))
    }

    pub fn set(self, value: T) {
        // SAFETY: `new` checked the pointer, and its caller promised the rest.
        unsafe { self.0.write(value) }
    }
}

/// # Safety
/// Unless it is NULL or refused, `rules` points to as many bytes as its first field says.
pub unsafe fn rules(rules: *const CRules) -> Result<Rules, Status> {
    if rules.is_null() {
        return Ok(Rules::new());
    }
    check(rules, 1)?;
    // SAFETY: every version of the struct starts with its size.
    let min_hold = match unsafe { (*rules).struct_size } {
        BEFORE_MIN_HOLD => 0,
        // SAFETY: the struct is aligned and has just said that it is whole.
        size if size == size_of::<CRules>() => unsafe { (*rules).min_hold },
        _ => return Err(Status::BAD_STRUCT_SIZE),
    };
    // SAFETY: both sizes have this field.
    let flags = unsafe { (*rules).flags };
    if flags & !(ALLOW_SHORT | COMPOUND) != 0 {
        return Err(Status::UNKNOWN_FLAG);
    }
    // SAFETY: and these. The struct is never read as a whole.
    let rules = unsafe {
        Rules::new()
            .max_trades((*rules).max_trades)
            .min_gap((*rules).min_gap)
            .fee((*rules).fee)
            .fee_rate((*rules).fee_rate)
    };
    Ok(rules
        .min_hold(min_hold)
        .allow_short(flags & ALLOW_SHORT != 0)
        .compound(flags & COMPOUND != 0))
}
