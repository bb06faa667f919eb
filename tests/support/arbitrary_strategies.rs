//! Reads any bytes as prices, positions and coins. It checks their summary, their surrogates, and the
//! call that says where a fault is.
#![allow(unsafe_code)]

use super::bytes::Bytes;
use super::c_api::{BAD_POSITION, CRules, Calls, OK, OVERFLOW};
use super::c_runs::NO_SUMMARY;
use super::oracle::{Bars, FREE, Quotes, Spec};
use max_profit::Summary;

type Surrogate = unsafe extern "C" fn(*const f64, usize, u64, *const u8, *mut f64) -> i32;

unsafe extern "C" {
    fn max_profit_summarize(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        positions: *const f64,
        strategies: usize,
        summaries: *mut Summary,
    ) -> i32;
    fn max_profit_check(
        bid: *const f64,
        ask: *const f64,
        len: usize,
        rules: *const CRules,
        positions: *const f64,
        bar: *mut usize,
    ) -> i32;
    fn max_profit_surrogate(
        p: *const f64,
        n: usize,
        f: u64,
        coins: *const u8,
        copy: *mut f64,
    ) -> i32;
    fn max_profit_surrogate_bars(
        p: *const f64,
        n: usize,
        f: u64,
        coins: *const u8,
        copy: *mut f64,
    ) -> i32;
}

pub fn check(input: &mut Bytes) {
    let (len, choice) = (usize::from(input.byte() % 12), input.byte());
    let compound = choice & 1 > 0;
    let spec = Spec {
        compound,
        shorts: choice & 6 > 0,
        rate: if choice & 8 > 0 { 0.01 } else { 0.0 },
        fee: if choice & 17 == 16 { 0.5 } else { 0.0 },
        ..FREE
    };
    let bid: Vec<f64> = (0..len).map(|_| input.double()).collect();
    let spread = |bid| {
        bid + if choice & 32 > 0 {
            f64::from(input.byte()) / 100.0 - 0.02
        } else {
            0.0
        }
    };
    let ask = bid.iter().map(spread).collect();
    let position = |_| match input.byte() {
        250.. => input.double(),
        small => f64::from(small % 3) - 1.0,
    };
    let positions: Vec<f64> = (0..len).map(position).collect();
    let coins: Vec<u8> = (0..len).map(|_| input.byte()).collect();
    check_surrogate(max_profit_surrogate, &bid, 1, compound, &coins);
    check_surrogate(
        max_profit_surrogate_bars,
        &bid[..len / 4 * 4],
        4,
        compound,
        &coins,
    );
    check_summary(&Quotes { bid, ask }, spec, &positions);
}

/// The status, and the bar.
fn find_fault(prices: &Quotes, rules: &CRules, positions: Option<&[f64]>) -> (i32, usize) {
    let (bid, ask, mut bar) = (&prices.bid, prices.ask.as_ptr(), usize::MAX);
    let positions = positions.map_or(std::ptr::null(), <[f64]>::as_ptr);
    // SAFETY: every pointer is NULL where it may be, or comes from a slice of that length.
    let status =
        unsafe { max_profit_check(bid.as_ptr(), ask, bid.len(), rules, positions, &mut bar) };
    (status, bar)
}

fn check_summary(prices: &Quotes, spec: Spec, positions: &[f64]) {
    let (rules, len) = (&spec.into(), positions.len());
    let profit = prices.profit(rules);
    let (status, bar) = find_fault(prices, rules, None);
    assert_eq!(status, profit.err().unwrap_or(OK));
    let is_refused =
        |end: usize| prices.slice(0..end).map(|price| price).profit(rules) == Err(status);
    match status {
        OK | OVERFLOW => assert_eq!(bar, len),
        _ => assert!(is_refused(bar + 1) && !is_refused(bar)),
    }

    let (bid, ask, mut found) = (prices.bid.as_ptr(), prices.ask.as_ptr(), NO_SUMMARY);
    // SAFETY: every pointer comes from a reference, or from a slice of that length.
    let summarized =
        unsafe { max_profit_summarize(bid, ask, len, rules, positions.as_ptr(), 1, &mut found) };
    assert!(summarized == OK || found == NO_SUMMARY);
    let Ok(ceiling) = profit else {
        assert_eq!(find_fault(prices, rules, Some(positions)), (status, bar));
        return assert_eq!(summarized, status);
    };

    let mut closed = positions.to_vec();
    for (bar, position) in closed.iter_mut().enumerate() {
        let exits = if *position > 0.0 {
            &prices.bid
        } else {
            &prices.ask
        };
        if exits[bar + 1..].iter().all(|price| price.is_nan()) {
            *position = 0.0;
        }
    }
    let is_bad = |bar: usize| {
        let (held, before) = (
            positions[bar],
            bar.checked_sub(1).map_or(0.0, |at| closed[at]),
        );
        let has_no_price = closed[bar] > before && prices.ask[bar].is_nan()
            || closed[bar] < before && prices.bid[bar].is_nan();
        let lowest = -f64::from(u8::from(spec.shorts));
        has_no_price || !(lowest..=1.0).contains(&held) || spec.compound && held.fract() != 0.0
    };
    let fault = (0..len).find(|&bar| is_bad(bar));
    let expected = fault.map_or((OK, len), |bar| (BAD_POSITION, bar));
    assert_eq!(find_fault(prices, rules, Some(positions)), expected);
    let is_wild = prices.largest() > 1e300;
    assert!(summarized == expected.0 || summarized == OVERFLOW && is_wild);
    if summarized != OK || is_wild {
        return;
    }

    let mut regrets = vec![0.0; len];
    super::c_api::grade(prices, rules, &closed, &mut regrets).unwrap();
    let earned = ceiling - regrets.iter().sum::<f64>();
    let size = if spec.compound { 1.0 } else { prices.largest() };
    let error = 1e-9 * ceiling.max(size).max(spec.fee) + 1e-319;
    let is_near_ruin = spec.is_all_in() && earned.max(found.earned) < ceiling - 10.0;
    let agrees = (found.earned - earned).abs() <= error || is_near_ruin;
    assert!(
        agrees,
        "{found:?} {earned} {spec:?} {prices:?} {positions:?}"
    );
    assert!(found.earned <= found.fair_ceiling && found.fair_ceiling <= ceiling + error);
}

/// A bar has `width` prices.
fn check_surrogate(call: Surrogate, prices: &[f64], width: usize, compound: bool, coins: &[u8]) {
    let (mut copy, flags) = (vec![7.0; prices.len()], 2 * u64::from(compound));
    let (from, len) = (prices.as_ptr(), prices.len() / width);
    // SAFETY: the copy is as long as the prices, and there is a coin for each price.
    let status = unsafe { call(from, len, flags, coins.as_ptr(), copy.as_mut_ptr()) };
    let is_bad = |&price: &f64| price.is_infinite() || compound && price <= 0.0;
    if status == OK {
        assert!(!prices.iter().chain(&copy).any(is_bad));
        assert!(
            prices
                .iter()
                .zip(&copy)
                .all(|(a, b)| a.is_nan() == b.is_nan())
        );
    } else {
        let is_wild = |price: &f64| price.abs() > 1e20 || compound && *price < 1e-20;
        let fault = if status == OVERFLOW {
            prices.iter().any(is_wild)
        } else {
            prices.iter().any(is_bad)
        };
        assert!(
            fault && copy.iter().all(|&price| price == 7.0),
            "{prices:?}"
        );
    }
}
