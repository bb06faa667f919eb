//! Public cases and real series from `../shared`. Run with `cargo test -- --ignored`.

mod support;

use max_profit::{profit_f64, profit_u32, trades_f64, trades_u32};
use std::fs;
use std::path::{Path, PathBuf};
use support::oracle::{FREE, Spec, as_quotes};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path)
}

/// The text of a value in a line of flat JSON, without an array's brackets.
fn field<'a>(line: &'a str, key: &str) -> &'a str {
    let (_, rest) = line.split_once(&format!("\"{key}\":")).unwrap();
    match rest.strip_prefix('[') {
        Some(array) => array.split(']').next().unwrap(),
        None => rest.split([',', '}']).next().unwrap(),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn public_cases_as_both_types() {
    let mut cases = 0;
    for file in fs::read_dir(shared("cases")).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            let ticks = field(line, "prices").split_terminator(',');
            let ticks: Vec<u32> = ticks.map(|price| price.parse().unwrap()).collect();
            let spec = Spec {
                limit: match field(line, "max_trades") {
                    "null" => usize::MAX,
                    limit => limit.parse().unwrap(),
                },
                gap: field(line, "min_gap").parse().unwrap(),
                fee: field(line, "fee").parse().unwrap(),
                shorts: field(line, "allow_short").parse().unwrap(),
                ..FREE
            };
            let (quotes, rules) = (as_quotes(&ticks), spec.rules());
            let found = [
                profit_u32(&ticks, &rules).unwrap() as f64,
                profit_f64(&quotes, &rules).unwrap(),
                spec.replay(&quotes, &trades_u32(&ticks, &rules).unwrap()),
                spec.replay(&quotes, &trades_f64(&quotes, &rules).unwrap()),
            ];
            assert_eq!(
                found,
                [field(line, "profit").parse::<f64>().unwrap(); 4],
                "{line}"
            );
            cases += 1;
        }
    }
    assert!(cases >= 694, "only {cases} cases");
}

#[test]
#[ignore = "needs ../shared"]
fn real_series() {
    let rate = Spec {
        rate: 0.001,
        ..FREE
    };
    let specs = [
        FREE,
        rate,
        Spec { limit: 10, ..FREE },
        Spec {
            gap: 3,
            limit: 25,
            shorts: true,
            ..rate
        },
    ];
    // With no rules, the counts are those of the valley-to-peak runs in exact arithmetic. The
    // data's README gives 2640 and 1727, from a table on doubles that splits runs by rounding.
    let oil = [
        (4324.75, 2557),
        (4084.01206, 2353),
        (645.13, 10),
        (1272.48347, 25),
    ];
    let gas = [
        (555.61, 1673),
        (541.74764, 1660),
        (131.75, 10),
        (229.13643, 25),
    ];
    for (file, answers) in [
        ("prices/wti_daily.csv", oil),
        ("prices/henry_hub_daily.csv", gas),
    ] {
        let text = fs::read_to_string(shared(file)).unwrap();
        let closes = text
            .lines()
            .skip(1)
            .map(|line| line.split_once(',').unwrap().1);
        let prices: Vec<f64> = closes
            .map(|close| {
                if close.is_empty() {
                    f64::NAN
                } else {
                    close.parse().unwrap()
                }
            })
            .collect();
        for (spec, (profit, count)) in specs.into_iter().zip(answers) {
            let trades = trades_f64(&prices, &spec.rules()).unwrap();
            assert_eq!(trades.len(), count, "{file} {spec:?}");
            for found in [
                profit_f64(&prices, &spec.rules()).unwrap(),
                spec.replay(&prices, &trades),
            ] {
                assert!(
                    (found - profit).abs() < 1e-9 * profit,
                    "{found}: {file} {spec:?}"
                );
            }
        }
    }
}
