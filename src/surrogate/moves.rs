//! A block's moves with their coins' signs, in vectors. Both passes read them in this way.

use super::scale::Scale;
use crate::arch::Floats;

/// The moves come in groups of so many. Every back end has a lane for each, so that all round alike.
pub const GROUP: usize = 8;

/// A whole number of groups.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    /// The price before the first move, and then one for each coin. None is missing.
    pub prices: &'a [f64],
    pub coins: &'a [u8],
}

pub struct Group<'a> {
    from: &'a [f64; GROUP],
    to: &'a [f64; GROUP],
    coins: &'a [u8; GROUP],
}

pub struct Moves<V> {
    /// Each is the real move, or its reverse.
    pub signed: V,
    /// Masks of the lanes whose price repeats the one before, and of those whose coin is odd.
    pub is_flat: V,
    pub is_turned: V,
}

impl<'a> Path<'a> {
    #[inline(always)]
    pub fn groups(self) -> impl Iterator<Item = Group<'a>> {
        debug_assert!(self.coins.len().is_multiple_of(GROUP));
        let (from, to) = (self.prices.as_chunks().0, self.prices[1..].as_chunks().0);
        let all = from.iter().zip(to).zip(self.coins.as_chunks().0);
        all.map(|((from, to), coins)| Group { from, to, coins })
    }
}

impl Group<'_> {
    /// The vector that starts at one of its lanes.
    #[inline(always)]
    pub fn moves<V: Floats, S: Scale>(&self, lane: usize) -> Moves<V> {
        let (from, to) = (V::load(&self.from[lane..]), V::load(&self.to[lane..]));
        let is_turned = self.odd_coins::<V>(lane);
        Moves {
            signed: S::between(is_turned.select(to, from), is_turned.select(from, to)),
            is_flat: from.equal(to),
            is_turned,
        }
    }

    /// Each lane gets all eight coins, and keeps the lowest bit of its own. The bit of 2.0 is set
    /// throughout, so that only normal doubles are compared.
    #[inline(always)]
    fn odd_coins<V: Floats>(&self, lane: usize) -> V {
        const OWN_BITS: [f64; GROUP] = {
            let (mut bits, mut lane) = ([0.0; GROUP], 0);
            while lane < GROUP {
                bits[lane] = f64::from_bits(2.0_f64.to_bits() | 1 << (8 * lane));
                lane += 1;
            }
            bits
        };
        let all_coins = V::splat(f64::from_le_bytes(*self.coins)).or(V::splat(2.0));
        let own_bit = V::load(&OWN_BITS[lane..]);
        all_coins.and(own_bit).equal(own_bit)
    }
}
