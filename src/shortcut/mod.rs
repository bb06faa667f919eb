//! Profits that can be had without finding the trades, and so faster.
//!
//! They take prices that have not been checked, and decline a bad price or too large a profit.

pub mod exits;
pub mod one_trade;
pub mod rises;
