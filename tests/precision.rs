//! Doubles against the exact answers of their ticks: decimal ties, wild prices, large numbers.

mod support;

use max_profit::{
    Rules, Trade, profit_bid_ask, profit_f64, profit_u32, trades_bid_ask, trades_u32,
};
use support::oracle::{Bars, FREE, Quotes, Spec, as_doubles};
use support::random::Random;

fn answer(prices: &impl Bars, spec: Spec) -> (f64, Vec<Trade>) {
    let (bid, ask, rules) = (prices.bid(), prices.ask(), spec.rules());
    (
        profit_bid_ask(bid, ask, &rules).unwrap(),
        trades_bid_ask(bid, ask, &rules).unwrap(),
    )
}

/// Trades take a few bars one by one, a word of them in a plain loop, and more in lanes.
fn lengths(cases: usize) -> impl Iterator<Item = usize> {
    (0..cases).map(|case| [2 + case % 12, 30, 300][case % 3])
}

#[test]
fn answers_that_rounding_could_spoil() {
    let gives = |prices: &[f64], spec: Spec, expected: (f64, usize)| {
        // A flat end takes the same series to the lanes.
        for len in [prices.len(), 500] {
            let mut prices = prices.to_vec();
            prices.resize(len, prices[prices.len() - 1]);
            let (profit, trades) = answer(&prices, spec);
            assert_eq!((profit, trades.len()), expected, "{spec:?} {prices:?}");
        }
    };
    for gap in [0, 2] {
        gives(
            &[100.00, 100.01],
            Spec {
                fee: 0.01,
                gap,
                ..FREE
            },
            (0.0, 0),
        );
        gives(
            &[1e18, 63.0, 65.0, 63.0, 65.0, 63.0, 65.0],
            Spec {
                fee: 3.0,
                gap,
                ..FREE
            },
            (0.0, 0),
        );
    }
    gives(
        &[1e17, 7.0, 1.0, 5.0, 3.0, 6.0, 4.0, f64::NAN],
        FREE,
        (7.0, 2),
    );
    gives(
        &[1e18, 7.0, 1.0, 5.0, 3.0, 6.0, 4.0],
        Spec { limit: 2, ..FREE },
        (7.0, 2),
    );
}

#[test]
fn a_walk_in_cents_trades_as_its_ticks() {
    let (mut random, mut price) = (Random(24), 10_000);
    let step = |_| {
        price = price + random.below(5) as u32 - 2;
        price
    };
    let ticks: Vec<u32> = (0..100_000).map(step).collect();
    let dollars: Vec<f64> = ticks.iter().map(|&tick| f64::from(tick) / 100.0).collect();
    let trades = trades_u32(&ticks, &FREE.rules().fee(1.0)).unwrap();
    assert!(trades.len() > 10_000 && answer(&dollars, Spec { fee: 0.01, ..FREE }).1 == trades);
}

#[test]
fn decimals_of_12_digits_trade_as_their_ticks() {
    let mut random = Random(25);
    for len in lengths(9_000) {
        let spec = random.tick_spec(len).unbounded();
        let shift = random.pick(&[0.0, -3.0, 1e4, 123_456_789.0, 990_000_000_000.0, -999e9]);
        let per_unit = random.pick(&[10.0, 100.0, 1e5, 1e8, 1e12]);
        let spec = Spec {
            fee: random.pick(&[spec.fee, 10.0, 100.0]),
            ..spec
        };
        let ticks = random.ticks(len);
        let whole = if random.below(2) == 0 {
            random.quotes(&ticks)
        } else {
            as_doubles(&ticks).map(|p| p)
        };
        let (profit, trades) = answer(&whole, spec);
        if whole.bid == as_doubles(&ticks) && whole.ask == whole.bid {
            assert_eq!(trades_u32(&ticks, &spec.rules()).unwrap(), trades);
        }
        let decimals = whole.map(|price| (price + shift) / per_unit);
        let found = answer(
            &decimals,
            Spec {
                fee: spec.fee / per_unit,
                ..spec
            },
        );
        assert_eq!(found.1, trades, "{spec:?} {decimals:?}");
        assert!((found.0 * per_unit - profit).abs() <= 1e-9 * profit.max(shift.abs()));
        assert_eq!(found.0 == 0.0, trades.is_empty());
    }
}

#[test]
fn decimals_trade_as_their_ticks_at_both_ends_of_the_stated_range() {
    let mut random = Random(50);
    for len in lengths(3_000) {
        let (spec, exponent) = (
            random.tick_spec(len).unbounded(),
            random.pick(&[3, 2, 0, -289]),
        );
        let spec = Spec {
            fee: spec.fee.min(7.0),
            ..spec
        };
        let decimal = |ticks: f64| format!("{ticks}e{exponent}").parse::<f64>().unwrap();
        let (ticks, shift) = (random.ticks(len), random.pick(&[0.0, 9.9e11]));
        let prices: Vec<f64> = ticks
            .iter()
            .map(|&tick| decimal(f64::from(tick) + shift))
            .collect();
        let found = answer(
            &prices,
            Spec {
                fee: decimal(spec.fee),
                ..spec
            },
        )
        .1;
        assert_eq!(
            found,
            trades_u32(&ticks, &spec.rules()).unwrap(),
            "{spec:?} {prices:?}"
        );
    }
}

/// At a rate of 0.1, buying at 9 and selling at 11 breaks even. A thousand times a gain is whole.
#[test]
fn no_trade_loses_or_breaks_even() {
    let (mut random, mut made) = (Random(26), 0);
    for len in lengths(9_000) {
        let (any, percent) = (random.double_spec(len), random.pick(&[0, 1, 10, 20]));
        let fee = if any.compound {
            0
        } else {
            random.pick(&[0, 1, 2])
        };
        let choices = [9, 11, 18, 22, 99, 101, 2, 3, 4, 6, 10];
        let ticks: Vec<i64> = (0..len).map(|_| random.pick(&choices)).collect();
        let prices: Vec<f64> = ticks.iter().map(|&tick| tick as f64 / 10.0).collect();
        let spec = Spec {
            fee: fee as f64 / 10.0,
            rate: percent as f64 / 100.0,
            ..any
        };
        let (profit, trades) = answer(&prices, spec);
        assert_eq!(profit == 0.0, trades.is_empty(), "{spec:?} {prices:?}");
        for Trade { entry, exit, side } in trades {
            let (entry, exit) = (ticks[entry], ticks[exit]);
            let gain = 100 * (i64::from(side) * (exit - entry) - fee) - percent * (entry + exit);
            assert!(gain > 0, "{spec:?} {prices:?}");
            made += 1;
        }
    }
    assert!(made > 10_000);
}

#[test]
fn whole_numbers_up_to_2_to_the_53_are_exact() {
    let mut random = Random(27);
    for len in lengths(6_000) {
        let (ticks, spec) = (random.ticks(len), random.tick_spec(len));
        let shift = random.pick(&[0.0, 1e14, 1.1e15, 2.3e15, 4.6e15, 9e15, -9e15]);
        let prices: Vec<f64> = ticks.iter().map(|&tick| f64::from(tick) + shift).collect();
        let (profit, trades) = answer(&prices, spec);
        assert_eq!(
            profit,
            profit_u32(&ticks, &spec.rules()).unwrap() as f64,
            "{spec:?} {prices:?}"
        );
        assert_eq!(
            trades.len(),
            trades_u32(&ticks, &spec.rules()).unwrap().len()
        );
    }
}

#[track_caller]
fn assert_undisturbed(wild: &impl Bars, missing: &impl Bars, spec: Spec) {
    let (found, expected) = (answer(wild, spec), answer(missing, spec));
    assert_eq!(found.1, expected.1, "{spec:?} {wild:?}");
    assert!(
        (found.0 - expected.0).abs() <= 1e-12 * expected.0,
        "{spec:?} {wild:?}"
    );
}

/// A long plan can deal neither at a huge first price nor at a hugely negative last one.
#[test]
fn a_wild_price_that_is_not_dealt_at_changes_nothing() {
    let mut random = Random(28);
    for len in lengths(6_000) {
        let spec = Spec {
            shorts: false,
            ..random.double_spec(len)
        };
        let (wild, middle) = (
            random.pick(&[1e17, 1e18, 1e200, f64::MAX]),
            random.doubles(len, true),
        );
        let last = if spec.compound { 1.0 / wild } else { -wild };
        let around = |first, last| [&[first], &middle[..], &[last]].concat();
        assert_undisturbed(&around(wild, last), &around(f64::NAN, f64::NAN), spec);
    }
}

#[test]
fn a_huge_ask_or_a_tiny_bid_is_no_quote() {
    let mut random = Random(29);
    for len in lengths(6_000) {
        let (spec, missing) = (
            random.double_spec(len),
            random.any_quotes(len).map(|p| p / 100.0),
        );
        let ask = random.pick(&[1e9, 1e18, f64::MAX]);
        let bid = if spec.compound {
            random.pick(&[1e-9, 5e-324])
        } else {
            random.pick(&[0.0, -ask])
        };
        let (bid, ask) = (
            missing.map(|p| p.max(bid)).bid,
            missing.map(|p| p.min(ask)).ask,
        );
        assert_undisturbed(&Quotes { bid, ask }, &missing, spec);
    }
}

#[test]
fn a_wild_price_within_a_hold_changes_nothing() {
    let rules = Rules::new().min_hold(2);
    assert_eq!(profit_f64(&[10.0, f64::MAX, 20.0], &rules), Ok(10.0));
    for wild in [1e10, 1e13, 1e300] {
        for shorts in [false, true] {
            let profit = profit_f64(&[10.01, wild, 10.02], &rules.allow_short(shorts));
            assert_eq!(profit, Ok(10.02 - 10.01));
        }
    }
}

#[test]
fn a_far_price_changes_no_early_trade_under_a_gap() {
    let spec = Spec { gap: 2, ..FREE };
    let bars = |prices: Vec<f64>| -> Vec<_> {
        let trades = answer(&prices, spec).1.into_iter();
        trades.map(|trade| (trade.entry, trade.exit)).collect()
    };
    for last in [100.0, 600.0, 1e300] {
        let prices = [&[10.02, 10.06, 10.00, 10.04], &[1.0; 1000][..], &[last]].concat();
        assert_eq!(bars(prices), [(0, 1), (1003, 1004)]);
    }
    let prices = vec![1.10001, 1.10002, 1.1, 1.1, 1.1, 4294967295.0];
    assert_eq!(bars(prices), [(0, 1), (4, 5)]);
}

/// Each stage is the same few prices, a thousand times as large as the last.
#[test]
fn a_series_that_grows_vastly_keeps_its_early_trades() {
    let stage = |power: i32| [9.0, 1.0, 1.01, 1.02, 1.0, 1.0, 1.0].map(|p| p * 1e3_f64.powi(power));
    let prices: Vec<f64> = (0..30).flat_map(stage).collect();
    for compound in [false, true] {
        let spec = Spec {
            gap: 2,
            hold: 2,
            compound,
            ..FREE
        };
        assert_eq!(answer(&prices, spec).1.len(), 29 + 1);
        let early = answer(&prices[..21].to_vec(), spec).1;
        assert_eq!(answer(&prices, spec).1[..2], early[..2]);
    }
}

/// A gap or a hold, with no limit.
fn spaced_spec(random: &mut Random) -> Spec {
    let (gap, hold) = random.pick(&[
        (2, 0),
        (3, 0),
        (7, 0),
        (0, 2),
        (0, 5),
        (1, 3),
        (2, 2),
        (4, 9),
    ]);
    Spec {
        gap,
        hold,
        fee: random.pick(&[0.0, 0.0, 1.0, 2.0, 7.0]),
        shorts: random.below(2) == 0,
        ..FREE
    }
}

#[test]
fn under_a_gap_or_a_hold_decimals_trade_as_their_ticks() {
    let mut random = Random(61);
    for len in lengths(30_000) {
        let spec = spaced_spec(&mut random);
        let ticks = random.ticks(len);
        // Ties may break another way where neighbours differ in size by more than 100,000 times.
        let is_wide = ticks.iter().any(|&tick| tick > 1 << 16);
        let shift = match is_wide {
            true => random.pick(&[1e5, 123_456_789.0, 990_000_000_000.0, -999e9]),
            false => random.pick(&[0.0, 0.0, -3.0, -1000.0, 1e4, 990_000_000_000.0, -999e9]),
        };
        let per_unit = random.pick(&[10.0, 100.0, 1e5, 1e8, 1e12]);
        let decimals = as_doubles(&ticks).map(|tick| (tick + shift) / per_unit);
        let fee = spec.fee / per_unit;
        assert_eq!(
            answer(&decimals, Spec { fee, ..spec }).1,
            trades_u32(&ticks, &spec.rules()).unwrap(),
            "{spec:?} {decimals:?}"
        );
    }
}

/// Costs then carry the rounding of the high prices to the low ones, with or without a floor.
#[test]
fn decimals_that_jump_between_two_sizes_trade_as_their_ticks() {
    let mut random = Random(64);
    for case in 0..600 {
        let times = [15, 60, 120, 127, 99_000][case % 5];
        let (low, spread) = (9_000 + random.below(4_000) as u32, 2 + random.below(2));
        let tick = |_| low * random.pick(&[1, times]) + random.below(spread) as u32;
        let ticks: Vec<u32> = (0..5_000).map(tick).collect();
        let decimals: Vec<f64> = ticks.iter().map(|&tick| f64::from(tick) / 100.0).collect();
        let (gap, hold) = random.pick(&[(10, 2), (0, 5)]);
        let spec = Spec {
            gap,
            hold,
            shorts: true,
            ..FREE
        };
        let expected = trades_u32(&ticks, &spec.rules()).unwrap();
        assert!(answer(&decimals, spec).1 == expected, "case {case}");
    }
}

/// A long plan sells at the wild price, so its ticks trade alike with any price that is high enough.
/// With shorts, a trade also enters there, and the exit after that is a tie.
#[test]
fn a_wild_price_changes_only_the_trades_near_it() {
    let mut random = Random(62);
    for _ in 0..600 {
        let spec = spaced_spec(&mut random);
        let mut ticks = random.walk(2_000);
        let shift = random.pick(&[0.0, 990_000_000_000.0]);
        let mut prices = as_doubles(&ticks).map(|tick| (tick + shift) / 100.0).bid;
        ticks[1_000] = u32::MAX;
        prices[1_000] = random.pick(&[1e11, 1e18, 1e300]);
        let fee = spec.fee / 100.0;
        let mut found = answer(&prices, Spec { fee, ..spec }).1;
        let mut expected = trades_u32(&ticks, &spec.rules()).unwrap();
        if spec.shorts {
            for trades in [&mut found, &mut expected] {
                trades.retain(|trade| trade.exit < 800 || trade.entry > 1_300);
            }
        }
        assert_eq!(found, expected, "{spec:?} {}", prices[1_000]);
    }
}

#[test]
fn under_a_gap_or_a_hold_the_largest_whole_numbers_trade_as_their_ticks() {
    let mut random = Random(63);
    for len in lengths(6_000) {
        let (ticks, spec) = (random.ticks(len), spaced_spec(&mut random));
        let top = 2_f64.powi(53) - 1.0 - f64::from(ticks.iter().copied().max().unwrap());
        let shift = random.pick(&[1e14, 4.6e15, top, 1.0 - 2_f64.powi(53)]);
        let rules = &spec.rules();
        assert_eq!(
            answer(&as_doubles(&ticks).map(|tick| tick + shift), spec),
            (
                profit_u32(&ticks, rules).unwrap() as f64,
                trades_u32(&ticks, rules).unwrap()
            ),
            "{spec:?} {shift} {ticks:?}"
        );
    }
}

#[test]
fn a_limit_that_does_not_bind_changes_no_trade_under_a_gap() {
    let prices = [&[1.10001, 1.10002, 1.1, 1.1, 1.1, 1e300][..], &[1.0; 20]].concat();
    let spec = Spec { gap: 2, ..FREE };
    let limited = answer(&prices, Spec { limit: 3, ..spec }).1;
    assert_eq!((limited.len(), limited), (2, answer(&prices, spec).1));
}
