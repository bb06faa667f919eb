//! Which file does the work of a call. The rules choose the method here.
//!
//! | method | profit | trades | labels |
//! | --- | --- | --- | --- |
//! | `Unlimited` | `shortcut/rises` or `shortcut/exits` | `engine/trades` | `engine/labels` |
//! | `OneTrade` | `shortcut/one_trade` | `engine/swings::largest` | |
//! | `Limited` | | `engine/swings` | |
//! | `Spaced` | `spaced`, or for ticks with no hold `penalty` | `spaced` | `spaced` |
//! | `LimitedWithGap` | `penalty` | `penalty` | |
//!
//! Where a cell is blank, or a shortcut declines, the answer is made from the trades. A strategy's
//! regrets are `engine/grade`, the table of them `engine/regrets`, a frontier `engine/swings`,
//! `settled_at` `engine/settled` or `spaced/settled`, and a stream `engine/trades`. Within a file,
//! the length of a series may still pick a loop. Compounding with shorts has none of these methods:
//! `call::Solver` hands it to `all_in`.

use crate::engine::swings;
use crate::error::Error;
use crate::market::{Compounding, Costs, Fees, Market, TickFee};
use crate::rules::Rules;
use crate::shortcut::{exits, one_trade, rises};
use crate::spacing::Spacing;

#[derive(Clone, Copy)]
pub enum Method {
    NoTrade,
    /// These three are the engine's: for a limit of 1, for a higher one, and for none.
    OneTrade,
    Limited(usize),
    Unlimited,
    /// A gap or a hold, with no limit.
    Spaced(Spacing),
    LimitedWithGap {
        gap: usize,
        limit: usize,
    },
}

impl Method {
    /// The cheapest method for the rules, less those that cannot bind on `len` bars.
    pub fn of(rules: &Rules, len: usize) -> Self {
        let mut spacing = Spacing::of(rules, len);
        // A long trade never gains by entering on the bar where the last one left.
        // So without shorts, a gap of 1 is no gap at all.
        let natural_gap = usize::from(!rules.allow_short);
        spacing.gap = spacing.gap.max(natural_gap);
        let gap = spacing.gap;
        let is_spaced = gap > natural_gap || spacing.holds();
        // There are `len - 1` steps between bars, and k trades need `k + (k - 1) * gap` of them.
        let room = (len + gap).saturating_sub(1) / (gap + 1);
        let limit = rules.max_trades;
        if limit == 0 || room == 0 {
            return Self::NoTrade;
        }
        let has_limit = limit < room;
        if !has_limit {
            // Even a series with room for one trade takes the method of a longer one. Otherwise
            // further bars could change how its ties are broken.
            if is_spaced {
                Self::Spaced(spacing)
            } else {
                Self::Unlimited
            }
        } else if limit == 1 {
            // A single trade has no gap to keep.
            Self::OneTrade
        } else if is_spaced {
            // Under a hold a further trade may add more than the one before, so no limit may bind.
            debug_assert!(!spacing.holds());
            Self::LimitedWithGap { gap, limit }
        } else {
            Self::Limited(limit)
        }
    }

    /// Whether it keeps to a gap or a hold.
    pub fn has_spacing(self) -> bool {
        matches!(self, Self::Spaced(_) | Self::LimitedWithGap { .. })
    }
}

/// The shortcuts that some costs have.
pub trait Shortcuts: Costs {
    /// The profit, unless no shortcut applies or it declines. The prices need not be checked.
    fn shortcut(method: Method, market: &Market<Self>) -> Option<Self::Profit>;

    /// Costs under which the best plan earns the same at the market's own, and is found sooner.
    fn stricter(_method: Method, market: &Market<Self>) -> Result<Self, Error> {
        Ok(market.costs)
    }
}

impl Shortcuts for TickFee {
    fn shortcut(method: Method, market: &Market<Self>) -> Option<u64> {
        match method {
            Method::Unlimited if market.costs.0 == 0 && !market.shorts => {
                rises::ticks(|| market.backend, market.bid)
            }
            Method::Unlimited => exits::ticks(market),
            Method::OneTrade if !market.shorts => Some(one_trade::ticks(market).into()),
            _ => None,
        }
    }

    /// Say that the limit is 2, and the series starts 1 9 2 7 3 4. That part alone has rises of 8,
    /// 5 and 1, and the rest can only offer more. So no swing below 5 will be taken, and a fee of 4
    /// leads to the same profit while it hides most of the trades from the stack.
    fn stricter(method: Method, market: &Market<Self>) -> Result<Self, Error> {
        let part = market.slice(0..market.len() / 32);
        let last = match method {
            Method::Limited(limit) if limit < part.len() / 8 => {
                swings::shortlist(&part, limit)?.ranked(limit - 1)
            }
            _ => None,
        };
        Ok(last.map_or(market.costs, |[sold, bought]| {
            Self(part.bid[sold] - part.bid[bought] - 1)
        }))
    }
}

impl Shortcuts for Fees {
    fn shortcut(method: Method, market: &Market<Self>) -> Option<f64> {
        if !matches!(method, Method::Unlimited) || market.has_two_arrays() {
            return None;
        }
        let is_plain = market.costs.fee == 0.0 && market.costs.rate == 0.0 && !market.shorts;
        let plain = is_plain.then(|| rises::doubles(market.backend, market.bid));
        plain.flatten().or_else(|| exits::doubles(market))
    }
}

impl Shortcuts for Compounding {
    fn shortcut(_: Method, _: &Market<Self>) -> Option<f64> {
        None
    }
}
