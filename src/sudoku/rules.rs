//! Which groups of cells must hold every symbol once.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use strum::{IntoStaticStr, VariantArray};

use super::size::Size;
use crate::names::names;
use crate::{Error, Result};

/// Every cell lies in a row, a column, and a box or a region.
pub(crate) const COMMON_UNITS: usize = 3;

/// Units beyond the rows, the columns and the boxes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Variant {
    /// None.
    #[default]
    Classic,
    /// The two long diagonals.
    Diagonal,
    /// Windows of a box's size, one cell away from the border and from each other.
    Windoku,
}

names!(Variant, "variant");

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

    fn from_labels(labels: &[&str]) -> Result<Self> {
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

/// Which groups of cells must hold every symbol once. The default is classic sudoku.
///
/// ```
/// use gridmill::sudoku::{Rules, Variant};
///
/// let sudoku_x = Rules::new().with_variant(Variant::Diagonal);
/// let jigsaw = Rules::new().with_regions("AAAB CABB CCDB CDDD".parse()?);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    variant: Variant,
    regions: Option<Regions>,
}

/// A group of cells that must hold every symbol once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    /// Such as `row` or `window`.
    pub kind: &'static str,
    /// Among those of its kind, from 1.
    pub number: usize,
    /// In rising order.
    pub cells: Vec<usize>,
}

impl Rules {
    /// Rows, columns and boxes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the variant.
    pub fn with_variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    /// Puts these regions in the place of the boxes.
    pub fn with_regions(self, regions: Regions) -> Self {
        Self { regions: Some(regions), ..self }
    }

    /// The variant.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The regions, if they take the place of the boxes.
    pub fn regions(&self) -> Option<&Regions> {
        self.regions.as_ref()
    }

    pub(crate) fn is_classic(&self) -> bool {
        self.variant == Variant::Classic && self.regions.is_none()
    }

    /// Refuses a size at which these rules make no sense.
    pub(crate) fn check(&self, size: Size) -> Result<()> {
        let square_boxes = size.boxes().is_some_and(|(rows, columns)| rows == columns);
        Err(Error::refused(match &self.regions {
            Some(regions) if regions.size.side() != size.side() => {
                format!("the map in `regions` is {}, but the puzzle is {size}", regions.size)
            }
            None if size.boxes().is_none() => {
                format!("a {size} grid has no boxes; give its `regions`")
            }
            _ if self.variant == Variant::Windoku && !square_boxes => {
                format!("windoku needs square boxes, as in 4×4, 9×9, 16×16 or 25×25, not {size}")
            }
            _ => return Ok(()),
        }))
    }

    /// The box or the region that holds `cell`, from 0.
    pub(crate) fn region_of(&self, size: Size, cell: usize) -> usize {
        self.regions.as_ref().map_or_else(|| size.box_of(cell), |map| map.of_cell[cell].into())
    }

    /// The rows, the columns, the boxes or regions, and then the variant's own units.
    /// `size` must have passed [`check`](Self::check).
    pub(crate) fn units(&self, size: Size) -> Vec<Unit> {
        let (side, mut units) = (size.side(), Vec::new());
        let mut add = |kind, count, holds: &dyn Fn(usize, usize, usize) -> bool| {
            units.extend((0..count).map(|index| {
                let cells = (0..size.cells()).filter(|cell| holds(index, cell / side, cell % side));
                Unit { kind, number: index + 1, cells: cells.collect() }
            }));
        };
        add("row", side, &|index, row, _| row == index);
        add("column", side, &|index, _, column| column == index);
        add(if self.regions.is_some() { "region" } else { "box" }, side, &|index, row, column| {
            self.region_of(size, row * side + column) == index
        });
        match self.variant {
            Variant::Classic => {}
            Variant::Diagonal => add("diagonal", 2, &|index, row, column| {
                column == if index == 0 { row } else { side - 1 - row }
            }),
            Variant::Windoku => {
                let across = side.isqrt() - 1;
                add("window", across * across, &|index, row, column| {
                    (window_of(side, row), window_of(side, column))
                        == (index / across, index % across)
                });
            }
        }
        units
    }

    /// For each cell, the others that share a unit with it, in rising order.
    pub(crate) fn peers(&self, size: Size) -> Vec<Vec<usize>> {
        let mut peers = vec![BTreeSet::new(); size.cells()];
        for Unit { cells, .. } in self.units(size) {
            for &cell in &cells {
                peers[cell].extend(cells.iter().copied().filter(|&other| other != cell));
            }
        }
        peers.into_iter().map(Vec::from_iter).collect()
    }

    /// Further groups that must hold every symbol once, though no rule names them. In windoku, a
    /// row of windows leaves one of each symbol for the cells between them, and so on.
    pub(crate) fn implied_units(&self, size: Size) -> Vec<Unit> {
        let (side, root) = (size.side(), size.side().isqrt());
        let between = (0..side).filter(|index| (index / root).max(index % root) == root - 1);
        let unit = |index| {
            let of = |cell| window_of(side, cell / side) * root + window_of(side, cell % side);
            let cells = (0..size.cells()).filter(|&cell| of(cell) == index).collect();
            Unit { kind: "gap", number: index + 1, cells }
        };
        between.filter(|_| self.variant == Variant::Windoku).map(unit).collect()
    }
}

/// Which row of windows a row runs through, or one past the last if it runs between them.
/// Columns go likewise.
fn window_of(side: usize, line: usize) -> usize {
    let pitch = side.isqrt() + 1;
    if line.is_multiple_of(pitch) { pitch - 2 } else { line / pitch }
}
