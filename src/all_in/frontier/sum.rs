//! Adds two frontiers: for each number of trades `k`, the best of `a[i] + b[k - i]`.
//!
//! If each further trade added no more than the one before, the next trade would simply go to the
//! side on which it adds more. That nearly holds. So share the trades out in that way between the
//! two *roofs*, which are the least concave curves on or above the frontiers. The roofs' sum is
//! highest at that split, and falls away on both sides of it. Other splits therefore need trying
//! only while the roofs promise more than the best so far.

use crate::arch::Price;
use crate::error::{Error, reserved};

/// If either frontier is no longer than this, trying every split is faster than building roofs.
const FEW_PROFITS: usize = 32;

/// A difference from `profit` that may be only rounding. To chase those would make equal trades slow.
pub fn slack(profit: f64) -> f64 {
    profit * 64.0 * f64::EPSILON
}

#[derive(Clone, Copy)]
struct Corner {
    trades: f64,
    profit: f64,
}

/// Keeps its buffers from one sum to the next.
#[derive(Default)]
pub struct Adder {
    roofs: Vec<f64>,
    corners: Vec<Corner>,
    profits: Vec<f64>,
}

pub struct Sum<'a> {
    pub profits: &'a [f64],
    /// The splits that were tried beside the roofs' own.
    pub extra_tries: usize,
}

impl Adder {
    /// The first `count` profits of the sum, or all that it has. Both frontiers start with 0.
    pub fn add(&mut self, a: &[f64], b: &[f64], count: usize) -> Result<Sum<'_>, Error> {
        let count = count.min(a.len() + b.len() - 1);
        clear_for(&mut self.profits, count)?;
        let mut extra_tries = 0;
        if a.len().min(b.len()) <= FEW_PROFITS {
            self.try_every_split(a, b, count);
        } else {
            extra_tries = self.follow_roofs(a, b, count)?;
        }
        Ok(Sum {
            profits: &self.profits,
            extra_tries,
        })
    }

    fn try_every_split(&mut self, a: &[f64], b: &[f64], count: usize) {
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        self.profits.resize(count, 0.0);
        for (trades, first) in short.iter().enumerate().take(count) {
            for (best, second) in self.profits[trades..].iter_mut().zip(long) {
                *best = (first + second).higher(*best);
            }
        }
    }

    /// Returns how many splits it tried beside the roofs' own.
    fn follow_roofs(&mut self, a: &[f64], b: &[f64], count: usize) -> Result<usize, Error> {
        clear_for(&mut self.roofs, a.len() + b.len() + 2)?;
        clear_for(&mut self.corners, a.len().max(b.len()))?;
        push_roof(a, &mut self.roofs, &mut self.corners);
        push_roof(b, &mut self.roofs, &mut self.corners);
        let (roof_a, roof_b) = self.roofs.split_at(a.len() + 1);

        let mut extra_tries = 0;
        let (mut i, mut j) = (0, 0);
        self.profits.push(0.0);
        for _ in 1..count {
            // Each roof ends with minus infinity, so no trade goes past its end.
            let goes_to_a = roof_a[i + 1] - roof_a[i] >= roof_b[j + 1] - roof_b[j];
            i += usize::from(goes_to_a);
            j += usize::from(!goes_to_a);
            let mut best = a[i] + b[j];
            if roof_a[i] + roof_b[j] > best + slack(best) {
                let mut try_split = |(i, j): (usize, usize)| {
                    extra_tries += 1;
                    best = best.max(a[i] + b[j]);
                    roof_a[i] + roof_b[j] > best + slack(best)
                };
                (i + 1..a.len()).zip((0..j).rev()).all(&mut try_split);
                (0..i).rev().zip(j + 1..b.len()).all(&mut try_split);
            }
            self.profits.push(best);
        }
        Ok(extra_tries)
    }
}

/// Appends the height of the roof at each number of trades, and then minus infinity.
/// Both buffers have room already.
fn push_roof(profits: &[f64], roofs: &mut Vec<f64>, corners: &mut Vec<Corner>) {
    corners.clear();
    let mut trades = 0.0;
    for &profit in profits {
        // The last corner goes if the roof would bend upwards at it.
        while let [.., before, last] = corners[..]
            && (last.profit - before.profit) * (trades - last.trades)
                < (profit - last.profit) * (last.trades - before.trades)
        {
            corners.pop();
        }
        corners.push(Corner { trades, profit });
        trades += 1.0;
    }

    roofs.push(profits[0]);
    for edge in corners.windows(2) {
        let (from, to) = (edge[0], edge[1]);
        let width = to.trades - from.trades;
        let mut steps = 1.0;
        while steps < width {
            roofs.push(from.profit + (to.profit - from.profit) * steps / width);
            steps += 1.0;
        }
        roofs.push(to.profit);
    }
    roofs.push(f64::NEG_INFINITY);
}

/// Empties a buffer, and makes sure that it has room for `len` items.
fn clear_for<T>(buffer: &mut Vec<T>, len: usize) -> Result<(), Error> {
    buffer.clear();
    if buffer.capacity() < len {
        // The old memory is freed first.
        *buffer = Vec::new();
        *buffer = reserved(len.max(16))?;
    }
    Ok(())
}
