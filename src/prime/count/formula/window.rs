//! The matrices of one centre, and how they move to another.

use std::ops::Range;

use super::space::{CornerSpace, SideSpace};
use super::table::Table;
use crate::simd::Numbers;
use crate::{Cancel, Result};

/// A new start costs about as much as moving over one in so many centres. A larger value starts
/// anew when moving would be quicker, and a smaller one the other way round.
const RESTART_SHARE: usize = 25;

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
    /// R = M² − 2U, likewise.
    pub walks: Matrix<i32>,
    /// The diagonal of M², by side.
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
    /// The count, if the graph has not changed since it was added up.
    pub total: Option<u128>,
    pub corner_space: CornerSpace,
    pub side_space: SideSpace,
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
    /// Changes the graph into that of `centre`. All leave before any join, so each graph on the way
    /// is part of some centre's, and within its bounds. After a cancel, the next move is still right.
    #[inline(always)]
    pub fn move_to(
        &mut self,
        zero: impl Numbers,
        table: &Table,
        centre: usize,
        cancel: &Cancel,
    ) -> Result<()> {
        let (sides, corners) = (table.sides(centre), table.corners(centre));
        if self.max != table.max || !self.is_just_before(&sides, &corners) {
            *self = Self::without_corners(table, sides, corners.end);
            self.add_first_corners(zero, table, corners.start, cancel)?;
            self.max = table.max;
            return Ok(());
        }
        while self.sides.start < sides.start {
            self.begin_change(cancel)?;
            self.sides.start += 1;
            self.change_side(zero, table, self.sides.start - 1, Change::Leave);
        }
        while self.corners.end > corners.end {
            self.begin_change(cancel)?;
            self.corners.end -= 1;
            self.change_corner(zero, table, self.corners.end, Change::Leave);
        }
        while self.corners.start > corners.start {
            self.begin_change(cancel)?;
            self.change_corner(zero, table, self.corners.start - 1, Change::Join);
            self.corners.start -= 1;
        }
        while self.sides.end < sides.end {
            self.begin_change(cancel)?;
            self.change_side(zero, table, self.sides.end, Change::Join);
            self.sides.end += 1;
        }
        Ok(())
    }

    fn begin_change(&mut self, cancel: &Cancel) -> Result<()> {
        self.total = None;
        cancel.check()
    }

    /// Whether moving on to these sides and corners is possible, and cheaper than a new start.
    fn is_just_before(&self, sides: &Range<usize>, corners: &Range<usize>) -> bool {
        (self.sides.start..=self.sides.end).contains(&sides.start)
            && self.sides.end <= sides.end
            && corners.start <= self.corners.start
            && (self.corners.start..=self.corners.end).contains(&corners.end)
            && self.corners.end - corners.end <= corners.len() / RESTART_SHARE + 1
    }

    fn without_corners(table: &Table, sides: Range<usize>, corner: usize) -> Self {
        let (rows, primes, corners) = (table.most_sides, table.halves.len(), table.max + 1);
        Self {
            sides,
            corners: corner..corner,
            shared: Matrix::new(rows, primes),
            weighted: Matrix::new(rows, primes),
            walks: Matrix::new(rows, primes),
            returns: vec![0; primes],
            edge_walks: Matrix::new(rows, primes),
            degrees: vec![0; corners],
            corner_walks: vec![0; corners],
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
    rows: u32,
    columns: usize,
}

impl<T: Copy + Default> Matrix<T> {
    fn new(rows: usize, columns: usize) -> Self {
        Self { entries: vec![T::default(); rows * columns], rows: rows as u32, columns }
    }

    #[inline(always)]
    pub fn row(&mut self, side: usize) -> &mut [T] {
        let start = (side as u32 % self.rows) as usize * self.columns;
        &mut self.entries[start..start + self.columns]
    }
}
