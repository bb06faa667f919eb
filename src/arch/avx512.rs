//! x86-64 with AVX-512.
//!
//! A comparison gives a bit for each lane, which is widened to a whole lane as on the other back
//! ends. Whatever uses a mask narrows it again. The compiler drops both steps, so masks stay in
//! their own registers.

use super::{Floats, Isa, Kernel, Rows, Vector};
use std::arch::x86_64::*;
use std::mem::transmute;

/// No kernel needs VBMI2. But the CPUs that lack it lower their clock for 512-bit arithmetic.
pub fn is_worth_using() -> bool {
    is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

struct Avx512;

impl Isa for Avx512 {
    type U32 = U32x16;
    type F64 = F64x8;
}

#[derive(Clone, Copy)]
struct U32x16(__m512i);

impl U32x16 {
    intrinsics! {
        fn every_fourth(rows: &Rows<u32>, first: usize) -> __m512i {
            let low = _mm256_loadu2_m128i(rows[first + 4].as_ptr().cast(), rows[first].as_ptr().cast());
            let high = _mm256_loadu2_m128i(rows[first + 12].as_ptr().cast(), rows[first + 8].as_ptr().cast());
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
    }
}

impl Vector for U32x16 {
    type Item = u32;
    /// Pairs of lanes and their high halves, as for AVX2.
    type Sum = (__m512i, __m512i);
    const WIDTH: usize = 16;

    intrinsics! {
        fn splat(value: u32) -> Self { Self(_mm512_set1_epi32(value as i32)) }
        fn load(from: &[u32]) -> Self { Self(_mm512_loadu_si512(from[..16].as_ptr().cast())) }
        fn transpose(rows: &Rows<u32>) -> [Self; 4] {
            let (a, b) = (Self::every_fourth(rows, 0), Self::every_fourth(rows, 1));
            let (c, d) = (Self::every_fourth(rows, 2), Self::every_fourth(rows, 3));
            let (ab01, ab23) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let (cd01, cd23) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            [
                Self(_mm512_unpacklo_epi64(ab01, cd01)),
                Self(_mm512_unpackhi_epi64(ab01, cd01)),
                Self(_mm512_unpacklo_epi64(ab23, cd23)),
                Self(_mm512_unpackhi_epi64(ab23, cd23)),
            ]
        }
        fn lane(self, index: usize) -> u32 { transmute::<__m512i, [u32; 16]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_epi32(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_epu32(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm512_max_epu32(self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self(_mm512_movm_epi32(_mm512_cmpeq_epi32_mask(self.0, other.0))) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn note(self, mask: Self, bar: usize) -> Self {
            let bits = Self::splat(0x1_0001 << bar);
            Self(_mm512_mask_or_epi32(self.0, _mm512_movepi32_mask(mask.0), self.0, bits.0))
        }

        fn empty_sum() -> Self::Sum { (_mm512_setzero_si512(), _mm512_setzero_si512()) }
        fn add_to(self, sum: Self::Sum) -> Self::Sum {
            let highs = _mm512_srli_epi64::<32>(self.0);
            (_mm512_add_epi64(sum.0, self.0), _mm512_add_epi64(sum.1, highs))
        }
        fn add_rises(prices: &[u32], sum: Self::Sum) -> Self::Sum {
            // Two steps a lane, as for AVX2. `valignd` stands in for loads that cross cache lines.
            let prices = &prices[..33];
            let (early, late) = (Self::load(prices).0, Self::load(&prices[16..]).0);
            let evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
            let odds = _mm512_add_epi32(evens, _mm512_set1_epi32(1));
            let a = Self(_mm512_permutex2var_epi32(early, evens, late));
            let b = Self(_mm512_permutex2var_epi32(early, odds, late));
            let c = Self(_mm512_alignr_epi32::<1>(Self::splat(prices[32]).0, a.0));
            b.max(c).sub(a.min(b)).add_to(sum)
        }
        fn total(sum: Self::Sum) -> u64 {
            let lows = _mm512_sub_epi64(sum.0, _mm512_slli_epi64::<32>(sum.1));
            _mm512_reduce_add_epi64(_mm512_add_epi64(lows, sum.1)) as u64
        }
    }
}

#[derive(Clone, Copy)]
struct F64x8(__m512d);

impl F64x8 {
    intrinsics! {
        fn two_rows(low: &[f64; 4], high: &[f64; 4]) -> __m512d {
            let low = _mm512_castpd256_pd512(_mm256_loadu_pd(low.as_ptr()));
            _mm512_insertf64x4::<1>(low, _mm256_loadu_pd(high.as_ptr()))
        }
        fn widened(mask: __mmask8) -> Self { Self(_mm512_castsi512_pd(_mm512_movm_epi64(mask))) }
        fn narrowed(self) -> __mmask8 { _mm512_movepi64_mask(self.bits()) }
        fn bits(self) -> __m512i { _mm512_castpd_si512(self.0) }
    }
}

/// Shuffles that take every other pair of lanes of two vectors.
const EVEN_PAIRS: i32 = 0b10_00_10_00;
const ODD_PAIRS: i32 = 0b11_01_11_01;

impl Vector for F64x8 {
    type Item = f64;
    type Sum = Self;
    const WIDTH: usize = 8;

    intrinsics! {
        fn splat(value: f64) -> Self { Self(_mm512_set1_pd(value)) }
        fn load(from: &[f64]) -> Self { Self(_mm512_loadu_pd(from[..8].as_ptr())) }
        fn transpose(rows: &Rows<f64>) -> [Self; 4] {
            let (ac, bd) = (Self::two_rows(rows[0], rows[2]), Self::two_rows(rows[1], rows[3]));
            let (eg, fh) = (Self::two_rows(rows[4], rows[6]), Self::two_rows(rows[5], rows[7]));
            let (abcd02, abcd13) = (_mm512_unpacklo_pd(ac, bd), _mm512_unpackhi_pd(ac, bd));
            let (efgh02, efgh13) = (_mm512_unpacklo_pd(eg, fh), _mm512_unpackhi_pd(eg, fh));
            [
                Self(_mm512_shuffle_f64x2::<EVEN_PAIRS>(abcd02, efgh02)),
                Self(_mm512_shuffle_f64x2::<EVEN_PAIRS>(abcd13, efgh13)),
                Self(_mm512_shuffle_f64x2::<ODD_PAIRS>(abcd02, efgh02)),
                Self(_mm512_shuffle_f64x2::<ODD_PAIRS>(abcd13, efgh13)),
            ]
        }
        fn lane(self, index: usize) -> f64 { transmute::<__m512d, [f64; 8]>(self.0)[index] }

        fn add(self, other: Self) -> Self { Self(_mm512_add_pd(self.0, other.0)) }
        fn sub(self, other: Self) -> Self { Self(_mm512_sub_pd(self.0, other.0)) }
        fn min(self, other: Self) -> Self { Self(_mm512_min_pd(self.0, other.0)) }
        fn max(self, other: Self) -> Self { Self(_mm512_max_pd(self.0, other.0)) }

        fn equal(self, other: Self) -> Self { Self::widened(_mm512_cmp_pd_mask::<_CMP_EQ_OQ>(self.0, other.0)) }
        fn and(self, other: Self) -> Self { Self(_mm512_and_pd(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm512_andnot_pd(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_pd(self.0, other.0)) }
        fn note(self, mask: Self, bar: usize) -> Self {
            let bits = Self::splat(f64::from_bits(0x1_0001 << bar));
            Self(_mm512_mask_or_pd(self.0, mask.narrowed(), self.0, bits.0))
        }

        fn empty_sum() -> Self { Self::splat(0.0) }
        fn add_to(self, sum: Self) -> Self { self.add(sum) }
        fn rises(prices: &[f64]) -> Self {
            // `valignq` stands in for a second load, which would cross a cache line.
            let from = Self::load(prices);
            let to = _mm512_alignr_epi64::<1>(Self::splat(prices[8]).bits(), from.bits());
            from.rise_to(Self(_mm512_castsi512_pd(to)))
        }
        fn total(sum: Self) -> f64 {
            let half = |lane: usize| sum.lane(lane) + sum.lane(lane + 4);
            (half(0) + half(2)) + (half(1) + half(3))
        }
    }
}

impl Floats for F64x8 {
    intrinsics! {
        fn mul(self, other: Self) -> Self { Self(_mm512_mul_pd(self.0, other.0)) }
        fn div(self, other: Self) -> Self { Self(_mm512_div_pd(self.0, other.0)) }
        fn greater(self, other: Self) -> Self { Self::widened(_mm512_cmp_pd_mask::<_CMP_GT_OQ>(self.0, other.0)) }
        fn at_least(self, other: Self) -> Self { Self::widened(_mm512_cmp_pd_mask::<_CMP_GE_OQ>(self.0, other.0)) }
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            Self(_mm512_mask_blend_pd(self.narrowed(), if_clear.0, if_set.0))
        }
    }
}
