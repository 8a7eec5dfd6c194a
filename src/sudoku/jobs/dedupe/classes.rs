//! The classes of equivalent puzzles that a run has met.
//!
//! A class costs its 41-byte form and a share of the index: 9 bytes a slot, at least 7/16 full, and
//! half as much again while it grows. That is 72 bytes at the worst moment.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::sudoku::minlex::Form;

/// Forms are kept in chunks of this many, since one growing array would be held twice as it moved.
const CHUNK_FORMS: usize = 1 << 14;

/// A minlex form, two cells to a byte. The four bits left over tell the shapes of boxes apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Packed([u8; 41]);

impl Packed {
    pub fn of(Form { size, padded }: &Form) -> Self {
        let shape = size.boxes().map_or(0, |(high, wide)| 2 * high + wide) as u8;
        Self(std::array::from_fn(|i| padded[i] | padded.get(41 + i).unwrap_or(&shape) << 4))
    }
}

/// Numbers the classes as they are first met. The hash only finds the forms to compare.
#[derive(Default)]
pub(super) struct Classes<H = DefaultHashBuilder> {
    chunks: Vec<Vec<Packed>>,
    numbers: HashTable<usize>,
    hasher: H,
}

impl<H: BuildHasher> Classes<H> {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Adds the class of `form`, or gives its number if it was met before.
    pub fn add(&mut self, form: Packed) -> Option<usize> {
        let (next, Self { chunks, numbers, hasher }) = (self.len(), self);
        let stored = |&number: &usize| &chunks[number / CHUNK_FORMS][number % CHUNK_FORMS];
        let rehash = |number: &usize| hasher.hash_one(stored(number));
        match numbers.entry(hasher.hash_one(form), |number| *stored(number) == form, rehash) {
            Entry::Occupied(known) => return Some(*known.get()),
            Entry::Vacant(slot) => slot.insert(next),
        };
        if next.is_multiple_of(CHUNK_FORMS) {
            chunks.push(Vec::with_capacity(CHUNK_FORMS));
        }
        chunks[next / CHUNK_FORMS].push(form);
        None
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasherDefault, Hasher};

    use super::*;

    #[derive(Default)]
    struct AllCollide;

    impl Hasher for AllCollide {
        fn write(&mut self, _: &[u8]) {}

        fn finish(&self) -> u64 {
            0
        }
    }

    #[test]
    fn forms_that_differ_in_one_cell_stay_apart_even_with_equal_hashes() {
        let forms = (0..81 * 9).map(|clue| {
            let mut padded = [0; 81];
            padded[clue / 9] = (clue % 9) as u8 + 1;
            Packed::of(&Form { size: crate::sudoku::Size::NINE, padded })
        });
        let mut classes = Classes::<BuildHasherDefault<AllCollide>>::default();
        assert!(forms.clone().all(|form| classes.add(form).is_none()));
        assert!(forms.enumerate().all(|(number, form)| classes.add(form) == Some(number)));
    }

    #[test]
    fn a_class_never_takes_more_than_100_bytes() {
        let form = |number: usize| {
            Packed(std::array::from_fn(|i| number.to_le_bytes().get(i).copied().unwrap_or(0)))
        };
        let (mut classes, count) = (<Classes>::default(), 16 * CHUNK_FORMS);
        for number in 0..count {
            let before = classes.numbers.allocation_size();
            assert_eq!(classes.add(form(number)), None);
            let after = classes.numbers.allocation_size();
            let index = if after == before { after } else { before + after };
            let forms =
                classes.chunks.iter().map(Vec::capacity).sum::<usize>() * size_of::<Packed>();
            assert!(number < 2 * CHUNK_FORMS || index + forms <= 100 * number, "at {number}");
        }
        assert!((0..count).all(|number| classes.add(form(number)) == Some(number)));
    }
}
