//! Jigsaw regions.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::sudoku::size::Size;
use crate::{Error, Result};

/// Jigsaw regions, which take the place of the boxes.
///
/// They parse from a symbol for each cell's region, row by row. White space, commas and rules are
/// ignored. Labels of several characters need a separator between all cells.
///
/// ```
/// use gridmill::sudoku::Regions;
///
/// let regions: Regions = "AAAB CABB CCDB CDDD".parse()?;
/// assert_eq!(regions.size().side(), 4);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regions {
    size: Size,
    /// Each cell's region, numbered from 0 in the order of their first cells.
    of_cell: Arc<[u8]>,
}

impl Regions {
    /// The size of the grids that they fit.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The region that holds `cell`, from 0.
    pub(crate) fn of(&self, cell: usize) -> usize {
        self.of_cell[cell].into()
    }

    /// From a label for each cell.
    pub(crate) fn from_labels<T: Copy + PartialEq + fmt::Debug>(labels: &[T]) -> Result<Self> {
        let size = Size::of_cells(labels.len()).ok_or_else(|| {
            Error::refused(format!(
                "the map of regions has {} cells; give a symbol for each cell, such as 81 for 9×9",
                labels.len()
            ))
        })?;
        let (mut known, mut of_cell) = (Vec::new(), Vec::new());
        for label in labels {
            let cells = labels.iter().filter(|other| *other == label).count();
            if cells != size.side() {
                return Err(Error::refused(format!(
                    "region {label:?} has {cells} cells; each region of a {size} grid has {}",
                    size.side()
                )));
            }
            if !known.contains(label) {
                known.push(*label);
            }
            of_cell.extend(known.iter().position(|other| other == label).map(|at| at as u8));
        }
        Ok(Self { size, of_cell: of_cell.into() })
    }
}

impl FromStr for Regions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let separates = |c: char| c.is_whitespace() || ",;|+-[]\"\u{feff}".contains(c);
        let words: Vec<_> = text.split(separates).filter(|word| !word.is_empty()).collect();
        let characters: Vec<_> = words.iter().flat_map(|word| word.matches(|_| true)).collect();
        Self::from_labels(&characters).or_else(|error| match Size::of_cells(words.len()) {
            Some(_) if Size::of_cells(characters.len()).is_none() => Self::from_labels(&words),
            _ => Self::from_labels(&words).map_err(|_| error),
        })
    }
}

impl fmt::Display for Regions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.of_cell.iter().map(|region| char::from(b'A' + region)).collect::<String>())
    }
}
