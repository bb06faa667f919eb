//! Copies prices so that their direction cannot be predicted, and all else is kept.
//!
//! A *move* goes from one price to the next that differs from it, as a difference or in logs. A coin
//! decides whether each move's deviation from the mean move changes its sign. All the moves are then
//! shifted equally, so that the copy ends where the real series does.
//!
//! ```text
//! price        10     12      9     13     14
//! move                 2     -3      4      1      whose mean is 1
//! coin                 0      1      0      0
//! deviation            1      4      3      0      whose mean is now 2, so the shift is 1 - 2
//! copied move          0      3      2     -1
//! copy         10     10     13     15     14
//! ```
//!
//! So a copied move is the real one or its reverse, plus one of two constants, which are its *drift*.
//! Here they are -2 for a coin of 0, and 0 for a coin of 1. When compounding, that is a ratio or its
//! inverse times a constant, and no price needs a logarithm.
//!
//! | file | job |
//! | --- | --- |
//! | `scale` | How moves are measured and joined |
//! | `rows` | The *path* of prices that a series or some bars go through, a block at a time |
//! | `moves` | A block's moves with their coins' signs, in vectors |
//! | `survey` | The first pass, which finds the drifts and how far the copy can go |
//! | `walk` | The second pass, which makes the copy |
//! | `bars` | What is particular to bars |

mod bars;
mod moves;
mod rows;
mod scale;
mod survey;
mod walk;

pub use rows::Row;

use crate::arch::Backend;
use crate::error::{Error, reserved};
use crate::market::{self, Extent};
use rows::Rows;
use scale::{Differences, Ratios, Usual};
use survey::Survey;

/// Takes some rows of a copy, and the number of the first. They come in order.
pub type Emit<'a, R> = &'a mut dyn FnMut(usize, &[R]);

pub fn collect<R: Row>(rows: &[R], compound: bool, coins: &[R::Coins]) -> Result<Vec<R>, Error> {
    let mut copy = reserved(rows.len())?;
    let mut append = |_, more: &[R]| copy.extend_from_slice(more);
    make(Backend::best(), rows, compound, coins, &mut append)?;
    Ok(copy)
}

/// Nothing is emitted by a call that fails. It never allocates.
pub fn make<R: Row>(
    backend: Backend,
    rows: &[R],
    compound: bool,
    coins: &[R::Coins],
    emit: Emit<R>,
) -> Result<(), Error> {
    if coins.len() != rows.len() {
        return Err(Error::UnequalLengths);
    }
    let extent = market::check_series(R::prices(rows), compound)?;
    let rows = Rows::new(backend, rows, coins);
    match compound {
        true => on_scale::<R, Ratios>(&rows, extent, emit),
        false => on_scale::<R, Differences>(&rows, extent, emit),
    }
}

fn on_scale<R: Row, S: Usual>(
    rows: &Rows<R>,
    extent: Extent<f64>,
    emit: Emit<R>,
) -> Result<(), Error> {
    let survey = Survey::of::<R, S>(rows);
    // The first price is at most this far out, and a wick at most twice as long.
    let farthest_price = f64::max(S::size(extent.low).abs(), S::size(extent.high).abs());
    if survey.reach + 3.0 * farthest_price < S::ROOM {
        walk::copy::<R, S>(rows, &survey, emit);
        return Ok(());
    }
    beside_wild_prices::<R, S>(rows, emit)
}

/// The copy may leave the range of doubles, so it is made once for a trial.
#[cold]
fn beside_wild_prices<R: Row, S: Usual>(rows: &Rows<R>, emit: Emit<R>) -> Result<(), Error> {
    let survey = Survey::of::<R, S::ForWildPrices>(rows);
    let mut fits = true;
    walk::copy::<R, S::ForWildPrices>(rows, &survey, &mut |first_row, copied| {
        let real = R::prices(&rows.all[first_row..]);
        for (real, &price) in real.iter().zip(R::prices(copied)) {
            fits &= real.is_nan() || (price.is_finite() && price > S::FLOOR);
        }
    });
    if !fits {
        return Err(Error::Overflow);
    }
    walk::copy::<R, S::ForWildPrices>(rows, &survey, emit);
    Ok(())
}
