//! Copies on every back end, against the definition with a logarithm for each price.

use super::support::random::Random;
use crate::Error;
use crate::arch::Backend;
use crate::surrogate::{Row, make};

fn by_definition(prices: &[f64], compound: bool, coins: &[u8]) -> Vec<f64> {
    let level = |bar: usize| {
        if compound {
            prices[bar].ln()
        } else {
            prices[bar]
        }
    };
    let known: Vec<usize> = (0..prices.len())
        .filter(|&bar| !prices[bar].is_nan())
        .collect();
    let steps = known
        .windows(2)
        .filter(|pair| prices[pair[0]] != prices[pair[1]]);
    let moves: Vec<(usize, f64)> = steps
        .map(|pair| (pair[1], level(pair[1]) - level(pair[0])))
        .collect();
    let mean_of = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let mean = mean_of(&moves.iter().map(|own| own.1).collect::<Vec<_>>());
    let signed =
        |&(bar, size): &(usize, f64)| [size - mean, mean - size][usize::from(coins[bar] & 1)];
    let deviations: Vec<f64> = moves.iter().map(signed).collect();
    let shift = mean - mean_of(&deviations);

    let (mut copy, mut change, mut made) = (prices.to_vec(), 0.0, 0);
    for &bar in &known {
        if moves.get(made).is_some_and(|own| own.0 == bar) {
            change += deviations[made] + shift;
            made += 1;
        }
        if 0 < made && made < moves.len() {
            let new_level = level(known[0]) + change;
            copy[bar] = if compound { new_level.exp() } else { new_level };
        }
    }
    copy
}

fn on<R: Row>(
    backend: Backend,
    rows: &[R],
    compound: bool,
    coins: &[R::Coins],
) -> Result<Vec<R>, Error> {
    let mut copy = Vec::new();
    let outcome = make(backend, rows, compound, coins, &mut |first_row, more| {
        assert_eq!(first_row, copy.len());
        copy.extend_from_slice(more);
    });
    assert!(outcome.is_ok() || copy.is_empty());
    outcome.map(|()| copy)
}

/// A walk that has flat bars, and may have holes, long ends with no move, and one wild price.
fn series(random: &mut Random, len: usize, wild: f64) -> (Vec<f64>, Vec<u8>) {
    let mut prices: Vec<f64> = random
        .walk(len)
        .iter()
        .map(|&tick| f64::from(tick) + 1.0)
        .collect();
    let mut place = || random.bits() as usize % len;
    let (start, end, spike) = (place(), place(), place());
    for (kind, stretch) in [(place() % 4, 0..start), (place() % 4, end..len)] {
        let filler = [f64::NAN, prices[stretch.start]];
        if kind < 2 {
            prices[stretch].fill(filler[kind]);
        }
    }
    for _ in 0..place() % 3 * len / 20 {
        prices[place()] = f64::NAN;
    }
    prices[spike] *= wild;
    (prices, (0..len).map(|_| random.bits() as u8).collect())
}

#[test]
fn a_copy_is_that_of_the_definition_beside_holes_and_wild_prices() {
    let (mut random, mut refusals) = (Random(62), 0);
    for case in 0..3_000 {
        let len = 1 + random.bits() as usize % [20, 1_700][case % 2];
        let compound = case % 3 > 0;
        let wild = if compound {
            [1.0, 1.0, 50.0, 1e120, 1e-290][case % 5]
        } else {
            1.0
        };
        let (prices, coins) = series(&mut random, len, wild);
        let expected = by_definition(&prices, compound, &coins);
        let fits = |price: &f64| !price.is_infinite() && (*price != 0.0 || !compound);
        let Ok(copy) = on(Backend::best(), &prices, compound, &coins) else {
            assert!(!expected.iter().all(fits), "{case}");
            refusals += 1;
            continue;
        };
        assert_eq!(copy.len(), len);
        for (bar, (&found, &wanted)) in copy.iter().zip(&expected).enumerate() {
            let error = if compound {
                1e-9 * wanted + 1e-320
            } else {
                1e-4
            };
            let is_close = (found - wanted).abs() <= error;
            assert!(
                is_close || (found.is_nan() && prices[bar].is_nan()),
                "{case} {bar}"
            );
            if bar > 0 && prices[bar] == prices[bar - 1] {
                assert_eq!(found, copy[bar - 1], "{case} {bar}");
            }
        }
    }
    assert!(refusals > 20, "{refusals}");
}

#[test]
fn all_back_ends_copy_alike_and_bars_follow_their_path() {
    let mut random = Random(63);
    let bits = |prices: &[f64]| {
        prices
            .iter()
            .map(|price| price.to_bits())
            .collect::<Vec<_>>()
    };
    for case in 0..24 {
        let (compound, len) = (case % 2 == 0, [6, 512, 1_300][case % 3]);
        let (path, coins) = series(&mut random, len, if case < 18 { 1.0 } else { 1e100 });
        let bar = |&[open, close]: &[f64; 2]| [open, 2.0 * open.max(close), open.min(close), close];
        let bars: Vec<[f64; 4]> = path.as_chunks().0.iter().map(bar).collect();
        let copies = Backend::all().map(|backend| {
            let of_path = on(backend, &path, compound, &coins).unwrap();
            let of_bars = on(backend, &bars, compound, coins.as_chunks().0).unwrap();
            for (&[open, high, low, close], ends) in of_bars.iter().zip(of_path.chunks(2)) {
                for (found, wanted) in [(open, ends[0]), (close, ends[1])] {
                    let is_close = (found - wanted).abs() <= 1e-9 * wanted.abs().max(1e4);
                    let is_inside = low <= found && found <= high;
                    assert!(
                        (is_close && is_inside) || wanted.is_nan() || (case >= 18 && !compound)
                    );
                }
            }
            (bits(&of_path), bits(of_bars.as_flattened()))
        });
        let copies: Vec<_> = copies.collect();
        assert!(copies.iter().all(|own| *own == copies[0]), "{case}");
    }
}

#[test]
fn a_copy_that_fits_is_made_though_its_sums_would_not() {
    let copy = on(Backend::best(), &[0.0, 1.0, 1.6e308], false, &[0, 1, 0]).unwrap();
    assert!((copy[1] / 8e307 - 1.0).abs() < 1e-12, "{copy:?}");
}
