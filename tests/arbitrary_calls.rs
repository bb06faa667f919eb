//! The fuzz target's checks, on seeded bytes.

mod support;

use support::{arbitrary, random::Random};

#[test]
fn seeded_bytes() {
    let mut random = Random(17);
    for case in 0..30_000 {
        let bytes: Vec<u8> = (0..case % 150).map(|_| random.bits() as u8).collect();
        arbitrary::check(&bytes);
    }
}

#[test]
fn a_limit_with_shorts_on_gains_that_round_alike() {
    arbitrary::check(include_bytes!("fuzz/rounded_ties.bin"));
}
