//! Symmetries of the pattern of clues.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;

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
    fn image(self, cell: usize) -> usize {
        let (row, column) = (cell / 9, cell % 9);
        match self {
            Self::None => cell,
            Self::Rotate180 => 80 - cell,
            Self::Rotate90 => 9 * column + 8 - row,
            Self::Mirror => 9 * row + 8 - column,
            Self::Diagonal => 9 * column + row,
        }
    }

    /// The sets of cells that are clues together or not at all, a bit per cell, by first cell.
    pub(in crate::sudoku) fn orbits(self) -> Vec<u128> {
        let orbit = |cell| {
            let images = std::iter::successors(Some(cell), |&cell| Some(self.image(cell)));
            images.take(4).fold(0, |orbit, cell| orbit | 1 << cell)
        };
        let first_of_its_orbit = |&cell: &usize| u128::trailing_zeros(orbit(cell)) as usize == cell;
        (0..81).filter(first_of_its_orbit).map(orbit).collect()
    }

    /// Whether whole orbits can add up to this many cells.
    pub(super) fn allows(self, clues: usize) -> bool {
        let sums =
            self.orbits().iter().fold(1u128, |sums, orbit| sums | sums << orbit.count_ones());
        clues <= 81 && sums >> clues & 1 == 1
    }
}
