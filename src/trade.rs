//! Trades, and the positions that they hold.

use crate::Error;
use crate::slot::Slot;

/// One round trip, at the prices of two bars. Bars count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Trade {
    /// The bar on which the position opens.
    pub entry: usize,
    /// The later bar on which it closes.
    pub exit: usize,
    /// 1 for long (buy, then sell), -1 for short (sell, then buy).
    pub side: i32,
}

/// Takes trades in time order, some at a time.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(&[Trade]);

impl Trade {
    pub(crate) const LONG: i32 = 1;
    pub(crate) const SHORT: i32 = -1;
    pub(crate) const NONE: Self = Self {
        entry: 0,
        exit: 0,
        side: 0,
    };
}

/// Trades that are known to be a plan over `len` bars.
pub(crate) struct Checked<'a>(&'a [Trade]);

impl<'a> Checked<'a> {
    pub(crate) fn new(trades: &'a [Trade], len: usize) -> Result<Self, Error> {
        let mut free_from = 0;
        for &Trade { entry, exit, side } in trades {
            let in_order = free_from <= entry && entry < exit && exit < len;
            if !in_order || !matches!(side, Trade::LONG | Trade::SHORT) {
                return Err(Error::BadTrades);
            }
            free_from = exit;
        }
        Ok(Self(trades))
    }

    /// Writes what is held after each of the `len` bars.
    pub(crate) fn write_positions<T: Slot<i8>>(&self, positions: &mut [T]) {
        positions.fill(T::of(0));
        for trade in self.0 {
            positions[trade.entry..trade.exit].fill(T::of(trade.side as i8));
        }
    }
}
