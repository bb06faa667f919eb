//! Slow, obvious answers, written from the definition of the problem alone.
//! Ticks go in as doubles, which hold them and their totals here exactly.

use max_profit::{Error, Rules, Trade};

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub limit: usize,
    pub gap: usize,
    pub fee: f64,
    pub rate: f64,
    pub shorts: bool,
    pub compound: bool,
}

pub const FREE: Spec = Spec {
    limit: usize::MAX,
    gap: 0,
    fee: 0.0,
    rate: 0.0,
    shorts: false,
    compound: false,
};

/// The longest series that `best` searches exhaustively.
pub const SMALL: usize = 9;

pub fn as_quotes(ticks: &[u32]) -> Vec<f64> {
    ticks.iter().map(|&tick| tick.into()).collect()
}

impl Spec {
    pub fn rules(&self) -> Rules {
        Rules::new()
            .max_trades(self.limit)
            .min_gap(self.gap)
            .fee(self.fee)
            .fee_rate(self.rate)
            .allow_short(self.shorts)
            .compound(self.compound)
    }

    /// What a trade earns. NaN if either bar is missing.
    fn gain(&self, entry: f64, exit: f64, side: i32) -> f64 {
        if self.compound {
            return exit.ln() - entry.ln() + ((1.0 - self.rate) / (1.0 + self.rate)).ln();
        }
        f64::from(side) * (exit - entry) - self.rate * (entry.abs() + exit.abs()) - self.fee
    }

    fn sides(&self) -> &[i32] {
        if self.shorts { &[1, -1] } else { &[1] }
    }

    /// The best profit and the fewest trades that earn it.
    pub fn best(&self, prices: &[f64]) -> (f64, usize) {
        if prices.len() <= SMALL {
            self.try_every_plan(prices, 0, self.limit)
        } else {
            self.table(prices)
        }
    }

    pub fn try_every_plan(&self, prices: &[f64], from: usize, left: usize) -> (f64, usize) {
        let mut best = (0.0, 0);
        for entry in (from..prices.len()).filter(|_| left > 0) {
            for exit in entry + 1..prices.len() {
                let rest = self.try_every_plan(prices, exit.saturating_add(self.gap), left - 1);
                for &side in self.sides() {
                    let profit = self.gain(prices[entry], prices[exit], side) + rest.0;
                    if profit > best.0 || (profit == best.0 && rest.1 + 1 < best.1) {
                        best = (profit, rest.1 + 1);
                    }
                }
            }
        }
        best
    }

    /// `row[bar]` is the most earned from `bar` on, with one more trade allowed in each round.
    pub fn table(&self, prices: &[f64]) -> (f64, usize) {
        let len = prices.len();
        let (mut row, mut best) = (vec![0.0; len + 1], (0.0, 0));
        for trades in 1..=self.limit.min(len) {
            let mut next = vec![0.0_f64; len + 1];
            for entry in (0..len).rev() {
                next[entry] = next[entry + 1];
                for exit in entry + 1..len {
                    let rest = row[exit.saturating_add(self.gap).min(len)];
                    for &side in self.sides() {
                        next[entry] =
                            next[entry].max(self.gain(prices[entry], prices[exit], side) + rest);
                    }
                }
            }
            if next[0] > best.0 {
                best = (next[0], trades);
            }
            if next == row {
                break;
            }
            row = next;
        }
        best
    }

    /// Asserts that `trades` obey the rules, and returns what they earn.
    pub fn replay(&self, prices: &[f64], trades: &[Trade]) -> f64 {
        assert!(trades.len() <= self.limit, "{self:?} {prices:?} {trades:?}");
        for pair in trades.windows(2) {
            let gap = self.gap.max(usize::from(pair[0].side == pair[1].side));
            assert!(
                pair[1].entry >= pair[0].exit.saturating_add(gap),
                "{self:?} {prices:?} {trades:?}"
            );
        }
        trades.iter().fold(0.0, |total, trade| {
            let gain = self.gain(prices[trade.entry], prices[trade.exit], trade.side);
            let valid =
                trade.entry < trade.exit && self.sides().contains(&trade.side) && !gain.is_nan();
            assert!(valid, "{self:?} {prices:?} {trade:?}");
            total + gain
        })
    }

    /// Asserts that an answer on ticks is the best profit, earned by the fewest trades.
    pub fn check_ticks(&self, ticks: &[u32], profit: u64, trades: &[Trade]) {
        let prices = as_quotes(ticks);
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
    pub fn check_quotes(&self, prices: &[f64], answer: Result<(f64, Vec<Trade>), Error>) {
        if prices.iter().any(|price| price.is_infinite()) {
            return assert_eq!(answer, Err(Error::InfinitePrice));
        }
        if self.compound && prices.iter().any(|&price| price <= 0.0) {
            return assert_eq!(answer, Err(Error::NonPositivePrice));
        }
        // Work at a scale where the oracle's own sums neither overflow nor underflow.
        let largest = prices
            .iter()
            .filter(|p| !p.is_nan())
            .fold(0.0, |m: f64, p| m.max(p.abs()));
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
        let scaled: Vec<f64> = prices.iter().map(|price| price * scale).collect();
        let best = spec.best(&scaled).0;
        // A thousandth of the promised error, and one step between subnormals.
        let tolerance = 1e-12 * best.max(size * scale) + f64::from_bits(1) * scale;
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
