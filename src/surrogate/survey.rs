//! The first pass over a path. It adds up the moves with their coins' signs, for the shift.

use super::moves::{GROUP, Path};
use super::rows::{Row, Rows};
use super::scale::Scale;
use crate::arch::{Floats, Isa, Kernel, Vector};
use std::marker::PhantomData;

pub struct Survey {
    /// What is joined to each move that keeps its sign, and to each that is turned round.
    pub drift_if_kept: f64,
    pub drift_if_turned: f64,
    /// No part of the copy moves by more than this size. It is not finite if a sum has overflowed.
    pub reach: f64,
    pub has_holes: bool,
}

impl Survey {
    pub fn of<R: Row, S: Scale>(rows: &Rows<R>) -> Self {
        let (mut moves, mut turned, mut signed_total) = (0.0_f64, 0.0, 0.0_f64);
        let (mut reach, mut has_holes) = (0.0_f64, false);
        rows.for_each_block(true, &mut |block| {
            let sums = S::backend(block.backend).run(Count::<S>(block.path, PhantomData));
            let (rises, falls) = (S::size(sums.rises), S::size(sums.falls));
            reach = reach.max(signed_total.abs() + rises - falls);
            signed_total += rises + falls;
            moves += sums.moves;
            turned += sums.turned;
            has_holes |= block.has_holes;
        });

        let (count, signs) = (moves.max(1.0), moves - 2.0 * turned);
        let size_of = |price| S::size(S::level(price));
        let mean = (size_of(rows.last_price) - size_of(rows.first_price)) / count;
        let shift = mean - (signed_total - signs * mean) / count;
        Self {
            drift_if_kept: S::move_of(shift - mean),
            drift_if_turned: S::move_of(shift + mean),
            reach: reach + count * (shift.abs() + mean.abs()),
            has_holes,
        }
    }
}

/// The signed moves of one block.
struct Sums {
    /// Those that go up are joined apart from those that go down, so that an overflow stays one.
    rises: f64,
    falls: f64,
    /// How many there are, and how many of them were turned round.
    moves: f64,
    turned: f64,
}

struct Count<'a, S>(Path<'a>, PhantomData<S>);

impl<S: Scale> Kernel for Count<'_, S> {
    type Output = Sums;

    #[inline(always)]
    fn run<I: Isa>(self) -> Sums {
        let (none, zero, one) = (
            I::F64::splat(S::NO_MOVE),
            I::F64::splat(0.0),
            I::F64::splat(1.0),
        );
        let (width, parts) = (I::F64::WIDTH, GROUP / I::F64::WIDTH);
        // A vector for each part of a group.
        let [mut rises, mut falls, mut moves, mut turned] =
            [[none; GROUP], [none; GROUP], [zero; GROUP], [zero; GROUP]];
        for group in self.0.groups() {
            for part in 0..parts {
                let found = group.moves::<I::F64, S>(part * width);
                rises[part] = S::join(rises[part], found.signed.max(none));
                falls[part] = S::join(falls[part], found.signed.min(none));
                let counted = one.and_not(found.is_flat);
                moves[part] = moves[part].add(counted);
                turned[part] = turned[part].add(counted.and(found.is_turned));
            }
        }
        Sums {
            rises: fold(rises, S::join_one),
            falls: fold(falls, S::join_one),
            moves: fold(moves, |a, b| a + b),
            turned: fold(turned, |a, b| a + b),
        }
    }
}

/// Makes one number of a group's lanes.
#[inline(always)]
fn fold<V: Floats>(parts: [V; GROUP], combine: impl Fn(f64, f64) -> f64) -> f64 {
    let mut all = parts[0].lane(0);
    for lane in 1..GROUP {
        all = combine(all, parts[lane / V::WIDTH].lane(lane % V::WIDTH));
    }
    all
}
