//! The answers that a record may have beside its puzzle.

use super::cells::Cells;
use crate::io::text::printable;
use crate::sudoku::grid::Grid;

/// An answer that a file gives for a puzzle. Its cells may be wrong or blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Solution {
    #[default]
    Absent,
    Grid(Grid),
    /// In a size other than 9×9.
    Cells(Vec<u8>),
    /// What is wrong with it, as in "has 80 cells; …".
    Damaged(String),
}

impl Solution {
    pub fn of(grid: Result<Cells, String>) -> Self {
        grid.map_or_else(|cause| Self::damaged(&cause), |grid| Self::of_cells(&grid.values))
    }

    pub fn of_cells(cells: &[u8]) -> Self {
        cells.try_into().map_or_else(|_| Self::Cells(cells.into()), |nine| Self::Grid(Grid(nine)))
    }

    pub fn damaged(cause: &str) -> Self {
        Self::Damaged(cause.into())
    }

    /// Its cells, or what is wrong with it.
    #[inline(always)]
    pub fn given(&self) -> Option<Result<&[u8], &str>> {
        match self {
            Self::Absent => None,
            Self::Grid(grid) => Some(Ok(grid.cells())),
            Self::Cells(cells) => Some(Ok(cells)),
            Self::Damaged(cause) => Some(Err(cause)),
        }
    }

    /// As the answer to a puzzle of so many `cells`, with damage told of the `noun`.
    pub(super) fn fitted(self, cells: usize, noun: &str) -> Self {
        let cause = match self.given() {
            Some(Ok(own)) if own.len() != cells => {
                format!("has {} cells; its puzzle has {cells}", own.len())
            }
            Some(Err(cause)) => printable(cause).into_owned(),
            _ => return self,
        };
        Self::Damaged(format!("the {noun} {cause}"))
    }
}

/// A model's answer, and the label that it stands under.
#[derive(Clone, Debug)]
pub(super) struct Prediction {
    pub label: String,
    pub answer: Solution,
}
