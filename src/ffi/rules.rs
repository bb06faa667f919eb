//! The rules as C lays them out, in each of the sizes that the struct has had.

use super::args::check;
use super::guard::guarded;
use super::status::Status;
use crate::rules::Rules;
use std::mem::offset_of;

/// The flags, and the value of `set_up`. `header.h` has them for C.
pub(super) const ALLOW_SHORT: u64 = 1;
pub(super) const COMPOUND: u64 = 2;
const SET_UP: u64 = 0x4d50_5231;

/// What a plan may do, and what it pays. Start from MAX_PROFIT_RULES_INIT or from
/// max_profit_rules_init(), and then set what you need. Any call also takes NULL for those
/// defaults, which are long trades with no limits and no costs.
///
/// The rules combine, with these exceptions:
///  - Compounding takes no fee. Use fee_rate.
///  - A min_hold takes no trade limit.
///  - Compounding with shorts takes no trade limit. It is also refused by the table of regrets, by
///    max_profit_settled_at() and by streams.
///  - The u32 calls take only a whole-number fee, no fee_rate and no compounding.
///  - Only profits, trades and labels take a trade limit.
///  - Only those calls and max_profit_settled_at() take a min_gap or a min_hold.
#[repr(C)]
pub struct CRules {
    /// sizeof(max_profit_rules). It lets later versions add fields, while earlier sizes stay valid.
    pub struct_size: usize,
    /// The most round trips that a plan may make. 0 allows none. MAX_PROFIT_UNLIMITED allows any
    /// number, and so does every value from PTRDIFF_MAX up.
    pub max_trades: usize,
    /// The fewest bars from an exit to the next entry. Missing bars count too.
    /// 0 allows a reversal on one bar, 1 is the next bar, and 2 is a one-day cooldown.
    pub min_gap: usize,
    /// The cost of a round trip, in price units. It must be finite, and 0 or more.
    pub fee: f64,
    /// The cost of each buy and each sale, as a share of |price|. It must be from 0 to below 1.
    pub fee_rate: f64,
    /// 0, MAX_PROFIT_ALLOW_SHORT, MAX_PROFIT_COMPOUND, or both joined by |.
    pub flags: u64,
    /// The fewest bars from a trade's entry to its exit. Missing bars count too. 0 and 1 are no
    /// rule, and len or more allows no trade.
    pub min_hold: usize,
    /// The macro and the function set this mark, and you leave it alone. In a struct without it, a
    /// max_trades of 0 is taken for a field that was forgotten, and is refused.
    pub set_up: u64,
}

impl CRules {
    const DEFAULT: Self = Self {
        struct_size: size_of::<Self>(),
        max_trades: usize::MAX,
        min_gap: 0,
        fee: 0.0,
        fee_rate: 0.0,
        flags: 0,
        min_hold: 0,
        set_up: SET_UP,
    };

    /// The `struct_size` of version 1.0, of 1.3 and of 1.5.
    const SIZES: [usize; 3] = [
        offset_of!(Self, min_hold),
        offset_of!(Self, set_up),
        size_of::<Self>(),
    ];
}

/// Writes the defaults of MAX_PROFIT_RULES_INIT, for languages that cannot use a macro. Pass the
/// size of your struct in bytes. If rules is NULL, or if no struct from version 1.5 on has that
/// size, the call is refused and writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn max_profit_rules_init(rules: *mut CRules, size: usize) -> Status {
    guarded(|| {
        check(rules, 1)?;
        // This function came with 1.5. An earlier size is that of a binding with a wrong field type.
        if size != size_of::<CRules>() {
            return Err(Status::BAD_STRUCT_SIZE);
        }
        // SAFETY: the pointer is aligned, and the caller has `size` bytes there.
        unsafe { rules.write(CRules::DEFAULT) };
        Ok(())
    })
}

/// # Safety
/// Unless it is NULL or refused, `rules` points to as many bytes as its first field says.
#[inline]
pub unsafe fn read(rules: *const CRules) -> Result<Rules, Status> {
    if rules.is_null() {
        return Ok(Rules::new());
    }
    check(rules, 1)?;
    // SAFETY: every version of the struct starts with its size.
    let size = unsafe { (*rules).struct_size };
    if !CRules::SIZES.contains(&size) {
        return Err(Status::BAD_STRUCT_SIZE);
    }
    // An earlier struct gets the defaults of the fields that it lacks.
    let mut given = CRules::DEFAULT;
    // SAFETY: each field is read by itself, and only if the struct's size covers it.
    unsafe {
        given.max_trades = (*rules).max_trades;
        given.min_gap = (*rules).min_gap;
        given.fee = (*rules).fee;
        given.fee_rate = (*rules).fee_rate;
        given.flags = (*rules).flags;
        if size > offset_of!(CRules, min_hold) {
            given.min_hold = (*rules).min_hold;
        }
        if size > offset_of!(CRules, set_up) && given.max_trades == 0 {
            given.set_up = (*rules).set_up;
        }
    }
    if given.set_up != SET_UP {
        return Err(Status::BAD_STRUCT_SIZE);
    }
    if given.flags & !(ALLOW_SHORT | COMPOUND) != 0 {
        return Err(Status::UNKNOWN_FLAG);
    }
    Ok(Rules::new()
        .max_trades(given.max_trades)
        .min_gap(given.min_gap)
        .min_hold(given.min_hold)
        .fee(given.fee)
        .fee_rate(given.fee_rate)
        .allow_short(given.flags & ALLOW_SHORT != 0)
        .compound(given.flags & COMPOUND != 0))
}
