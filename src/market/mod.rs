//! What a unit costs to buy and pays to sell on each bar.
//!
//! A market has a *bid* and an *ask* for each bar, which may be the same array. Its
//! [`Costs`] turn the ask into a *buy price* and the bid into a *sell price*, so that a
//! trade gains exactly when it sells above what it buys for. Number types, fees and
//! compounding differ only here.

mod compounding;
mod extent;
mod fees;
pub mod logarithm;
mod tick_fee;

pub use compounding::Compounding;
pub use extent::Extent;
pub use fees::{Fees, MARGIN, WHOLE_CAP};
pub use tick_fee::TickFee;

use crate::arch::{Backend, Isa, Portable, Price, Vector, Wide};
use crate::error::Error;
use crate::rules::Rules;
use crate::trade::Trade;
use std::ops::Range;

/// Up to about so many prices, setting up the widest lanes costs more than they save.
const FEW_DOUBLES: usize = 128;
const FEW_TICKS: usize = 1024;

/// How prices are paid for, and how their gains add up.
///
/// A higher price never gives a lower `buy` or `sell`, a price never sells for more
/// than it is bought for, and NaN stays NaN.
pub trait Costs: Copy {
    type Price: Price;
    type Profit;
    /// A running total of trades.
    type Tally: Copy + Default;
    /// The profit is sure to fit its type while the bid less the ask of each trade
    /// adds up to no more than this.
    const ROOM: f64;
    /// Whether these costs say what a short gains, and not only whether it does.
    const SHORTS: bool = true;
    /// Whether the bid and the ask can be two arrays.
    const TWO_ARRAYS: bool = true;

    fn buy<I: Isa>(&self, ask: Wide<I, Self::Price>) -> Wide<I, Self::Price>;
    fn sell<I: Isa>(&self, bid: Wide<I, Self::Price>) -> Wide<I, Self::Price>;

    /// Refuses bad prices. Otherwise, every trade that gains deals within the extent.
    fn check(market: &Market<Self>) -> Result<Extent<f64>, Error>;

    /// A number that orders trades by their gain, for a `sell` above `buy`.
    fn rank(sell: Self::Price, buy: Self::Price) -> u64;

    /// Adds a trade that gains.
    fn book(&self, tally: &mut Self::Tally, bid: Self::Price, ask: Self::Price);
    /// The total, or [`Error::Overflow`].
    fn profit(tally: Self::Tally) -> Result<Self::Profit, Error>;

    /// Adds trades by the bid and the ask of each, with the total in registers meanwhile.
    #[inline(always)]
    fn book_all(
        &self,
        tally: &mut Self::Tally,
        dealt: impl Iterator<Item = (Self::Price, Self::Price)>,
    ) {
        let (costs, mut total) = (*self, *tally);
        dealt.for_each(|(bid, ask)| costs.book(&mut total, bid, ask));
        *tally = total;
    }

    #[inline(always)]
    fn buy_one(&self, ask: Self::Price) -> Self::Price {
        self.buy::<Portable>(Vector::splat(ask)).lane(0)
    }

    #[inline(always)]
    fn sell_one(&self, bid: Self::Price) -> Self::Price {
        self.sell::<Portable>(Vector::splat(bid)).lane(0)
    }
}

/// Costs on doubles. Their tallies are alike in size, so that a stream can keep either.
pub trait OfDoubles: Costs<Price = f64, Profit = f64, Tally = [f64; 2]> {}

impl OfDoubles for Fees {}
impl OfDoubles for Compounding {}

/// Evaluates `$body` with the costs that some rules mean on doubles.
macro_rules! with_costs {
    ($rules:expr, |$costs:ident| $body:expr) => {
        if $rules.compound {
            let $costs = $crate::market::Compounding::new($rules);
            $body
        } else {
            let $costs = $crate::market::Fees::new($rules);
            $body
        }
    };
}
pub(crate) use with_costs;

/// Refuses an infinite price, and one at or below 0 where they `must_be_positive`.
pub fn check_series(prices: &[f64], must_be_positive: bool) -> Result<Extent<f64>, Error> {
    let (backend, rules) = (Backend::best(), &Rules::new().compound(must_be_positive));
    with_costs!(rules, |costs| {
        Costs::check(&Market::new(backend, prices, prices, costs, rules)?)
    })
}

/// The bid and the ask are equally long.
#[derive(Clone, Copy)]
pub struct Market<'a, C: Costs> {
    pub bid: &'a [C::Price],
    pub ask: &'a [C::Price],
    pub costs: C,
    /// Whether a trade may sell first.
    pub shorts: bool,
    /// The instructions to read it with.
    pub backend: Backend,
}

impl<'a, C: Costs> Market<'a, C> {
    pub fn new(
        backend: Backend,
        bid: &'a [C::Price],
        ask: &'a [C::Price],
        costs: C,
        rules: &Rules,
    ) -> Result<Self, Error> {
        if bid.len() != ask.len() {
            return Err(Error::UnequalLengths);
        }
        let few = if C::Price::ROUNDS {
            FEW_DOUBLES
        } else {
            FEW_TICKS
        };
        let is_short = bid.len() <= few;
        let backend = if is_short { backend.narrow() } else { backend };
        Ok(Self {
            bid,
            ask,
            costs,
            shorts: rules.allow_short,
            backend,
        })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.bid.len()
    }

    /// 1 for the long side alone, or 2 with the short side after it.
    #[inline(always)]
    pub fn sides(&self) -> usize {
        1 + usize::from(self.shorts)
    }

    #[inline(always)]
    pub fn has_two_arrays(&self) -> bool {
        C::TWO_ARRAYS && self.bid.as_ptr() != self.ask.as_ptr()
    }

    #[inline(always)]
    pub fn slice(&self, bars: Range<usize>) -> Self {
        Self {
            bid: &self.bid[bars.clone()],
            ask: &self.ask[bars],
            ..*self
        }
    }

    /// The bid that a trade sells at, and the ask that it buys at.
    #[inline(always)]
    pub fn dealt(&self, trade: Trade) -> (C::Price, C::Price) {
        match trade.side {
            Trade::SHORT if C::SHORTS => (self.bid[trade.entry], self.ask[trade.exit]),
            _ => (self.bid[trade.exit], self.ask[trade.entry]),
        }
    }
}
