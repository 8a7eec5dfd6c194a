//! The graph of the cells: which of them are neighbours.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::symmetry::Symmetry;
use super::{Pairs, Shape};
use crate::{Error, Result};

/// Any board: a [`Shape`], or cells that are neighbours as some pairs say. The cells of such a board
/// are one row, so that cell K is `r1cK`.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::{Board, Numbers, Problem};
///
/// let star = Board::new([(1, 2), (1, 3), (1, 4)])?;
/// assert_eq!(Problem::of(star, Numbers::up_to(6)?).count(&Runner::new())?, 12);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) shape: Shape,
    drawn: Option<Arc<Drawn>>,
}

/// A board that is given by pairs.
#[derive(Debug, PartialEq, Eq)]
struct Drawn {
    pairs: Pairs,
    around: Vec<Vec<usize>>,
}

/// How a graph falls into two colours.
pub(super) struct Painting {
    /// 0 or 1 for each vertex, so that neighbours differ. No fewer have 0. `None` with an odd cycle.
    pub colours: Option<Vec<u8>>,
    /// Whether it is in one piece, so that there is no other way but to swap the colours.
    pub is_connected: bool,
}

impl From<Shape> for Board {
    fn from(shape: Shape) -> Self {
        Self { shape, drawn: None }
    }
}

impl Board {
    /// From pairs of neighbouring cells, numbered from 1. The largest of them is the last cell.
    pub fn new(pairs: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        let checked = |pair| of_cells(pair).map(|()| pair).map_err(Error::refused);
        Self::drawn(Pairs::sorted(pairs.into_iter().map(checked).collect::<Result<_>>()?))
    }

    /// Reads a file with two neighbouring cells on each line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::drawn(Pairs::of_file(path.as_ref(), of_cells)?)
    }

    fn drawn(pairs: Pairs) -> Result<Self> {
        let last = pairs.as_slice().iter().map(|pair| pair.1 as usize).max();
        let cells = last.ok_or_else(|| Error::refused("the board has no cells; give a pair"))?;
        let mut around = vec![Vec::new(); cells];
        for &(a, b) in pairs.as_slice() {
            around[a as usize - 1].push(b as usize - 1);
            around[b as usize - 1].push(a as usize - 1);
        }
        let is_same = |shape: &Shape| {
            around.iter().enumerate().all(|(cell, beside)| {
                shape.around(cell).count() == beside.len()
                    && shape.around(cell).all(|other| beside.contains(&other))
            })
        };
        // A path or ring in its own order has methods of its own.
        let (path, ring) = (Shape::grid(1, cells)?, Shape::ring(cells)?);
        Ok(match [path, ring].into_iter().find(is_same) {
            Some(shape) => shape.into(),
            None => Self { shape: path, drawn: Some(Arc::new(Drawn { pairs, around })) },
        })
    }

    /// How its cells are laid out in rows.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.shape.cells()
    }

    /// Whether it is given by pairs, so that its shape says nothing of neighbours.
    pub(super) fn is_drawn(&self) -> bool {
        self.drawn.is_some()
    }

    /// Whether it is a path or a ring, with the cells in order.
    pub(super) fn is_line(&self) -> bool {
        !self.is_drawn() && (self.shape.rows == 1 || self.shape.columns == 1)
    }

    pub(super) fn is_ring(&self) -> bool {
        self.is_line() && self.shape.rows_wrap
    }

    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        let drawn = self.drawn.as_ref().map(|drawn| drawn.around[cell].iter().copied());
        let laid = drawn.is_none().then(|| self.shape.around(cell));
        drawn.into_iter().flatten().chain(laid.into_iter().flatten())
    }

    /// Each different way to turn, mirror or shift it, the one that leaves it as it is included. Those
    /// of a drawn board are not looked for.
    pub(super) fn symmetries(&self) -> impl Iterator<Item = Symmetry> + use<> {
        self.shape.symmetries().take(if self.is_drawn() { 1 } else { usize::MAX })
    }

    pub(super) fn painting(&self) -> Painting {
        paint(self.cells(), |cell| self.neighbours(cell))
    }

    /// Writes the command's option for it.
    pub(super) fn write_option(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.drawn {
            Some(drawn) => write!(f, "--board {}", drawn.pairs.fingerprint()),
            None => write!(f, "--shape {}", self.shape),
        }
    }
}

fn of_cells((a, b): (u32, u32)) -> Result<(), String> {
    let last = Shape::LARGEST as u32;
    match [a, b].into_iter().find(|cell| !(1..=last).contains(cell)) {
        Some(cell) => {
            Err(format!("there is no cell {cell}; number the cells from 1, up to {last}"))
        }
        None if a == b => Err(format!("cell {a} cannot be its own neighbour; name two cells")),
        None => Ok(()),
    }
}

/// Paints the graph of so many vertices, which has these neighbours.
pub(super) fn paint<I: Iterator<Item = usize>>(
    len: usize,
    beside: impl Fn(usize) -> I,
) -> Painting {
    const BARE: u8 = 2;
    let (mut colours, mut pieces, mut is_proper) = (vec![BARE; len], 0, true);
    for first in 0..len {
        if colours[first] != BARE {
            continue;
        }
        (colours[first], pieces) = (0, pieces + 1);
        let mut fresh = vec![first];
        while let Some(vertex) = fresh.pop() {
            for other in beside(vertex) {
                is_proper &= colours[other] != colours[vertex];
                if colours[other] == BARE {
                    colours[other] = 1 - colours[vertex];
                    fresh.push(other);
                }
            }
        }
    }
    if 2 * colours.iter().filter(|&&colour| colour == 1).count() > len {
        colours.iter_mut().for_each(|colour| *colour ^= 1);
    }
    Painting { colours: is_proper.then_some(colours), is_connected: pieces == 1 }
}

/// As its shape, or as `a board of 12 cells`.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(drawn) = &self.drawn else { return self.shape.fmt(f) };
        write!(f, "a board of {} cells", self.cells())?;
        match drawn.around.iter().filter(|beside| beside.is_empty()).count() {
            0 => Ok(()),
            lonely => write!(f, ", {lonely} of them in no pair"),
        }
    }
}
