//! The prices at which hindsight may deal in one asset.
//!
//! Those are the closes, and the run's own fills. Each fill becomes an extra quote before the close of
//! its bar. A purchase has only an ask there, and a sale only a bid. A stop that buys at 100 and sells
//! at 96 within bar 1 gives:
//!
//! ```text
//! bar      0  fill  fill   1   2
//! bid    100     .    96  97  98
//! ask    100   100     .  97  98
//! ```
//!
//! A run that is always all-in is then one of the plans on those quotes.
//!
//! A negligible fill gets no quote, since it would let a plan of any size deal once more. Even at
//! the close, that lets it cover a short and sell it again.

use super::ledger::Ledger;
use super::positions::Position;
use super::stakes::Stakes;
use crate::error::{Error, reserved};
use crate::market::logarithm::ln;

pub struct Quotes {
    pub bid: Vec<f64>,
    pub ask: Vec<f64>,
}

impl Quotes {
    pub fn of(ledger: &Ledger, stakes: &Stakes, positions: &[Position]) -> Result<Self, Error> {
        let mut next_bar = ledger.first_bar();
        let most = ledger.closes.len() - next_bar + ledger.fills().len() + 2;
        let (bid, ask) = (reserved(most)?, reserved(most)?);
        let mut quotes = Self { bid, ask };
        let mut exits = positions.iter().map(|position| position.last).peekable();
        for (number, fill) in ledger.fills().iter().enumerate() {
            quotes.add_closes(&ledger.closes[next_bar..fill.bar]);
            next_bar = fill.bar;
            // A short that has won nearly all is covered for next to nothing, at a price that counts.
            let ends_a_position = exits.next_if_eq(&number).is_some();
            let has_a_price_of_its_own = fill.price != ledger.closes[fill.bar];
            if !stakes.is_negligible[number] || (ends_a_position && has_a_price_of_its_own) {
                match fill.size > 0.0 {
                    true => quotes.add(f64::NAN, fill.price),
                    false => quotes.add(fill.price, f64::NAN),
                }
            }
        }
        quotes.add_closes(&ledger.closes[next_bar..]);

        // A run that ends open pays no fee at its latest price. So a plan gets that price too, made
        // better by the fee that it will pay, to cover a short at and then to sell a long at.
        let ends_open = exits.next().is_some();
        if ends_open {
            let (price, rate) = (ledger.closing().price, ledger.fee_rate);
            quotes.add(f64::NAN, price / (1.0 + rate));
            quotes.add(f64::min(price / (1.0 - rate), f64::MAX), f64::NAN);
        }
        Ok(quotes)
    }

    pub fn into_logs(mut self) -> Self {
        for (bid, ask) in self.bid.iter_mut().zip(&mut self.ask) {
            // A quote has one price, on one side or on both.
            let log = ln(bid.max(*ask));
            for price in [bid, ask].into_iter().filter(|price| !price.is_nan()) {
                *price = log;
            }
        }
        self
    }

    /// A close in the middle of a rise is left out, which spares the frontier a quarter of a walk. Any
    /// plan would sooner buy at the start of that rise, and sell at its end.
    fn add_closes(&mut self, closes: &[f64]) {
        let start = self.bid.len();
        self.bid.extend_from_slice(closes);
        if let [_, _, .., last] = *closes {
            // Each close is written, and then kept or not, since a branch would be hard to predict.
            let (slots, mut kept) = (&mut self.bid[start..], 1);
            for &[before, close, after] in closes.array_windows() {
                slots[kept] = close;
                kept += usize::from(!((before <= close) & (close <= after)));
            }
            slots[kept] = last;
            self.bid.truncate(start + kept + 1);
        }
        self.ask.extend_from_slice(&self.bid[start..]);
    }

    fn add(&mut self, bid: f64, ask: f64) {
        self.bid.push(bid);
        self.ask.push(ask);
    }
}
