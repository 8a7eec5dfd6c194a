//! Symmetries of the pattern of clues.

use std::ops::RangeInclusive;

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
use crate::sudoku::Size;
use crate::sudoku::search::remove_clues::Orbit;

/// A move of the grid that takes every clue's cell to a clue's cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Symmetry {
    /// No move: any cells may be clues.
    #[default]
    None,
    /// Half a turn.
    Rotate180,
    /// A quarter of a turn.
    Rotate90,
    /// Left and right change places.
    Mirror,
    /// Rows and columns change places.
    Diagonal,
}

names!(Symmetry, "symmetry");

impl Symmetry {
    fn image(self, side: usize, cell: usize) -> usize {
        let (row, column, last) = (cell / side, cell % side, side - 1);
        let (row, column) = match self {
            Self::None => (row, column),
            Self::Rotate180 => (last - row, last - column),
            Self::Rotate90 => (column, last - row),
            Self::Mirror => (row, last - column),
            Self::Diagonal => (column, row),
        };
        row * side + column
    }

    /// The sets of cells that are clues together or not at all, by first cell.
    pub(super) fn orbits(self, size: Size) -> Vec<Orbit> {
        let orbit = |first| {
            let next =
                |&cell: &usize| Some(self.image(size.side(), cell)).filter(|&cell| cell != first);
            std::iter::successors(Some(first), next).collect()
        };
        let starts_lowest = |orbit: &Vec<usize>| orbit.iter().all(|&cell| cell >= orbit[0]);
        (0..size.cells()).map(orbit).filter(starts_lowest).collect()
    }

    /// Whether whole orbits can add up to a number of cells in `clues`.
    pub(super) fn allows(self, size: Size, clues: RangeInclusive<usize>) -> bool {
        let mut sums = vec![false; size.cells() + 1];
        sums[0] = true;
        for orbit in self.orbits(size) {
            (orbit.len()..sums.len()).rev().for_each(|sum| sums[sum] |= sums[sum - orbit.len()]);
        }
        sums[clues].contains(&true)
    }
}
