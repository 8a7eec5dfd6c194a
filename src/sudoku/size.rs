//! The side of a grid, and the shape of its boxes.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// The side of a grid, from 4 to 25, and the shape of its boxes. It prints as `6×6`.
///
/// ```
/// use gridmill::sudoku::Size;
///
/// let six = Size::new(6)?;
/// assert_eq!((six.cells(), six.boxes()), (36, Some((2, 3))));
/// assert_eq!(Size::with_boxes(3, 2)?.side(), 6);
/// assert_eq!(Size::new(7)?.boxes(), None);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// 1 if the side is prime: such a "box" is a row.
    box_rows: u8,
    box_columns: u8,
}

impl Size {
    /// 9×9, with boxes of 3×3.
    pub const NINE: Self = Self { box_rows: 3, box_columns: 3 };

    pub(crate) const MIN_SIDE: usize = 4;
    pub(crate) const MAX_SIDE: usize = 25;

    /// The size with this side. Its boxes are as square as can be, and wider than high. A prime
    /// side has none, so it needs [`Regions`](super::Regions).
    pub fn new(side: usize) -> Result<Self> {
        Self::check(side)?;
        let rows = (1..=side.isqrt()).rfind(|rows| side.is_multiple_of(*rows)).unwrap_or(1);
        Ok(Self { box_rows: rows as u8, box_columns: (side / rows) as u8 })
    }

    /// The size whose boxes have this many rows and columns.
    pub fn with_boxes(rows: usize, columns: usize) -> Result<Self> {
        if rows.min(columns) < 2 {
            return Err(Error::refused("a box has at least 2 rows and 2 columns"));
        }
        Self::check(rows.saturating_mul(columns))?;
        Ok(Self { box_rows: rows as u8, box_columns: columns as u8 })
    }

    /// The size with this many cells, if there is one.
    pub(crate) fn of_cells(cells: usize) -> Option<Self> {
        Self::new(cells.isqrt()).ok().filter(|size| size.cells() == cells)
    }

    fn check(side: usize) -> Result<()> {
        if (Self::MIN_SIDE..=Self::MAX_SIDE).contains(&side) {
            return Ok(());
        }
        Err(Error::refused(format!("a side of {side} is out of range; a sudoku has 4 to 25")))
    }

    /// The cells in a row, and so the number of symbols.
    pub fn side(self) -> usize {
        usize::from(self.box_rows * self.box_columns)
    }

    /// The cells in a grid.
    pub fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The rows and the columns of a box, unless the side is prime.
    pub fn boxes(self) -> Option<(usize, usize)> {
        (self.box_rows > 1).then_some((self.box_rows.into(), self.box_columns.into()))
    }

    /// The box that holds `cell`, counted in reading order. Without boxes, its row.
    pub(crate) fn box_of(self, cell: usize) -> usize {
        let (rows, columns) = (usize::from(self.box_rows), usize::from(self.box_columns));
        cell / self.side() / rows * rows + cell % self.side() / columns
    }

    /// The pencil marks of a cell that may hold anything.
    pub(crate) fn all_marks(self) -> u32 {
        (1 << self.side()) - 1
    }

    /// A cell's name, such as `r1c2`.
    pub(crate) fn cell_name(self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side() + 1, cell % self.side() + 1)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{0}×{0}", self.side()))
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads a side, as `16` or `16x16`.
    fn from_str(text: &str) -> Result<Self> {
        let sides: Vec<_> = text.split(['x', 'X', '×']).map(|side| side.trim().parse()).collect();
        match sides[..] {
            [Ok(side)] => Self::new(side),
            [Ok(rows), Ok(columns)] if rows == columns => Self::new(rows),
            _ => Err(Error::refused(format!("{text:?} is no size; write the side, such as 16"))),
        }
    }
}
