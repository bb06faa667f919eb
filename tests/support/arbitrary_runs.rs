//! Reads any bytes as a run, and checks its grade and its rows.

use super::bytes::Bytes;
use super::c_api::OVERFLOW;
use super::c_runs::{CAccount, CRun, NO_ROW, REPLACE_FEES};
use max_profit::{Fill, GradedTrade, Summary};

pub fn check(input: &mut Bytes) {
    let (run, account) = read(input);
    let dealt = || {
        run.fills
            .iter()
            .enumerate()
            .filter(|(_, fill)| fill.size != 0.0 || (fill.fee.is_finite() && fill.fee != 0.0))
    };
    let is_bad = |&(index, fill): &(usize, &Fill)| {
        let goes_back = dealt().any(|(earlier, other)| earlier < index && other.bar > fill.bar);
        let is_finite = [fill.price, fill.size, fill.fee]
            .iter()
            .all(|x| x.is_finite());
        let is_bad_deal = fill.size != 0.0 && (!is_finite || fill.price <= 0.0);
        goes_back || fill.bar >= run.len || fill.asset >= run.assets || is_bad_deal
    };
    assert_eq!(
        run.first_bad_fill(),
        dealt().find(is_bad).map(|(index, _)| index)
    );

    let has_bad_close = run
        .closes
        .iter()
        .any(|&close| close <= 0.0 || close.is_infinite());
    let is_run = !has_bad_close && run.first_bad_fill().is_none();
    let rates = if account.flags & REPLACE_FEES > 0 {
        0.0..1.0
    } else {
        0.0..5e-324
    };
    let has_cash = account.cash.is_finite() && account.cash > 0.0;
    let is_valid = is_run && has_cash && rates.contains(&account.fee_rate);

    let mut rows = vec![NO_ROW; run.fills.len()];
    let (grade, count) = (run.grade(&account), run.rows(&account, &mut rows));
    assert_eq!(run.rows(&account, &mut [NO_ROW]), count);
    let is_ordinary = |x: f64| x == 0.0 || x.is_nan() || (1e-30..1e30).contains(&x.abs());
    let of_fills = run
        .fills
        .iter()
        .flat_map(|fill| [fill.price, fill.size, fill.fee]);
    let numbers = of_fills.chain(run.closes.iter().copied());
    let may_overflow = !numbers.chain([account.cash]).all(is_ordinary);
    for (refusal, is_valid) in [
        (grade.err(), is_valid),
        (count.err(), is_valid),
        (run.least_cash().err(), is_run),
    ] {
        match refusal {
            None => assert!(is_valid),
            Some(OVERFLOW) => assert!(may_overflow, "{run:?} {account:?}"),
            Some(status) => assert!(!is_valid && status != super::c_api::INTERNAL_ERROR),
        }
    }
    assert!(
        run.least_cash()
            .iter()
            .all(|cash| cash.is_finite() && *cash > 0.0)
    );
    if let (Ok(grade), Ok(count)) = (grade, count) {
        let is_sound = is_sound(&run, grade, &rows[..count]);
        assert!(
            is_sound,
            "{run:?} {account:?} {grade:?} {:?}",
            &rows[..count]
        );
    }
}

/// Most runs are valid, so that the checks are reached.
fn read(input: &mut Bytes) -> (CRun, CAccount) {
    let (len, assets) = (usize::from(input.byte() % 9), usize::from(input.byte() % 4));
    let (choice, flags) = (input.byte(), u64::from(input.byte()) & (1 | REPLACE_FEES));
    let positive = |input: &mut Bytes| match input.double() {
        any if choice >= 240 => any,
        0.0 => 1.0,
        any => any.abs(),
    };
    let has_rate = flags & REPLACE_FEES > 0 || choice >= 250;
    let account = CAccount {
        fee_rate: if has_rate {
            positive(input) / 22.0
        } else {
            0.0
        },
        warm_up: input.size(),
        flags,
        ..CAccount::new(10.0 * positive(input))
    };
    let closes = (0..len * assets).map(|_| positive(input)).collect();
    let (mut fills, mut bar) = (Vec::new(), 0);
    for _ in 0..input.byte() % 10 {
        bar = (bar + usize::from(input.byte() % 3)).min(len.max(1) - 1);
        fills.push(Fill {
            bar: if choice >= 230 { input.size() } else { bar },
            asset: usize::from(input.byte()) % (assets + usize::from(choice >= 230)).max(1),
            price: positive(input),
            size: (f64::from(input.byte() % 5) - 2.0)
                * if choice % 2 == 0 { 1.0 } else { input.double() },
            fee: if choice % 4 < 2 {
                0.0
            } else {
                input.double() / 100.0
            },
        });
    }
    let run = CRun {
        closes,
        len,
        assets,
        fills,
    };
    (run, account)
}

fn is_sound(run: &CRun, grade: Summary, rows: &[GradedTrade]) -> bool {
    let is_sound_row = |row: &GradedTrade| {
        let sizes = [row.missed_at_entry, row.missed_at_exit, row.stake];
        let prices = [row.entry_price, row.exit_price];
        let bars = [row.best_entry.max(row.entry), row.exit, run.len - 1];
        bars.is_sorted()
            && (row.entry..run.len).contains(&row.best_exit)
            && row.side.abs() == 1
            && row.earned < f64::INFINITY
            && sizes.iter().all(|size| (0.0..f64::INFINITY).contains(size))
            && prices.iter().all(|&price| price.is_finite() && price > 0.0)
    };
    let trades: f64 = rows.iter().map(|row| row.trades).sum();
    [grade.earned, grade.fair_ceiling, grade.ceiling, f64::MAX].is_sorted()
        && grade.capture.is_nan() == (grade.fair_ceiling == 0.0)
        && trades == grade.trades
        && rows.is_sorted_by_key(|row| (row.asset, row.entry))
        && rows.iter().all(is_sound_row)
}
