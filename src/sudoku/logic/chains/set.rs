//! A set of small numbers, as wide as a position needs.

use std::ops::{BitAnd, BitOr, BitOrAssign};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sudoku::logic) struct Set<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 != 0
    }

    pub fn insert(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn flip(&mut self, number: usize) {
        self.0[number / 64] ^= 1 << (number % 64);
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// In rising order.
    pub fn numbers(self) -> impl Iterator<Item = usize> {
        let (mut at, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *self.0.get(at)?;
            }
            let number = 64 * at + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(number)
        })
    }
}

impl<const WORDS: usize> BitOr for Set<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> BitAnd for Set<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOrAssign for Set<WORDS> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
