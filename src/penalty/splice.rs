//! Makes a plan with a given number of trades from one with fewer and one with more.
//!
//! Cut each plan into *spans*: from one entry to the next, each holding the best trade
//! that fits with its gap. Suppose that a span of one plan lies inside a span of the
//! other. Then the two plans can swap their futures there:
//!
//! ```text
//! few    a ............... d        becomes   a ........ c, then the rest of many
//! many        b ..... c                            b ........ d, then the rest of few
//! ```
//!
//! The new spans earn at least what the old did. If the outer trade fits either new span,
//! the inner trade fits the other. If not, it encloses the inner trade, and their four
//! prices pair up anew: two trades of one side swap exits, and a short inside a long
//! becomes the pause between two longs.
//!
//! Hold span `i` of `few` against span `i + more` of `many`. The latter starts later at
//! first and ends sooner at last, so for some `i` it lies inside. The swap there gives a
//! plan with `more` trades than `few`. If both plans were best at one penalty, the two new
//! ones earn no less together and neither can earn more, so they are best too.

use super::Problem;
use super::plan::Plan;
use super::quanta::{InQuanta, MAX_GAIN, Quanta};
use crate::trade::{Sink, Trade};
use std::ops::Range;

/// Emits a best plan with `more` trades than `few`, and fewer than `many`.
#[inline(never)]
pub fn join(
    best_within: &dyn Fn(Range<usize>) -> Option<Trade>,
    mut few: Plan,
    many: Plan,
    more: usize,
    emit: Sink,
) {
    let mut many = many.peekable();
    many.by_ref().take(more).for_each(|trade| emit(&[trade]));
    if few.next().is_none() {
        return;
    }
    while let Some(trade) = many.next() {
        let resume = few.next();
        if let (Some(ahead), Some(resume)) = (many.peek(), resume)
            && ahead.entry > resume.entry
        {
            emit(&[trade]);
            continue;
        }
        emit(best_within(trade.entry..few.room_before(resume)).as_slice());
        emit(resume.as_slice());
        return few.emit(emit);
    }
}

/// The best trade within `bars`, if any gains: at each exit, it entered at the best price before.
pub fn best_within<C: InQuanta>(problem: &Problem<C>, bars: Range<usize>) -> Option<Trade> {
    let (mut best_gain, mut best) = (problem.quanta.fee(), None);
    // The best cash that opening each side has brought so far, and on which bar.
    let (mut long, mut short) = ((-2 * MAX_GAIN, 0), (-2 * MAX_GAIN, 0));
    for exit in bars {
        let (bid, ask) = (problem.market.bid[exit], problem.market.ask[exit]);
        let (buy, sell) = problem.quanta.buy_and_sell(bid, ask);
        let mut consider = |open: &mut (i64, usize), side, enter: i64, leave: i64| {
            let (cash, entry) = *open;
            if cash + leave > best_gain {
                (best_gain, best) = (cash + leave, Some(Trade { entry, exit, side }));
            }
            *open = (enter, exit).max(*open);
        };
        consider(&mut long, Trade::LONG, -buy, sell);
        if problem.market.shorts {
            consider(&mut short, Trade::SHORT, sell, -buy);
        }
    }
    best
}
