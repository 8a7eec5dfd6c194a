//! The checks as the lanes run them, cut down to what is still open in one puzzle.
//!
//! Placed cells are dropped and the others numbered anew. A *plane* is one candidate of one such
//! cell, and a *demand* is some planes of which exactly one is true in any solution: those of a
//! cell, or those of a digit in a unit.

use smallvec::SmallVec;

use crate::bits::bits;
use crate::sudoku::rules::{Cells, MAX_SIDE, Relation};
use crate::sudoku::search::diagrams::cells::CellSet;

/// A group with no more sets than this also looks at the units that it crosses.
pub(super) const MOST_SETS_TO_CROSS: usize = 40;

pub(in crate::sudoku::search::diagrams) struct Program {
    /// The candidates of every cell of the grid.
    pub(super) root: Vec<u16>,
    /// The grid's cell behind each of its own.
    pub(super) cells: Vec<u8>,
    /// Planes for each cell: 9 or 16.
    pub(super) digits: usize,
    pub(super) units: Vec<Unit>,
    /// Each cell's units in threes, filled up with one past the last.
    pub(super) memberships: Vec<(u8, [u16; 3])>,
    /// For the cells that have any, the peers that share no unit with them.
    pub(super) far_peers: Vec<(u8, Cells)>,
    pub(super) revisions: Vec<Revision>,
    /// Those of each cell, and then of each unit and digit. Some are empty.
    pub(super) demands: Vec<SmallVec<[u16; MAX_SIDE]>>,
}

pub(super) struct Unit {
    pub cells: Cells,
    pub set: CellSet,
    /// Those that its cells must hold.
    pub digits: u16,
}

/// One check, or a part of one.
pub(super) struct Revision {
    pub work: Work,
    /// The cells that it looks at.
    pub watched: CellSet,
    /// About how many cycles it takes.
    pub cost: usize,
    /// Whether other revisions imply it, so that it may be left out where it does not pay.
    pub is_optional: bool,
}

pub(super) enum Work {
    Singles,
    Chain(Cells, [Relation; 2]),
    Sets(Choice),
    /// The labels of the paths are the amounts of the groups, one group after another.
    Sum(Cells, Vec<Choice>, Paths),
    /// Each label is a place among the cells, and some digits there.
    Path(Cells, Vec<(u16, u16)>, Paths),
}

/// Cells that hold one of some sets of digits.
pub(super) struct Choice {
    pub cells: Cells,
    /// For each set, its label; and the digits that any set has, with its own first.
    pub sets: Vec<(u16, [u8; MAX_SIDE])>,
    /// How many digits that is.
    pub digits: usize,
    pub is_matched: bool,
    pub crossings: Vec<Crossing>,
}

/// A unit with which a choice shares cells.
pub(super) struct Crossing {
    /// The choice's cells outside the unit, and the unit's outside the choice.
    pub away: Cells,
    pub rest: Cells,
    /// Those that the unit needs.
    pub digits: u16,
}

/// A diagram whose edges are sorted by their labels. It starts at state 0 and ends at state 1.
#[derive(Default)]
pub(super) struct Paths {
    pub edges: Vec<[u16; 2]>,
    /// Each label in turn, and where its edges end.
    pub runs: Vec<(u16, u32)>,
    pub states: usize,
    pub labels: usize,
}

impl Program {
    /// A node of the grid, as a bit for each plane.
    pub(super) fn pack(&self, node: &[u16], bytes: &mut [u8]) {
        bytes.fill(0);
        for (index, cell) in self.cells.iter().map(|&cell| usize::from(cell)).enumerate() {
            let planes =
                bits(node[cell] & self.root[cell]).map(|digit| index * self.digits + digit);
            planes.for_each(|plane| bytes[plane / 8] |= 1 << (plane % 8));
        }
    }

    /// The reverse, for the cells that it has. `node` must hold the others already.
    pub(super) fn unpack(&self, bytes: &[u8], node: &mut [u16]) {
        for (index, &cell) in self.cells.iter().enumerate() {
            let plane = index * self.digits;
            let two = u16::from_le_bytes([bytes[plane / 8], bytes[plane / 8 + 1]]);
            node[usize::from(cell)] = (two >> (plane % 8)) & (u16::MAX >> (MAX_SIDE - self.digits));
        }
    }
}
