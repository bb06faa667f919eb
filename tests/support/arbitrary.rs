//! Reads any bytes as calls to the C entry points, and checks the answers.
//! The fuzzer drives this, and `tests/arbitrary_calls.rs` keeps it running.
#![allow(unsafe_code)]

use super::bytes::Bytes;
use super::c_api::{
    self, BAD_POSITION, CONFLICTING_RULES, CRules, CStream, Calls, OK, UNSUPPORTED_RULES, UNTOUCHED,
};
use super::oracle::{Bars, FREE, Quotes, Spec, along, as_doubles, held};
use super::random::Random;
use super::{arbitrary_runs, arbitrary_strategies};
use max_profit::Trade;
use std::mem::offset_of;

/// The longest series given to the oracle. Longer ones are replayed.
const CHECKED: usize = 40;

/// The one in four kinds of call that has a hold.
const HOLDS: u8 = 3;

pub fn check(bytes: &[u8]) {
    arbitrary_runs::check(&mut Bytes(bytes.iter()));
    arbitrary_strategies::check(&mut Bytes(bytes.iter()));
    let input = &mut Bytes(bytes.iter());
    let (kind, choice) = (input.byte(), input.byte());
    let spec = Spec {
        limit: if choice >= 240 {
            usize::MAX
        } else {
            input.size()
        },
        gap: input.size(),
        hold: 0,
        fee: [0.0, 0.0, input.tick().into(), input.double()][usize::from(choice & 3)],
        rate: [0.0, 0.0, input.double() / 22.0, input.double()][usize::from(choice >> 2 & 3)],
        shorts: choice & 16 != 0,
        compound: choice & 96 == 96,
    };
    let capacity = input.size() % 300;
    let spec = match kind / 11 % 4 {
        HOLDS => Spec {
            hold: input.size(),
            limit: if input.byte() < 240 {
                usize::MAX
            } else {
                spec.limit
            },
            ..spec
        },
        _ => spec,
    };
    // A series is repeated, so that few bytes reach the lanes and their seams.
    let repeats = if kind >= 224 {
        usize::from(kind % 32)
    } else {
        1
    };
    match kind % 11 {
        0..3 => {
            let prices: Vec<u32> = (0..input.0.len() / 2).map(|_| input.tick()).collect();
            check_ticks(&prices.repeat(repeats), spec, capacity);
        }
        3..6 => {
            let prices: Vec<f64> = (0..input.0.len() / 2).map(|_| input.double()).collect();
            check_doubles(&prices.repeat(repeats), spec, capacity);
        }
        6..9 => {
            let quote = |_| match (input.0.len(), input.double(), input.double()) {
                (left, bid, ask) if bid > ask && left % 64 > 0 => (ask, bid),
                (_, bid, ask) => (bid, ask),
            };
            let (bid, ask): (Vec<f64>, Vec<f64>) = (0..bytes.len() / 4).map(quote).unzip();
            let (bid, ask) = (bid.repeat(repeats), ask.repeat(repeats));
            check_doubles(&Quotes { bid, ask }, spec, capacity);
        }
        9 => {
            let rules = CRules {
                struct_size: input.size(),
                flags: input.size() as u64,
                ..FREE.into()
            };
            let valid = [
                size_of::<CRules>(),
                offset_of!(CRules, min_hold),
                offset_of!(CRules, set_up),
            ]
            .contains(&rules.struct_size)
                && rules.flags < 4;
            assert_eq!(call(&vec![1.0, 2.0], rules, capacity).is_some(), valid);
        }
        _ => {
            let count = input.0.len() / 4;
            let trade = |_| Trade {
                entry: input.size(),
                exit: input.size(),
                side: i32::from(input.byte() % 4) - 1,
            };
            check_positions(&(0..count).map(trade).collect::<Vec<_>>(), capacity);
        }
    }
}

/// The profit and trades, after checking that a short buffer gets the same count.
fn call<P: Calls>(prices: &P, rules: CRules, capacity: usize) -> Option<(P::Profit, Vec<Trade>)> {
    let mut trades = vec![UNTOUCHED; prices.bars()];
    let (profit, count) = (prices.profit(&rules), prices.trades(&rules, &mut trades));
    assert_eq!(prices.trades(&rules, &mut vec![UNTOUCHED; capacity]), count);
    assert_eq!(profit.as_ref().err(), count.as_ref().err());
    assert_ne!(count, Err(c_api::INTERNAL_ERROR));
    let trades = trades[..count.ok()?].to_vec();
    assert!(check_positions(&trades, prices.bars()));
    Some((profit.ok()?, trades))
}

fn is_valid(spec: Spec) -> bool {
    let takes_no_limit = spec.is_all_in() || spec.hold > 1;
    let conflicts = takes_no_limit && spec.has_limit() || spec.compound && spec.fee != 0.0;
    spec.fee >= 0.0 && spec.fee.is_finite() && spec.rate >= 0.0 && spec.rate < 1.0 && !conflicts
}

fn check_ticks(prices: &[u32], spec: Spec, capacity: usize) {
    let rises = prices
        .windows(2)
        .map(|p| u64::from(p[1].saturating_sub(p[0])));
    // SAFETY: the pointer and length come from a slice.
    let plain = unsafe { c_api::max_profit(prices.as_ptr(), prices.len()) };
    assert_eq!(plain, rises.sum());

    let answer = call(&prices.to_vec(), spec.into(), capacity);
    let is_whole = spec.fee.fract() == 0.0 && spec.rate == 0.0 && !spec.compound;
    assert_eq!(answer.is_some(), is_valid(spec) && is_whole, "{spec:?}");
    match answer {
        Some((profit, trades)) if prices.len() <= CHECKED => {
            spec.check_ticks(prices, profit, &trades)
        }
        Some((profit, trades)) => {
            assert_eq!(spec.replay(&as_doubles(prices), &trades), profit as f64)
        }
        None => {}
    }
}

fn check_doubles(prices: &(impl Bars + Calls<Profit = f64>), spec: Spec, capacity: usize) {
    let (answer, len) = (call(prices, spec.into(), capacity), prices.bars());
    let mut labels = vec![0; len];
    let labelled = c_api::labels(prices, &spec.into(), &mut labels);
    assert_eq!(labelled.err(), prices.profit(&spec.into()).err());
    assert!(answer.iter().all(|(_, trades)| labels == held(trades, len)));
    if !is_valid(spec) {
        return assert_eq!(answer, None);
    }
    if spec.is_all_in() || spec.has_limit() || spec.gap > 0 || spec.hold > 1 {
        let status = if spec.is_all_in() {
            CONFLICTING_RULES
        } else {
            UNSUPPORTED_RULES
        };
        let table = &mut vec![[[0.0; 3]; 3]; len];
        assert_eq!(c_api::regrets(prices, &spec.into(), table), Err(status));
        assert_eq!(CStream::new(&spec.into()), Err(status));
        let mut bars = vec![0; len];
        let settled = c_api::settled_at(prices, &spec.into(), &mut bars);
        if spec.is_all_in() || spec.has_limit() {
            assert_eq!(settled, Err(status));
        } else {
            assert!(settled.is_ok() == answer.is_some() && bars.is_sorted());
        }
    }
    let unbounded = call(prices, spec.unbounded().into(), capacity);
    check_grades(prices, spec.unbounded(), unbounded.as_ref(), capacity);
    check_frontier(prices, spec.unbounded(), unbounded.as_ref(), capacity);
    if !spec.is_all_in() {
        check_regrets(prices, spec.unbounded(), unbounded.as_ref());
        check_settled(prices, spec.unbounded(), unbounded.is_some());
        assert_eq!(
            streamed(prices, spec.unbounded(), 1 + capacity),
            unbounded.map(|(_, trades)| trades)
        );
    }

    let refusal = || max_profit::profit_bid_ask(prices.bid(), prices.ask(), &spec.rules());
    let answer = answer.ok_or_else(|| refusal().unwrap_err());
    match answer {
        _ if len <= CHECKED => spec.check_doubles(prices, answer),
        Ok((profit, trades)) if prices.largest() < 1e300 => {
            let size = if spec.compound { 1.0 } else { prices.largest() };
            let error = (spec.replay(prices, &trades) - profit).abs();
            assert!(
                error <= 1e-9 * profit.max(size) + 1e-319,
                "{spec:?} {prices:?}"
            );
        }
        _ => assert!(answer.is_ok_and(|(profit, _)| profit >= 0.0) || is_hard(prices)),
    }
}

/// Grades staying flat, the best plan, and any positions, which the `seed` picks.
fn check_grades(prices: &impl Bars, spec: Spec, answer: Option<&(f64, Vec<Trade>)>, seed: usize) {
    let (len, mut random) = (prices.bid().len(), Random(seed as u64));
    let graded = |positions: &[f64]| {
        let mut regret = vec![0.0; len];
        c_api::grade(prices, &spec.into(), positions, &mut regret)?;
        assert!(regret.iter().all(|&lost| lost >= 0.0));
        Ok(regret.iter().sum::<f64>())
    };
    let Some((profit, trades)) = answer else {
        return assert!(
            graded(&vec![0.0; len]).is_err_and(|status| status != c_api::INTERNAL_ERROR)
        );
    };
    let mut positions = random.positions(len);
    assert!(graded(&positions).is_ok());
    if let Some(held) = positions.get_mut(random.below(len)) {
        *held = random.pick(&[0.3, -1e-300, 1.5, f64::NAN]);
        let is_bad = spec.compound || !(-1.0..=1.0).contains(held);
        assert_eq!(graded(&positions).err(), is_bad.then_some(BAD_POSITION));
    }
    if prices.largest() < 1e300 {
        let best: Vec<f64> = held(trades, len).into_iter().map(f64::from).collect();
        let size = if spec.compound { 1.0 } else { prices.largest() };
        for error in [
            graded(&vec![0.0; len]).unwrap() - profit,
            graded(&best).unwrap(),
        ] {
            assert!(
                error.abs() <= 1e-9 * profit.max(size) + 1e-319,
                "{error} {spec:?} {prices:?}"
            );
        }
    }
}

/// Its last value is held against the call with that limit, or else the oracle.
fn check_frontier(
    prices: &impl Bars,
    spec: Spec,
    answer: Option<&(f64, Vec<Trade>)>,
    count: usize,
) {
    let mut profits = vec![0.0; count];
    let status = c_api::frontier(prices, &spec.into(), &mut profits);
    assert!(status.is_ok() == answer.is_some() && status != Err(c_api::INTERNAL_ERROR));
    let (Some((ceiling, trades)), Some(&last)) = (answer, profits.last()) else {
        return;
    };
    assert!(profits[0] == 0.0 && profits.is_sorted() && last <= *ceiling);
    assert!(profits.iter().skip(trades.len()).all(|p| p == ceiling));
    let limited = Spec {
        limit: count - 1,
        ..spec
    };
    let expected = match max_profit::profit_bid_ask(prices.bid(), prices.ask(), &limited.rules()) {
        Ok(profit) => profit,
        Err(_) if spec.is_all_in() && prices.bid().len() <= CHECKED => limited.best(prices).0,
        Err(_) => return,
    };
    let size = if spec.compound { 1.0 } else { prices.largest() };
    let close = (last - expected).abs() <= 1e-9 * expected.max(size) + 1e-319;
    assert!(close, "{last} for {expected}: {limited:?} {prices:?}");
}

fn check_regrets(prices: &impl Bars, spec: Spec, answer: Option<&(f64, Vec<Trade>)>) {
    let mut table = vec![[[0.0; 3]; 3]; prices.bid().len()];
    assert_eq!(
        c_api::regrets(prices, &spec.into(), &mut table).is_ok(),
        answer.is_some()
    );
    let Some((profit, trades)) = answer else {
        return;
    };
    assert!(
        table
            .as_flattened()
            .as_flattened()
            .iter()
            .all(|&regret| regret >= 0.0)
    );
    assert!(
        table
            .iter()
            .all(|[_, from_flat, _]| from_flat.contains(&0.0))
    );
    if prices.largest() < 1e300 {
        let lost = |positions: &[i8]| along(&table, positions).iter().sum::<f64>();
        let size = if spec.compound { 1.0 } else { prices.largest() };
        let errors = [
            lost(&vec![0; table.len()]) - profit,
            lost(&held(trades, table.len())),
        ];
        let close = errors
            .iter()
            .all(|error| error.abs() <= 1e-9 * profit.max(size) + 1e-319);
        assert!(close, "{errors:?} {spec:?} {prices:?}");
    }
}

fn check_settled(prices: &impl Bars, spec: Spec, is_valid: bool) {
    let mut bars = vec![0; prices.bid().len()];
    let status = c_api::settled_at(prices, &spec.into(), &mut bars);
    assert!(status.is_ok() == is_valid && status != Err(c_api::INTERNAL_ERROR));
    assert!(
        !is_valid || bars == settled_by_stream(prices, spec),
        "{spec:?} {prices:?}"
    );
}

/// For each label, the bar after which a stream that takes one at a time first calls it settled.
pub fn settled_by_stream(prices: &impl Bars, spec: Spec) -> Vec<usize> {
    let (mut stream, len) = (CStream::new(&spec.into()).unwrap(), prices.bid().len());
    let mut bars = Vec::new();
    for bar in 0..len {
        stream
            .push(&prices.slice(bar..bar + 1), &mut [UNTOUCHED])
            .unwrap();
        bars.resize(stream.progress().settled, bar);
    }
    bars.resize(len, len);
    bars
}

/// The final trades and then the open one, unless a push is refused.
fn streamed(prices: &impl Bars, spec: Spec, piece: usize) -> Option<Vec<Trade>> {
    let (mut stream, len) = (CStream::new(&spec.into()).unwrap(), prices.bid().len());
    let (mut trades, mut slots) = (Vec::new(), vec![UNTOUCHED; piece]);
    for start in (0..len).step_by(piece) {
        let bars = prices.slice(start..len.min(start + piece));
        let count = stream.push(&bars, &mut slots[..1]).ok()?;
        if count > 1 {
            assert_eq!(stream.push(&bars, &mut slots[..bars.bid.len()]), Ok(count));
        }
        trades.extend(&slots[..count]);
    }
    trades.extend(Some(stream.progress().open).filter(|open| open.side != 0));
    Some(trades)
}

/// Whether some valid rules could refuse these prices.
fn is_hard(prices: &impl Bars) -> bool {
    prices.is_crossed() || prices.all().any(|price| price <= 0.0 || price > 1e300)
}

/// Checks the positions of any trades, and returns whether they were accepted.
fn check_positions(trades: &[Trade], len: usize) -> bool {
    let mut positions = vec![7; len];
    // SAFETY: the pointers and lengths come from slices.
    let status = unsafe {
        c_api::max_profit_positions(trades.as_ptr(), trades.len(), positions.as_mut_ptr(), len)
    };
    let valid = trades
        .iter()
        .all(|t| t.entry < t.exit && t.exit < len && t.side.abs() == 1)
        && trades.windows(2).all(|pair| pair[0].exit <= pair[1].entry);
    assert_eq!(status == OK, valid);
    assert_eq!(
        positions,
        if valid {
            held(trades, len)
        } else {
            vec![7; len]
        }
    );
    valid
}
