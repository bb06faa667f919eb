//! What the test crates share. Each uses a part of it.
#![allow(dead_code)]

pub mod arbitrary;
pub mod c_api;
pub mod oracle;
pub mod random;
