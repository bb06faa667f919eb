//! aarch64. NEON's own `min` and `max` of doubles treat NaN alike on both
//! sides, so these compare and select instead.

use super::{Floats, Isa, Rows, Vector};
use std::arch::aarch64::*;
use std::mem::transmute;

pub struct Neon;

impl Isa for Neon {
    type U32 = U32x4;
    type F64 = F64x2;
}

#[derive(Clone, Copy)]
pub struct U32x4(uint32x4_t);

impl Vector for U32x4 {
    type Item = u32;
    type Sum = uint64x2_t;
    const WIDTH: usize = 4;

    intrinsics! {
        fn splat(value: u32) -> Self { Self(vdupq_n_u32(value)) }
        fn load(from: &[u32]) -> Self { Self(vld1q_u32(from[..4].as_ptr())) }
        fn transpose(rows: &Rows<u32>) -> [Self; 4] {
            let ac = vzipq_u32(Self::load(rows[0]).0, Self::load(rows[2]).0);
            let bd = vzipq_u32(Self::load(rows[1]).0, Self::load(rows[3]).0);
            let (early, late) = (vzipq_u32(ac.0, bd.0), vzipq_u32(ac.1, bd.1));
            [Self(early.0), Self(early.1), Self(late.0), Self(late.1)]
        }
        fn lane(self, index: usize) -> u32 { transmute::<uint32x4_t, [u32; 4]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(vaddq_u32(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(vsubq_u32(self.0, other.0)) }
        fn rise_to(self, later: Self) -> Self { Self(vqsubq_u32(later.0, self.0)) }
        fn min(self, other: Self) -> Self { Self(vminq_u32(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(vmaxq_u32(self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self(vceqq_u32(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(vandq_u32(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(vbicq_u32(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(vorrq_u32(self.0, other.0)) }
        fn note(self, mask: Self, _bar: usize) -> Self {
            Self(vreinterpretq_u32_u16(vrhaddq_u16(vreinterpretq_u16_u32(self.0), vreinterpretq_u16_u32(mask.0))))
        }

        fn empty_sum() -> uint64x2_t { vdupq_n_u64(0) }
        fn add_to(self, sum: uint64x2_t) -> uint64x2_t { vpadalq_u32(sum, self.0) }
        fn total(sum: uint64x2_t) -> u64 { vaddvq_u64(sum) }
    }
}

#[derive(Clone, Copy)]
pub struct F64x2(float64x2_t);

impl F64x2 {
    intrinsics! {
        fn bits(self) -> uint64x2_t { vreinterpretq_u64_f64(self.0) }
        fn from_bits(bits: uint64x2_t) -> Self { Self(vreinterpretq_f64_u64(bits)) }
    }
}

impl Vector for F64x2 {
    type Item = f64;
    type Sum = Self;
    const WIDTH: usize = 2;

    intrinsics! {
        fn splat(value: f64) -> Self { Self(vdupq_n_f64(value)) }
        fn load(from: &[f64]) -> Self { Self(vld1q_f64(from[..2].as_ptr())) }
        fn transpose(rows: &Rows<f64>) -> [Self; 4] {
            let (a01, a23) = (Self::load(rows[0]).0, Self::load(&rows[0][2..]).0);
            let (b01, b23) = (Self::load(rows[1]).0, Self::load(&rows[1][2..]).0);
            [
                Self(vzip1q_f64(a01, b01)),
                Self(vzip2q_f64(a01, b01)),
                Self(vzip1q_f64(a23, b23)),
                Self(vzip2q_f64(a23, b23)),
            ]
        }
        fn lane(self, index: usize) -> f64 { transmute::<float64x2_t, [f64; 2]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(vaddq_f64(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(vsubq_f64(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(vbslq_f64(vcltq_f64(self.0, other.0), self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(vbslq_f64(vcgtq_f64(self.0, other.0), self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self::from_bits(vceqq_f64(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self::from_bits(vandq_u64(self.bits(), other.bits())) }
        fn and_not(self, other: Self) -> Self { Self::from_bits(vbicq_u64(self.bits(), other.bits())) }
        fn or(self, other: Self) -> Self { Self::from_bits(vorrq_u64(self.bits(), other.bits())) }
        fn note(self, mask: Self, _bar: usize) -> Self {
            Self(vreinterpretq_f64_u16(vrhaddq_u16(vreinterpretq_u16_f64(self.0), vreinterpretq_u16_f64(mask.0))))
        }

        fn empty_sum() -> Self { Self::splat(0.0) }
        fn add_to(self, sum: Self) -> Self { self.add(sum) }
        fn total(sum: Self) -> f64 { vaddvq_f64(sum.0) }
    }
}

impl Floats for F64x2 {
    intrinsics! {
        fn mul(self, other: Self) -> Self { Self(vmulq_f64(self.0, other.0)) }
        fn div(self, other: Self) -> Self { Self(vdivq_f64(self.0, other.0)) }
        fn greater(self, other: Self) -> Self { Self::from_bits(vcgtq_f64(self.0, other.0)) }
        fn at_least(self, other: Self) -> Self { Self::from_bits(vcgeq_f64(self.0, other.0)) }
    }
}
