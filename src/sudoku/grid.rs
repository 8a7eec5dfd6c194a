//! The 9×9 grid.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::simd::{Vector, array_views, portable_zero};

/// A grid as a plain line, with its line feed.
pub(super) const LINE_BYTES: usize = 82;

/// A puzzle or a solution: 81 cells, row by row, each a digit from 1 to 9, or 0 for a blank.
///
/// Grids compare lexicographically. They parse from, and print as, 81 characters.
///
/// ```
/// use gridmill::sudoku::Grid;
///
/// let grid: Grid = format!("53{}", ".".repeat(79)).parse()?;
/// assert_eq!(grid.cells()[..3], [5, 3, 0]);
/// assert_eq!(grid.clues(), 2);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Grid(pub(crate) [u8; 81]);

array_views!(Grid, 81);

impl Grid {
    /// The grid with no clue.
    pub const EMPTY: Self = Self([0; 81]);

    /// The grid with these cells, or `None` if one is above 9.
    pub fn new(cells: [u8; 81]) -> Option<Self> {
        cells.iter().all(|&cell| cell <= 9).then_some(Self(cells))
    }

    /// `cells` must be those of a 9×9 grid.
    #[inline]
    pub(crate) fn of(cells: &[u8]) -> Self {
        Self(cells.as_chunks().0[0])
    }

    /// The grids in `cells`, 81 bytes each from 0 to 9. They are checked, and not copied.
    ///
    /// ```
    /// use gridmill::sudoku::Grid;
    ///
    /// assert_eq!(Grid::from_cells(&[0; 162])?, [Grid::EMPTY; 2]);
    /// assert!(Grid::from_cells(&[10; 81]).is_err());
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn from_cells(cells: &[u8]) -> Result<&[Self], Error> {
        check_cells(cells).map(|()| Self::view(cells.as_chunks().0))
    }

    /// Like [`from_cells`](Self::from_cells), for a buffer that is to be written to.
    pub fn from_cells_mut(cells: &mut [u8]) -> Result<&mut [Self], Error> {
        check_cells(cells).map(|()| Self::view_mut(cells.as_chunks_mut().0))
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// The number of cells that are not blank.
    pub fn clues(&self) -> usize {
        count_clues(&self.0)
    }

    /// The cells as ASCII, with `blank` for the blanks.
    #[inline(always)]
    pub(crate) fn text(&self, blank: u8) -> [u8; 81] {
        let mut text = [0; 81];
        spell_digits(&self.0, blank, &mut text);
        text
    }
}

/// Puts the cells as ASCII at the start of `text`.
#[inline(always)]
pub(super) fn spell_digits(cells: &[u8; 81], blank: u8, text: &mut [u8]) {
    // The compiler's own vector code for this takes four times the instructions.
    let (zero, text) = (portable_zero(), &mut text[..81]);
    for at in [0, 16, 32, 48, 64, 65] {
        let cells = zero.load(&cells[at..]);
        let to_blank = cells.equals(zero) & zero.splat(blank ^ b'0');
        (cells ^ zero.splat(b'0') ^ to_blank).store(&mut text[at..]);
    }
}

/// The number of cells that are not blank, at any size.
#[inline(always)]
pub(super) fn count_clues(cells: &[u8]) -> usize {
    let Ok(nine) = <&[u8; 81]>::try_from(cells) else {
        return cells.iter().filter(|&&cell| cell != 0).count();
    };
    let zero = portable_zero();
    let blanks = nine
        .as_chunks::<16>()
        .0
        .iter()
        .fold(zero, |sum, part| sum.minus(zero.load(part).equals(zero)));
    let mut sums = [0; 16];
    blanks.store(&mut sums);
    80 - usize::from(sums.into_iter().sum::<u8>()) + usize::from(nine[80] != 0)
}

fn check_cells(cells: &[u8]) -> Result<(), Error> {
    if !cells.len().is_multiple_of(81) {
        let count = cells.len();
        return Err(Error::refused(format!("{count} cells are no whole grids; a sudoku has 81")));
    }
    // Without a way out, the usual case is a vector loop.
    if cells.iter().fold(0, |most, &cell| cell.max(most)) <= 9 {
        return Ok(());
    }
    let at = cells.iter().position(|&cell| cell > 9).unwrap_or_default();
    Err(Error::refused(format!(
        "the grid at index {} has {} at r{}c{}; give 1 to 9 for a clue or 0 for a blank",
        at / 81,
        cells[at],
        at % 81 / 9 + 1,
        at % 9 + 1
    )))
}

impl AsRef<[u8]> for Grid {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.text(b'.')))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}

impl FromStr for Grid {
    type Err = Error;

    /// Reads exactly 81 characters, with `.` or `0` for a blank.
    fn from_str(text: &str) -> Result<Self, Error> {
        let cell = |(at, c): (usize, char)| match c {
            '.' => Ok(0),
            '0'..='9' => Ok(c as u8 - b'0'),
            _ => Err(Error::refused(format!(
                "character {}, {c:?}, is not a sudoku cell; write 1-9 for a clue or '.' for a blank",
                at + 1
            ))),
        };
        let cells = text.chars().enumerate().map(cell).collect::<Result<Vec<_>, _>>()?;
        let count = cells.len();
        let wrong_count = |_| Error::refused(format!("{count} cells; a sudoku has 81"));
        cells.try_into().map(Self).map_err(wrong_count)
    }
}
