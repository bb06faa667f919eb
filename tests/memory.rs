//! How much memory each call takes, and that any allocation may fail.
#![allow(unsafe_code)]

mod support;

use max_profit::{Error, Trade};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Debug;
use support::c_api::{self, CRules, CStream, Calls, NO_MEMORY, UNTOUCHED};
use support::c_runs::{CAccount, CRun, NO_ROW};
use support::oracle::{FREE, Spec, as_doubles};
use support::random::Random;

#[derive(Clone, Copy, Default)]
struct Usage {
    calls: usize,
    failing_call: Option<usize>,
    live: isize,
    peak: isize,
}

thread_local!(static USAGE: Cell<Option<Usage>> = const { Cell::new(None) });

/// Counts a thread's allocations while it asks. Growing counts as a copy.
struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: it passes each request to `System`, or fails it.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(mut usage) = USAGE.get() {
            let fails = usage.failing_call == Some(usage.calls);
            usage.calls += 1;
            usage.live += if fails { 0 } else { layout.size() as isize };
            usage.peak = usage.peak.max(usage.live);
            USAGE.set(Some(usage));
            if fails {
                return std::ptr::null_mut();
            }
        }
        // SAFETY: the caller's own request.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        USAGE.set(USAGE.get().map(|usage| Usage {
            live: usage.live - layout.size() as isize,
            ..usage
        }));
        // SAFETY: `alloc` got this memory from `System`.
        unsafe { System.dealloc(memory, layout) }
    }
}

fn watch<T>(failing_call: Option<usize>, call: impl FnOnce() -> T) -> (T, Usage) {
    USAGE.set(Some(Usage {
        failing_call,
        ..Usage::default()
    }));
    let (result, usage) = (call(), USAGE.take().unwrap());
    assert_eq!(usage.live, 0, "a leak");
    (result, usage)
}

/// Fails each of the call's allocations in turn, and returns how many it has.
fn fail_each<T, E: PartialEq + Debug>(refusal: E, mut call: impl FnMut() -> Result<T, E>) -> usize {
    let (answer, usage) = watch(None, || call().map(drop));
    assert_eq!(answer, Ok(()));
    for failing in 0..usage.calls {
        assert_eq!(
            watch(Some(failing), || call().map(drop)).0.as_ref(),
            Err(&refusal)
        );
    }
    usage.calls
}

/// A zigzag that narrows, which is the worst case for a stack of runs.
fn funnel(len: usize) -> Vec<u32> {
    (0..len as u32)
        .map(|bar| {
            if bar % 2 == 0 {
                bar + 1
            } else {
                2 * len as u32 - bar
            }
        })
        .collect()
}

#[test]
fn any_allocation_may_fail() {
    let (mut random, mut slots, mut failures) = (Random(14), [UNTOUCHED; 300], 0);
    for case in 0..400 {
        let ticks = if case % 4 == 0 {
            funnel(300)
        } else {
            random.ticks(300)
        };
        let spec = random.tick_spec(300);
        failures += fail_each(NO_MEMORY, || ticks.profit(&spec.into()));
        failures += fail_each(NO_MEMORY, || ticks.trades(&spec.into(), &mut slots));
        failures += fail_each(Error::NoMemory, || {
            max_profit::trades_u32(&ticks, &spec.rules())
        });
        let (doubles, spec) = (random.doubles(300, true), random.double_spec(300));
        failures += fail_each(NO_MEMORY, || doubles.profit(&spec.into()));
        failures += fail_each(NO_MEMORY, || doubles.trades(&spec.into(), &mut slots));
        failures += fail_each(Error::NoMemory, || {
            max_profit::trades_f64(&doubles, &spec.rules())
        });
        let quotes = random.quotes(&ticks);
        failures += fail_each(NO_MEMORY, || quotes.profit(&spec.into()));
        failures += fail_each(NO_MEMORY, || quotes.trades(&spec.into(), &mut slots));
        failures += fail_each(NO_MEMORY, || {
            c_api::labels(&quotes, &spec.into(), &mut [0; 300])
        });
        failures += fail_each(Error::NoMemory, || {
            max_profit::trades_bid_ask(&quotes.bid, &quotes.ask, &spec.rules())
        });
    }
    assert!(failures > 1_000, "only {failures} allocations were failed");
}

/// Each bar of a slow decline is the best cover for some entry.
fn decline(len: usize, level: f64) -> Vec<f64> {
    (0..len)
        .map(|bar| level * (1.0 - bar as f64 / (len + 1) as f64).sqrt())
        .collect()
}

#[test]
fn compounding_with_shorts_fails_cleanly_and_keeps_to_its_bound() {
    let (mut random, mut failures) = (Random(47), 0);
    for len in [3, 50, 300, 20_000] {
        let (mut slots, mut labels, mut regret) =
            (vec![UNTOUCHED; len], vec![0; len], vec![0.0; len]);
        let positions = random.positions(len);
        for (prices, gapless_bound, gap_bound) in [
            (decline(len, 1.0), 32, 40),
            (decline(len, 1e200), 52, 68),
            (random.doubles(len.min(300), true), 32, 40),
        ] {
            for gap in [0, 1, len / 4, len] {
                let spec = Spec {
                    gap,
                    shorts: true,
                    compound: true,
                    ..FREE
                };
                let (rules, gapless) = (&spec.into(), &spec.unbounded().into());
                let calls: [&mut dyn FnMut() -> Result<(), i32>; 4] = [
                    &mut || prices.profit(rules).map(drop),
                    &mut || prices.trades(rules, &mut slots).map(drop),
                    &mut || c_api::labels(&prices, rules, &mut labels),
                    &mut || c_api::grade(&prices, gapless, &positions, &mut regret),
                ];
                let bound = if gap == 0 { gapless_bound } else { gap_bound };
                for (call, bound) in calls.into_iter().zip([bound, bound, bound, 51]) {
                    failures += fail_each(NO_MEMORY, &mut *call);
                    assert!((watch(None, call).1.peak as usize) < bound * len);
                }
            }
        }
    }
    assert!(failures > 400, "only {failures} allocations were failed");
}

#[test]
fn compounding_with_shorts_keeps_few_covers_on_a_walk() {
    let (mut random, mut price) = (Random(48), 100.0);
    let step = |_| {
        price *= 0.99 + f64::from(random.bits()) / 2.147e11;
        price
    };
    let (prices, mut regret): (Vec<f64>, _) =
        ((0..100_000).map(step).collect(), vec![0.0; 100_000]);
    let (rules, flat) = (
        &Spec {
            shorts: true,
            compound: true,
            ..FREE
        }
        .into(),
        regret.clone(),
    );
    assert!(watch(None, || prices.profit(rules).unwrap()).1.peak < 5_000);
    assert!(
        watch(None, || c_api::grade(&prices, rules, &flat, &mut regret)
            .unwrap())
        .1
        .peak
            < 8 * 100_000 + 50_000
    );
}

/// Each rise leaves a cover that stays the best for some bid, until wealth has far outgrown it.
#[test]
fn compounding_with_shorts_forgets_the_covers_that_it_has_outgrown() {
    const LEN: usize = 100_000;
    let swing = |bar| (2.0 - bar as f64 / LEN as f64) * [1.0, 1.5][bar % 2];
    let prices: Vec<f64> = (0..LEN).map(swing).collect();
    let spec = Spec {
        shorts: true,
        compound: true,
        ..FREE
    };
    let (flat, mut regret) = (vec![0.0; LEN], vec![0.0; LEN]);
    let grade = || c_api::grade(&prices, &spec.into(), &flat, &mut regret).unwrap();
    assert!((watch(None, grade).1.peak as usize) < 8 * LEN + 100_000);
    // A best plan also forgets those that another has overtaken, on gains too small to rescale.
    let prices: Vec<f64> = (0..LEN).map(|bar| swing(bar).powf(0.001)).collect();
    let profit = || prices.profit(&Spec { gap: 1, ..spec }.into()).unwrap();
    assert!(watch(None, profit).1.peak < 20_000);
}

#[test]
fn a_frontier_fails_cleanly_and_keeps_to_its_bounds() {
    let (mut random, mut failures) = (Random(53), 0);
    for len in [3, 50, 400, 4_000] {
        for (prices, all_in_bound) in [
            (decline(len, 1.0), 48),
            (decline(len, 1e200), 88),
            ([1.0, 1e9].repeat(len / 2 + 1), 88),
            (as_doubles(&funnel(len)), 88),
            (random.doubles(len, true), 88),
        ] {
            for (shorts, compound) in [(false, false), (true, false), (false, true), (true, true)] {
                let spec = Spec {
                    shorts,
                    compound,
                    ..FREE
                };
                let bound = if spec.is_all_in() { all_in_bound } else { 40 };
                let most = if spec.is_all_in() && len > 50 {
                    20
                } else {
                    len + 5
                };
                for count in [0, 2, most / 2, most] {
                    let mut profits = vec![0.0; count];
                    let mut call = || c_api::frontier(&prices, &spec.into(), &mut profits);
                    failures += fail_each(NO_MEMORY, &mut call);
                    assert!((watch(None, call).1.peak as usize) < bound * prices.len());
                }
            }
        }
    }
    assert!(failures > 1_000, "only {failures} allocations were failed");
}

#[test]
fn the_pieces_of_a_frontier_fail_cleanly_and_keep_to_the_same_bound() {
    let (mut random, mut failures) = (Random(55), 0);
    let spec = Spec {
        shorts: true,
        compound: true,
        ..FREE
    };
    for len in [256, 700] {
        let walk = |_| 100.0 + random.below(1000) as f64 / 100.0;
        let saw = |bar| (4 * len - bar + 3 * usize::from(bar % 50 == 0)) as f64;
        for prices in [
            (0..len).map(walk).collect(),
            (0..len).map(saw).collect(),
            [1.0, 1.01].repeat(len / 2),
            [decline(len - 20, 1.0), [1.0, 1.01].repeat(10)].concat(),
        ] {
            let mut profits = vec![0.0; len];
            let mut call = || c_api::frontier(&prices, &spec.into(), &mut profits);
            failures += fail_each(NO_MEMORY, &mut call);
            assert!((watch(None, call).1.peak as usize) < 48 * len);
        }
    }
    assert!(failures > 100, "only {failures} allocations were failed");
}

#[test]
fn a_run_fails_cleanly_and_keeps_to_its_bounds() {
    let (mut random, account) = (Random(74), &CAccount::new(1e4));
    for (len, assets, count) in [
        (5, 1, 1),
        (5, 1, 2),
        (3, 40, 40),
        (5, 1, 900),
        (600, 1, 30),
        (90, 3, 500),
    ] {
        let mut run = CRun::any(&mut random, len, assets, count);
        if len == 5 {
            // Each fill opens a position.
            let sizes = [1.0].into_iter().chain([-2.0, 2.0].into_iter().cycle());
            run.fills
                .iter_mut()
                .zip(sizes)
                .for_each(|(fill, size)| fill.size = size);
        }
        let mut slots = vec![NO_ROW; count];
        let rows = run.rows(account, &mut slots).unwrap();
        let for_all = 150 * count + 200 * assets;
        let bounds = [
            for_all + (16 + 48) * (len + count),
            for_all + 4 * size_of_val(&NO_ROW) * rows,
            24 * assets,
        ];
        let calls: [&mut dyn FnMut() -> Result<(), i32>; 3] = [
            &mut || run.grade(account).map(drop),
            &mut || run.rows(account, &mut slots).map(drop),
            &mut || run.least_cash().map(drop),
        ];
        for (call, bound) in calls.into_iter().zip(bounds) {
            assert!(fail_each(NO_MEMORY, &mut *call) > 0);
            assert!(watch(None, call).1.peak as usize <= bound, "{len} {count}");
        }
        assert_eq!(watch(None, || run.first_bad_fill()).1.calls, 0);
    }
}

#[test]
fn summaries_and_surrogates_fail_cleanly_and_a_check_never_allocates() {
    const LEN: usize = 400;
    let mut random = Random(75);
    let prices = as_doubles(&random.walk(LEN));
    let positions = [(); 3].map(|()| random.positions(LEN)).concat();
    let coins: Vec<u8> = (0..LEN).map(|_| random.bits() as u8).collect();
    for compound in [false, true] {
        let rules = &max_profit::Rules::new()
            .allow_short(true)
            .compound(compound);
        let mut found = [max_profit::Summary::default(); 3];
        let (bars, pairs) = (prices.as_chunks().0, coins[..LEN / 2].as_chunks().0);
        let calls: [&mut dyn FnMut() -> Result<(), Error>; 3] = [
            &mut || max_profit::summarize(&prices, &prices, rules, &positions, &mut found),
            &mut || max_profit::surrogate(&prices, compound, &coins).map(drop),
            &mut || max_profit::surrogate_bars(bars, compound, pairs).map(drop),
        ];
        for (call, bound) in calls.into_iter().zip([48 * LEN + 3 * 16, 8 * LEN, 8 * LEN]) {
            assert!(fail_each(Error::NoMemory, &mut *call) > 0);
            assert!(watch(None, call).1.peak as usize <= bound);
        }
        let checked = || max_profit::check(&prices, &prices, rules, Some(&positions[..LEN]));
        assert_eq!(watch(None, || checked().unwrap()).1.calls, 0);
    }
    let wild = [0.0, 1e308].repeat(LEN);
    for spec in [(); 50].map(|()| random.double_spec(LEN)) {
        let checked = || max_profit::check(&wild, &wild, &spec.rules(), None);
        assert_eq!(watch(None, checked).1.calls, 0);
    }
}

#[test]
fn a_hold_fails_cleanly_and_adds_up_to_40_bytes_for_each_of_its_bars() {
    const LEN: usize = 300;
    let (mut random, mut failures) = (Random(54), 0);
    for case in 0..300 {
        let (spec, prices, bytes) = match case % 4 {
            0 => (random.all_in_spec(LEN), decline(LEN, 1.0), 40 * LEN),
            1 => (random.all_in_spec(LEN), decline(LEN, 1e200), 68 * LEN),
            _ => (random.double_spec(LEN), random.doubles(LEN, true), 17 * LEN),
        };
        let spec = random.holding(spec, LEN);
        let (rules, ticks) = (&spec.into(), random.ticks(LEN));
        let on_ticks = &Spec {
            hold: spec.hold,
            gap: spec.gap,
            ..FREE
        }
        .into();
        let calls: [&mut dyn FnMut() -> Result<(), i32>; 4] = [
            &mut || prices.profit(rules).map(drop),
            &mut || prices.trades(rules, &mut [UNTOUCHED; LEN]).map(drop),
            &mut || c_api::labels(&prices, rules, &mut [0; LEN]),
            &mut || ticks.trades(on_ticks, &mut [UNTOUCHED; LEN]).map(drop),
        ];
        for call in calls {
            failures += fail_each(NO_MEMORY, &mut *call);
            let for_each_bar = if spec.shorts && !spec.compound {
                40
            } else {
                32
            };
            assert!(watch(None, call).1.peak as usize <= bytes + for_each_bar * spec.hold.min(LEN));
        }
    }
    assert!(failures > 2_000, "only {failures} allocations were failed");
}

/// Only long series are swept in lanes, which have windows of their own.
#[test]
fn the_lanes_and_settled_at_fail_cleanly_and_keep_to_their_bounds() {
    const LEN: usize = 30_000;
    let prices = as_doubles(&Random(64).walk(LEN));
    let (mut labels, mut bars) = (vec![0; LEN], vec![0; LEN]);
    for (gap, hold) in [(3, 1), (0, 5), (5, 17), (0, 129), (LEN, LEN)] {
        let spec = Spec {
            gap,
            hold,
            shorts: true,
            ..FREE
        };
        let rules = &spec.into();
        let calls: [&mut dyn FnMut() -> Result<(), i32>; 3] = [
            &mut || prices.profit(rules).map(drop),
            &mut || c_api::labels(&prices, rules, &mut labels),
            &mut || c_api::settled_at(&prices, rules, &mut bars),
        ];
        for (call, bytes) in calls.into_iter().zip([0, LEN, 10 * LEN]) {
            assert!(fail_each(NO_MEMORY, &mut *call) > 0);
            let for_lanes = (1000 * (gap + hold)).min(6 * LEN);
            let bound = bytes + 16 * gap + 40 * hold + for_lanes;
            assert!(watch(None, call).1.peak as usize <= bound, "{spec:?}");
        }
    }
}

#[test]
fn with_no_limit_a_profit_needs_only_the_gaps_window() {
    let mut random = Random(15);
    let (ticks, doubles) = (random.ticks(10_000), random.doubles(10_000, true));
    assert_eq!(watch(None, || max_profit::max_profit(&ticks)).1.calls, 0);
    for _ in 0..200 {
        let unlimited = |spec| {
            CRules::from(Spec {
                limit: usize::MAX,
                ..spec
            })
        };
        let (a, b) = (
            unlimited(random.tick_spec(100)),
            unlimited(random.double_spec(100)),
        );
        assert!(watch(None, || ticks.profit(&a).unwrap()).1.peak as usize <= 16 * a.min_gap);
        let peak = watch(None, || doubles.profit(&b).unwrap()).1.peak as usize;
        assert!(peak <= 400 * b.min_gap + 1000 * usize::from(b.min_gap > 0));
    }
}

#[test]
fn with_no_limit_and_no_gap_trades_need_nothing_and_labels_a_bit_a_side() {
    let mut random = Random(23);
    let (quotes, mut slots) = (random.any_quotes(100_000), vec![UNTOUCHED; 100_000]);
    let mut labels = vec![0; 100_000];
    for _ in 0..20 {
        let rules = random.double_spec(9).unbounded().into();
        assert_eq!(watch(None, || quotes.profit(&rules).unwrap()).1.calls, 0);
        assert_eq!(
            watch(None, || quotes.trades(&rules, &mut slots).unwrap())
                .1
                .calls,
            0
        );
        let usage = watch(None, || {
            c_api::labels(&quotes, &rules, &mut labels).unwrap()
        })
        .1;
        assert!(usage.peak < 100_000 / 3);
    }
}

#[test]
fn grades_regrets_settled_at_and_streams_never_allocate() {
    let mut random = Random(30);
    let (mut table, mut slots) = (vec![[[0.0; 3]; 3]; 20_000], vec![UNTOUCHED; 20_000]);
    for len in [1, 30, 300, 20_000].repeat(10) {
        let (quotes, spec) = (random.any_quotes(len), random.double_spec(9).unbounded());
        let (positions, mut regret) = (random.positions(len), vec![0.0; len]);
        let mut bars = vec![0; len];
        let calls = || {
            c_api::grade(&quotes, &spec.into(), &positions, &mut regret).unwrap();
            c_api::regrets(&quotes, &spec.into(), &mut table).unwrap();
            c_api::settled_at(&quotes, &spec.into(), &mut bars).unwrap();
            let mut stream = CStream::new(&spec.into()).unwrap();
            stream.push(&quotes, &mut slots).unwrap();
            let mut safe = max_profit::Stream::new(&spec.rules()).unwrap();
            safe.push(&quotes.bid, &quotes.ask, drop).unwrap();
            assert_eq!(safe.progress().profit, stream.progress().profit);
        };
        assert_eq!(watch(None, calls).1.calls, 0);
    }
}

/// `cargo test --test memory -- --nocapture` prints the peak.
#[test]
fn working_memory_stays_under_32_bytes_a_price() {
    let mut worst: f64 = 0.0;
    // The second length has one run more than a power of two, so a stack has just grown.
    for len in [30_000, 32_770, 50] {
        let mut slots: Vec<Trade> = vec![UNTOUCHED; len];
        let mut labels = vec![0; len];
        for ticks in [funnel(len), [1, 2].repeat(len / 2), Random(16).ticks(len)] {
            let doubles: Vec<f64> = ticks.iter().map(|&tick| f64::from(tick) + 1.0).collect();
            for limit in [2, 100, len / 4, len / 2 - 1, len - 2, usize::MAX] {
                for (gap, shorts) in [
                    (0, false),
                    (0, true),
                    (3, true),
                    (len / 4, false),
                    (len - 3, true),
                ] {
                    let spec = Spec {
                        limit,
                        gap,
                        shorts,
                        ..FREE
                    };
                    let logs = Spec {
                        compound: true,
                        shorts: false,
                        ..spec
                    };
                    let a = watch(None, || ticks.trades(&spec.into(), &mut slots).unwrap());
                    let b = watch(None, || doubles.trades(&logs.into(), &mut slots).unwrap());
                    let c = watch(None, || {
                        c_api::labels(&doubles, &spec.into(), &mut labels).unwrap()
                    });
                    worst = worst.max(a.1.peak.max(b.1.peak).max(c.1.peak) as f64 / len as f64);
                }
            }
        }
    }
    println!("peak working memory: {worst:.3} bytes a price");
    assert!(worst < 32.0);
}
