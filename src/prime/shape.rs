//! Boards as data: their cells, neighbours and symmetries.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A board: a rectangle, or a ring. It reads and prints as `3x3` or `ring:8`.
///
/// ```
/// use gridmill::prime::Shape;
///
/// assert_eq!("2x5".parse::<Shape>()?, Shape::grid(2, 5)?);
/// assert_eq!(Shape::ring(8)?.cells(), 8);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) ring: bool,
}

impl Shape {
    /// The most cells of a board whose fillings are listed, counted, sampled or ranked.
    pub const MAX_CELLS: usize = 256;

    /// The board of the classic puzzle.
    pub const THREE_BY_THREE: Self = Self { rows: 3, columns: 3, ring: false };

    /// The most cells of any board: one for each number.
    const LARGEST: usize = 65_535;

    /// A rectangle. One row makes a path.
    pub fn grid(rows: usize, columns: usize) -> Result<Self> {
        Self { rows, columns, ring: false }.checked(1)
    }

    /// One row of three or more cells whose ends are neighbours.
    pub fn ring(cells: usize) -> Result<Self> {
        Self { rows: 1, columns: cells, ring: true }.checked(3)
    }

    fn checked(self, fewest: usize) -> Result<Self> {
        let (most, largest) = (Self::MAX_CELLS, Self::LARGEST);
        if !(fewest..=largest).contains(&self.rows.saturating_mul(self.columns)) {
            return Err(Error::refused(format!(
                "the shape {self} must have {fewest} to {most} cells, as 4x4 and ring:8 do, or up to \
                 {largest} for a single filling"
            )));
        }
        Ok(self)
    }

    /// Refuses a board that is too large to go through all its fillings.
    pub(super) fn check_searchable(self) -> Result<()> {
        let most = Self::MAX_CELLS;
        if self.cells() > most {
            return Err(Error::refused(format!(
                "the shape {self} must have 1 to {most} cells to be listed, counted, sampled or ranked; \
                 `prime find` gives one filling of a larger one"
            )));
        }
        Ok(())
    }

    /// The numbers of rows and of columns. A ring is one row.
    pub fn sides(self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// The number of cells.
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// Where `cell` comes in row order.
    pub(super) fn index(self, cell: Cell) -> Result<usize> {
        if !(1..=self.rows).contains(&cell.row) || !(1..=self.columns).contains(&cell.column) {
            let last = self.cell(self.cells() - 1);
            return Err(Error::refused(format!(
                "{cell} is off the board: the cells of {self} run from r1c1 to {last}"
            )));
        }
        Ok((cell.row - 1) * self.columns + cell.column - 1)
    }

    pub(super) fn cell(self, index: usize) -> Cell {
        Cell::new(index / self.columns + 1, index % self.columns + 1)
    }

    pub(super) fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        self.around(cell / self.columns, cell % self.columns)
    }

    /// The neighbours of the cell at `row` and `column`, which count from 0.
    pub(super) fn around(self, row: usize, column: usize) -> impl Iterator<Item = usize> {
        let (cell, last) = (row * self.columns + column, self.columns - 1);
        let up = (row > 0).then(|| cell - self.columns);
        let down = (row + 1 < self.rows).then(|| cell + self.columns);
        let left = if column > 0 { Some(cell - 1) } else { self.ring.then_some(last) };
        let right = if column < last { Some(cell + 1) } else { self.ring.then_some(0) };
        [up, left, right, down].into_iter().flatten()
    }

    /// Each different way to turn or mirror the board, as the cell that every cell takes its
    /// number from. Leaving it as it is counts as one.
    pub(super) fn symmetries(self) -> Vec<Vec<usize>> {
        let Self { rows, columns, ring } = self;
        let map = |source: &dyn Fn(usize, usize) -> usize| -> Vec<usize> {
            (0..self.cells()).map(|cell| source(cell / columns, cell % columns)).collect()
        };
        let flip = |on, at, size| if on { size - 1 - at } else { at };
        let mut all = Vec::new();
        for mirror in [false, true] {
            for turn in 0..if ring { columns } else { 1 } {
                for upend in [false, true] {
                    let row = |row| flip(upend, row, rows);
                    let column = |column| (flip(mirror, column, columns) + turn) % columns;
                    all.push(map(&|r, c| row(r) * columns + column(c)));
                    if rows == columns {
                        all.push(map(&|r, c| column(c) * columns + row(r)));
                    }
                }
            }
        }
        all.sort();
        all.dedup();
        all
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ring = || Some(Self::ring(text.strip_prefix("ring:")?.parse().ok()?));
        let grid = || {
            let (rows, columns) = text.split_once(['x', 'X', '×'])?;
            Some(Self::grid(rows.parse().ok()?, columns.parse().ok()?))
        };
        ring().or_else(grid).unwrap_or_else(|| {
            Err(Error::refused(format!(
                "{text:?} is no shape; write ROWSxCOLUMNS or ring:CELLS, such as 4x4, 1x10 or ring:8"
            )))
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, columns, ring } = self;
        if *ring { write!(f, "ring:{columns}") } else { write!(f, "{rows}x{columns}") }
    }
}

/// A cell of a board. It reads and prints as `r2c3`.
///
/// ```
/// use gridmill::prime::Cell;
///
/// assert_eq!("r2c3".parse::<Cell>()?, Cell::new(2, 3));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    row: usize,
    column: usize,
}

impl Cell {
    /// Rows and columns count from 1.
    pub fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.strip_prefix(['r', 'R'])
            .and_then(|rest| rest.split_once(['c', 'C']))
            .and_then(|(row, column)| Some(Self::new(row.parse().ok()?, column.parse().ok()?)))
            .ok_or_else(|| {
                Error::refused(format!("{text:?} is no cell; write row and column, such as r2c3"))
            })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.column)
    }
}
