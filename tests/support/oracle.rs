//! Slow, obvious answers, written from the definition of the problem alone.
//! Ticks go in as doubles, which hold them and their totals here exactly.

use super::all_in::Futures;
use max_profit::{Error, Rules, Trade};
use std::fmt::Debug;
use std::ops::Range;

pub type Regrets = [[f64; 3]; 3];

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub limit: usize,
    pub gap: usize,
    pub hold: usize,
    pub fee: f64,
    pub rate: f64,
    pub shorts: bool,
    pub compound: bool,
}

pub const FREE: Spec = Spec {
    limit: usize::MAX,
    gap: 0,
    hold: 0,
    fee: 0.0,
    rate: 0.0,
    shorts: false,
    compound: false,
};

/// The longest series that `best` searches exhaustively.
pub const SMALL: usize = 9;

pub fn as_doubles(ticks: &[u32]) -> Vec<f64> {
    ticks.iter().map(|&tick| tick.into()).collect()
}

/// A bid and an ask for each bar. One price a bar is both.
pub trait Bars: Debug {
    fn bid(&self) -> &[f64];
    fn ask(&self) -> &[f64];

    fn all(&self) -> impl Iterator<Item = f64> {
        self.bid().iter().chain(self.ask()).copied()
    }

    fn is_crossed(&self) -> bool {
        self.bid()
            .iter()
            .zip(self.ask())
            .any(|(bid, ask)| bid > ask)
    }

    fn largest(&self) -> f64 {
        self.all()
            .fold(0.0, |largest, price| price.abs().max(largest))
    }

    fn slice(&self, bars: Range<usize>) -> Quotes<&[f64]> {
        let (bid, ask) = (&self.bid()[bars.clone()], &self.ask()[bars]);
        Quotes { bid, ask }
    }

    fn map(&self, change: impl Fn(f64) -> f64) -> Quotes {
        let [bid, ask] =
            [self.bid(), self.ask()].map(|side| side.iter().map(|&price| change(price)).collect());
        Quotes { bid, ask }
    }
}

#[derive(Clone, Debug)]
pub struct Quotes<T = Vec<f64>> {
    pub bid: T,
    pub ask: T,
}

impl<T: AsRef<[f64]> + Debug> Bars for Quotes<T> {
    fn bid(&self) -> &[f64] {
        self.bid.as_ref()
    }

    fn ask(&self) -> &[f64] {
        self.ask.as_ref()
    }
}

impl Bars for Vec<f64> {
    fn bid(&self) -> &[f64] {
        self
    }

    fn ask(&self) -> &[f64] {
        self
    }
}

/// What `trades` hold after each of `len` bars.
pub fn held(trades: &[Trade], len: usize) -> Vec<i8> {
    let mut held = vec![0; len];
    for trade in trades {
        held[trade.entry..trade.exit].fill(trade.side as i8);
    }
    held
}

impl Spec {
    pub fn rules(&self) -> Rules {
        Rules::new()
            .max_trades(self.limit)
            .min_gap(self.gap)
            .min_hold(self.hold)
            .fee(self.fee)
            .fee_rate(self.rate)
            .allow_short(self.shorts)
            .compound(self.compound)
    }

    /// What a trade earns. NaN if either price is missing, if it is ruin, or if it is too brief.
    pub fn gain(&self, prices: &impl Bars, entry: usize, exit: usize, side: i32) -> f64 {
        let (bought, sold) = if side > 0 {
            (entry, exit)
        } else {
            (exit, entry)
        };
        let (bid, ask) = (prices.bid()[sold], prices.ask()[bought]);
        if exit.saturating_sub(entry) < self.hold {
            return f64::NAN;
        }
        if self.compound && side < 0 {
            return (2.0 / (1.0 + self.rate) - ask / bid).ln();
        }
        if self.compound {
            return bid.ln() - ask.ln() + ((1.0 - self.rate) / (1.0 + self.rate)).ln();
        }
        (bid - ask) - self.rate * (bid.abs() + ask.abs()) - self.fee
    }

    /// These rules, less those that regrets and streams refuse.
    pub fn unbounded(self) -> Self {
        Self {
            limit: usize::MAX,
            gap: 0,
            hold: 0,
            ..self
        }
    }

    pub fn has_limit(&self) -> bool {
        self.limit < isize::MAX as usize
    }

    pub fn is_all_in(&self) -> bool {
        self.compound && self.shorts
    }

    fn sides(&self) -> &[i32] {
        if self.shorts { &[1, -1] } else { &[1] }
    }

    /// The best profit and the fewest trades that earn it.
    pub fn best(&self, prices: &impl Bars) -> (f64, usize) {
        if prices.bid().len() <= SMALL {
            self.try_every_plan(prices)
        } else {
            self.table(prices)
        }
    }

    pub fn try_every_plan(&self, prices: &impl Bars) -> (f64, usize) {
        self.try_from(prices, [0; 2], self.limit)
    }

    /// The first bars on which a long and a short may follow an exit.
    fn free_from(&self, exit: usize, left: i32) -> [usize; 2] {
        [1, -1].map(|side| exit.saturating_add(self.gap.max(usize::from(side == left))))
    }

    fn try_from(&self, prices: &impl Bars, from: [usize; 2], left: usize) -> (f64, usize) {
        let (mut best, len) = ((0.0, 0), prices.bid().len());
        for (&side, from) in self.sides().iter().zip(from).filter(|_| left > 0) {
            for entry in from..len {
                for exit in entry + 1..len {
                    let rest = self.try_from(prices, self.free_from(exit, side), left - 1);
                    let profit = self.gain(prices, entry, exit, side) + rest.0;
                    if profit > best.0 || (profit == best.0 && rest.1 + 1 < best.1) {
                        best = (profit, rest.1 + 1);
                    }
                }
            }
        }
        best
    }

    /// `row[bar]` is the most earned by a long and by a short that enters from `bar` on, and by all
    /// after it. Each round allows one more trade.
    pub fn table(&self, prices: &impl Bars) -> (f64, usize) {
        let len = prices.bid().len();
        let (mut row, mut best) = (vec![[0.0_f64; 2]; len + 1], (0.0, 0));
        for trades in 1..=self.limit.min(len) {
            let mut next = vec![[0.0_f64; 2]; len + 1];
            for entry in (0..len).rev() {
                next[entry] = next[entry + 1];
                for exit in entry + 1..len {
                    for (at, &side) in self.sides().iter().enumerate() {
                        let [long, short] = self.free_from(exit, side).map(|bar| bar.min(len));
                        let rest = row[long][0].max(row[short][1]);
                        let profit = self.gain(prices, entry, exit, side) + rest;
                        next[entry][at] = next[entry][at].max(profit);
                    }
                }
            }
            let profit = next[0][0].max(next[0][1]);
            if profit > best.0 {
                best = (profit, trades);
            }
            if next == row {
                break;
            }
            row = next;
        }
        best
    }

    /// The cash that moving between two positions brings on a bar, with the fee paid on
    /// entering. It is minus infinity for a move that cannot be made.
    pub fn cash(&self, bid: f64, ask: f64, from: i8, to: i8) -> f64 {
        let (buy, sell) = if self.compound {
            (
                ask.ln() + self.rate.ln_1p(),
                bid.ln() + (-self.rate).ln_1p(),
            )
        } else {
            (ask + self.rate * ask.abs(), bid - self.rate * bid.abs())
        };
        let fee = if to != 0 && to != from { self.fee } else { 0.0 };
        let cash = match to - from {
            _ if !self.shorts && from.min(to) < 0 => f64::NAN,
            0 => 0.0,
            bought @ 1.. => -f64::from(bought) * buy,
            bought => -f64::from(bought) * sell,
        };
        (cash - fee).max(f64::NEG_INFINITY)
    }

    /// The regrets, from the most that each position can still earn after each bar.
    pub fn regrets(&self, prices: &impl Bars) -> Vec<Regrets> {
        let (mut table, mut later) = (Vec::new(), [f64::NEG_INFINITY, 0.0, f64::NEG_INFINITY]);
        for (&bid, &ask) in prices.bid().iter().zip(prices.ask()).rev() {
            let earns = |from| {
                [-1, 0, 1].map(|to| self.cash(bid, ask, from, to) + later[(to + 1) as usize])
            };
            let moves = [-1, 0, 1].map(earns);
            later = moves.map(|[short, flat, long]| short.max(flat).max(long));
            table.push(
                [0, 1, 2].map(|from| {
                    moves[from].map(|earned| (later[from] - earned).min(f64::INFINITY))
                }),
            );
        }
        table.reverse();
        table
    }

    /// Asserts that `trades` obey the rules, and returns what they earn.
    pub fn replay(&self, prices: &impl Bars, trades: &[Trade]) -> f64 {
        assert!(trades.len() <= self.limit, "{self:?} {prices:?} {trades:?}");
        for pair in trades.windows(2) {
            let gap = self.gap.max(usize::from(pair[0].side == pair[1].side));
            assert!(
                pair[1].entry >= pair[0].exit.saturating_add(gap),
                "{self:?} {prices:?} {trades:?}"
            );
        }
        trades.iter().fold(0.0, |total, trade| {
            let gain = self.gain(prices, trade.entry, trade.exit, trade.side);
            let valid =
                trade.entry < trade.exit && self.sides().contains(&trade.side) && !gain.is_nan();
            assert!(valid, "{self:?} {prices:?} {trade:?}");
            total + gain
        })
    }

    /// Asserts that an answer on ticks is the best profit, earned by the fewest trades.
    pub fn check_ticks(&self, ticks: &[u32], profit: u64, trades: &[Trade]) {
        let prices = as_doubles(ticks);
        assert_eq!(
            (profit as f64, trades.len()),
            self.best(&prices),
            "{self:?} {ticks:?}"
        );
        assert_eq!(
            self.replay(&prices, trades),
            profit as f64,
            "{self:?} {ticks:?} {trades:?}"
        );
    }

    /// Asserts that an answer on any doubles is the best one, or the right refusal.
    pub fn check_doubles(&self, prices: &impl Bars, answer: Result<(f64, Vec<Trade>), Error>) {
        if prices.all().any(f64::is_infinite) {
            return assert_eq!(answer, Err(Error::InfinitePrice));
        }
        if self.compound && prices.all().any(|price| price <= 0.0) {
            return assert_eq!(answer, Err(Error::NonPositivePrice));
        }
        if prices.is_crossed() {
            return assert_eq!(answer, Err(Error::CrossedQuote));
        }
        // Work at a scale where the oracle's own sums neither overflow nor underflow.
        let largest = prices.largest();
        let (scale, size) = match largest {
            _ if self.compound => (1.0, 1.0),
            1e200.. => (0.5_f64.powi(400), largest),
            ..1e-200 => (2.0_f64.powi(400), largest),
            _ => (1.0, largest),
        };
        let spec = Self {
            fee: self.fee * scale,
            ..*self
        };
        let scaled = prices.map(|price| price * scale);
        let best = if self.is_all_in() {
            Futures::new(spec, prices).free(0, 0)
        } else {
            spec.best(&scaled).0
        };
        // A thousandth of the promised error, and one step between subnormals.
        // A rate's share of each price rounds to such a step too.
        let shares = if self.rate > 0.0 {
            prices.bid().len()
        } else {
            0
        };
        let tolerance = 1e-12 * best.max(size * scale) + f64::from_bits(1 + shares as u64) * scale;
        match answer {
            Ok((profit, trades)) => {
                for earned in [profit * scale, spec.replay(&scaled, &trades)] {
                    let close = profit >= 0.0 && (earned - best).abs() <= tolerance;
                    assert!(close, "{earned} for {best}: {self:?} {prices:?} {trades:?}");
                }
            }
            Err(error) => {
                let overflows = ((best + tolerance) / scale).is_infinite();
                assert!(
                    error == Error::Overflow && overflows,
                    "{error}: {self:?} {prices:?}"
                );
            }
        }
    }
}

/// Joins the two calls' results, which must fail alike.
pub fn both<T>(
    profit: Result<T, Error>,
    trades: Result<Vec<Trade>, Error>,
) -> Result<(T, Vec<Trade>), Error> {
    assert_eq!(profit.as_ref().err(), trades.as_ref().err());
    Ok((profit?, trades?))
}

/// The regret of each move of a plan, given as its positions.
pub fn along(table: &[Regrets], positions: &[i8]) -> Vec<f64> {
    let (index, before) = (|held: &i8| (held + 1) as usize, [0].iter().chain(positions));
    let moves = table.iter().zip(before.zip(positions));
    moves
        .map(|(bar, (from, to))| bar[index(from)][index(to)])
        .collect()
}

/// The regret of each move of a strategy that may hold part of a unit.
pub fn in_layers(table: &[Regrets], positions: &[f64]) -> Vec<f64> {
    let side = |held: f64| if held < 0.0 { 0 } else { 2 };
    let moves = table
        .iter()
        .zip([0.0].iter().chain(positions).zip(positions));
    let regret = |(bar, (&from, &to)): (&Regrets, (&f64, &f64))| {
        let (a, b, s, t) = (from.abs(), to.abs(), side(from), side(to));
        let m = a.min(b);
        let layers = [
            (m, bar[s][t]),
            (a - m, bar[s][1]),
            (b - m, bar[1][t]),
            (1.0 - a.max(b), bar[1][1]),
        ];
        layers
            .iter()
            .filter(|layer| layer.0 > 0.0)
            .map(|(weight, regret)| weight * regret)
            .sum()
    };
    moves.map(regret).collect()
}
