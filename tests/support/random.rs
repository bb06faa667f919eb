//! Seeded series and rules.

use super::oracle::{Quotes, Spec};

pub const EDGE_TICKS: [u32; 6] = [0, 1, (1 << 31) - 1, 1 << 31, u32::MAX - 1, u32::MAX];
pub const EDGE_DOUBLES: [f64; 10] = [
    0.0,
    -0.0,
    5e-324,
    1e-310,
    f64::MIN_POSITIVE,
    1e-279,
    1e279,
    1e308,
    f64::MAX,
    f64::MIN,
];

pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        ((self.0 ^ (self.0 >> 22)) >> 29) as u32
    }

    pub fn below(&mut self, end: usize) -> usize {
        ((u64::from(self.bits()) * end as u64) >> 32) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Narrow ranges full of ties, walks, plateaus, edge values or any bits.
    pub fn ticks(&mut self, len: usize) -> Vec<u32> {
        let (kind, range) = (self.below(7), self.pick(&[2, 3, 5, 12, 100]));
        let mut price = 1_000_u32;
        let next = |_| {
            let small = self.below(range) as u32;
            price = match kind {
                0 | 1 => small,
                2 | 3 => (price + small).saturating_sub(self.below(range) as u32),
                4 if self.below(range) > 0 => price,
                4 => self.below(5) as u32,
                5 => self.pick(&EDGE_TICKS),
                _ => self.bits(),
            };
            price
        };
        (0..len).map(next).collect()
    }

    /// A walk in steps of up to 20 ticks.
    pub fn walk(&mut self, len: usize) -> Vec<u32> {
        let mut price = 100_000;
        let next = |_| {
            price = price + self.below(41) as u32 - 20;
            price
        };
        (0..len).map(next).collect()
    }

    /// Ticks as decimals, sometimes negative, with missing bars.
    pub fn doubles(&mut self, len: usize, positive: bool) -> Vec<f64> {
        let shift = if positive {
            1.0
        } else {
            self.pick(&[0.0, -2.0, -1_000.0, 1e9])
        };
        let (unit, missing) = (self.pick(&[1.0, 0.1, 0.01]), self.pick(&[0, 0, 2, 30, 95]));
        let ticks = self.ticks(len).into_iter();
        ticks
            .map(|tick| {
                if self.below(100) < missing {
                    f64::NAN
                } else {
                    (f64::from(tick) + shift) * unit
                }
            })
            .collect()
    }

    /// Prices that stay within `range` for up to thousands of bars, and then jump. Under a
    /// fee that large, lanes see ties all along and their costs never meet.
    pub fn calm(&mut self, len: usize, range: usize) -> Vec<u32> {
        let (mut floor, calm) = (10_000, self.pick(&[40, 700, 9_000]));
        let next = |_| {
            if self.below(calm) == 0 {
                floor = floor + self.below(3) - self.below(3);
            }
            (floor + self.below(range + 1)) as u32
        };
        (0..len).map(next).collect()
    }

    /// Whole bids and asks around some ticks, with spreads from none to wide, and either
    /// side sometimes missing.
    pub fn quotes(&mut self, ticks: &[u32]) -> Quotes {
        let (least, range) = self.pick(&[(0, 1), (0, 2), (0, 4), (1, 1), (2, 3), (5, 1), (30, 40)]);
        let missing = [(); 2].map(|()| self.pick(&[0, 0, 0, 3, 40, 97]));
        let quote = |&tick: &u32| {
            let ask = f64::from(tick) + (1 + least + self.below(range)) as f64;
            let [bid, ask] =
                [(f64::from(tick) + 1.0, missing[0]), (ask, missing[1])].map(|(price, missing)| {
                    if self.below(100) < missing {
                        f64::NAN
                    } else {
                        price
                    }
                });
            (bid, ask)
        };
        let (bid, ask) = ticks.iter().map(quote).unzip();
        Quotes { bid, ask }
    }

    pub fn any_quotes(&mut self, len: usize) -> Quotes {
        let ticks = self.ticks(len);
        self.quotes(&ticks)
    }

    /// Doubles near either end of their range.
    pub fn extreme_doubles(&mut self, len: usize) -> Vec<f64> {
        let unit = self.pick(&[5e-324, 1e-310, 1e-281, 1e279, 1e306, f64::MAX / 8.0]);
        let (low, wild) = (self.pick(&[1.0, -7.0]), self.pick(&[0, 0, 3]));
        let next = |_| match self.below(10) {
            roll if roll < wild => self.pick(&EDGE_DOUBLES),
            9 => f64::NAN,
            _ => (low + self.below((9.0 - low) as usize) as f64) * unit,
        };
        (0..len).map(next).collect()
    }

    /// Whole positions, held for a bar or for many, that end flat.
    pub fn positions(&mut self, len: usize) -> Vec<f64> {
        let (hold, mut held) = (self.pick(&[1, 3, 20]), 0.0);
        let next = |bar| {
            if self.below(hold) == 0 {
                held = self.pick(&[-1.0, 0.0, 1.0]);
            }
            if bar + 1 < len { held } else { 0.0 }
        };
        (0..len).map(next).collect()
    }

    pub fn all_in_spec(&mut self, len: usize) -> Spec {
        Spec {
            limit: usize::MAX,
            fee: 0.0,
            shorts: true,
            compound: true,
            ..self.double_spec(len)
        }
    }

    pub fn tick_spec(&mut self, len: usize) -> Spec {
        let (limit, gap) = (self.below(len / 2 + 2), self.below(len + 2));
        Spec {
            limit: self.pick(&[usize::MAX, usize::MAX, 1, 2, 3, limit, limit, limit / 2]),
            gap: self.pick(&[0, 0, 0, 0, 1, 1, 2, 2, 3, gap]),
            fee: self.pick(&[
                0.0,
                0.0,
                0.0,
                0.0,
                1.0,
                1.0,
                2.0,
                7.0,
                2_147_483_648.0,
                1e30,
            ]),
            hold: 0,
            rate: 0.0,
            shorts: self.below(2) == 0,
            compound: false,
        }
    }

    /// The same with a hold, in place of any limit.
    pub fn holding(&mut self, spec: Spec, len: usize) -> Spec {
        let any = self.below(len + 2);
        Spec {
            limit: usize::MAX,
            hold: self.pick(&[2, 2, 2, 3, 3, 4, 5, any, any / 2]),
            ..spec
        }
    }

    pub fn double_spec(&mut self, len: usize) -> Spec {
        let spec = Spec {
            rate: self.pick(&[0.0, 0.0, 0.0, 1e-4, 0.01, 0.16, 0.3, 0.999]),
            ..self.tick_spec(len)
        };
        match self.below(4) {
            0 => Spec {
                compound: true,
                fee: 0.0,
                shorts: false,
                ..spec
            },
            _ => Spec {
                fee: spec.fee * self.pick(&[1.0, 0.1]),
                ..spec
            },
        }
    }
}
