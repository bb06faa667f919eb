//! Reads any bytes as numbers.

use super::random::{EDGE_DOUBLES, EDGE_TICKS};

/// Input that reads as zeros once it runs out.
pub struct Bytes<'a>(pub std::slice::Iter<'a, u8>);

impl Bytes<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.next().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> u64 {
        u64::from_le_bytes([(); 8].map(|()| self.byte()))
    }

    // Each of these is mostly small, sometimes an edge value, and sometimes any bits.

    pub fn size(&mut self) -> usize {
        match self.byte() {
            255 => self.word() as usize,
            200.. => usize::MAX,
            100.. => usize::from(self.byte()),
            small => usize::from(small % 6),
        }
    }

    pub fn tick(&mut self) -> u32 {
        match self.byte() {
            250.. => self.word() as u32,
            edge @ 238.. => EDGE_TICKS[usize::from(edge) % 6],
            small => small.into(),
        }
    }

    pub fn double(&mut self) -> f64 {
        match self.byte() {
            250.. => f64::from_bits(self.word()),
            edge @ 240.. => EDGE_DOUBLES[usize::from(edge) % 10],
            230.. => f64::NAN,
            negative @ 220.. => f64::from(negative) - 230.0,
            small => f64::from(small) / 10.0,
        }
    }
}
