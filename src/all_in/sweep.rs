//! The loop at the top of `all_in`, with a gap, and with a record of its best moves.

use super::AllIn;
use super::covers::Covers;
use super::number::Number;
use super::replay::{COVER, ENTER_LONG, ENTER_SHORT, EXIT_LONG, LAST_FOR_COVER, PREFER_SHORT};
use crate::error::{Error, filled};
use crate::market::logarithm::power_of_two;
use std::f64::consts::LN_2;
use std::mem::replace;

/// Multiples are scaled down by this many doublings whenever they pass as many.
const DOUBLINGS: i32 = 200;

/// Returns the profit. `moves` is empty, or has a zero for each bar.
#[inline(never)]
pub fn run<N: Number>(market: &AllIn, moves: &mut [i8]) -> Result<f64, Error> {
    let (bids, asks) = (market.bid, &market.ask[..market.bid.len()]);
    let (mut flat, mut unit, markdown) = (N::from(1.0), N::from(0.0), N::from(market.markdown));
    // A ring of `flat` at the next `gap` bars. The covers of the last `gap` all have one `rest`.
    let (mut window, mut slot) = (filled(flat, market.gap)?, 0);
    let mut covers = Covers::new(asks, market.most, bids.len() - market.gap + 2);
    let (mut last_cover, mut rescales, mut next_bid) = (0, 0.0, 0.0);

    for bar in (0..bids.len()).rev() {
        let (bid, ask) = (bids[bar], asks[bar]);
        let long = unit * (markdown / ask.into());
        let (mut after_sale, mut best) = (flat, i8::from(long > flat) * ENTER_LONG);
        // A short is better sold on the next bar, unless that has a lower bid.
        if bid > replace(&mut next_bid, bid).max(0.0)
            && let Some((short, cover)) = covers.best(bid.into())
        {
            let gains = short > flat;
            after_sale = flat.or_better(short);
            let is_new = gains & (cover != last_cover);
            last_cover = if gains { cover } else { last_cover };
            if let Some(at_cover) = moves.get_mut(cover) {
                *at_cover |= i8::from(gains) * COVER;
            }
            best |= (i8::from(gains) * ENTER_SHORT) | (i8::from(is_new) * LAST_FOR_COVER);
        }
        let mut after_cover = flat.or_better(long);
        best |= i8::from(after_sale > after_cover) * PREFER_SHORT;
        flat = after_cover.or_better(after_sale);
        if let Some(ahead) = window.get_mut(slot) {
            after_sale = replace(ahead, flat);
            after_cover = after_sale;
            slot = if slot + 1 < market.gap { slot + 1 } else { 0 };
        }

        // On a tie a trade enters as late as it can, and exits as early.
        let sold = after_sale * bid.into();
        best |= i8::from(sold >= unit) * EXIT_LONG;
        unit = unit.or_better(sold);
        if let Some(slot) = moves.get_mut(bar) {
            *slot = best;
        }
        // A short is better covered on the bar before, unless that has a higher ask.
        if bar > 0 && ask < asks[bar - 1].min(market.extent.high) {
            covers.add::<false>(bar, after_cover)?;
        }

        if flat > power_of_two(DOUBLINGS).into() {
            let factor = power_of_two(-DOUBLINGS).into();
            covers.rescale(factor, flat);
            window.iter_mut().for_each(|ahead| *ahead = *ahead * factor);
            (flat, unit, rescales) = (flat * factor, unit * factor, rescales + 1.0);
        }
    }
    Ok(rescales * f64::from(DOUBLINGS) * LN_2 + flat.log())
}
