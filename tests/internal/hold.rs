//! A minimum hold, with every rule that it combines with.

use super::all_in::any_market;
use super::support::oracle::{Bars, FREE, SMALL, Spec, as_doubles};
use super::support::random::Random;
use super::{on_doubles, on_ticks};
use crate::arch::Backend;
use crate::{Error, Stream, Trade, frontier, grade, profit_f64, profit_u32, regrets};

const PRICES: [u32; 6] = [7, 1, 5, 3, 6, 4];

#[test]
fn the_worked_series() {
    for (hold, shorts, compound, profit, trade) in [
        (2, false, false, 5.0, Some((1, 4, 1))),
        (4, false, false, 3.0, Some((1, 5, 1))),
        (5, false, false, 0.0, None),
        (5, true, false, 3.0, Some((0, 5, -1))),
        (5, true, true, f64::ln(10.0 / 7.0), Some((0, 5, -1))),
        (6, true, false, 0.0, None),
        (usize::MAX, true, true, 0.0, None),
    ] {
        let spec = Spec {
            hold,
            shorts,
            compound,
            ..FREE
        };
        let found = on_doubles(Backend::best(), &as_doubles(&PRICES), spec).unwrap();
        let trade = trade.map(|(entry, exit, side)| Trade { entry, exit, side });
        assert!(
            (found.0 - profit).abs() < 1e-13 && found.1 == trade.as_slice(),
            "{spec:?}"
        );
    }
}

/// Up to `SMALL` bars the oracle searches exhaustively. Few distinct prices make many ties.
#[test]
fn ticks_and_whole_quotes_earn_the_most_by_the_fewest_trades() {
    let mut random = Random(55);
    for case in 0..6_000 {
        let len = case % if case % 7 == 0 { 40 } else { SMALL + 1 };
        let ticks = if case % 3 == 0 {
            random.ticks(len)
        } else {
            random.calm(len, 4)
        };
        let spec = random.tick_spec(len);
        let spec = random.holding(spec, len);
        let quotes = random.quotes(&ticks);
        let best = spec.best(&quotes);
        for backend in Backend::all() {
            let (profit, trades) = on_ticks(backend, &ticks, spec);
            spec.check_ticks(&ticks, profit, &trades);
            let (profit, trades) = on_doubles(backend, &quotes, spec).unwrap();
            assert_eq!((profit, trades.len()), best, "{spec:?} {quotes:?}");
            assert_eq!(spec.replay(&quotes, &trades), profit);
        }
    }
}

#[test]
fn doubles_earn_the_most_under_every_kind_of_costs() {
    let mut random = Random(56);
    for case in 0..12_000 {
        let len = if case % 199 == 0 { 300 } else { case / 2 % 30 };
        let (quotes, spec) = match case % 2 {
            0 => (random.any_quotes(len.min(60)), random.double_spec(len)),
            _ => (any_market(&mut random, len), random.all_in_spec(len)),
        };
        let spec = random.holding(spec, len);
        let answer = on_doubles(Backend::best(), &quotes, spec);
        assert!(Backend::all().all(|backend| on_doubles(backend, &quotes, spec) == answer));
        if spec.is_all_in() && len <= SMALL {
            let (found, best) = (answer.clone().unwrap().0, spec.try_every_plan(&quotes).0);
            assert!(
                (found - best).abs() < 1e-12 * best.max(1.0),
                "{spec:?} {quotes:?}"
            );
        }
        spec.check_doubles(&quotes, answer);
    }
}

/// Each price comes `hold` times, so the hold costs nothing. The totals wrap, or are scaled, often.
#[test]
fn long_series_with_vast_totals() {
    for hold in [2, 5, 300] {
        let ticks = [vec![1; hold], vec![u32::MAX; hold]].concat().repeat(200);
        let (rise, ratio) = (f64::from(u32::MAX - 1), f64::from(u32::MAX));
        let spec = Spec {
            hold,
            shorts: true,
            ..FREE
        };
        let (profit, trades) = on_ticks(Backend::best(), &ticks, spec);
        assert_eq!((profit as f64, trades.len()), (399.0 * rise, 399));
        let logs = 200.0 * ratio.ln() + 199.0 * (2.0 - 1.0 / ratio).ln();
        for (compound, expected) in [(false, 399.0 * rise), (true, logs)] {
            let (spec, prices) = (Spec { compound, ..spec }, as_doubles(&ticks));
            let (profit, trades) = on_doubles(Backend::best(), &prices, spec).unwrap();
            for earned in [profit, spec.replay(&prices, &trades)] {
                assert!((earned / expected - 1.0).abs() < 1e-12, "{spec:?}");
            }
        }
    }
}

#[test]
fn only_a_hold_above_1_is_refused_by_a_limit_and_by_the_other_calls() {
    let prices = as_doubles(&PRICES);
    let (bid, ask) = (prices.bid(), prices.ask());
    for hold in [0, 1, 2, usize::MAX] {
        let rules = &FREE.rules().min_hold(hold);
        let refusal = |error| (hold > 1).then_some(error);
        for limited in [0, 1, 99].map(|limit| rules.max_trades(limit)) {
            assert_eq!(
                profit_u32(&PRICES, &limited).err(),
                refusal(Error::ConflictingRules)
            );
            assert_eq!(
                profit_f64(bid, &limited).err(),
                refusal(Error::ConflictingRules)
            );
        }
        for answer in [
            grade(bid, ask, rules, &[0.0; 6], &mut [0.0; 6]),
            regrets(bid, ask, rules, &mut [[[0.0; 3]; 3]; 6]),
            frontier(bid, ask, rules, &mut [0.0; 3]),
            Stream::new(rules).map(drop),
        ] {
            assert_eq!(answer.err(), refusal(Error::UnsupportedRules));
        }
    }
}
