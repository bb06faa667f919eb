//! Turns the outcome of a call into a status, even if it panics.

use super::status::Status;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Keeps a panic, which would be a bug here, from aborting the caller's process.
pub fn guarded(call: impl FnOnce() -> Result<(), Status>) -> Status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.err().unwrap_or(Status::OK),
        Err(_) => Status::INTERNAL_ERROR,
    }
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guarded(|| panic!("a bug")), Status::INTERNAL_ERROR);
}
