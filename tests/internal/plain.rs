//! The plain call on every back end.

use super::fenced::Fenced;
use super::support::oracle::{FREE, as_doubles};
use super::support::random::{EDGE_TICKS, Random};
use crate::arch::Backend;
use crate::shortcut::rises;

fn naive(prices: &[u32]) -> u64 {
    let mut total = 0;
    for day in 1..prices.len() {
        if prices[day] > prices[day - 1] {
            total += u64::from(prices[day] - prices[day - 1]);
        }
    }
    total
}

fn check(prices: &[u32], expected: u64) {
    for backend in Backend::all() {
        let found = rises::ticks(|| backend, prices);
        assert_eq!(
            found,
            Some(expected),
            "{backend:?}, {} prices",
            prices.len()
        );
    }
}

#[test]
fn every_small_series_matches_an_exhaustive_search() {
    let values = [0, 1, 1 << 31, u32::MAX];
    for len in 0..=6 {
        for code in 0..1_usize << (2 * len) {
            let mut prices: Vec<u32> = (0..len).map(|day| values[code >> (2 * day) & 3]).collect();
            let best = FREE.best(&as_doubles(&prices)).0 as u64;
            check(&prices, best);
            // A flat end takes the same series past the short path, to the back end's own.
            prices.resize(20, prices.last().copied().unwrap_or(0));
            check(&prices, best);
        }
    }
}

#[test]
fn every_length_and_offset_beside_an_unreadable_page() {
    let (mut random, mut memory) = (Random(1), Fenced::new());
    for len in 0..=200 {
        for offset in 0..16 {
            let edges: Vec<u32> = (0..len).map(|_| random.pick(&EDGE_TICKS)).collect();
            let rising: Vec<u32> = (0..len as u32).map(|day| day * day).collect();
            for prices in [edges, rising, random.ticks(len)] {
                memory.at_both_ends(&prices, offset, |copy| check(copy, naive(&prices)));
            }
        }
    }
}

#[test]
fn long_series_match_a_naive_loop() {
    let mut random = Random(2);
    for len in [30_000, (1 << 22) - 1, (1 << 22) + 37] {
        let prices: Vec<u32> = (0..len).map(|_| random.bits()).collect();
        check(&prices, naive(&prices));
    }
}

#[test]
fn totals_pass_32_bits() {
    check(&[0, u32::MAX, 0, u32::MAX], 8_589_934_590);
    check(&[0, u32::MAX].repeat(50_000), 50_000 * u64::from(u32::MAX));
}
