//! Turns C's pointers into Rust values, refusing those that visibly cannot be valid.

use super::Status;
use std::mem::MaybeUninit;
use std::slice;

/// Checks a pointer to `len` items, where `len` is not 0.
#[inline]
pub fn check<T>(items: *const T, len: usize) -> Result<(), Status> {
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

impl Answer<usize> {
    /// Sets the number of items that an output needs, and refuses one that is over its capacity.
    pub fn set_count(self, count: usize, capacity: usize) -> Result<(), Status> {
        self.set(count);
        (count <= capacity)
            .then_some(())
            .ok_or(Status::SHORT_BUFFER)
    }
}
