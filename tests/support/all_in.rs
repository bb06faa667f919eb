//! Compounding with shorts by a quadratic table of logarithms, from the definition alone.

use super::oracle::{Bars, Quotes, Spec};

const NEVER: f64 = f64::NEG_INFINITY;

pub struct Futures {
    spec: Spec,
    prices: Quotes,
    /// The most earned from each bar on, when flat there: having just left a short, no trade, a long.
    table: Vec<[f64; 3]>,
}

impl Futures {
    pub fn new(spec: Spec, prices: &impl Bars) -> Self {
        let len = prices.bid().len();
        let (prices, table) = (prices.map(|price| price), vec![[0.0; 3]; len + 1]);
        let mut futures = Self {
            spec,
            prices,
            table,
        };
        for bar in (0..len).rev() {
            let [short, long] = [-1, 1].map(|side| futures.holding(side, bar, bar + 1));
            let waiting = futures.free(bar + 1, 0);
            futures.table[bar] = [
                waiting.max(long),
                waiting.max(long).max(short),
                waiting.max(short),
            ];
        }
        futures
    }

    pub fn free(&self, bar: usize, left: i32) -> f64 {
        self.table[bar.min(self.table.len() - 1)][(left + 1) as usize]
    }

    /// The most earned by a trade that exits on bar `from` or later, and by all after it.
    fn holding(&self, side: i32, entry: usize, from: usize) -> f64 {
        let left = if self.spec.gap == 0 { side } else { 0 };
        let by_exit = |exit: usize| {
            self.spec.gain(&self.prices, entry, exit, side)
                + self.free(exit.saturating_add(self.spec.gap), left)
        };
        (from..self.prices.bid.len())
            .map(by_exit)
            .fold(NEVER, f64::max)
    }

    /// The regrets of some positions, up to the first that is infinite.
    pub fn grade(&self, positions: &[f64]) -> Vec<f64> {
        let (mut regrets, mut from, mut entry) = (Vec::new(), 0, 0);
        for (bar, &to) in positions.iter().enumerate() {
            let earns = |to: i32| {
                if from != 0 && to == from {
                    return self.holding(from, entry, bar + 1);
                }
                let closed = match from {
                    0 => 0.0,
                    _ => self.spec.gain(&self.prices, entry, bar, from),
                };
                let rest = match to {
                    0 => self.free(bar + 1, 0),
                    _ => self.holding(to, bar, bar + 1),
                };
                (closed + rest).max(NEVER)
            };
            let to = to as i32;
            regrets.push(earns(-1).max(earns(0)).max(earns(1)) - earns(to));
            if earns(to) == NEVER {
                break;
            }
            (from, entry) = (to, if to == from { entry } else { bar });
        }
        regrets
    }
}

/// The most earned by at most 0 trades, 1 and so on, with no gap: a table of bars and trades.
pub fn frontier(spec: Spec, prices: &impl Bars) -> Vec<f64> {
    let len = prices.bid().len();
    let gains = [-1, 1].map(|side| {
        let from = |entry| (0..len).map(move |exit| spec.gain(prices, entry, exit, side));
        (0..len)
            .map(|entry| from(entry).collect())
            .collect::<Vec<Vec<f64>>>()
    });
    // The most earned from each bar on, having just left a short there, and a long.
    let mut fewer = vec![[0.0; 2]; len];
    let mut profits = vec![0.0];
    for _ in 1..len {
        let (mut more, mut best) = (fewer.clone(), 0.0_f64);
        for entry in (0..len).rev() {
            let [short, long] = [0, 1].map(|side| {
                let by_exit = |exit: usize| gains[side][entry][exit] + fewer[exit][side];
                (entry + 1..len).map(by_exit).fold(NEVER, f64::max)
            });
            more[entry] = [best.max(long), best.max(short)];
            best = best.max(long).max(short);
        }
        profits.push(best);
        fewer = more;
    }
    profits
}
