//! The status codes. Their numbers never change.

use crate::Error;
use std::ffi::CStr;

/// What a call returns: 32 bits wide, and 0 for success. The numbers never change,
/// but later versions may add more. max_profit_status_message() describes any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[allow(non_camel_case_types, clippy::upper_case_acronyms)] // The header adds MAX_PROFIT_.
pub enum Status {
    /// Success.
    OK = 0,
    /// An output is NULL, or an array is NULL while its length is not 0.
    NULL_POINTER = 1,
    /// A pointer is not aligned for its type.
    MISALIGNED = 2,
    /// A length, count or capacity spans more than PTRDIFF_MAX bytes.
    BAD_LENGTH = 3,
    /// struct_size is wrong, as in a zeroed struct.
    BAD_STRUCT_SIZE = 4,
    /// flags has a bit that this version does not know.
    UNKNOWN_FLAG = 5,
    /// fee is negative, infinite or NaN.
    BAD_FEE = 6,
    /// fee_rate is not from 0 to below 1.
    BAD_FEE_RATE = 7,
    /// A u32 call got a fractional fee, a fee_rate or compounding.
    NEEDS_F64 = 8,
    /// Compounding came with a fee or shorts.
    CONFLICTING_RULES = 9,
    /// A price is infinite.
    INFINITE_PRICE = 10,
    /// A price is zero or negative when compounding.
    NON_POSITIVE_PRICE = 11,
    /// The profit does not fit a uint64_t, or a finite double.
    OVERFLOW = 12,
    /// The trades need more than capacity slots. *count says how many.
    SHORT_BUFFER = 13,
    /// Trades overlap, run backwards, end past the last bar or have an unknown side.
    BAD_TRADES = 14,
    /// Working memory could not be allocated.
    NO_MEMORY = 15,
    /// A bug in the library, stopped before it reached the caller. No input is known to cause it.
    INTERNAL_ERROR = 16,
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::BadFee => Self::BAD_FEE,
            Error::BadFeeRate => Self::BAD_FEE_RATE,
            Error::NeedsF64 => Self::NEEDS_F64,
            Error::ConflictingRules => Self::CONFLICTING_RULES,
            Error::InfinitePrice => Self::INFINITE_PRICE,
            Error::NonPositivePrice => Self::NON_POSITIVE_PRICE,
            Error::Overflow => Self::OVERFLOW,
            Error::BadTrades => Self::BAD_TRADES,
            Error::NoMemory => Self::NO_MEMORY,
        }
    }
}

/// Takes a number, since C may pass one that is no `Status`.
pub fn message(status: i32) -> &'static CStr {
    match status {
        0 => c"success",
        1 => c"a pointer is NULL: pass every output, and every array whose length is not 0",
        2 => c"a pointer is misaligned: copy the data to memory aligned for its type",
        3 => c"no array can be that long: pass a count of elements, and no negative number",
        4 => c"struct_size is wrong: start from MAX_PROFIT_RULES_INIT, with a header no newer than the library",
        5 => c"flags has an unknown bit: use only MAX_PROFIT_ALLOW_SHORT and MAX_PROFIT_COMPOUND",
        6 => Error::BadFee.message(),
        7 => Error::BadFeeRate.message(),
        8 => Error::NeedsF64.message(),
        9 => Error::ConflictingRules.message(),
        10 => Error::InfinitePrice.message(),
        11 => Error::NonPositivePrice.message(),
        12 => Error::Overflow.message(),
        13 => c"the trades do not fit: call again with a capacity of at least *count",
        14 => Error::BadTrades.message(),
        15 => Error::NoMemory.message(),
        16 => c"a bug in max_profit: please report it with the input",
        _ => c"unknown status: pass a value that a max_profit call returned",
    }
}
