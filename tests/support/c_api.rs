//! The C entry points, declared as a foreign caller would.
#![allow(unsafe_code)]

use super::oracle::Spec;
use max_profit::Trade;

pub const OK: i32 = 0;
pub const SHORT_BUFFER: i32 = 13;
pub const NO_MEMORY: i32 = 15;
pub const INTERNAL_ERROR: i32 = 16;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CRules {
    pub struct_size: usize,
    pub max_trades: usize,
    pub min_gap: usize,
    pub fee: f64,
    pub fee_rate: f64,
    pub flags: u64,
}

impl From<Spec> for CRules {
    fn from(spec: Spec) -> Self {
        Self {
            struct_size: size_of::<Self>(),
            max_trades: spec.limit,
            min_gap: spec.gap,
            fee: spec.fee,
            fee_rate: spec.rate,
            flags: u64::from(spec.shorts) + 2 * u64::from(spec.compound),
        }
    }
}

type ProfitCall<P, T> = unsafe extern "C" fn(*const P, usize, *const CRules, *mut T) -> i32;
type TradesCall<P> =
    unsafe extern "C" fn(*const P, usize, *const CRules, *mut Trade, usize, *mut usize) -> i32;

unsafe extern "C" {
    pub fn max_profit(prices: *const u32, len: usize) -> u64;
    pub fn max_profit_positions(
        trades: *const Trade,
        count: usize,
        positions: *mut i8,
        len: usize,
    ) -> i32;
    fn max_profit_u32(
        prices: *const u32,
        len: usize,
        rules: *const CRules,
        profit: *mut u64,
    ) -> i32;
    fn max_profit_f64(
        prices: *const f64,
        len: usize,
        rules: *const CRules,
        profit: *mut f64,
    ) -> i32;
    fn max_profit_trades_u32(
        prices: *const u32,
        len: usize,
        rules: *const CRules,
        trades: *mut Trade,
        capacity: usize,
        count: *mut usize,
    ) -> i32;
    fn max_profit_trades_f64(
        prices: *const f64,
        len: usize,
        rules: *const CRules,
        trades: *mut Trade,
        capacity: usize,
        count: *mut usize,
    ) -> i32;
}

/// What outputs hold before a call, to show that a failure leaves them alone.
pub const UNTOUCHED: Trade = Trade {
    entry: 7,
    exit: 7,
    side: 7,
};

/// The two calls for a type of price. Each asserts that a failure writes nothing.
pub trait Calls: Sized {
    type Profit: From<u8> + PartialEq;
    const PROFIT: ProfitCall<Self, Self::Profit>;
    const TRADES: TradesCall<Self>;

    fn profit(prices: &[Self], rules: &CRules) -> Result<Self::Profit, i32> {
        let mut profit = 7.into();
        // SAFETY: every pointer comes from a reference.
        let status = unsafe { Self::PROFIT(prices.as_ptr(), prices.len(), rules, &mut profit) };
        assert!(status == OK || profit == 7.into());
        if status == OK {
            Ok(profit)
        } else {
            Err(status)
        }
    }

    /// The number of trades, whether or not they fit `slots`.
    fn trades(prices: &[Self], rules: &CRules, slots: &mut [Trade]) -> Result<usize, i32> {
        let (mut count, capacity) = (usize::MAX, slots.len());
        slots.fill(UNTOUCHED);
        // SAFETY: every pointer comes from a reference.
        let status = unsafe {
            Self::TRADES(
                prices.as_ptr(),
                prices.len(),
                rules,
                slots.as_mut_ptr(),
                capacity,
                &mut count,
            )
        };
        let answered = status == OK || status == SHORT_BUFFER;
        let written = if answered { count.min(capacity) } else { 0 };
        assert!(slots[written..].iter().all(|slot| *slot == UNTOUCHED));
        assert_eq!(
            (count != usize::MAX, count <= capacity),
            (answered, status == OK)
        );
        if answered { Ok(count) } else { Err(status) }
    }
}

impl Calls for u32 {
    type Profit = u64;
    const PROFIT: ProfitCall<u32, u64> = max_profit_u32;
    const TRADES: TradesCall<u32> = max_profit_trades_u32;
}

impl Calls for f64 {
    type Profit = f64;
    const PROFIT: ProfitCall<f64, f64> = max_profit_f64;
    const TRADES: TradesCall<f64> = max_profit_trades_f64;
}
