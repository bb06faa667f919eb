//! x86-64 with AVX2.

use super::{Floats, Isa, Kernel, Rows, Vector};
use std::arch::x86_64::*;
use std::mem::transmute;

#[target_feature(enable = "avx2")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

struct Avx2;

impl Isa for Avx2 {
    type U32 = U32x8;
    type F64 = F64x4;
}

#[derive(Clone, Copy)]
struct U32x8(__m256i);

/// Shuffles that take every other lane of two vectors.
const EVENS: i32 = 0b10_00_10_00;
const ODDS: i32 = 0b11_01_11_01;

impl Vector for U32x8 {
    type Item = u32;
    /// Pairs of lanes summed as 64-bit numbers, and their high halves summed
    /// apart. The two give the low halves' sum, with no shuffle to widen them.
    type Sum = (__m256i, __m256i);
    const WIDTH: usize = 8;

    intrinsics! {
        fn splat(value: u32) -> Self { Self(_mm256_set1_epi32(value as i32)) }
        fn load(from: &[u32]) -> Self { Self(_mm256_loadu_si256(from[..8].as_ptr().cast())) }
        fn transpose(rows: &Rows<u32>) -> [Self; 4] {
            let a = _mm256_loadu2_m128i(rows[4].as_ptr().cast(), rows[0].as_ptr().cast());
            let b = _mm256_loadu2_m128i(rows[5].as_ptr().cast(), rows[1].as_ptr().cast());
            let c = _mm256_loadu2_m128i(rows[6].as_ptr().cast(), rows[2].as_ptr().cast());
            let d = _mm256_loadu2_m128i(rows[7].as_ptr().cast(), rows[3].as_ptr().cast());
            let (ab01, ab23) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd01, cd23) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            [
                Self(_mm256_unpacklo_epi64(ab01, cd01)),
                Self(_mm256_unpackhi_epi64(ab01, cd01)),
                Self(_mm256_unpacklo_epi64(ab23, cd23)),
                Self(_mm256_unpackhi_epi64(ab23, cd23)),
            ]
        }
        fn lane(self, index: usize) -> u32 { transmute::<__m256i, [u32; 8]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm256_sub_epi32(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_epu32(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm256_max_epu32(self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self(_mm256_cmpeq_epi32(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn note(self, mask: Self, _bar: usize) -> Self { Self(_mm256_avg_epu16(self.0, mask.0)) }

        fn empty_sum() -> Self::Sum { (_mm256_setzero_si256(), _mm256_setzero_si256()) }
        fn add_to(self, sum: Self::Sum) -> Self::Sum {
            let highs = _mm256_srli_epi64::<32>(self.0);
            (_mm256_add_epi64(sum.0, self.0), _mm256_add_epi64(sum.1, highs))
        }
        fn add_rises(prices: &[u32], sum: Self::Sum) -> Self::Sum {
            // Two steps a lane: from a to b to c, the rises come to max(b, c) - min(a, b).
            let prices = &prices[..17];
            let load = |at: usize| _mm256_castsi256_ps(Self::load(&prices[at..]).0);
            let a = Self(_mm256_castps_si256(_mm256_shuffle_ps::<EVENS>(load(0), load(8))));
            let b = Self(_mm256_castps_si256(_mm256_shuffle_ps::<ODDS>(load(0), load(8))));
            let c = Self(_mm256_castps_si256(_mm256_shuffle_ps::<ODDS>(load(1), load(9))));
            b.max(c).sub(a.min(b)).add_to(sum)
        }
        fn total(sum: Self::Sum) -> u64 {
            let lows = _mm256_sub_epi64(sum.0, _mm256_slli_epi64::<32>(sum.1));
            transmute::<__m256i, [u64; 4]>(_mm256_add_epi64(lows, sum.1)).iter().sum()
        }
    }
}

#[derive(Clone, Copy)]
struct F64x4(__m256d);

impl Vector for F64x4 {
    type Item = f64;
    type Sum = Self;
    const WIDTH: usize = 4;

    intrinsics! {
        fn splat(value: f64) -> Self { Self(_mm256_set1_pd(value)) }
        fn load(from: &[f64]) -> Self { Self(_mm256_loadu_pd(from[..4].as_ptr())) }
        fn transpose(rows: &Rows<f64>) -> [Self; 4] {
            let ac01 = _mm256_loadu2_m128d(rows[2].as_ptr(), rows[0].as_ptr());
            let bd01 = _mm256_loadu2_m128d(rows[3].as_ptr(), rows[1].as_ptr());
            let ac23 = _mm256_loadu2_m128d(rows[2][2..].as_ptr(), rows[0][2..].as_ptr());
            let bd23 = _mm256_loadu2_m128d(rows[3][2..].as_ptr(), rows[1][2..].as_ptr());
            [
                Self(_mm256_unpacklo_pd(ac01, bd01)),
                Self(_mm256_unpackhi_pd(ac01, bd01)),
                Self(_mm256_unpacklo_pd(ac23, bd23)),
                Self(_mm256_unpackhi_pd(ac23, bd23)),
            ]
        }
        fn lane(self, index: usize) -> f64 { transmute::<__m256d, [f64; 4]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(_mm256_add_pd(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm256_sub_pd(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm256_min_pd(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm256_max_pd(self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self(_mm256_cmp_pd::<_CMP_EQ_OQ>(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_pd(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm256_andnot_pd(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_pd(self.0, other.0)) }
        fn note(self, mask: Self, _bar: usize) -> Self {
            Self(_mm256_castsi256_pd(_mm256_avg_epu16(_mm256_castpd_si256(self.0), _mm256_castpd_si256(mask.0))))
        }

        fn empty_sum() -> Self { Self::splat(0.0) }
        fn add_to(self, sum: Self) -> Self { self.add(sum) }
        fn total(sum: Self) -> f64 { (sum.lane(0) + sum.lane(2)) + (sum.lane(1) + sum.lane(3)) }
    }
}

impl Floats for F64x4 {
    intrinsics! {
        fn mul(self, other: Self) -> Self { Self(_mm256_mul_pd(self.0, other.0)) }
        fn div(self, other: Self) -> Self { Self(_mm256_div_pd(self.0, other.0)) }
        fn greater(self, other: Self) -> Self { Self(_mm256_cmp_pd::<_CMP_GT_OQ>(self.0, other.0)) }
        fn at_least(self, other: Self) -> Self { Self(_mm256_cmp_pd::<_CMP_GE_OQ>(self.0, other.0)) }
        fn select(self, if_set: Self, if_clear: Self) -> Self { Self(_mm256_blendv_pd(if_clear.0, if_set.0, self.0)) }
    }
}
