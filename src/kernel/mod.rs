//! The fast paths. Each answers a special case of what `solver` defines.

pub mod extent;
pub mod fee;
pub mod growth;
pub mod one_trade;
pub mod rises;
pub mod runs;
mod stretches;
