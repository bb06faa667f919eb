//! Every kind of call on the best back end against the portable one. It is short, because CI also
//! runs it under an emulator of AVX-512.

use super::support::oracle::{Bars, FREE, Spec};
use super::support::random::Random;
use super::{on_doubles, on_ticks, settled};
use crate::Stream;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::engine::lanes::BLOCK;

/// Padded lanes of doubles and of ticks, a round of the sweep, and a second block that is short.
const LENGTHS: [usize; 4] = [300, 1_100, 2_520, BLOCK + 100];

/// Each is a limit, a gap and a hold.
const BOUNDS: [(usize, usize, usize); 6] = [
    (usize::MAX, 0, 0),
    (1, 0, 0),
    (20, 0, 0),
    (20, 3, 0),
    (usize::MAX, 3, 0),
    (usize::MAX, 0, 5),
];

/// The best back end's answer, and then the portable one's.
fn on_both<T>(call: impl Fn(Backend) -> T) -> [T; 2] {
    [Backend::best(), Backend::all().last().unwrap()].map(call)
}

fn assert_same<T: PartialEq>(spec: Spec, call: impl Fn(Backend) -> T) {
    let [best, portable] = on_both(call);
    assert!(best == portable, "{spec:?}");
}

fn assert_close(spec: Spec, best: f64, portable: f64) {
    assert!((best - portable).abs() <= 1e-12 * portable, "{spec:?}");
}

fn compare_plans(prices: &impl Bars, spec: Spec) {
    let [best, portable] = on_both(|backend| on_doubles(backend, prices, spec).unwrap());
    assert!(best.1 == portable.1, "{spec:?}");
    assert_close(spec, best.0, portable.0);
    if !spec.has_limit() && !spec.is_all_in() {
        assert_same(spec, |backend| settled::on(backend, prices, spec));
    }
}

/// The calls that take no limit, gap or hold.
fn compare_the_rest(prices: &impl Bars, held: &[f64], spec: Spec) {
    let (bid, ask, rules) = (prices.bid(), prices.ask(), &spec.rules());
    let call = |backend| OnDoubles::new(backend, bid, ask, rules);
    assert_same(spec, |backend| {
        let mut regret = vec![0.0; bid.len()];
        call(backend).grade(held, &mut regret).unwrap();
        regret
    });
    let [best, portable] = on_both(|backend| {
        let mut profits = [0.0; 8];
        call(backend).write_frontier(&mut profits).unwrap();
        profits
    });
    for (best, portable) in best.into_iter().zip(portable) {
        assert_close(spec, best, portable);
    }
    if spec.is_all_in() {
        return;
    }
    assert_same(spec, |backend| {
        let mut table = vec![[[0.0; 3]; 3]; bid.len()];
        call(backend).regrets(&mut table).unwrap();
        table
    });
    assert_same(spec, |backend| {
        let (mut stream, mut done) = (Stream::new(rules).unwrap(), Vec::new());
        let emit = &mut |trades: &[_]| done.extend_from_slice(trades);
        stream.push_on(|| backend, bid, ask, emit).unwrap();
        (done, stream.progress())
    });
}

#[test]
fn every_kind_of_call_agrees_with_the_portable_back_end() {
    let mut random = Random(70);
    for len in LENGTHS {
        for (limit, gap, hold) in BOUNDS {
            for shorts in [false, true] {
                // Calm prices under a fee leave the seams between lanes open.
                let ticks = match random.below(3) {
                    0 => random.calm(len, 2),
                    _ => random.walk(len),
                };
                let bounded = Spec {
                    limit,
                    gap,
                    hold,
                    shorts,
                    ..FREE
                };
                let with_fee = Spec {
                    fee: 2.0,
                    ..bounded
                };
                assert_same(with_fee, |backend| on_ticks(backend, &ticks, with_fee));

                let one_array: Vec<f64> = ticks
                    .iter()
                    .map(|&tick| f64::from(tick) / 100.0 + 1.0)
                    .collect();
                let two_arrays = random.quotes(&ticks).map(|price| price / 100.0 + 1.0);
                let held = random.positions(len);
                for compound in [false, true] {
                    let spec = Spec {
                        rate: 1e-5,
                        compound,
                        ..bounded
                    };
                    if spec.is_all_in() && spec.has_limit() {
                        continue;
                    }
                    compare_plans(&one_array, spec);
                    compare_plans(&two_arrays, spec);
                    if (limit, gap, hold) == BOUNDS[0] {
                        compare_the_rest(&one_array, &held, spec);
                        compare_the_rest(&two_arrays, &held, spec);
                    }
                }
            }
        }
    }
}
