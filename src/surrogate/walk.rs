//! The second pass over a path. It joins the copied moves, from the first price on.

use super::Emit;
use super::moves::{GROUP, Path};
use super::rows::{BLOCK, Row, Rows};
use super::scale::Scale;
use super::survey::Survey;
use crate::arch::{Floats, Isa, Kernel, Vector};
use std::marker::PhantomData;

pub fn copy<R: Row, S: Scale>(rows: &Rows<R>, survey: &Survey, emit: Emit<R>) {
    emit(0, &rows.all[..rows.leading]);
    let inner = rows.inner_places();
    let mut level = S::level(rows.first_price);
    let (mut copy, mut room) = ([0.0; BLOCK], [R::default(); BLOCK / 2]);
    rows.for_each_block(survey.has_holes, &mut |block| {
        let real = block.prices();
        S::backend(block.backend).run(CopiedMoves::<S> {
            path: block.path,
            survey,
            slots: &mut copy,
            scale: PhantomData,
        });
        level = join_from::<S>(level, &mut copy[..block.path.coins.len()]);

        let start = block.first_row * R::STEPS;
        let in_block = |place: usize| place.saturating_sub(start).min(real.len());
        for outer in [0..in_block(inner.start), in_block(inner.end)..real.len()] {
            copy[outer.clone()].copy_from_slice(&real[outer]);
        }
        emit(
            block.first_row,
            R::copies::<S>(block, &mut copy[..real.len()], &mut room),
        );
    });
}

/// Writes the copy's move for each price of a path.
struct CopiedMoves<'a, S> {
    path: Path<'a>,
    survey: &'a Survey,
    slots: &'a mut [f64],
    scale: PhantomData<S>,
}

impl<S: Scale> Kernel for CopiedMoves<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let none = I::F64::splat(S::NO_MOVE);
        let if_kept = I::F64::splat(self.survey.drift_if_kept);
        let if_turned = I::F64::splat(self.survey.drift_if_turned);
        let slots = self.slots.as_chunks_mut::<GROUP>().0;
        for (group, slots) in self.path.groups().zip(slots) {
            for part in 0..GROUP / I::F64::WIDTH {
                let lane = part * I::F64::WIDTH;
                let found = group.moves::<I::F64, S>(lane);
                let copied = S::join(found.signed, found.is_turned.select(if_turned, if_kept));
                found.is_flat.select(none, copied).store(&mut slots[lane..]);
            }
        }
    }
}

/// Replaces each move with the price that it leads to, and gives the last level.
///
/// The moves of a group are joined among themselves first, so that only each group has to wait for
/// the one before it.
#[inline(never)]
fn join_from<S: Scale>(mut level: f64, moves: &mut [f64]) -> f64 {
    for group in moves.as_chunks_mut::<GROUP>().0 {
        let (start, mut so_far) = (level, S::NO_MOVE);
        for slot in group {
            so_far = S::join_one(so_far, *slot);
            level = S::join_one(start, so_far);
            *slot = S::price(level);
        }
    }
    level
}
