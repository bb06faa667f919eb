//! Any x86-64. SSE2 compares only signed lanes, so the unsigned order is built by hand.

use super::portable::One;
use super::{Floats, Isa, Rows, Vector};
use std::arch::x86_64::*;
use std::mem::transmute;

pub struct Sse2;

impl Isa for Sse2 {
    type U32 = U32x4;
    type F64 = F64x2;
}

#[derive(Clone, Copy)]
pub struct U32x4(__m128i);

impl U32x4 {
    intrinsics! {
        fn greater_lanes(self, other: Self) -> __m128i {
            let sign = _mm_set1_epi32(i32::MIN);
            _mm_cmpgt_epi32(_mm_xor_si128(self.0, sign), _mm_xor_si128(other.0, sign))
        }
    }
}

impl Vector for U32x4 {
    type Item = u32;
    /// Pairs of lanes and their high halves, as for AVX2.
    type Sum = (__m128i, __m128i);
    const WIDTH: usize = 4;

    intrinsics! {
        fn splat(value: u32) -> Self { Self(_mm_set1_epi32(value as i32)) }
        fn load(from: &[u32]) -> Self { Self(_mm_loadu_si128(from[..4].as_ptr().cast())) }
        fn transpose(rows: &Rows<u32>) -> [Self; 4] {
            let (a, b) = (Self::load(rows[0]).0, Self::load(rows[1]).0);
            let (c, d) = (Self::load(rows[2]).0, Self::load(rows[3]).0);
            let (ab01, ab23) = (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
            let (cd01, cd23) = (_mm_unpacklo_epi32(c, d), _mm_unpackhi_epi32(c, d));
            [
                Self(_mm_unpacklo_epi64(ab01, cd01)),
                Self(_mm_unpackhi_epi64(ab01, cd01)),
                Self(_mm_unpacklo_epi64(ab23, cd23)),
                Self(_mm_unpackhi_epi64(ab23, cd23)),
            ]
        }
        fn lane(self, index: usize) -> u32 { transmute::<__m128i, [u32; 4]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(_mm_add_epi32(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm_sub_epi32(self.0, other.0)) }
        fn rise_to(self, later: Self) -> Self {
            Self(_mm_and_si128(later.greater_lanes(self), later.sub(self).0))
        }
        fn min(self, other: Self) -> Self { other.sub(self.rise_to(other)) }
        fn max(self, other: Self) -> Self { self.add(self.rise_to(other)) }

        fn equal(self, other: Self) -> Self { Self(_mm_cmpeq_epi32(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm_and_si128(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm_andnot_si128(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm_or_si128(self.0, other.0)) }
        fn note(self, mask: Self, _bar: usize) -> Self { Self(_mm_avg_epu16(self.0, mask.0)) }

        fn empty_sum() -> Self::Sum { (_mm_setzero_si128(), _mm_setzero_si128()) }
        fn add_to(self, sum: Self::Sum) -> Self::Sum {
            (_mm_add_epi64(sum.0, self.0), _mm_add_epi64(sum.1, _mm_srli_epi64::<32>(self.0)))
        }
        fn total(sum: Self::Sum) -> u64 {
            let lows = _mm_sub_epi64(sum.0, _mm_slli_epi64::<32>(sum.1));
            transmute::<__m128i, [u64; 2]>(_mm_add_epi64(lows, sum.1)).iter().sum()
        }
    }
}

#[derive(Clone, Copy)]
pub struct F64x2(__m128d);

impl Vector for F64x2 {
    type Item = f64;
    type Sum = Self;
    const WIDTH: usize = 2;

    intrinsics! {
        fn splat(value: f64) -> Self { Self(_mm_set1_pd(value)) }
        fn load(from: &[f64]) -> Self { Self(_mm_loadu_pd(from[..2].as_ptr())) }
        fn transpose(rows: &Rows<f64>) -> [Self; 4] {
            let (a01, a23) = (Self::load(rows[0]).0, Self::load(&rows[0][2..]).0);
            let (b01, b23) = (Self::load(rows[1]).0, Self::load(&rows[1][2..]).0);
            [
                Self(_mm_unpacklo_pd(a01, b01)),
                Self(_mm_unpackhi_pd(a01, b01)),
                Self(_mm_unpacklo_pd(a23, b23)),
                Self(_mm_unpackhi_pd(a23, b23)),
            ]
        }
        fn lane(self, index: usize) -> f64 { transmute::<__m128d, [f64; 2]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(_mm_add_pd(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm_sub_pd(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm_min_pd(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm_max_pd(self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self(_mm_cmpeq_pd(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm_and_pd(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm_andnot_pd(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm_or_pd(self.0, other.0)) }
        fn note(self, mask: Self, _bar: usize) -> Self {
            Self(_mm_castsi128_pd(_mm_avg_epu16(_mm_castpd_si128(self.0), _mm_castpd_si128(mask.0))))
        }

        fn empty_sum() -> Self { Self::splat(0.0) }
        fn add_to(self, sum: Self) -> Self { self.add(sum) }
        fn total(sum: Self) -> f64 { sum.lane(0) + sum.lane(1) }
    }
}

impl Floats for F64x2 {
    intrinsics! {
        fn mul(self, other: Self) -> Self { Self(_mm_mul_pd(self.0, other.0)) }
        fn div(self, other: Self) -> Self { Self(_mm_div_pd(self.0, other.0)) }
        fn greater(self, other: Self) -> Self { Self(_mm_cmpgt_pd(self.0, other.0)) }
        fn at_least(self, other: Self) -> Self { Self(_mm_cmpge_pd(self.0, other.0)) }
    }
}

/// Single doubles borrow the masks of vectors. If a mask came from a `bool`, the compiler would turn
/// each select into a branch, and prices make such branches hard to predict.
impl Floats for One<f64> {
    intrinsics! {
        fn mul(self, other: Self) -> Self { Self::splat(self.lane(0) * other.lane(0)) }
        fn div(self, other: Self) -> Self { Self::splat(self.lane(0) / other.lane(0)) }
        fn greater(self, other: Self) -> Self { narrow(F64x2(_mm_cmplt_sd(widen(other).0, widen(self).0))) }
        fn at_least(self, other: Self) -> Self { narrow(F64x2(_mm_cmple_sd(widen(other).0, widen(self).0))) }
        fn select(self, if_set: Self, if_clear: Self) -> Self { narrow(widen(self).select(widen(if_set), widen(if_clear))) }
    }
}

#[inline(always)]
fn widen(single: One<f64>) -> F64x2 {
    F64x2::splat(single.lane(0))
}

#[inline(always)]
fn narrow(vector: F64x2) -> One<f64> {
    One::splat(vector.lane(0))
}
