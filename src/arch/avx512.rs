//! x86-64 with AVX-512F. It serves the plain sums, and leaves all else to AVX2.

use super::avx2::Avx2;
use super::{DoubleSum, Isa, Kernel, TickSum, Vector};
use std::arch::x86_64::*;
use std::mem::transmute;

#[target_feature(enable = "avx512f")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

struct Avx512;

impl Isa for Avx512 {
    type U32 = <Avx2 as Isa>::U32;
    type F64 = <Avx2 as Isa>::F64;
    type TickSum = Ticks;
    type DoubleSum = Doubles;
}

/// Pairs of lanes and their high halves, as for AVX2.
#[derive(Clone, Copy)]
struct Ticks(__m512i, __m512i);

impl Ticks {
    intrinsics! {
        fn add(self, rises: __m512i) -> Self {
            let highs = _mm512_srli_epi64::<32>(rises);
            Self(_mm512_add_epi64(self.0, rises), _mm512_add_epi64(self.1, highs))
        }
    }
}

impl TickSum for Ticks {
    const WIDTH: usize = 16;

    intrinsics! {
        fn new() -> Self { Self(_mm512_setzero_si512(), _mm512_setzero_si512()) }
        fn add_two_vectors(self, prices: &[u32]) -> Self {
            // Two steps a lane, as for AVX2. `valignd` stands in for loads that cross cache lines.
            let prices = &prices[..33];
            let early = _mm512_loadu_si512(prices.as_ptr().cast());
            let late = _mm512_loadu_si512(prices[16..].as_ptr().cast());
            let evens = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
            let odds = _mm512_add_epi32(evens, _mm512_set1_epi32(1));
            let a = _mm512_permutex2var_epi32(early, evens, late);
            let b = _mm512_permutex2var_epi32(early, odds, late);
            let c = _mm512_alignr_epi32::<1>(_mm512_set1_epi32(prices[32] as i32), a);
            self.add(_mm512_sub_epi32(_mm512_max_epu32(b, c), _mm512_min_epu32(a, b)))
        }
        fn add_first(self, prices: &[u32], steps: usize) -> Self {
            // A lane that the mask leaves out is not read, and so cannot fault.
            let prices = &prices[..=steps];
            let mask = ((1_u32 << steps) - 1) as __mmask16;
            let from = _mm512_maskz_loadu_epi32(mask, prices.as_ptr().cast());
            let to = _mm512_maskz_loadu_epi32(mask, prices[1..].as_ptr().cast());
            self.add(_mm512_sub_epi32(_mm512_max_epu32(from, to), from))
        }
        fn add_last(self, prices: &[u32], steps: usize) -> Self {
            self.add_first(&prices[prices.len() - 1 - steps..], steps)
        }
        fn total(self) -> u64 {
            let lows = _mm512_sub_epi64(self.0, _mm512_slli_epi64::<32>(self.1));
            _mm512_reduce_add_epi64(_mm512_add_epi64(lows, self.1)) as u64
        }
    }
}

type Half = <Avx2 as Isa>::F64;

#[derive(Clone, Copy)]
struct Doubles(__m512d);

impl DoubleSum for Doubles {
    const WIDTH: usize = 8;

    intrinsics! {
        fn new() -> Self { Self(_mm512_setzero_pd()) }
        fn add_vector(self, prices: &[f64]) -> Self {
            let from = _mm512_loadu_pd(prices[..8].as_ptr());
            let next = _mm512_castpd_si512(_mm512_set1_pd(prices[8]));
            let to = _mm512_castsi512_pd(_mm512_alignr_epi64::<1>(next, _mm512_castpd_si512(from)));
            self.plus(Self(_mm512_sub_pd(_mm512_max_pd(from, to), from)))
        }
        fn plus(self, other: Self) -> Self { Self(_mm512_add_pd(self.0, other.0)) }
        fn total(self) -> f64 {
            let lanes = transmute::<__m512d, [f64; 8]>(self.0);
            Half::total(Half::load(&lanes).add(Half::load(&lanes[4..])))
        }
    }
}
