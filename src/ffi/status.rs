//! The status codes. Their numbers never change.

use crate::error::Error;
use std::ffi::CStr;

/// What a call returns: 32 bits wide, and 0 for success. The numbers never change,
/// but later versions may add more. max_profit_status_message() describes any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
#[allow(non_camel_case_types, clippy::upper_case_acronyms)] // The header adds MAX_PROFIT_.
pub enum Status {
    /// Success.
    OK = 0,
    /// An output or an account is NULL, or an array is NULL while its length is not 0.
    NULL_POINTER = 1,
    /// A pointer is not aligned for its type.
    MISALIGNED = 2,
    /// A length, count or capacity spans more than PTRDIFF_MAX bytes.
    BAD_LENGTH = 3,
    /// The rules were not set up. Their struct_size is unknown, or they lack the mark set_up and
    /// have a max_trades of 0. Or the struct_size of an account is unknown.
    BAD_STRUCT_SIZE = 4,
    /// flags has a bit that this version does not know, or that does not belong there.
    UNKNOWN_FLAG = 5,
    /// fee is negative, infinite or NaN.
    BAD_FEE = 6,
    /// fee_rate is not from 0 to below 1.
    BAD_FEE_RATE = 7,
    /// A u32 call got a fractional fee, a fee_rate or compounding.
    NEEDS_F64 = 8,
    /// Two rules do not combine, or the call does not take compounding with shorts. The comment
    /// on max_profit_rules lists the cases. Or an account has a fee_rate without its flag.
    CONFLICTING_RULES = 9,
    /// A price is infinite. max_profit_check() finds the bar of this fault and of the next.
    INFINITE_PRICE = 10,
    /// A price is zero or negative when compounding.
    NON_POSITIVE_PRICE = 11,
    /// The profit does not fit a uint64_t, or a finite double. Or an amount of a run, or a price of a
    /// surrogate, does not.
    OVERFLOW = 12,
    /// The trades need more than capacity slots. The call has set its count to how many.
    SHORT_BUFFER = 13,
    /// Trades overlap, run backwards, end past the last bar or have an unknown side.
    BAD_TRADES = 14,
    /// Working memory could not be allocated.
    NO_MEMORY = 15,
    /// A bug in the library, stopped before it reached the caller. No input is known to cause it.
    INTERNAL_ERROR = 16,
    /// A bid is above the ask of its own bar, as when the two arrays are swapped.
    /// max_profit_check() finds the bar.
    CROSSED_QUOTE = 17,
    /// The call does not take a trade limit, a min_gap above 0 or a min_hold above 1, and got one.
    UNSUPPORTED_RULES = 18,
    /// A stream was not initialised, as when it was zeroed instead.
    BAD_STREAM = 19,
    /// A position is NaN, outside -1 to 1, or a fraction when compounding. In a summary, it may also
    /// be a short while shorts are off, or a move with no price. max_profit_check() finds the bar.
    BAD_POSITION = 20,
    /// A fill breaks a rule of max_profit_fill. max_profit_check_fills() says which fill it is.
    BAD_FILL = 21,
    /// The cash of an account is not finite, or not above 0.
    BAD_CASH = 22,
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        of(error).0
    }
}

const fn of(error: Error) -> (Status, &'static CStr) {
    let status = match error {
        Error::BadFee => Status::BAD_FEE,
        Error::BadFeeRate => Status::BAD_FEE_RATE,
        Error::NeedsF64 => Status::NEEDS_F64,
        Error::ConflictingRules => Status::CONFLICTING_RULES,
        Error::InfinitePrice => Status::INFINITE_PRICE,
        Error::NonPositivePrice => Status::NON_POSITIVE_PRICE,
        Error::Overflow => Status::OVERFLOW,
        Error::BadTrades => Status::BAD_TRADES,
        Error::NoMemory => Status::NO_MEMORY,
        Error::CrossedQuote => Status::CROSSED_QUOTE,
        Error::UnsupportedRules => Status::UNSUPPORTED_RULES,
        Error::BadPosition => Status::BAD_POSITION,
        Error::BadFill => Status::BAD_FILL,
        Error::BadCash => Status::BAD_CASH,
        // C passes one length for all arrays, so it never meets this.
        Error::UnequalLengths => Status::BAD_LENGTH,
    };
    (status, error.message())
}

#[rustfmt::skip]
const MESSAGES: &[(Status, &CStr)] = &[
    (Status::OK, c"success"),
    (Status::NULL_POINTER, c"a pointer is NULL: pass every output, any account, and every array whose length is not 0"),
    (Status::MISALIGNED, c"a pointer is misaligned: copy the data to memory aligned for its type"),
    (Status::BAD_LENGTH, c"no array can be that long: pass a count of elements, and no negative number"),
    (Status::BAD_STRUCT_SIZE, c"the rules are not set up: their struct_size is unknown, or their max_trades was left at 0. Start from max_profit_rules_init() or MAX_PROFIT_RULES_INIT, with a header no newer than the library. In an account, set struct_size to its sizeof"),
    (Status::UNKNOWN_FLAG, c"flags has an unknown bit: rules take only MAX_PROFIT_ALLOW_SHORT and MAX_PROFIT_COMPOUND, an account only MAX_PROFIT_ALLOW_SHORT and MAX_PROFIT_REPLACE_FEES, and a surrogate only MAX_PROFIT_COMPOUND"),
    (Status::SHORT_BUFFER, c"the trades do not fit: call again with a capacity of at least the count that this call has set"),
    (Status::INTERNAL_ERROR, c"a bug in max_profit: please report it with the input"),
    (Status::BAD_STREAM, c"the stream is not initialised: call max_profit_stream_init() on it first"),
    of(Error::BadFee),
    of(Error::BadFeeRate),
    of(Error::NeedsF64),
    of(Error::ConflictingRules),
    of(Error::InfinitePrice),
    of(Error::NonPositivePrice),
    of(Error::Overflow),
    of(Error::BadTrades),
    of(Error::NoMemory),
    of(Error::CrossedQuote),
    of(Error::UnsupportedRules),
    of(Error::BadPosition),
    of(Error::BadFill),
    of(Error::BadCash),
];

/// Takes a number, since C may pass one that is no `Status`.
pub fn message(number: i32) -> &'static CStr {
    let known = MESSAGES.iter().find(|(status, _)| *status as i32 == number);
    known.map_or(
        c"unknown status: pass a value that a max_profit call returned",
        |(_, message)| message,
    )
}
