//! A vector as a set of lanes.

use crate::simd::Vector;

/// The lanes of the widest vector.
pub(super) const MAX_LANES: usize = 512;

pub(super) trait LaneSet: Vector {
    #[inline(always)]
    fn count(self) -> usize {
        let mut count = 0;
        for word in Self::bytes(&[self]).as_chunks().0 {
            count += u64::from_le_bytes(*word).count_ones() as usize;
        }
        count
    }

    /// Adds a lane that it lacks, or removes one that it has.
    #[inline(always)]
    fn flip(&mut self, lane: usize) {
        let words = Self::bytes_mut(std::slice::from_mut(self)).as_chunks_mut().0;
        let word = &mut words[lane % Self::BITS / 64];
        *word = (u64::from_le_bytes(*word) ^ 1 << (lane % 64)).to_le_bytes();
    }

    #[inline(always)]
    fn members(self) -> Members {
        let mut words = [0; MAX_LANES / 64];
        let mut filled = 0;
        for (nth, word) in Self::bytes(&[self]).as_chunks().0.iter().enumerate() {
            words[nth] = u64::from_le_bytes(*word);
            filled |= u32::from(words[nth] != 0) << nth;
        }
        Members { words, filled, word: 0, first: 0 }
    }
}

impl<V: Vector> LaneSet for V {}

pub(super) struct Members {
    words: [u64; MAX_LANES / 64],
    /// A bit for each word that is still to come, and not empty.
    filled: u32,
    word: u64,
    first: usize,
}

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.word == 0 {
            let nth = self.filled.trailing_zeros() as usize;
            self.word = *self.words.get(nth)?;
            (self.first, self.filled) = (64 * nth, self.filled & (self.filled - 1));
        }
        let lane = self.first + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(lane % MAX_LANES)
    }
}
