//! A set of lanes.

use crate::simd::Vector;

/// The lanes of the widest vector.
pub(super) const MAX_LANES: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct LaneSet([u64; MAX_LANES / 64]);

impl LaneSet {
    #[inline(always)]
    pub fn of<V: Vector>(lanes: V) -> Self {
        let mut set = Self::default();
        for (word, bytes) in set.0.iter_mut().zip(V::bytes(&[lanes]).as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        set
    }

    #[inline(always)]
    pub fn to_vector<V: Vector>(self, any: V) -> V {
        any.load(self.0.map(u64::to_le_bytes).as_flattened())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0[lane % MAX_LANES / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, lane: usize) {
        self.0[lane % MAX_LANES / 64] &= !(1 << (lane % 64));
    }

    #[inline(always)]
    pub fn iter(self) -> Members {
        Members { set: self, word: self.0[0], index: 0 }
    }
}

pub(super) struct Members {
    set: LaneSet,
    word: u64,
    index: usize,
}

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.index += 1;
            self.word = *self.set.0.get(self.index)?;
        }
        let lane = self.index * 64 + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(lane % MAX_LANES)
    }
}
