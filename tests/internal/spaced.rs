//! Gaps and holds: the lanes against one plain pass, and `settled_at` against its definition.

use super::support::oracle::{Bars, FREE, Quotes, Spec, as_doubles};
use super::support::random::Random;
use super::{on_doubles, on_ticks, settled};
use crate::arch::Backend;
use crate::labels;

const SPACINGS: [(usize, usize); 7] = [(2, 0), (3, 0), (0, 2), (0, 5), (1, 4), (3, 8), (1, 1)];

/// The best profit by the textbook loop, which keeps every bar's totals.
fn by_totals(prices: &[f64], spec: Spec) -> f64 {
    let (mut flat, mut held) = (vec![0.0], vec![[f64::NEG_INFINITY; 2]]);
    for (bar, &price) in prices.iter().enumerate() {
        let [long, short] = held[(bar + 1).saturating_sub(spec.hold.max(1))];
        flat.push(f64::max(long + price, short - price).max(flat[bar]));
        let rested = flat[(bar + 1).saturating_sub(spec.gap)] - spec.fee;
        let sold = if spec.shorts {
            rested + price
        } else {
            f64::NAN
        };
        held.push([held[bar][0].max(rested - price), held[bar][1].max(sold)]);
    }
    flat[prices.len()]
}

/// The portable back end has no lanes. Calm prices under a fee make seams that do not meet.
#[test]
fn the_lanes_give_the_trades_of_one_plain_pass() {
    let mut random = Random(65);
    for case in 0..112 {
        let longest = match case % 8 {
            0 => 150_000,
            1..=3 => 9_000,
            _ => 2_500,
        };
        let len = 700 + random.below(longest);
        let ticks = match case % 4 {
            0 => random.walk(len),
            1 => random.calm(len, 2),
            _ => random.ticks(len),
        };
        let (gap, hold) = SPACINGS[case % SPACINGS.len()];
        let spec = Spec {
            gap,
            hold,
            fee: random.pick(&[0.0, 1.0, 2.0]),
            shorts: random.below(2) == 0,
            ..FREE
        };
        let rated = Spec {
            fee: 0.0,
            rate: 1e-4,
            compound: !spec.shorts && case % 3 == 0,
            ..spec
        };
        let decimals = random.quotes(&ticks).map(|price| price / 100.0);
        let plain = Backend::all().last().unwrap();
        let exact = on_ticks(plain, &ticks, spec);
        let whole = as_doubles(&ticks);
        assert_eq!(exact.0 as f64, by_totals(&whole, spec), "case {case}");
        assert_eq!(exact.0 as f64, spec.replay(&whole, &exact.1));
        let (profit, trades) = on_doubles(plain, &decimals, rated).unwrap();
        for backend in Backend::all() {
            assert!(on_ticks(backend, &ticks, spec) == exact, "case {case}");
            let found = on_doubles(backend, &decimals, rated).unwrap();
            assert!(found.1 == trades, "case {case}");
            assert!((found.0 - profit).abs() <= 1e-12 * profit);
        }
    }
}

#[test]
fn the_worked_series_settles() {
    let prices = as_doubles(&[7, 1, 5, 3, 6, 4, 2, 8, 9, 1, 1, 1]);
    let known = |spec| settled::on(Backend::best(), &prices, spec);
    let (hold, gap) = (Spec { hold: 2, ..FREE }, Spec { gap: 2, ..FREE });
    assert_eq!(known(hold), [2, 3, 3, 4, 6, 8, 8, 8, 10, 11, 12, 12]);
    assert_eq!(known(gap), [1, 3, 6, 6, 6, 6, 8, 10, 10, 10, 11, 12]);
}

/// How many labels are the same for every future that has up to two extreme quotes among missing
/// bars. The second comes late enough to close whatever the first opens.
fn agreed(prefix: &impl Bars, spec: Spec, [low, high]: [f64; 2]) -> usize {
    let len = prefix.bid().len();
    let reach = spec.gap.max(spec.hold).max(1);
    let under = |wait: usize, quotes: [[f64; 2]; 2]| {
        let missing = vec![f64::NAN; reach];
        let [bid, ask] = [(prefix.bid(), 0), (prefix.ask(), 1)].map(|(known, side)| {
            let [first, second] = quotes.map(|quote| [quote[side]]);
            [known, &missing[..wait], &first, &missing, &second].concat()
        });
        let mut held = vec![0; bid.len()];
        labels(&bid, &ask, &spec.rules(), &mut held).unwrap();
        held
    };
    let quotes = [[f64::NAN; 2], [high, f64::NAN], [f64::NAN, low]];
    let mut alone = vec![0; len];
    labels(prefix.bid(), prefix.ask(), &spec.rules(), &mut alone).unwrap();
    let mut agreed = len;
    for wait in 0..reach {
        for first in quotes {
            for second in quotes {
                let held = under(wait, [first, second]);
                agreed = (0..agreed)
                    .take_while(|&bar| held[bar] == alone[bar])
                    .count();
            }
        }
    }
    agreed
}

#[test]
fn a_label_settles_on_the_first_bar_after_which_no_future_changes_it() {
    let mut random = Random(66);
    for case in 0..3_000 {
        let len = case % 13;
        let ticks: Vec<u32> = (0..len).map(|_| random.below(7) as u32).collect();
        let whole = match case % 3 {
            0 => as_doubles(&ticks).map(|price| price + 1.0),
            _ => random.quotes(&ticks),
        };
        let unit = random.pick(&[1.0, 10.0]);
        let quotes: Quotes = whole.map(|price| price / unit);
        let compound = case % 5 == 0;
        let spec = Spec {
            gap: random.below(5),
            hold: random.below(5),
            fee: random.pick(&[0.0, 0.0, 1.0]) / unit * f64::from(!compound),
            rate: random.pick(&[0.0, 0.0, 0.01]),
            shorts: !compound && case % 2 == 0,
            compound,
            ..FREE
        };
        let extremes = |size: f64| [if compound { 1.0 / size } else { -size }, size];
        let known = settled::on(Backend::best(), &quotes, spec);
        for bars in 1..=len {
            let prefix = &quotes.slice(0..bars);
            let count = known.iter().filter(|&&bar| bar < bars).count();
            let context = format!("{bars} bars of {spec:?} {quotes:?}");
            assert_eq!(count, agreed(prefix, spec, extremes(1e6)), "{context}");
            assert!(count <= agreed(prefix, spec, extremes(1e300)), "{context}");
            let early = settled::on(Backend::best(), prefix, spec);
            assert!(
                early
                    .iter()
                    .zip(&known)
                    .all(|(&own, &all)| own == all.min(bars))
            );
        }
    }
}

#[test]
fn a_quote_that_no_price_can_beat_keeps_no_label_waiting() {
    let quotes: Quotes = Quotes {
        bid: vec![f64::MIN, f64::MIN, 1.0, 2.0],
        ask: vec![f64::MAX, f64::MAX, 1.0, 2.0],
    };
    let spec = Spec {
        hold: 2,
        shorts: true,
        ..FREE
    };
    assert_eq!(settled::on(Backend::best(), &quotes, spec), [0, 1, 4, 4]);
}
