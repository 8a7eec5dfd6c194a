//! A set of cells.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::bits::BitSet;
use crate::sudoku::rules::MAX_SIDE;

pub(super) const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct CellSet(pub [u64; MAX_CELLS / 64]);

impl CellSet {
    pub const ALL: Self = Self([u64::MAX; MAX_CELLS / 64]);

    #[inline]
    pub fn of(cells: &[u8]) -> Self {
        cells.iter().copied().collect()
    }

    #[inline(always)]
    pub fn has(&self, cell: u8) -> bool {
        self.0[usize::from(cell / 64)] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert_if(&mut self, is_member: bool, cell: u8) {
        self.0[usize::from(cell / 64)] |= u64::from(is_member) << (cell % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: u8) {
        self.0[usize::from(cell / 64)] &= !(1 << (cell % 64));
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        let [a, b, c, d] = (self & other).0;
        a | b | c | d != 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        BitSet(self.0).len()
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        BitSet(self.0).numbers().map(|cell| cell as u8)
    }
}

impl FromIterator<u8> for CellSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u8>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.insert_if(true, cell));
        set
    }
}

macro_rules! word_by_word {
    ($($trait:ident $method:ident $sign:tt),*) => {
        $(impl $trait for CellSet {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
                Self([a $sign e, b $sign f, c $sign g, d $sign h])
            }
        })*
    };
}
word_by_word!(BitAnd bitand &, BitOr bitor |, BitXor bitxor ^);
