//! What the test crates share. Each uses a part of it.
#![allow(dead_code)]

pub mod all_in;
pub mod arbitrary;
pub mod arbitrary_runs;
pub mod arbitrary_strategies;
pub mod bytes;
pub mod c_api;
pub mod c_runs;
pub mod oracle;
pub mod random;
