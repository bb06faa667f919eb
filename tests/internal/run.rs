//! The grade of a run, before its ceilings are raised to what it earned.

use super::support::random::Random;
use crate::run::History;
use crate::{Account, Fill};

const CASH: f64 = 1000.0;

fn fill(bar: usize, price: f64, size: f64, rate: f64) -> Fill {
    Fill {
        bar,
        asset: 0,
        price,
        size,
        fee: rate * size.abs() * price,
    }
}

/// `earned`, `ceiling` and `fair_ceiling`.
fn amounts(closes: &[f64], fills: &[Fill], allow_short: bool) -> [f64; 3] {
    let account = Account::new(CASH).allow_short(allow_short);
    let run = History::new(closes, 1, fills).unwrap();
    let [_, amounts @ ..] = run.unraised_grade(&account).unwrap();
    amounts
}

fn walk(random: &mut Random, len: usize, step: f64) -> Vec<f64> {
    let mut price = 100.0;
    let mut next = || {
        price *= (step * (random.below(2001) as f64 / 1000.0 - 1.0)).exp();
        price
    };
    (0..len).map(|_| next()).collect()
}

#[test]
fn the_worked_runs() {
    type Case = (&'static [f64], &'static [(usize, f64)], f64, f64);
    #[rustfmt::skip]
    let cases: [Case; 10] = [
        (&[100., 400., 100.], &[(0, 1.), (1, -1.)], 0.2624, 0.2624),
        (&[100., 400., 100.], &[(0, 1.), (2, -1.)], 0., 0.2624),
        (&[100., 40., 50.], &[(0, -1.), (2, 1.)], 0.0488, 0.0583),
        (&[100., 190., 150.], &[(0, -10.), (1, -1e-9), (2, 10.)], 0.5_f64.ln(), 0.6419),
        (&[100., 210., 90.], &[(0, -10.), (1, 1e-9)], 0.0953, 0.7419),
        (&[100., 120., 100., 110., 100.], &[(0, 10.), (1, -10.), (2, 6.), (4, -6.)], 0.1823, 1.26_f64.ln()),
        (&[100., 50., 100., 50., 100.], &[(0, 5.), (1, 5.), (2, -5.), (3, 5.)], 0.4055, 0.7340),
        (&[100., 80., 60.], &[(0, -2.), (1, -2.)], 0.1133, 0.1572),
        (&[100., 80., 64., 51.2], &[(0, -5.), (1, -1.875), (2, -2.578125)], 0.2859, 0.3347),
        (&[100., 110.], &[(0, 30.), (1, -30.)], 0.2624, 0.2859),
    ];
    for (closes, sizes, earned, fair_ceiling) in cases {
        let at_close = |&(bar, size): &(usize, f64)| fill(bar, closes[bar], size, 0.0);
        let fills: Vec<Fill> = sizes.iter().map(at_close).collect();
        let found = amounts(closes, &fills, false);
        let errors = [found[0] - earned, found[2] - fair_ceiling];
        assert!(errors.iter().all(|e| e.abs() < 5e-5), "{found:?} {sizes:?}");
    }
}

#[test]
fn what_rounding_leaves_of_a_sum_opens_no_position() {
    // The first sale leaves only dust at its price, and the sizes add up to a little under 0.
    let (closes, sizes) = ([5.0, 1e-20, 1.0], [15.7, -1.8, -13.9]);
    let fills = [0, 1, 2].map(|bar| fill(bar, closes[bar], sizes[bar], 0.0));
    let rows = crate::grade_trades(&closes, 1, &fills, &Account::new(CASH)).unwrap();
    assert!(sizes.iter().sum::<f64>() < 0.0 && rows.len() == 1);
}

/// The units whose value and fee are a `stake` of some wealth.
fn units(stake: f64, wealth: f64, price: f64, rate: f64) -> f64 {
    stake * wealth / (price * (1.0 + rate))
}

/// What a wealth of 1 comes to by one position.
fn multiple(stake: f64, side: f64, [entry, exit]: [f64; 2], rate: f64) -> f64 {
    1.0 + units(stake, 1.0, entry, rate) * (side * (exit - entry) - rate * (entry + exit))
}

/// Tries every way to put some stakes on whole positions. A quote is a price, and the direction that
/// it is closed to.
fn best_multiple(quotes: &[(f64, f64)], stakes: &[f64], barred_side: f64, rate: f64) -> f64 {
    let Some((&(entry, closed_at_entry), later)) = quotes.split_first() else {
        return 1.0;
    };
    let mut best = best_multiple(later, stakes, 0.0, rate);
    for (held, &(exit, closed_at_exit)) in later.iter().enumerate() {
        for side in [1.0, -1.0] {
            if side == barred_side || side == closed_at_entry || -side == closed_at_exit {
                continue;
            }
            for (used, &stake) in stakes.iter().enumerate() {
                let own = multiple(stake, side, [entry, exit], rate);
                if own > 1.0 {
                    let others = [&stakes[..used], &stakes[used + 1..]].concat();
                    best = best.max(own * best_multiple(&later[held..], &others, side, rate));
                }
            }
        }
    }
    best
}

#[test]
fn no_plan_of_whole_positions_with_the_runs_stakes_beats_the_fair_ceiling() {
    let (mut random, mut reached) = (Random(71), 0);
    for _ in 0..3_000 {
        let (step, rate) = (random.pick(&[0.02, 0.1, 0.5]), random.pick(&[0.0, 0.01]));
        let closes = walk(&mut random, 5, step);
        let mut bars: Vec<usize> = (0..6).map(|_| random.below(5)).collect();
        bars.truncate(2 + 2 * random.below(3));
        bars.sort_unstable();

        let (mut fills, mut stakes, mut wealth) = (Vec::new(), Vec::new(), CASH);
        for ends in bars.chunks(2) {
            let (stake, side) = (
                random.pick(&[0.1, 0.5, 0.9, 1.0, 3.0]),
                random.pick(&[1.0, -1.0]),
            );
            let prices = [0, 1].map(|end| closes[ends[end]] * random.pick(&[1.0, 0.97, 1.02]));
            let size = side * units(stake, wealth, prices[0], rate);
            fills.push(fill(ends[0], prices[0], size, rate));
            fills.push(fill(ends[1], prices[1], -size, rate));
            stakes.push(stake);
            wealth *= multiple(stake, side, prices, rate);
            if wealth <= 0.0 {
                break;
            }
        }
        let mut quotes = Vec::new();
        for (bar, &close) in closes.iter().enumerate() {
            let own = fills.iter().filter(|fill| fill.bar == bar);
            quotes.extend(own.map(|fill| (fill.price, -fill.size.signum())));
            quotes.push((close, 0.0));
        }

        let [earned, ceiling, fair_ceiling] = amounts(&closes, &fills, true);
        let best = best_multiple(&quotes, &stakes, 0.0, rate).ln();
        assert!(
            earned.max(best) < fair_ceiling + 1e-12,
            "{closes:?} {fills:?}"
        );
        assert!(fair_ceiling <= ceiling);
        let is_exact = fair_ceiling < best + 1e-12;
        assert!(is_exact || stakes.len() > 1 || stakes[0] > 1.0);
        reached += usize::from(is_exact);
    }
    assert!(reached > 1_000, "{reached}");
}

#[test]
fn one_perfect_trade_captures_everything_at_any_stake_up_to_1() {
    let (mut random, mut shorts) = (Random(72), 0);
    for _ in 0..500 {
        let (step, rate) = (random.pick(&[0.02, 0.3]), random.pick(&[0.0, 0.002]));
        let (closes, stake) = (
            walk(&mut random, 20, step),
            random.pick(&[1e-3, 0.1, 0.5, 1.0]),
        );
        let mut best = (1.0, 0.0, 0, 0);
        for (entry, exit) in (0..20).flat_map(|exit| (0..exit).map(move |entry| (entry, exit))) {
            for side in [1.0, -1.0] {
                let own = multiple(stake, side, [closes[entry], closes[exit]], rate);
                if own > best.0 {
                    best = (own, side, entry, exit);
                }
            }
        }
        let (multiple, side, entry, exit) = best;
        let size = side * units(stake, CASH, closes[entry], rate);
        let fills =
            [(entry, size), (exit, -size)].map(|(bar, size)| fill(bar, closes[bar], size, rate));
        let [earned, _, fair_ceiling] = amounts(&closes, &fills, true);
        assert!((earned - multiple.ln()).abs() < 1e-12);
        assert!(
            (earned / fair_ceiling - 1.0).abs() < 1e-9,
            "{closes:?} {fills:?}"
        );
        shorts += usize::from(side < 0.0);
    }
    assert!(shorts > 100, "{shorts}");
}

#[test]
fn fills_of_next_to_nothing_move_no_amount() {
    let mut random = Random(73);
    for case in 0..400 {
        let (rate, allow_short) = (random.pick(&[0.0, 0.001]), case % 2 == 0);
        let closes = walk(&mut random, 200, 0.02);
        let (mut fills, mut with_crumbs, mut held) = (Vec::new(), Vec::new(), 0.0);
        for (bar, &close) in closes.iter().enumerate() {
            if random.below(10) == 0 {
                let side = if allow_short {
                    random.pick(&[1.0, -1.0])
                } else {
                    1.0
                };
                let wanted = side * random.pick(&[0.0, 1.0, 4.0, 9.0]);
                fills.push(fill(bar, close, wanted - held, rate));
                with_crumbs.extend(fills.last());
                held = wanted;
            }
            let (crumb, price) = (
                random.pick(&[0.0, 1e-10, -1e-10]),
                random.pick(&[1.0, 0.9, 1.1]),
            );
            with_crumbs.push(fill(bar, price * close, crumb, rate));
        }
        let [plain, moved] = [fills, with_crumbs].map(|own| amounts(&closes, &own, allow_short));
        let is_same = plain.iter().zip(moved).all(|(a, b)| (a - b).abs() < 1e-6);
        assert!(is_same, "{case}: {plain:?} {moved:?}");
    }
}

/// By what share a run beats its fair ceiling. Each bar has a log price, and maybe a share of the
/// wealth to which the position is brought.
fn excess(bars: &[(f64, Option<f64>)], rate: f64) -> f64 {
    let closes: Vec<f64> = bars.iter().map(|bar| bar.0.exp()).collect();
    let (mut fills, mut balance, mut held) = (Vec::new(), CASH, 0.0);
    for (bar, (&(_, target), &close)) in bars.iter().zip(&closes).enumerate() {
        let wealth = balance + held * close;
        if wealth <= 0.0 {
            return -1.0;
        }
        if let Some(share) = target {
            let made = fill(bar, close, share * wealth / close - held, rate);
            balance -= made.size * close + made.fee;
            held += made.size;
            fills.push(made);
        }
    }
    let [earned, _, fair_ceiling] = amounts(&closes, &fills, true);
    (earned - fair_ceiling) / fair_ceiling.max(0.01)
}

#[test]
fn a_search_over_prices_and_stakes_does_not_beat_the_fair_ceiling() {
    let mut random = Random(63);
    for (rate, allowed) in [(0.0, 1e-5), (0.002, 0.005)] {
        let mut closest = -1.0_f64;
        for start in 0..60 {
            // It starts from a short that is kept at its stake on a steady fall.
            let stake = random.pick(&[0.1, 0.5, 1.0, 2.0]);
            let falling = |bar| (-0.2 * f64::from(bar), Some(-stake));
            let mut bars: Vec<_> = (0..3 + start % 8).map(falling).collect();
            let mut best = excess(&bars, rate);
            for _ in 0..1_500 {
                let (mut tried, bar) = (bars.clone(), random.below(bars.len()));
                let step =
                    random.pick(&[0.01, 0.1, 1.0]) * (random.below(201) as f64 / 100.0 - 1.0);
                match random.below(5) {
                    0 | 1 => tried[bar].0 += step,
                    2 | 3 => {
                        tried[bar].1 = Some((tried[bar].1.unwrap_or(0.0) + step).clamp(-3.0, 3.0))
                    }
                    _ => tried[bar].1 = None,
                }
                let found = excess(&tried, rate);
                if found >= best {
                    (bars, best) = (tried, found);
                }
            }
            assert!(best < allowed, "{best} {rate} {bars:?}");
            closest = closest.max(best);
        }
        assert!(closest > -0.01, "{closest}");
    }
}
