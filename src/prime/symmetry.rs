//! The symmetries of a shape.

use super::Shape;

/// A way to lay a shape on itself.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    shape: Shape,
    /// For the rows and the columns: how far they shift, and whether they flip.
    moves: [(usize, bool); 2],
    transposes: bool,
}

impl Symmetry {
    /// The cell that `cell` takes its number from.
    pub fn source(self, cell: usize) -> usize {
        let Shape { rows, columns, .. } = self.shape;
        let moved = |at: usize, size: usize, (shift, flips): (usize, bool)| {
            (if flips { size - 1 - at } else { at } + shift) % size
        };
        let row = moved(cell / columns, rows, self.moves[0]);
        let column = moved(cell % columns, columns, self.moves[1]);
        if self.transposes { column * columns + row } else { row * columns + column }
    }

    /// That of each cell.
    pub fn sources(self) -> impl Iterator<Item = usize> {
        (0..self.shape.cells()).map(move |cell| self.source(cell))
    }
}

impl Shape {
    /// Each different way to turn, mirror or shift it. The first leaves it as it is.
    pub(super) fn symmetries(self) -> impl Iterator<Item = Symmetry> {
        let moves = |size: usize, wraps| {
            let shifts = 0..if wraps { size } else { 1 };
            shifts.flat_map(move |shift| (0..size.min(2)).map(move |flips| (shift, flips == 1)))
        };
        let is_square = self.rows == self.columns && self.rows_wrap == self.columns_wrap;
        let transpositions = if is_square { self.rows.min(2) } else { 1 };
        (0..transpositions).flat_map(move |transposes| {
            moves(self.rows, self.columns_wrap).flat_map(move |rows| {
                moves(self.columns, self.rows_wrap).map(move |columns| Symmetry {
                    shape: self,
                    moves: [rows, columns],
                    transposes: transposes == 1,
                })
            })
        })
    }
}
