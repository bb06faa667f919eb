//! The valley-to-peak runs of a series, which are its trades under no rules.
//!
//! Sixty-four steps at a time become a word of rises and a word of falls. One
//! addition carries "the last move was up" across flat steps. A run opens at a
//! rise that follows no rise and closes at a fall that follows one, so the work
//! is per run, with no branch per price.

use crate::arch::{Backend, Isa, Kernel, Price, Vector};
use std::hint::select_unpredictable;

const STEPS: usize = u64::BITS as usize;

/// Calls `found(valley, peak)` for each run in time order: the last bar of a flat
/// bottom and the first of a flat top. Missing bars are passed over.
pub fn each<P: Price>(backend: Backend, prices: &[P], mut found: impl FnMut(usize, usize)) {
    // `valley` is where the open run's first rise starts, `peak` where the latest rise ends.
    let (mut open, mut valley, mut peak) = (false, 0, 0);
    for start in (0..prices.len().saturating_sub(1)).step_by(STEPS) {
        let (up, down) = moves(backend, prices, start);
        let (after_up, carry) = (up << 1 | u64::from(open)).overflowing_add(!(up | down));
        let (mut opens, mut closes) = (up & !after_up, down & after_up);
        let peak_of = |rises: u64| {
            let latest = start + STEPS - rises.leading_zeros() as usize;
            select_unpredictable(rises == 0, peak, latest)
        };

        let first = start + opens.trailing_zeros() as usize;
        valley = select_unpredictable(open, valley, first);
        opens &= opens.wrapping_sub(u64::from(!open));
        while closes != 0 {
            found(
                priced(prices, valley),
                peak_of(up & (closes ^ (closes - 1))),
            );
            closes &= closes - 1;
            valley = start + opens.trailing_zeros() as usize;
            opens &= opens.wrapping_sub(1);
        }
        peak = peak_of(up);
        open = carry | (up >> 63 != 0);
    }
    if open {
        found(priced(prices, valley), peak);
    }
}

/// The last bar up to `bar` that has a price, or bar 0.
#[inline(always)]
fn priced<P: Price>(prices: &[P], mut bar: usize) -> usize {
    while bar > 0 && prices.get(bar).is_some_and(|price| price.is_missing()) {
        bar -= 1;
    }
    bar
}

/// The rises and falls: bit `i` is the step to bar `start + i + 1` from the last price before it.
#[inline(never)]
fn moves<P: Price>(backend: Backend, prices: &[P], start: usize) -> (u64, u64) {
    let rest = &prices[start..];
    let mut padded;
    let window = match rest.first_chunk::<{ STEPS + 1 }>() {
        Some(window) => window,
        None => {
            padded = [rest[rest.len() - 1]; STEPS + 1];
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        }
    };
    let (mut up, mut down, mut from_missing) = backend.run(Compare(window));
    while from_missing != 0 {
        let at = from_missing.trailing_zeros() as usize;
        let to = window[at + 1];
        if !to.is_missing() {
            let from = prices[priced(prices, start + at)];
            up |= u64::from(to > from) << at;
            down |= u64::from(from > to) << at;
        }
        from_missing &= from_missing - 1;
    }
    (up, down)
}

struct Compare<'a, P>(&'a [P; STEPS + 1]);

impl<P: Price> Kernel for Compare<'_, P> {
    /// The steps that rise, that fall, and that start on a missing bar.
    type Output = (u64, u64, u64);

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let (mut up, mut down, mut from_missing) = (0, 0, 0);
        let width = P::Vector::<I>::WIDTH;
        for vector in 0..STEPS / width {
            let at = vector * width;
            let from = P::Vector::<I>::load(&self.0[at..]);
            let to = P::Vector::<I>::load(&self.0[at + 1..]);
            up |= to.greater(from) << at;
            down |= from.greater(to) << at;
            from_missing |= from.missing() << at;
        }
        (up, down, from_missing)
    }
}
