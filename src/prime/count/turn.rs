//! Turns and mirrors a problem, which changes its search but not its count.

use std::fmt;

use super::Query;
use crate::prime::{Problem, Shape};

/// A way to lay a rectangle down. Its bits: mirror the columns, mirror the rows, then transpose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Turn(u8);

impl Turn {
    pub const NONE: Self = Self(0);

    /// All but [`NONE`](Self::NONE).
    pub fn others() -> impl Iterator<Item = Self> {
        (1..8).map(Self)
    }

    /// The turned problem, and the cell that `by` becomes.
    pub fn of(self, Query { problem, by, .. }: Query) -> (Problem, Option<usize>) {
        let Shape { rows, columns, .. } = problem.shape();
        let [mirrors, upends, transposes] = [1, 2, 4].map(|bit| self.0 & bit != 0);
        let moved = |cell: usize| {
            let flip = |on, at, size| if on { size - 1 - at } else { at };
            let (row, column) =
                (flip(upends, cell / columns, rows), flip(mirrors, cell % columns, columns));
            if transposes { column * rows + row } else { row * columns + column }
        };
        let mut turned = problem.clone();
        turned.pins = problem.pins.iter().map(|(&cell, &number)| (moved(cell), number)).collect();
        if transposes {
            (turned.board.shape.rows, turned.board.shape.columns) = (columns, rows);
        }
        (turned, by.map(moved))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "turned {}", self.0)
    }
}
