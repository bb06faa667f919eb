//! Regrets, on every back end, against a plain table of what each position can still earn.

use super::on_doubles;
use super::support::oracle::{Bars, FREE, Quotes, Regrets, Spec, along, held};
use super::support::random::Random;
use crate::arch::Backend;
use crate::call::OnDoubles;
use crate::{Error, regrets};

/// The table, which is the same on every back end.
fn table(prices: &impl Bars, spec: Spec) -> Vec<Regrets> {
    let on = |backend| {
        let mut table: Vec<Regrets> = vec![[[7.0; 3]; 3]; prices.bid().len()];
        OnDoubles::new(backend, prices.bid(), prices.ask(), &spec.rules())
            .regrets(&mut table)
            .unwrap();
        table
    };
    let best = on(Backend::best());
    assert!(
        Backend::all()
            .into_iter()
            .all(|backend| on(backend) == best),
        "{spec:?} {prices:?}"
    );
    best
}

#[test]
fn the_worked_series() {
    let prices = vec![7.0, 1.0, 5.0, 3.0, 6.0, 4.0];
    let lost = along(
        &table(&prices, Spec { fee: 1.0, ..FREE }),
        &[1, 1, 1, 1, 1, 0],
    );
    assert_eq!(lost, [6.0, 0.0, 1.0, 0.0, 2.0, 0.0]);

    let refusal =
        |rules, len| regrets(&prices, &prices, &rules, &mut vec![[[0.0; 3]; 3]; len]).err();
    assert_eq!(refusal(FREE.rules(), 5), Some(Error::UnequalLengths));
    assert_eq!(
        refusal(FREE.rules().min_gap(1), 6),
        Some(Error::UnsupportedRules)
    );
    assert_eq!(
        refusal(FREE.rules().max_trades(9), 6),
        Some(Error::UnsupportedRules)
    );
}

#[test]
fn whole_numbers_are_exact() {
    let mut random = Random(31);
    for case in 0..6_000 {
        let (quotes, spec) = (
            random.any_quotes(case % 40),
            random.tick_spec(9).unbounded(),
        );
        let spec = Spec {
            fee: spec.fee.min(1e10),
            ..spec
        };
        let shifted = quotes.map(|price| price + 4e15);
        assert_eq!(
            table(&quotes, spec),
            spec.regrets(&quotes),
            "{spec:?} {quotes:?}"
        );
        assert_eq!(
            table(&shifted, spec),
            spec.regrets(&quotes),
            "{spec:?} {shifted:?}"
        );
    }
}

#[test]
fn decimals_are_close_and_the_labels_have_no_regret() {
    let mut random = Random(32);
    for case in 0..6_000 {
        let (len, spec) = (case % 90, random.double_spec(9).unbounded());
        let spec = Spec {
            fee: spec.fee.min(1e3),
            ..spec
        };
        let quotes = match case % 2 {
            0 => random.any_quotes(len).map(|price| price / 10.0),
            _ => random.doubles(len, spec.compound).map(|price| price),
        };
        let (found, expected) = (table(&quotes, spec), spec.regrets(&quotes));
        let size = if spec.compound {
            1.0
        } else {
            quotes.largest() + spec.fee
        };
        let all = |table: &[Regrets]| table.as_flattened().as_flattened().to_vec();
        for (found, expected) in all(&found).into_iter().zip(all(&expected)) {
            let close = found == expected || (found - expected).abs() < 1e-12 * size;
            assert!(
                close && found >= 0.0,
                "{found} for {expected}: {spec:?} {quotes:?}"
            );
        }
        let (_, trades) = on_doubles(Backend::best(), &quotes, spec).unwrap();
        assert_eq!(
            along(&found, &held(&trades, len)),
            vec![0.0; len],
            "{spec:?} {quotes:?}"
        );
    }
}

#[test]
fn along_any_plan_they_add_up_to_what_it_missed() {
    let mut random = Random(33);
    for case in 0..3_000 {
        let (len, spec) = (1 + case % 30, random.tick_spec(9).unbounded());
        let (quotes, spec) = (
            random.any_quotes(len),
            Spec {
                fee: spec.fee.min(1e10),
                ..spec
            },
        );
        let mut plan: Vec<i8> = (0..len)
            .map(|_| random.pick(&[-i8::from(spec.shorts), 0, 1]))
            .collect();
        plan[len - 1] = 0;
        let before = |bar: usize| bar.checked_sub(1).map_or(0, |bar| plan[bar]);
        let cash = |bar: usize| spec.cash(quotes.bid[bar], quotes.ask[bar], before(bar), plan[bar]);
        let lost: f64 = along(&table(&quotes, spec), &plan).iter().sum();
        assert_eq!(
            lost,
            spec.best(&quotes).0 - (0..len).map(cash).sum::<f64>(),
            "{spec:?} {quotes:?}"
        );
    }
}

#[test]
fn they_add_up_on_the_largest_prices_that_the_header_allows() {
    let mut random = Random(51);
    for case in 0..2_000 {
        let (len, rate) = (1 + case % 30, random.pick(&[0.0, 0.999]));
        let spec = Spec {
            fee: random.pick(&[0.0, 9e299]),
            rate,
            shorts: true,
            ..FREE
        };
        let prices: Vec<f64> = (0..len)
            .map(|_| (random.below(19) as f64 - 9.0) * 1.1e299)
            .collect();
        let plan: Vec<i8> = random
            .positions(len)
            .iter()
            .map(|&held| held as i8)
            .collect();
        let before = |bar: usize| bar.checked_sub(1).map_or(0, |bar| plan[bar]);
        let earned: f64 = (0..len)
            .map(|bar| spec.cash(prices[bar], prices[bar], before(bar), plan[bar]))
            .sum();
        let lost: f64 = along(&table(&prices, spec), &plan).iter().sum();
        assert!(
            (earned + lost - spec.best(&prices).0).abs() < 1e288,
            "{spec:?} {prices:?}"
        );
    }
}

#[test]
fn a_huge_ask_or_a_tiny_bid_only_makes_dealing_at_it_regrettable() {
    let mut random = Random(34);
    for case in 0..2_000 {
        let spec = Spec {
            compound: false,
            ..random.double_spec(9).unbounded()
        };
        let missing = random.any_quotes(case % 30);
        let (bid, ask) = (
            missing.map(|p| p.max(f64::MIN)).bid,
            missing.map(|p| p.min(f64::MAX)).ask,
        );
        for (wild, missing) in table(&Quotes { bid, ask }, spec)
            .iter()
            .zip(table(&missing, spec))
        {
            assert!(wild.as_flattened().iter().all(|&regret| regret >= 0.0));
            assert_eq!(
                wild[1].map(|r| r.min(1e280)),
                missing[1].map(|r| r.min(1e280))
            );
        }
    }
}
