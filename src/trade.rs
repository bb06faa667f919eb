//! Trades, and the positions that they hold.

use crate::error::Error;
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

/// Writes what `trades` hold after each bar, if they are a plan over those bars.
pub(crate) fn write_positions(
    trades: &[Trade],
    positions: &mut [impl Slot<i8>],
) -> Result<(), Error> {
    let mut free_from = 0;
    for &Trade { entry, exit, side } in trades {
        let in_order = free_from <= entry && entry < exit && exit < positions.len();
        if !in_order || !matches!(side, Trade::LONG | Trade::SHORT) {
            return Err(Error::BadTrades);
        }
        free_from = exit;
    }
    fill_positions(positions, |emit| {
        emit(trades);
        Ok(())
    })
}

/// Writes what is held after each bar, by the plan that `find` emits.
pub(crate) fn fill_positions(
    positions: &mut [impl Slot<i8>],
    find: impl FnOnce(Sink) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut written = 0;
    find(&mut |trades| {
        let end = trades.last().map_or(written, |last| last.exit);
        positions[written..end].fill(Slot::of(0));
        for trade in trades {
            positions[trade.entry..trade.exit].fill(Slot::of(trade.side as i8));
        }
        written = end;
    })?;
    positions[written..].fill(Slot::of(0));
    Ok(())
}
