//! Random choices. What a seed gives is promised to users, so only the raw ChaCha stream comes from
//! a library: libraries change how they draw from a range and how they shuffle.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// Each `stream` of a seed is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut rng = ChaCha8Rng::from_seed(key);
        rng.set_stream(stream);
        Self(rng)
    }

    /// One of `0..count`, each exactly as likely.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        let count = count as u32;
        loop {
            let scaled = u64::from(self.0.next_u32()) * u64::from(count);
            // 2^32 mod count draws would give some results one more chance than the others.
            if scaled as u32 >= count || scaled as u32 >= count.wrapping_neg() % count {
                return (scaled >> 32) as usize;
            }
        }
    }

    /// The same for a count of up to 128 bits.
    pub fn below_wide(&mut self, count: u128) -> u128 {
        let bits = u128::MAX.unbounded_shr((count - 1).leading_zeros());
        loop {
            let drawn =
                (u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64())) & bits;
            if drawn < count {
                return drawn;
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
