//! The account of a run as C lays it out.

use super::args::check;
use super::rules::ALLOW_SHORT;
use super::status::Status;
use crate::run::Account;

/// `header.h` has this flag for C.
const REPLACE_FEES: u64 = 4;

/// The cash that a run started with, and how it is to be graded. Start from
/// MAX_PROFIT_ACCOUNT_INIT, and set at least the cash.
#[repr(C)]
pub struct CAccount {
    /// sizeof(max_profit_account). It lets later versions add fields.
    pub struct_size: usize,
    /// The wealth at the start, in the money of the prices. It must be finite, and above 0.
    pub cash: f64,
    /// With MAX_PROFIT_REPLACE_FEES, the cost of each fill as a share of its value, from 0 to
    /// below 1. Without that flag, it must be 0.
    pub fee_rate: f64,
    /// The bars at the start on which the strategy could not trade yet. They are left out of the
    /// ceilings and the best entries, up to an asset's first fill at most.
    pub warm_up: usize,
    /// 0, MAX_PROFIT_ALLOW_SHORT, MAX_PROFIT_REPLACE_FEES, or both joined by |. The first lets the
    /// ceilings sell an asset short even if the run did not.
    pub flags: u64,
}

/// # Safety
/// Unless it is refused, `account` points to as many bytes as its first field says.
pub unsafe fn read(account: *const CAccount) -> Result<Account, Status> {
    check(account, 1)?;
    // SAFETY: every version of the struct starts with its size.
    if unsafe { (*account).struct_size } != size_of::<CAccount>() {
        return Err(Status::BAD_STRUCT_SIZE);
    }
    // SAFETY: its size covers the whole struct.
    let given = unsafe { account.read() };
    if given.flags & !(ALLOW_SHORT | REPLACE_FEES) != 0 {
        return Err(Status::UNKNOWN_FLAG);
    }
    let account = Account::new(given.cash)
        .warm_up(given.warm_up)
        .allow_short(given.flags & ALLOW_SHORT != 0);
    if given.flags & REPLACE_FEES != 0 {
        Ok(account.fee_rate(given.fee_rate))
    } else if given.fee_rate == 0.0 {
        Ok(account)
    } else {
        Err(Status::CONFLICTING_RULES)
    }
}
