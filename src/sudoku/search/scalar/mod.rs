//! The scalar solvers, one per file, and what they share.

mod best_first;
mod bitmask;
pub(in crate::sudoku) mod naive;

use strum::{IntoStaticStr, VariantArray};

use super::candidates::{Candidates, digit_of, each_bit};
use crate::names::names;
use crate::sudoku::Grid;
use crate::{Cancel, Result};

/// How to solve. Every method gives the same answers; all but the default are there for comparison.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::sudoku::{Grid, Solver};
///
/// let (runner, puzzles) = (Runner::new(), [Grid::EMPTY]);
/// let classic = Solver::new().with_method("best-first".parse()?);
/// assert_eq!(classic.solve(&runner, &puzzles)?, Solver::new().solve(&runner, &puzzles)?);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The vector solver.
    #[default]
    Lanes,
    /// Scalar candidate masks, singles, and the cell with the fewest candidates.
    Bitmask,
    /// Tries digits in the first empty cell.
    Naive,
    /// Heuristic search over whole grids, with an OPEN queue and a CLOSED set.
    BestFirst,
}

names!(Method, "sudoku method");

impl Method {
    /// Whether its speed depends on the instruction set.
    #[doc(hidden)]
    pub fn uses_vectors(self) -> bool {
        self.scalar().is_none()
    }

    /// The search that solves one puzzle at a time, unless this is the vector solver.
    pub(super) fn scalar(self) -> Option<Strategy> {
        match self {
            Self::Lanes => None,
            Self::Bitmask => Some(bitmask::search),
            Self::Naive => Some(naive::search),
            Self::BestFirst => Some(best_first::search),
        }
    }
}

/// Gives the hunt each solution of a puzzle, once, until it has enough.
pub(in crate::sudoku) type Strategy = fn(&Grid, &mut Hunt<'_>) -> Result<()>;

/// The solutions that a search has found, and the work that it took.
pub(in crate::sudoku) struct Hunt<'a> {
    limit: u64,
    pub count: u64,
    pub first: Option<Grid>,
    /// The search finds solutions in lexicographic order, so the first is the smallest.
    pub in_order: bool,
    pub nodes: u64,
    cancel: &'a Cancel,
}

impl<'a> Hunt<'a> {
    pub fn run(search: Strategy, puzzle: &Grid, limit: u64, cancel: &'a Cancel) -> Result<Self> {
        let mut hunt = Self { limit, count: 0, first: None, in_order: false, nodes: 0, cancel };
        search(puzzle, &mut hunt)?;
        Ok(hunt)
    }

    /// Counts a node, which is the puzzle or one alternative of a guess, and now and then looks
    /// whether the run was cancelled.
    pub fn visit(&mut self) -> Result<()> {
        self.nodes += 1;
        if self.nodes % 256 == 1 { self.cancel.check() } else { Ok(()) }
    }

    pub fn found(&mut self, solution: Grid) {
        self.first.get_or_insert(solution);
        self.count += 1;
    }

    pub fn has_enough(&self) -> bool {
        self.count >= self.limit
    }
}

/// The lexicographically smallest solution, given any one: cell by cell, asks `search` whether a
/// lower digit than that of the best so far leaves a solution.
pub(super) fn smallest(
    search: Strategy,
    puzzle: &Grid,
    mut best: Grid,
    nodes: &mut u64,
    cancel: &Cancel,
) -> Result<Grid> {
    let mut prefix = Candidates::of(puzzle);
    while let Some(node) = prefix {
        let Some(cell) = node.open_cells().next() else { break };
        let lower = each_bit(node.at(cell)).take_while(|&digit| digit_of(digit) < best.0[cell]);
        for child in lower.filter_map(|digit| node.with(cell, digit)).collect::<Vec<_>>() {
            let hunt = Hunt::run(search, &child.to_grid(), 1, cancel)?;
            *nodes += hunt.nodes;
            if let Some(solution) = hunt.first {
                best = solution;
                break;
            }
        }
        prefix = node.with(cell, 1 << (best.0[cell] - 1));
    }
    Ok(best)
}
