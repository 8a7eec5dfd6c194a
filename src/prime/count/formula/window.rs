//! The matrices of one centre, and how they move to another.

use std::ops::Range;

use super::bit_matrix::Block;
use super::primes::Primes;
use crate::simd::Numbers;
use crate::{Cancel, Result};

/// A new start costs about as much as moving over one in so many centres. A larger value starts
/// anew when moving would be quicker, and a smaller one the other way round.
const RESTART_SHARE: usize = 50;

/// A stretch of sides, a stretch of corners, and the formula's terms for the graph between them.
///
/// As the centre rises, sides join at the top and leave at the bottom, and corners the other way.
#[derive(Default)]
pub(super) struct Window {
    /// The N that the matrices are for, or 0 until they are complete.
    max: usize,
    pub sides: Range<usize>,
    pub corners: Range<usize>,
    /// M: the corners that two sides share. The diagonal is zero.
    pub shared: Matrix<i16>,
    /// U, below the diagonal (the rest holds leftovers): the sum of d − 2 over those corners.
    pub weighted: Matrix<i32>,
    /// R = W − 2U, likewise.
    pub walks: Matrix<i32>,
    /// The diagonal of W = M M, by side.
    pub returns: Vec<i32>,
    /// P, where B is 1: by side, and by the rank of the prime that side and corner sum to.
    pub edge_walks: Matrix<i32>,
    /// w: the sum of the squares of P.
    pub edge_squares: i128,
    /// d: the sides next to each corner.
    pub degrees: Vec<i16>,
    /// S: the sums of P for each corner.
    pub corner_walks: Vec<i64>,
    /// k₄ − 2k₃, over the entries of K off its diagonal.
    pub corner_pairs: i128,
    /// By side: the sum of R² over its row, below the diagonal.
    pub walk_squares: Vec<i128>,
    /// Likewise that of (M² − 4M)² − 2U², where powers go entry by entry.
    pub shared_terms: Vec<i64>,
    /// The count, if the graph has not changed since it was added up.
    pub total: Option<u128>,
    pub block: Option<Box<Block>>,
}

/// Whether a side or a corner joins the graph or leaves it.
///
/// Both work out the same difference, on the graph without it, and then add or subtract that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Join,
    Leave,
}

impl Change {
    #[inline(always)]
    pub fn sign<T: From<i8>>(self) -> T {
        T::from(if self == Self::Join { 1 } else { -1 })
    }

    #[inline(always)]
    pub fn signed<V: Numbers>(self, words: V) -> V {
        if self == Self::Join { words } else { words.splat(0).minus_words(words) }
    }
}

impl Window {
    /// Changes the graph into that of `centre`. Sides leave first and join last, so each graph on the
    /// way is part of some centre's, and within its bounds. After a cancel, the next move is still right.
    #[inline(always)]
    pub fn move_to(
        &mut self,
        zero: impl Numbers,
        primes: &Primes,
        centre: usize,
        cancel: &Cancel,
    ) -> Result<()> {
        let (sides, corners) = (primes.sides(centre), primes.corners(centre));
        if self.max != primes.max || !self.is_just_before(&sides, &corners) {
            // Two sets of matrices would take twice the memory.
            *self = Self::default();
            *self = Self::blank(primes, sides.clone(), corners.clone());
            self.start(zero, primes, cancel)?;
            self.max = primes.max;
        }
        while (&self.sides, &self.corners) != (&sides, &corners) {
            cancel.check()?;
            self.total = None;
            let leaves = self.sides.start < sides.start;
            if leaves || self.corners == corners {
                self.change_side(zero, primes, if leaves { Change::Leave } else { Change::Join });
            } else {
                self.change_corners(zero, primes, &corners);
            }
        }
        Ok(())
    }

    /// Whether moving on to these sides and corners is possible, and cheaper than a new start.
    fn is_just_before(&self, sides: &Range<usize>, corners: &Range<usize>) -> bool {
        (self.sides.start..=self.sides.end).contains(&sides.start)
            && self.sides.end <= sides.end
            && corners.start <= self.corners.start
            && (self.corners.start..=self.corners.end).contains(&corners.end)
            && self.corners.end - corners.end <= corners.len() / RESTART_SHARE + 1
    }

    pub fn blank(primes: &Primes, sides: Range<usize>, corners: Range<usize>) -> Self {
        let (rows, columns) = (primes.most_sides, primes.halves.len());
        Self {
            sides,
            corners,
            shared: Matrix::new(rows, columns),
            weighted: Matrix::new(rows, columns),
            walks: Matrix::new(rows, columns),
            returns: vec![0; columns],
            edge_walks: Matrix::new(rows, columns),
            degrees: vec![0; primes.max + 1],
            corner_walks: vec![0; primes.max + 1],
            walk_squares: vec![0; columns],
            shared_terms: vec![0; columns],
            ..Self::default()
        }
    }
}

/// A row for each side in the window. A side that joins takes over the row of one that has left.
///
/// Rows are longer than any side needs, so that a vector may run over the end of a stretch.
#[derive(Default)]
pub(super) struct Matrix<T> {
    entries: Vec<T>,
    /// Where each side has its row.
    starts: Vec<usize>,
    columns: usize,
}

impl<T: Copy + Default> Matrix<T> {
    fn new(rows: usize, columns: usize) -> Self {
        let starts = (0..rows).cycle().take(columns).map(|row| row * columns).collect();
        Self { entries: vec![T::default(); rows * columns], starts, columns }
    }

    #[inline(always)]
    pub fn row(&mut self, side: usize) -> &mut [T] {
        &mut self.entries[self.starts[side]..][..self.columns]
    }
}

/// The vectors that cover so many words. Zipped chunks would not be inlined, and lose their size.
#[inline(always)]
pub(super) fn vectors<V: Numbers>(words: usize) -> impl Iterator<Item = Range<usize>> {
    (0..words.div_ceil(V::WORDS)).map(|nth| nth * V::WORDS..(nth + 1) * V::WORDS)
}
