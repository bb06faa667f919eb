//! Tests that need the crate's insides, above all a choice of back end.
//! `src/lib.rs` includes them as its unit tests.

mod fast_paths;
mod fenced;
mod plain;
mod properties;
mod search;
#[path = "../support/mod.rs"]
mod support;

use crate::arch::Backend;
use crate::{Error, Trade, solve};
use support::oracle::{Spec, both};

/// The profit and trades on one back end.
fn on_ticks(backend: Backend, prices: &[u32], spec: Spec) -> (u64, Vec<Trade>) {
    let mut trades = Vec::new();
    solve::trades_u32(backend, prices, &spec.rules(), |trade| trades.push(trade)).unwrap();
    (
        solve::profit_u32(backend, prices, &spec.rules()).unwrap(),
        trades,
    )
}

fn on_quotes(backend: Backend, prices: &[f64], spec: Spec) -> Result<(f64, Vec<Trade>), Error> {
    let mut trades = Vec::new();
    let found = solve::trades_f64(backend, prices, &spec.rules(), |trade| trades.push(trade));
    assert!(found.is_ok() || trades.is_empty());
    both(
        solve::profit_f64(backend, prices, &spec.rules()),
        found.map(|()| trades),
    )
}

/// CI sets `EXPECTED_BACKENDS` under emulation, to show that the intended paths ran.
#[test]
fn the_back_ends_are_those_expected() {
    let all = Backend::all();
    let names: Vec<_> = all
        .iter()
        .map(|backend| backend.name().to_str().unwrap())
        .collect();
    assert_eq!(
        (names[0], names[names.len() - 1]),
        (crate::backend(), "portable")
    );
    if let Ok(expected) = std::env::var("EXPECTED_BACKENDS") {
        assert_eq!(names.join(" "), expected);
    }
}
