//! Tests that need the crate's insides, above all a choice of back end.
//! `src/lib.rs` includes them as its unit tests.

mod all_in;
mod back_ends;
mod engine;
mod fenced;
mod frontier;
mod grade;
mod hold;
mod plain;
mod properties;
mod regrets;
mod run;
mod search;
mod settled;
mod spaced;
mod stream;
#[path = "../support/mod.rs"]
mod support;
mod surrogate;

use crate::arch::Backend;
use crate::call::{Call, OnDoubles};
use crate::{Error, Trade};
use support::oracle::{Bars, Spec, both, held};

/// The profit and trades on one back end.
fn on_ticks(backend: Backend, prices: &[u32], spec: Spec) -> (u64, Vec<Trade>) {
    let (call, mut trades) = (
        Call::on_ticks(backend, prices, &spec.rules()).unwrap(),
        Vec::new(),
    );
    call.trades(&mut |more| trades.extend(more)).unwrap();
    (call.profit().unwrap(), trades)
}

/// As `on_ticks`, after checking that the labels are those of the trades.
fn on_doubles(
    backend: Backend,
    prices: &impl Bars,
    spec: Spec,
) -> Result<(f64, Vec<Trade>), Error> {
    let rules = &spec.rules();
    let call = OnDoubles::new(backend, prices.bid(), prices.ask(), rules);
    let (mut trades, mut labels) = (Vec::new(), vec![7_i8; prices.bid().len()]);
    let found = call.trades(&mut |more| trades.extend(more));
    assert_eq!(call.labels(&mut labels), found);
    if found.is_ok() {
        assert_eq!(
            labels,
            held(&trades, labels.len()),
            "{backend:?} {spec:?} {prices:?}"
        );
    } else {
        assert!(trades.is_empty() && labels.iter().all(|&label| label == 7));
    }
    both(call.profit(), found.map(|()| trades))
}

/// CI sets `EXPECTED_BACKENDS` under emulation, to show that the intended paths ran.
#[test]
fn the_back_ends_are_those_expected() {
    let names: Vec<_> = Backend::all()
        .map(|backend| backend.name().to_str().unwrap())
        .collect();
    assert_eq!(
        (names[0], names[names.len() - 1]),
        (crate::backend(), "portable")
    );
    // The kernel's list is the witness. Under emulation it is the host's, so CI names the paths.
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    if std::env::var("EXPECTED_BACKENDS").is_err() {
        let listed = std::fs::read_to_string("/proc/cpuinfo").unwrap();
        for (name, flag) in [
            ("avx512", "avx512_vbmi2"),
            ("avx2", "avx2"),
            ("sse2", "sse2"),
        ] {
            let has_flag = listed.split_whitespace().any(|word| word == flag);
            assert_eq!(names.contains(&name), has_flag, "{name}");
        }
    }
    if let Ok(expected) = std::env::var("EXPECTED_BACKENDS") {
        assert_eq!(names.join(" "), expected);
    }
}
