//! Worked values, and inputs that break other implementations, through the Rust API.

mod support;

use max_profit::{Error, Rules, Trade, labels, positions, profit_bid_ask, profit_f64, profit_u32};
use max_profit::{trades_bid_ask, trades_f64, trades_u32};
use support::oracle::{FREE, Spec, as_doubles};
use support::random::Random;

type Plan<'a> = &'a [(usize, usize, i32)];

const NONE: Rules = Rules::new();
const WEEK: [u32; 6] = [7, 1, 5, 3, 6, 4];

fn trades(plan: Plan) -> Vec<Trade> {
    plan.iter()
        .map(|&(entry, exit, side)| Trade { entry, exit, side })
        .collect()
}

#[track_caller]
fn doubles_give(prices: &[f64], rules: Rules, profit: f64, plan: Plan) {
    let found = profit_f64(prices, &rules).unwrap();
    assert!(
        (found - profit).abs() <= 1e-12 * profit,
        "{found} for {profit}"
    );
    assert_eq!(trades_f64(prices, &rules).unwrap(), trades(plan));
}

#[track_caller]
fn both_types_give(prices: &[u32], rules: Rules, profit: u32, plan: Plan) {
    assert_eq!(profit_u32(prices, &rules), Ok(profit.into()));
    assert_eq!(trades_u32(prices, &rules).unwrap(), trades(plan));
    doubles_give(&as_doubles(prices), rules, profit.into(), plan);
}

#[test]
fn the_plain_call() {
    for (prices, profit) in [
        (&WEEK[..], 7),
        (&[1, 2, 3, 4, 5], 4),
        (&[7, 6, 4, 3, 1], 0),
        (&[9], 0),
        (&[], 0),
    ] {
        assert_eq!(max_profit::max_profit(prices), Some(profit));
    }
}

#[test]
fn the_worked_series() {
    let (one, two): (Plan, Plan) = (&[(1, 4, 1)], &[(1, 2, 1), (3, 4, 1)]);
    let shorts = NONE.allow_short(true);
    both_types_give(&WEEK, NONE, 7, two);
    both_types_give(&WEEK, NONE.max_trades(1), 5, one);
    both_types_give(&WEEK, NONE.min_gap(2), 5, one);
    both_types_give(&WEEK, NONE.fee(1.0), 5, two);
    both_types_give(&WEEK, NONE.fee(2.0), 3, one);
    both_types_give(
        &WEEK,
        shorts,
        17,
        &[(0, 1, -1), (1, 2, 1), (2, 3, -1), (3, 4, 1), (4, 5, -1)],
    );
    both_types_give(
        &WEEK,
        shorts.min_gap(1),
        10,
        &[(0, 1, -1), (2, 3, -1), (4, 5, -1)],
    );
    doubles_give(&as_doubles(&WEEK), NONE.fee_rate(0.01), 6.85, two);
    doubles_give(&as_doubles(&WEEK), NONE.compound(true), 10_f64.ln(), two);
}

#[test]
fn the_worked_quotes() {
    let gives = |bid: [f64; 4], ask: [f64; 4], rules: Rules, profit: f64, plan: Plan| {
        assert_eq!(profit_bid_ask(&bid, &ask, &rules), Ok(profit));
        assert_eq!(trades_bid_ask(&bid, &ask, &rules), Ok(trades(plan)));
    };
    gives(
        [100.0, 103.0, 96.0, 104.0],
        [101.0, 104.0, 104.0, 105.0],
        NONE,
        3.0,
        &[(0, 3, 1)],
    );
    let (bid, ask) = ([100.0, 103.0, 96.0, 106.0], [101.0, 104.0, 97.0, 107.0]);
    gives(bid, ask, NONE, 11.0, &[(0, 1, 1), (2, 3, 1)]);
    gives(
        bid,
        ask,
        NONE.allow_short(true),
        17.0,
        &[(0, 1, 1), (1, 2, -1), (2, 3, 1)],
    );
    let nan = f64::NAN;
    gives(
        [1.0, 5.0, nan, 4.0],
        [nan, 6.0, 2.0, nan],
        NONE,
        2.0,
        &[(2, 3, 1)],
    );

    assert_eq!(profit_bid_ask(&ask, &bid, &NONE), Err(Error::CrossedQuote));
    assert_eq!(
        trades_bid_ask(&bid, &ask[1..], &NONE),
        Err(Error::UnequalLengths)
    );
    assert_eq!(
        labels(&bid, &ask, &NONE, &mut [0; 5]),
        Err(Error::UnequalLengths)
    );
}

#[test]
fn limits_and_gaps_of_any_size() {
    for huge in [1_000_000_000, usize::MAX - 1, usize::MAX] {
        both_types_give(&[2, 4, 1], NONE.max_trades(huge), 2, &[(0, 1, 1)]);
        both_types_give(&[1, 9, 1, 20], NONE.min_gap(huge), 19, &[(2, 3, 1)]);
        both_types_give(&[], NONE.min_gap(huge).max_trades(huge), 0, &[]);
    }
    both_types_give(&[2, 4, 1], NONE.max_trades(0), 0, &[]);
}

#[test]
fn equal_prices_make_no_trades() {
    both_types_give(
        &[1_000_000_000; 2],
        NONE.allow_short(true).max_trades(1),
        0,
        &[],
    );
    let mut random = Random(13);
    for _ in 0..100 {
        both_types_give(&[5; 50_000], random.tick_spec(50_000).rules(), 0, &[]);
        doubles_give(
            &vec![0.1; 50_000],
            random.double_spec(50_000).rules(),
            0.0,
            &[],
        );
    }
}

#[test]
fn missing_and_negative_prices() {
    let nan = f64::NAN;
    doubles_give(&[nan, 0.0, 1.0, 2.0, 3.0], NONE, 3.0, &[(1, 4, 1)]);
    doubles_give(&[nan; 3], NONE.compound(true), 0.0, &[]);
    doubles_give(
        &[1.0, 3.0, nan, 1.0, 3.0],
        NONE.min_gap(2),
        4.0,
        &[(0, 1, 1), (3, 4, 1)],
    );
    doubles_give(&[18.31, -36.98, 8.91], NONE, 45.89, &[(1, 2, 1)]);
}

#[test]
fn trades_take_the_inner_ends_of_flat_stretches() {
    both_types_give(&[2, 1, 1, 1, 3, 3, 5, 5, 5, 0, 0], NONE, 4, &[(3, 6, 1)]);
}

#[test]
fn rounding_does_not_split_a_ramp() {
    let ramp: Vec<f64> = (0..1_000).map(|step| f64::from(step) / 10.0).collect();
    for rules in [
        NONE,
        NONE.max_trades(9),
        NONE.allow_short(true),
        NONE.min_gap(2),
    ] {
        doubles_give(&ramp, rules, 99.9, &[(0, 999, 1)]);
        let rules = rules.allow_short(false).compound(true);
        doubles_give(&ramp[1..], rules, 999_f64.ln(), &[(0, 998, 1)]);
    }
}

#[test]
fn compounding_does_not_overflow() {
    let plan: Vec<_> = (0..5_000)
        .map(|trade| (2 * trade, 2 * trade + 1, 1))
        .collect();
    doubles_give(
        &[1.0, 2.0].repeat(5_000),
        NONE.compound(true),
        5_000.0 * 2_f64.ln(),
        &plan,
    );
    let (low, high) = (5e-324, f64::MAX);
    doubles_give(
        &[low, high],
        NONE.compound(true),
        high.ln() - f64::ln(low),
        &[(0, 1, 1)],
    );
}

#[test]
fn a_limit_ranks_multiples_that_no_double_holds() {
    let (prices, ten) = ([1e-200, 1e200, 1e-250, 1e100, 1e-300, 1e-10], 10_f64.ln());
    let rules = NONE.compound(true);
    doubles_give(&prices, rules.max_trades(1), 400.0 * ten, &[(0, 1, 1)]);
    doubles_give(
        &prices,
        rules.max_trades(2),
        750.0 * ten,
        &[(0, 1, 1), (2, 3, 1)],
    );
}

#[test]
fn only_a_result_that_overflows_is_refused() {
    let wide = [-1e308, 1e308];
    assert_eq!(profit_f64(&wide, &NONE), Err(Error::Overflow));
    assert_eq!(trades_f64(&wide, &NONE), Err(Error::Overflow));
    doubles_give(&wide, NONE.fee(1e308), 1e308, &[(0, 1, 1)]);
    doubles_give(&[1e308, -1e308], NONE, 0.0, &[]);

    // No one trade comes near to overflowing.
    for prices in [[0.0, 8e307].repeat(4), [0.0, 1e306].repeat(200)] {
        for rules in [
            NONE,
            NONE.fee(1.0),
            NONE.max_trades(190),
            NONE.allow_short(true).min_gap(1),
        ] {
            let refused = Some(Error::Overflow);
            assert_eq!(profit_f64(&prices, &rules).err(), refused);
            assert_eq!(trades_f64(&prices, &rules).err(), refused);
            assert_eq!(
                labels(&prices, &prices, &rules, &mut vec![0; prices.len()]).err(),
                refused
            );
        }
    }
}

#[test]
fn a_small_fee_on_large_prices_does_not_drift() {
    let prices = [1e9, 1e9 + 1.0].repeat(1_000_000);
    for shorts in [false, true] {
        let trades = if shorts { 1_999_999.0 } else { 1_000_000.0 };
        let found = profit_f64(
            &prices,
            &Spec {
                fee: 0.1,
                shorts,
                ..FREE
            }
            .rules(),
        )
        .unwrap();
        assert!(
            (found - 0.9 * trades).abs() < trades * 1e9 / 2_f64.powi(56),
            "{found}"
        );
    }
}

#[test]
fn positions_follow_the_trades_or_stay_untouched() {
    let mut held = [9; 6];
    for bad in [
        &[(1, 1, 1)][..],
        &[(2, 1, 1)],
        &[(1, 6, 1)],
        &[(0, 1, 0)],
        &[(0, 2, 1), (1, 3, 1)],
    ] {
        assert_eq!(positions(&trades(bad), &mut held), Err(Error::BadTrades));
        assert_eq!(held, [9; 6]);
    }
    positions(&trades(&[(0, 1, -1), (1, 3, 1), (4, 5, -1)]), &mut held).unwrap();
    assert_eq!(held, [-1, 1, 1, 0, -1, 0]);
}

/// With fewer, the sweep reads their number off its total.
#[test]
#[ignore = "takes 2 GB"]
fn over_2_to_the_28_trades_under_a_gap_are_counted() {
    let trades = (1 << 28) + 5;
    let rules = NONE.allow_short(true).min_gap(1);
    assert_eq!(
        profit_u32(&[0, 1].repeat(trades), &rules),
        Ok(trades as u64)
    );
}
