//! Boards that are rows of cells: their cells and neighbours.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// A rectangle, whose sides may wrap. It reads and prints as `3x3`, `ring:8`, `cylinder:3x4` or
/// `torus:4x4`.
///
/// ```
/// use gridmill::prime::Shape;
///
/// assert_eq!("2x5".parse::<Shape>()?, Shape::grid(2, 5)?);
/// assert_eq!(Shape::ring(8)?.cells(), 8);
/// assert_eq!(Shape::cylinder(1, 8)?.to_string(), "ring:8");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Whether each row is a ring, and whether each column is too.
    pub(super) rows_wrap: bool,
    pub(super) columns_wrap: bool,
}

impl Shape {
    /// The most cells of a board whose fillings are listed, counted, sampled or ranked.
    pub const MAX_CELLS: usize = 256;

    /// The board of the classic puzzle.
    pub const THREE_BY_THREE: Self =
        Self { rows: 3, columns: 3, rows_wrap: false, columns_wrap: false };

    /// The most cells of any board.
    pub(super) const LARGEST: usize = 65_535;

    /// A rectangle. One row makes a path.
    pub fn grid(rows: usize, columns: usize) -> Result<Self> {
        Self { rows, columns, rows_wrap: false, columns_wrap: false }.checked()
    }

    /// One row whose ends are neighbours. A ring of two is a path.
    pub fn ring(cells: usize) -> Result<Self> {
        match cells {
            0 | 1 => Err(Error::refused("the shortest ring has 2 cells")),
            2 => Self::grid(1, 2),
            _ => Self::cylinder(1, cells),
        }
    }

    /// A rectangle in which each row is a ring of three or more cells.
    pub fn cylinder(rows: usize, columns: usize) -> Result<Self> {
        Self { rows, columns, rows_wrap: true, columns_wrap: false }.checked()
    }

    /// A rectangle in which each row and each column is a ring of three or more cells.
    pub fn torus(rows: usize, columns: usize) -> Result<Self> {
        Self { rows, columns, rows_wrap: true, columns_wrap: true }.checked()
    }

    /// The same kind of shape with another number of columns.
    pub(super) fn with_columns(self, columns: usize) -> Result<Self> {
        match self.rows_wrap && self.rows == 1 {
            true => Self::ring(columns),
            false => Self { columns, ..self }.checked(),
        }
    }

    fn checked(self) -> Result<Self> {
        let (most, largest) = (Self::MAX_CELLS, Self::LARGEST);
        if (self.rows_wrap && self.columns < 3) || (self.columns_wrap && self.rows < 3) {
            return Err(Error::refused(
                "a side that wraps must have at least 3 cells, as in cylinder:2x3 and torus:3x3",
            ));
        }
        if !(1..=largest).contains(&self.rows.saturating_mul(self.columns)) {
            return Err(Error::refused(format!(
                "the shape {self} must have 1 to {most} cells, as 4x4 and ring:8 do, or up to \
                 {largest} for a single filling"
            )));
        }
        Ok(self)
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

    /// The neighbours of a cell.
    pub(super) fn around(self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let Self { rows, columns, rows_wrap, columns_wrap } = self;
        let (row, column) = (cell / columns, cell % columns);
        let before =
            |at: usize, size: usize, wraps| (at > 0 || wraps).then(|| (at + size - 1) % size);
        let after =
            |at: usize, size: usize, wraps| (at + 1 < size || wraps).then(|| (at + 1) % size);
        let (in_row, in_column) = (|column| row * columns + column, |row| row * columns + column);
        let (up, down) = (before(row, rows, columns_wrap), after(row, rows, columns_wrap));
        let (left, right) = (before(column, columns, rows_wrap), after(column, columns, rows_wrap));
        [up.map(in_column), left.map(in_row), right.map(in_row), down.map(in_column)]
            .into_iter()
            .flatten()
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, size) = text.split_once(':').unwrap_or(("", text));
        let sides = size.split_once(['x', 'X', '×']);
        let sides = sides.and_then(|(rows, columns)| rows.parse().ok().zip(columns.parse().ok()));
        match (&*kind.to_ascii_lowercase(), sides, size.parse()) {
            ("", Some((rows, columns)), _) => Self::grid(rows, columns),
            ("cylinder", Some((rows, columns)), _) => Self::cylinder(rows, columns),
            ("torus", Some((rows, columns)), _) => Self::torus(rows, columns),
            ("ring", _, Ok(cells)) => Self::ring(cells),
            _ => Err(Error::refused(format!(
                "{text:?} is no shape; write ROWSxCOLUMNS or ring:CELLS, such as 4x4, 1x10 or ring:8, \
                 or cylinder:ROWSxCOLUMNS or torus:ROWSxCOLUMNS"
            ))),
        }
    }
}

impl Shape {
    /// What it prints as, up to the number of columns.
    pub(super) fn stem(self) -> String {
        match self {
            Self { rows, columns_wrap: true, .. } => format!("torus:{rows}x"),
            Self { rows: 1, rows_wrap: true, .. } => "ring:".to_owned(),
            Self { rows, rows_wrap: true, .. } => format!("cylinder:{rows}x"),
            Self { rows, .. } => format!("{rows}x"),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.stem(), self.columns)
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
