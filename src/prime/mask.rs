//! Sets of numbers as slices of words. The number with the rank `v` is bit `v - 1`.

use std::ops::RangeInclusive;

/// As a `WORDS` parameter: the length of a mask is known only at run time.
pub(super) const ANY: usize = 0;

pub(super) fn words(max: u32) -> usize {
    max.div_ceil(64) as usize
}

/// `words`, as a constant if there is one, so that loops over a mask vanish.
#[inline(always)]
pub(super) fn known<const WORDS: usize>(words: usize) -> usize {
    if WORDS == ANY { words } else { WORDS }
}

/// All of `1..=max`.
pub(super) fn full(max: u32) -> Vec<u64> {
    let mut mask = vec![!0; words(max)];
    keep(&mut mask, 1..=max);
    mask
}

/// The word of a number, and its bit there.
#[inline(always)]
pub(super) fn place(number: u32) -> (usize, u64) {
    ((number as usize - 1) / 64, 1 << ((number - 1) % 64))
}

#[inline(always)]
pub(super) fn has(mask: &[u64], number: u32) -> bool {
    let (word, bit) = place(number);
    mask[word] & bit != 0
}

#[inline(always)]
pub(super) fn insert(mask: &mut [u64], number: u32) {
    let (word, bit) = place(number);
    mask[word] |= bit;
}

#[inline(always)]
pub(super) fn remove(mask: &mut [u64], number: u32) {
    let (word, bit) = place(number);
    mask[word] &= !bit;
}

#[inline(always)]
pub(super) fn intersect(mask: &mut [u64], other: &[u64]) {
    for (word, other) in mask.iter_mut().zip(other) {
        *word &= other;
    }
}

/// Drops the numbers outside `range`.
#[inline(always)]
pub(super) fn keep(mask: &mut [u64], range: RangeInclusive<u32>) {
    for (index, word) in mask.iter_mut().enumerate() {
        let past = |number: u32| u64::MAX.unbounded_shl(number.saturating_sub(64 * index as u32));
        *word &= past(range.start().saturating_sub(1)) & !past(*range.end());
    }
}

#[inline(always)]
pub(super) fn len(mask: &[u64]) -> u64 {
    mask.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// How many numbers are in both.
#[inline(always)]
pub(super) fn common(a: &[u64], b: &[u64]) -> u64 {
    a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum()
}

#[inline(always)]
pub(super) fn is_empty(mask: &[u64]) -> bool {
    mask.iter().all(|&word| word == 0)
}

/// Takes the smallest number out.
#[inline(always)]
pub(super) fn pop(mask: &mut [u64]) -> Option<u32> {
    let (index, word) = mask.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
    let number = 64 * index as u32 + word.trailing_zeros() + 1;
    *word &= *word - 1;
    Some(number)
}

/// The numbers, rising.
#[inline(always)]
pub(super) fn numbers(mask: &[u64]) -> Numbers<'_> {
    Numbers { word: mask[0], first: 1, rest: &mask[1..] }
}

pub(super) struct Numbers<'a> {
    word: u64,
    /// The number of the word's lowest bit.
    first: u32,
    rest: &'a [u64],
}

impl Iterator for Numbers<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        while self.word == 0 {
            self.word = *self.rest.split_off_first()?;
            self.first += 64;
        }
        let number = self.first + self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(number)
    }
}
