//! The engine and the shortcuts, on every back end, against the general solver.

use super::fenced::Fenced;
use super::support::oracle::{Bars, FREE, Quotes, Spec, as_doubles};
use super::support::random::{EDGE_DOUBLES, EDGE_TICKS, Random};
use super::{on_doubles, on_ticks};
use crate::arch::Backend;
use crate::engine::lanes::{BLOCK, GROUP};
use crate::engine::nudges::FEW;
use crate::market::{Compounding, Extent, Fees, Market, TickFee};
use crate::penalty::quanta::InQuanta;
use crate::penalty::{Problem, search};
use crate::shortcut::rises::DOUBLE_BLOCK;
use crate::{Error, Trade};

/// Lengths on both sides of the block sizes.
const AROUND_BLOCKS: [usize; 7] = [
    DOUBLE_BLOCK,
    DOUBLE_BLOCK + 2,
    2 * DOUBLE_BLOCK + 1,
    BLOCK - 1,
    BLOCK,
    4 * BLOCK + 1,
    8 * BLOCK + 21 * GROUP + FEW,
];

/// Past a whole group, by enough that the padding starts in more than one lane.
const PAST_GROUP: usize = GROUP + FEW + 12;

fn general<C: InQuanta>(
    [bid, ask]: [&[C::Price]; 2],
    costs: C,
    spec: Spec,
) -> Result<(C::Profit, Vec<Trade>), Error> {
    let market = Market::new(Backend::best(), bid, ask, costs, &spec.rules())?;
    // Every price that can gain lies from the lowest ask to the highest bid.
    let low = ask.iter().map(|&p| p.into()).fold(f64::INFINITY, f64::min);
    let high = bid
        .iter()
        .map(|&p| p.into())
        .fold(f64::NEG_INFINITY, f64::max);
    let (low, high) = if low < high { (low, high) } else { (1.0, 1.0) };
    let problem = Problem::within(market, spec.gap, || Extent { low, high });
    let mut trades = Vec::new();
    let found = search::find(&problem, spec.limit)?;
    found.emit(&problem, spec.limit, &mut |more| trades.extend(more))?;
    Ok((found.profit(&problem, spec.limit)?, trades))
}

fn general_doubles(prices: &impl Bars, spec: Spec) -> Result<(f64, Vec<Trade>), Error> {
    let quotes = [prices.bid(), prices.ask()];
    if spec.compound {
        general(quotes, Compounding::new(&spec.rules()), spec)
    } else {
        general(quotes, Fees::new(&spec.rules()), spec)
    }
}

/// With no limit the trades are the same, and with one they are as few and earn as much.
fn assert_as_good(
    prices: &impl Bars,
    spec: Spec,
    found: (f64, Vec<Trade>),
    best: &(f64, Vec<Trade>),
) {
    assert_eq!(
        (found.0, found.1.len()),
        (best.0, best.1.len()),
        "{spec:?} {prices:?}"
    );
    assert_eq!(spec.replay(prices, &found.1), best.0);
    assert!(
        spec.limit < usize::MAX || found.1 == best.1,
        "{spec:?} {prices:?}"
    );
}

fn check_ticks(prices: &[u32], spec: Spec) {
    let (profit, trades) = general([prices; 2], TickFee(spec.fee as u32), spec).unwrap();
    let (best, doubles) = ((profit as f64, trades), as_doubles(prices));
    for backend in Backend::all() {
        let (profit, trades) = on_ticks(backend, prices, spec);
        assert_as_good(&doubles, spec, (profit as f64, trades), &best);
    }
}

fn check_whole_numbers(prices: &impl Bars, spec: Spec) {
    let best = general_doubles(prices, spec).unwrap();
    for backend in Backend::all() {
        assert_as_good(
            prices,
            spec,
            on_doubles(backend, prices, spec).unwrap(),
            &best,
        );
    }
}

fn check_doubles(prices: &impl Bars, spec: Spec) {
    let (expected, largest) = (general_doubles(prices, spec), prices.largest());
    let size = if spec.compound { 1.0 } else { largest };
    let mut plans = Vec::new();
    for backend in Backend::all() {
        match (on_doubles(backend, prices, spec), &expected) {
            (Ok((found, trades)), Ok((profit, _))) => {
                let close = |x: f64| (x - profit).abs() <= 1e-10 * profit.max(size) + 1e-321;
                assert!(
                    close(found),
                    "{found} for {profit}: {backend:?} {spec:?} {prices:?}"
                );
                assert!(
                    largest > 1e300 || close(spec.replay(prices, &trades)),
                    "{spec:?} {prices:?}"
                );
                plans.push(trades);
            }
            (found, expected) => assert_eq!(
                (found, expected),
                (Err(Error::Overflow), &Err(Error::Overflow))
            ),
        }
    }
    assert!(
        plans.iter().all(|plan| *plan == plans[0]),
        "{spec:?} {prices:?}"
    );
}

fn both_sides(spec: Spec) -> [Spec; 2] {
    [
        spec,
        Spec {
            shorts: true,
            ..spec
        },
    ]
}

fn tick_specs() -> impl Iterator<Item = Spec> {
    let fees = [0.0, 1.0, 3.0, 90.0, 2_147_483_648.0, 4_294_967_294.0];
    let limits = [usize::MAX, 1, 2, 3, 4, 5, 40];
    limits
        .into_iter()
        .flat_map(move |limit| fees.map(|fee| Spec { limit, fee, ..FREE }))
}

fn double_specs() -> impl Iterator<Item = Spec> {
    let costs = [
        (0.0, 0.0),
        (0.25, 0.0),
        (0.0, 0.001),
        (0.02, 0.3),
        (1e300, 0.0),
    ];
    let limits = [usize::MAX, 1, 2, 7];
    limits.into_iter().flat_map(move |limit| {
        costs.map(|(fee, rate)| Spec {
            limit,
            fee,
            rate,
            ..FREE
        })
    })
}

/// Each length meets one in `every` of the rules, which take turns.
fn at_every_length(every: usize) {
    let (mut random, mut memory) = (Random(8), Fenced::new());
    for len in 0..=PAST_GROUP {
        for spec in tick_specs().skip(len % every).step_by(every) {
            let spec = random.pick(&both_sides(spec));
            memory.at_both_ends(&random.ticks(len), 0, |prices| check_ticks(prices, spec));
        }
        for spec in double_specs().skip(len % every).step_by(every) {
            let spec = random.pick(&both_sides(spec));
            memory.at_both_ends(&random.doubles(len, false), 0, |bid| {
                check_doubles(&Quotes { bid, ask: bid }, spec);
            });
            let quotes = random.any_quotes(len);
            memory.at_both_ends(&quotes.ask, 0, |ask| {
                check_doubles(
                    &Quotes {
                        bid: quotes.bid(),
                        ask,
                    },
                    spec,
                );
            });
        }
    }
}

#[test]
fn every_length_beside_an_unreadable_page() {
    at_every_length(5);
}

#[test]
#[ignore = "slow under emulation"]
fn every_length_under_all_the_rules() {
    at_every_length(1);
}

/// Ticks get the widest lanes only from here on.
#[test]
fn ticks_at_each_length_of_a_later_group_beside_an_unreadable_page() {
    let (mut random, mut memory) = (Random(9), Fenced::new());
    let specs: Vec<_> = tick_specs().flat_map(both_sides).collect();
    for len in 2 * GROUP..=3 * GROUP {
        let spec = random.pick(&specs);
        memory.at_both_ends(&random.ticks(len), 0, |prices| check_ticks(prices, spec));
    }
}

#[test]
fn series_of_several_blocks() {
    let mut random = Random(10);
    for (spec, len) in tick_specs().zip(
        AROUND_BLOCKS
            .into_iter()
            .chain([6 * BLOCK + 13 * GROUP - 1])
            .cycle(),
    ) {
        check_ticks(&random.ticks(len), random.pick(&both_sides(spec)));
    }
    for (spec, len) in double_specs().zip(AROUND_BLOCKS.into_iter().cycle()) {
        let spec = random.pick(&both_sides(spec));
        check_doubles(&random.doubles(len, false), spec);
        check_doubles(&random.any_quotes(len), spec);
    }
    for len in AROUND_BLOCKS {
        let rate = random.pick(&[0.0, 0.001, 0.3]);
        let spec = Spec {
            compound: true,
            rate,
            ..FREE
        };
        check_doubles(&random.doubles(len, true), spec);
        check_doubles(&random.any_quotes(len), spec);
    }
}

#[test]
fn an_odd_value_on_every_bar() {
    // With seams between lanes, between words and before the padding.
    const LEN: usize = GROUP / 2 + 7;
    let mut random = Random(11);
    for bar in 0..LEN {
        for spec in tick_specs().take(12) {
            let mut prices = random.ticks(LEN);
            prices[bar] = random.pick(&EDGE_TICKS);
            check_ticks(&prices, spec);
        }
        for spec in double_specs().take(5) {
            let mut prices: Vec<f64> = (0..LEN).map(|_| random.below(9) as f64).collect();
            for odd in [f64::NAN, random.pick(&EDGE_DOUBLES)] {
                prices[bar] = odd;
                check_doubles(&prices, spec);
            }
            for infinity in [f64::INFINITY, f64::NEG_INFINITY] {
                prices[bar] = infinity;
                for backend in Backend::all() {
                    assert_eq!(
                        on_doubles(backend, &prices, spec),
                        Err(Error::InfinitePrice)
                    );
                }
            }
        }
    }
}

#[test]
fn a_position_is_held_across_whole_blocks_of_missing_bars() {
    let mut prices = vec![f64::NAN; 12 * BLOCK + 10];
    (prices[3], prices[12 * BLOCK]) = (1.0, 4.0);
    for backend in Backend::all() {
        for fee in [0.0, 1.0] {
            let found = on_doubles(backend, &prices, Spec { fee, ..FREE });
            assert_eq!(
                found,
                Ok((
                    3.0 - fee,
                    vec![Trade {
                        entry: 3,
                        exit: 12 * BLOCK,
                        side: 1
                    }]
                ))
            );
        }
    }
}

/// Series long enough that the stack drops swings as it goes, many of them tied.
#[test]
fn limits_among_thousands_of_runs() {
    let mut random = Random(18);
    for _ in 0..300 {
        let limit = 2 + random.below(400);
        let fee = random.pick(&[0.0, 1.0]);
        let spec = random.pick(&both_sides(Spec { limit, fee, ..FREE }));
        check_ticks(&random.ticks(5_000), spec);
    }
}

/// The same where gains that differ round to the same, which must not part a trade from the
/// pause that the other side makes for it.
#[test]
fn limits_among_thousands_of_gains_that_round_alike() {
    let mut random = Random(49);
    for _ in 0..600 {
        let (wild, rarely) = (random.pick(&[-1e17, 1e17, -1e30]), random.pick(&[2, 4, 12]));
        let mut prices: Vec<f64> = (0..2_500)
            .map(|_| match random.below(rarely) {
                0 => wild + random.pick(&[0.0, 0.0, 16.0]),
                1 if rarely > 2 => wild * random.pick(&[0.9, 2.0]),
                _ => random.below(4) as f64,
            })
            .collect();
        for _ in 0..random.below(5) {
            prices[random.below(2_500)] = wild * random.pick(&[-10.0, 10.0]);
        }
        let limit = 2 + random.below(70);
        check_doubles(
            &prices,
            Spec {
                limit,
                shorts: true,
                ..FREE
            },
        );
    }
}

/// Few distinct prices put ties on every seam, and a calm spell keeps costs from meeting.
#[test]
fn whole_quotes_with_ties_at_the_seams_and_lanes_that_never_meet() {
    let mut random = Random(19);
    for case in 0..1_200 {
        let len = match case % 60 {
            0 => 2 * BLOCK + random.below(600),
            _ => random.pick(&[256, 512, 1_024, 2_048]) + random.below(3) - 1,
        };
        let range = random.pick(&[0, 1, 2, 5]);
        let spec = Spec {
            fee: random.pick(&[0, 1, range, range + 1]) as f64,
            limit: random.pick(&[usize::MAX, usize::MAX, usize::MAX, 1, 3, 30]),
            shorts: case % 7 < 3,
            ..FREE
        };
        let ticks = if case % 3 == 1 {
            random.ticks(len)
        } else {
            random.calm(len, range)
        };
        check_ticks(&ticks, spec);
        check_whole_numbers(&as_doubles(&ticks), spec);
        check_whole_numbers(&random.quotes(&ticks), spec);
    }
}

#[test]
fn a_bad_quote_is_found_on_any_bar_and_the_worst_fault_is_named() {
    let spec = Spec {
        compound: true,
        ..FREE
    };
    for bar in (0..PAST_GROUP).chain([BLOCK - 1, BLOCK, 2 * BLOCK + 6]) {
        let len = if bar < PAST_GROUP {
            PAST_GROUP
        } else {
            2 * BLOCK + 7
        };
        for (bid, ask, error) in [
            (3.0, 2.5, Error::CrossedQuote),
            (0.0, f64::NAN, Error::NonPositivePrice),
            (f64::NAN, -1.0, Error::NonPositivePrice),
            (1.0, f64::INFINITY, Error::InfinitePrice),
            (f64::NEG_INFINITY, 2.0, Error::InfinitePrice),
        ] {
            let mut quotes = Quotes {
                bid: vec![1.0; len],
                ask: vec![2.0; len],
            };
            if error != Error::CrossedQuote {
                quotes.bid[0] = 3.0;
            }
            (quotes.bid[bar], quotes.ask[bar]) = (bid, ask);
            for backend in Backend::all() {
                assert_eq!(on_doubles(backend, &quotes, spec), Err(error));
            }
        }
    }
}
