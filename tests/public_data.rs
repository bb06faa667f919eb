//! Public cases and real series from `../shared`. Run with
//! `cargo test --test public_data -- --ignored`.

mod support;

use max_profit::{
    Stream, labels, profit_bid_ask, profit_f64, profit_u32, regrets, trades_bid_ask, trades_f64,
    trades_u32,
};
use std::fs;
use std::path::{Path, PathBuf};
use support::oracle::{Bars, FREE, Quotes, Spec, along, as_doubles, held};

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
            let (doubles, rules) = (as_doubles(&ticks), spec.rules());
            let found = [
                profit_u32(&ticks, &rules).unwrap() as f64,
                profit_f64(&doubles, &rules).unwrap(),
                spec.replay(&doubles, &trades_u32(&ticks, &rules).unwrap()),
                spec.replay(&doubles, &trades_f64(&doubles, &rules).unwrap()),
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

/// A column of a CSV file of prices. A blank is NaN.
fn column(file: &str, index: usize) -> Vec<f64> {
    let text = fs::read_to_string(shared("prices").join(file)).unwrap();
    let cells = text
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(index).unwrap());
    cells
        .map(|cell| {
            if cell.is_empty() {
                f64::NAN
            } else {
                cell.parse().unwrap()
            }
        })
        .collect()
}

#[track_caller]
fn gives(prices: &impl Bars, spec: Spec, (profit, count): (f64, usize)) {
    let (bid, ask, rules) = (prices.bid(), prices.ask(), spec.rules());
    let (trades, mut positions) = (
        trades_bid_ask(bid, ask, &rules).unwrap(),
        vec![7; bid.len()],
    );
    assert_eq!(trades.len(), count, "{spec:?}");
    labels(bid, ask, &rules, &mut positions).unwrap();
    assert!(positions == held(&trades, bid.len()), "{spec:?}");
    let mut profits = vec![
        profit_bid_ask(bid, ask, &rules).unwrap(),
        spec.replay(prices, &trades),
    ];
    if let Ok(mut stream) = Stream::new(&rules) {
        let (mut streamed, mut table) = (Vec::new(), vec![[[0.0; 3]; 3]; bid.len()]);
        for (bid, ask) in bid.chunks(1_000).zip(ask.chunks(1_000)) {
            stream.push(bid, ask, |trade| streamed.push(trade)).unwrap();
        }
        streamed.extend(stream.progress().open);
        regrets(bid, ask, &rules, &mut table).unwrap();
        assert!(
            streamed == trades
                && along(&table, &positions)
                    .iter()
                    .all(|&regret| regret == 0.0)
        );
        profits.extend([
            stream.progress().profit,
            along(&table, &vec![0; bid.len()]).iter().sum(),
        ]);
    }
    for found in profits {
        assert!((found - profit).abs() < 1e-9 * profit, "{found}: {spec:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_daily_series() {
    let (oil, gas) = (column("wti_daily.csv", 1), column("henry_hub_daily.csv", 1));
    let rate = Spec {
        rate: 0.001,
        ..FREE
    };
    let all = Spec {
        gap: 3,
        limit: 25,
        shorts: true,
        ..rate
    };
    for (spec, on_oil, on_gas) in [
        (FREE, (4324.75, 2557), (555.61, 1673)),
        (Spec { fee: 0.05, ..FREE }, (4200.27, 2383), (482.62, 1202)),
        (rate, (4084.01206, 2353), (541.74764, 1660)),
        (Spec { limit: 10, ..FREE }, (645.13, 10), (131.75, 10)),
        (all, (1272.48347, 25), (229.13643, 25)),
    ] {
        gives(&oil, spec, on_oil);
        gives(&gas, spec, on_gas);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_frontier_of_oil() {
    let (oil, mut profits) = (column("wti_daily.csv", 1), vec![0.0; 3_000]);
    max_profit::frontier(&oil, &oil, &FREE.rules().fee(0.05), &mut profits).unwrap();
    let cents = [1, 10, 100, 1_000, 2_999].map(|trades| (100.0 * profits[trades]).round());
    assert_eq!(cents, [16_057.0, 64_463.0, 169_516.0, 374_580.0, 420_027.0]);
}

#[test]
#[ignore = "needs ../shared"]
fn real_quotes() {
    let [bid, ask] = [1, 2].map(|index| column("btcusd_ticks.csv", index));
    let (quotes, shorts) = (
        Quotes { bid, ask },
        Spec {
            shorts: true,
            ..FREE
        },
    );
    gives(&quotes, FREE, (26.3, 1));
    gives(&quotes, shorts, (140.7, 2));
    gives(
        &quotes,
        Spec {
            gap: 500,
            fee: 5.0,
            ..shorts
        },
        (124.2, 2),
    );
}
