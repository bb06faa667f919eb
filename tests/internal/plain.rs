//! The plain sums on every back end. CI also runs this file under an emulator of AVX-512.

use super::fenced::Fenced;
use super::support::oracle::{FREE, as_doubles};
use super::support::random::{EDGE_TICKS, Random};
use crate::arch::Backend;
use crate::shortcut::rises::{self, DOUBLE_BLOCK, PARTS, SUMS, TINY, TURN, UNCACHED};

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
            prices.resize(TINY + 4, prices.last().copied().unwrap_or(0));
            check(&prices, best);
        }
    }
}

#[test]
fn every_length_and_offset_beside_an_unreadable_page() {
    let (mut random, mut memory) = (Random(1), Fenced::new());
    for len in 0..=7 * TURN {
        for offset in 0..TURN / 2 {
            let edges: Vec<u32> = (0..len).map(|_| random.pick(&EDGE_TICKS)).collect();
            let rising: Vec<u32> = (0..len as u32).map(|day| day * day).collect();
            for prices in [edges, rising, random.ticks(len)] {
                memory.at_both_ends(&prices, offset, |copy| check(copy, naive(&prices)));
            }
        }
    }
}

#[test]
fn every_rest_after_the_parts_beside_an_unreadable_page() {
    let (mut random, mut memory) = (Random(2), Fenced::new());
    let ticks: Vec<u32> = (0..2 * UNCACHED).map(|_| random.bits()).collect();
    for len in UNCACHED - 1..=UNCACHED + PARTS * TURN + 1 {
        let prices = &ticks[random.below(UNCACHED / 2)..][..len];
        let expected = naive(prices);
        memory.at_both_ends(prices, random.below(TURN / 2), |copy| check(copy, expected));
    }
}

/// A sum of doubles, after checking that every back end gives the same.
fn sum_of_doubles(prices: &[f64]) -> Option<f64> {
    let best = rises::doubles(Backend::best(), prices);
    for backend in Backend::all() {
        let found = rises::doubles(backend, prices);
        assert_eq!(found, best, "{backend:?}, {} prices", prices.len());
    }
    best
}

#[test]
fn doubles_round_alike_on_every_back_end() {
    let (mut random, mut memory) = (Random(3), Fenced::new());
    for len in (0..=5 * SUMS).chain(DOUBLE_BLOCK..=DOUBLE_BLOCK + SUMS + 2) {
        let ticks: Vec<u32> = (0..len).map(|_| random.bits()).collect();
        let expected = naive(&ticks) as f64;
        assert_eq!(sum_of_doubles(&as_doubles(&ticks)), Some(expected));
        let thirds: Vec<f64> = ticks.iter().map(|&tick| f64::from(tick) / 3.0).collect();
        memory.at_both_ends(&thirds, 0, |copy| {
            assert!((3.0 * sum_of_doubles(copy).unwrap() - expected).abs() <= 1e-12 * expected);
        });
    }
}

#[test]
fn doubles_decline_a_price_that_is_not_finite_on_any_bar() {
    for bar in 0..3 * SUMS {
        for odd in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let mut prices = [1.0; 3 * SUMS];
            prices[bar] = odd;
            assert_eq!(sum_of_doubles(&prices), None, "{odd} on bar {bar}");
        }
    }
}

#[test]
fn totals_pass_32_bits() {
    check(&[0, u32::MAX, 0, u32::MAX], 8_589_934_590);
    check(&[0, u32::MAX].repeat(50_000), 50_000 * u64::from(u32::MAX));
}
