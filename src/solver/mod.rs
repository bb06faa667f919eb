//! The exact solvers, one file per algorithm. `sweep` and `limit` answer every
//! problem between them, and are the definition that all else is tested against.

pub mod limit;
pub mod merge;
pub mod single;
mod splice;
pub mod stack;
pub mod sweep;

use crate::error::{Error, no_memory};
use crate::pricing::Pricing;

/// A series and the rules that it is traded under, bar the trade limit.
#[derive(Clone, Copy)]
pub struct Problem<'a, P: Pricing> {
    pub prices: &'a [P::Price],
    pub pricing: P,
    /// At most the number of prices.
    pub gap: usize,
    pub shorts: bool,
}

/// `vec![value; len]` that reports failure instead of aborting.
fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(no_memory)?;
    items.resize(len, value);
    Ok(items)
}
