//! Streams, on every back end, against the one-shot call on each prefix.

use super::on_doubles;
use super::support::oracle::{Bars, FREE, Quotes, Spec, held};
use super::support::random::Random;
use crate::arch::Backend;
use crate::engine::lanes::BLOCK;
use crate::{Error, Stream, Trade};

fn push(
    stream: &mut Stream,
    backend: Backend,
    bars: &impl Bars,
    done: &mut Vec<Trade>,
) -> Result<(), Error> {
    stream.push_on(|| backend, bars.bid(), bars.ask(), &mut |trades| {
        done.extend(trades)
    })
}

#[test]
fn any_cuts_give_the_trades_and_the_profit_so_far() {
    let mut random = Random(35);
    for case in 0..1_500 {
        let len = if case % 150 == 0 {
            2 * BLOCK + 9
        } else {
            case % 700
        };
        let spec = random.double_spec(9).unbounded();
        let ticks = if case % 4 == 0 {
            random.calm(len, 2)
        } else {
            random.ticks(len)
        };
        let quotes = random.quotes(&ticks).map(|price| price / 10.0);
        let backends: Vec<_> = Backend::all().collect();
        let (backend, longest) = (random.pick(&backends), len / random.pick(&[1, 4, 20]));
        let (mut stream, mut done, mut end) = (Stream::new(&spec.rules()).unwrap(), Vec::new(), 0);
        while end < len {
            let (start, before) = (end, done.len());
            end = len.min(start + random.below(longest + 2));
            push(&mut stream, backend, &quotes.slice(start..end), &mut done).unwrap();
            let (profit, trades) = on_doubles(backend, &quotes.slice(0..end), spec).unwrap();
            let progress = stream.progress();
            assert_eq!(
                [&done, progress.open.as_slice()].concat(),
                trades,
                "{spec:?} {quotes:?}"
            );
            assert!(
                (progress.profit - profit).abs() <= 1e-11 * profit,
                "{spec:?} {quotes:?}"
            );
            assert!(progress.bars == end && done.len() - before <= end - start);
        }
        let mut at_once = Stream::new(&spec.rules()).unwrap();
        push(&mut at_once, backend, &quotes, &mut Vec::new()).unwrap();
        assert_eq!(at_once.progress(), stream.progress());
    }
}

#[test]
fn single_bars_give_what_one_push_does() {
    let mut random = Random(37);
    for case in 0..2_000 {
        let spec = random.double_spec(9).unbounded();
        let quotes = match case % 2 {
            0 => random.any_quotes(case % 90).map(|price| price / 10.0),
            _ => random.doubles(case % 90, spec.compound).map(|price| price),
        };
        let [mut singly, mut at_once] = [(); 2].map(|()| Stream::new(&spec.rules()).unwrap());
        let (mut done, mut expected) = (Vec::new(), Vec::new());
        for (&bid, &ask) in quotes.bid.iter().zip(&quotes.ask) {
            singly
                .push(&[bid], &[ask], |trade| done.push(trade))
                .unwrap();
        }
        push(&mut at_once, Backend::best(), &quotes, &mut expected).unwrap();
        assert_eq!(
            (done, singly.progress()),
            (expected, at_once.progress()),
            "{spec:?} {quotes:?}"
        );
    }
}

/// What no future changes must be settled or final, and nothing else may be.
#[test]
fn settled_and_final_come_as_early_as_they_are_certain() {
    let mut random = Random(36);
    for case in 0..4_000 {
        let spec = random.double_spec(9).unbounded();
        let spec = Spec {
            fee: spec.fee.min(7.0),
            ..spec
        };
        let (len, low) = (case % 70, if spec.compound { 1e-30 } else { -1e30 });
        let mut quotes = random.any_quotes(len);
        if case % 5 == 0 {
            quotes.ask = quotes.map(|ask| ask.min(f64::MAX)).ask;
        }
        let (mut stream, mut done) = (Stream::new(&spec.rules()).unwrap(), Vec::new());
        push(&mut stream, Backend::best(), &quotes, &mut done).unwrap();

        let futures = [&[][..], &[1e30], &[low], &[1e30, low], &[low, 1e30]];
        let plans = futures.map(|future| {
            let [bid, ask] = [&quotes.bid, &quotes.ask].map(|past| [past, future].concat());
            on_doubles(Backend::best(), &Quotes { bid, ask }, spec)
                .unwrap()
                .1
        });
        let labels = plans.each_ref().map(|plan| held(plan, len + 2));
        let settled =
            (0..len).take_while(|&bar| labels.iter().all(|other| other[bar] == labels[0][bar]));
        let certain = plans[0]
            .iter()
            .filter(|trade| plans.iter().all(|plan| plan.contains(trade)));
        assert_eq!(
            stream.progress().settled,
            settled.count(),
            "{spec:?} {quotes:?}"
        );
        assert!(done.iter().eq(certain), "{spec:?} {quotes:?}");
    }
}

#[test]
fn a_refused_push_emits_and_changes_nothing() {
    let (mut stream, mut done) = (Stream::new(&FREE.rules()).unwrap(), Vec::new());
    push(&mut stream, Backend::best(), &vec![0.0, 1e308], &mut done).unwrap();
    let before = stream.progress();
    for (bid, ask, error) in [
        (vec![-9e307, 1.0], vec![-9e307, 1.0], Error::Overflow),
        (vec![1.0, 3.0], vec![1.0, 2.0], Error::CrossedQuote),
        (
            vec![1.0, 3.0],
            vec![1.0, f64::INFINITY],
            Error::InfinitePrice,
        ),
        (vec![1.0, 3.0], vec![1.0], Error::UnequalLengths),
    ] {
        assert_eq!(
            push(
                &mut stream,
                Backend::best(),
                &Quotes { bid, ask },
                &mut done
            ),
            Err(error)
        );
        assert_eq!((stream.progress(), done.len()), (before, 0));
    }
    push(&mut stream, Backend::best(), &vec![1.0], &mut done).unwrap();
    assert_eq!(done, before.open.as_slice());
}
