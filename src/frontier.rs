//! The best profit for each number of trades.

/// The profits with 0 trades, 1 and so on, up to the number that was asked for.
pub struct Frontier {
    /// The profit with any number of trades.
    pub ceiling: f64,
    /// They may stop early, where they would reach the ceiling.
    below: Vec<f64>,
}

impl Frontier {
    /// The profits round in different ways, which must not put them out of order.
    pub fn new(ceiling: f64, mut below: Vec<f64>) -> Self {
        let mut best = 0.0_f64;
        for profit in &mut below {
            best = best.max(profit.min(ceiling));
            *profit = best;
        }
        Self { ceiling, below }
    }

    /// The best profit with at most so many trades, which are below the count that was asked for.
    pub fn at(&self, trades: usize) -> f64 {
        self.below.get(trades).copied().unwrap_or(self.ceiling)
    }
}
