//! Picks the solver for a size and its rules.

use super::diagrams::DiagramSolver;
use super::units::UnitSolver;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::{Cancel, Isa, Progress, Result};

/// Solutions that take a few milliseconds to find, where they are many.
const FEW_SOLUTIONS: u64 = 4096;

/// One worker's solver for one size and set of rules. A puzzle is each cell's candidates.
pub(crate) enum AnySolver {
    /// It knows nothing but units, and its shortcuts would be wrong under any other rule.
    Units(Box<UnitSolver>),
    Diagrams(Box<DiagramSolver>),
}

macro_rules! either {
    ($self:ident.$($call:tt)*) => {
        match $self {
            Self::Units(solver) => solver.$($call)*,
            Self::Diagrams(solver) => solver.$($call)*,
        }
    };
}

impl AnySolver {
    /// `rules` must fit `size`. A long search shows its nodes in `progress`.
    pub fn new(size: Size, rules: &Rules, isa: Isa, progress: &Progress) -> Self {
        if rules.has_only_units() {
            Self::Units(Box::new(UnitSolver::new(size, rules, isa, progress)))
        } else {
            Self::Diagrams(Box::new(DiagramSolver::new(size, rules, isa, progress)))
        }
    }

    /// The search nodes since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        either!(self.take_nodes())
    }

    /// What the last search found. It means nothing if that found none.
    pub fn solution(&self) -> &[u8] {
        either!(self.solution())
    }

    /// See [`UnitSolver::place_singles`]. Under other rules, singles alone prove nothing.
    pub fn place_singles(&mut self, puzzles: &mut [u32]) -> u32 {
        if let Self::Units(solver) = self { solver.place_singles(puzzles) } else { 0 }
    }

    /// The number of solutions, up to `limit`, which is at least 1.
    pub fn count(&mut self, puzzle: &[u32], limit: u64, cancel: &Cancel) -> Result<u64> {
        either!(self.count(puzzle, limit, cancel))
    }

    /// Counts up to 2, and leaves the smallest solution.
    pub fn solve(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<u64> {
        either!(self.solve(puzzle, cancel))
    }

    /// Whether some solution differs from `known`, which is one, in one of `cells`.
    pub fn can_differ(
        &mut self,
        puzzle: &[u32],
        cells: &[usize],
        known: &[u8],
        cancel: &Cancel,
    ) -> Result<bool> {
        either!(self.can_differ(puzzle, cells, known, cancel))
    }

    /// Whether there is a solution. `seed` decides which one is found.
    pub fn solve_at_random(&mut self, puzzle: &[u32], seed: u32, cancel: &Cancel) -> Result<bool> {
        either!(self.solve_at_random(puzzle, seed, cancel))
    }

    /// Leaves each cell of `puzzle` the digits that it has in some solution.
    pub fn candidates(&mut self, mut puzzle: Vec<u32>, cancel: &Cancel) -> Result<Vec<u32>> {
        let mut seen = vec![0; puzzle.len()];
        let note = |seen: &mut [u32], solution: &[u8]| {
            seen.iter_mut().zip(solution).for_each(|(seen, digit)| *seen |= 1 << (digit - 1))
        };
        // With few solutions, one search finds them all. That is far less than refuting each other digit.
        if let Self::Diagrams(solver) = self {
            let solutions = solver.collect(&puzzle, FEW_SOLUTIONS, cancel)?.chunks(puzzle.len());
            let are_all = (solutions.len() as u64) < FEW_SOLUTIONS;
            solutions.for_each(|solution| note(&mut seen, solution));
            if are_all {
                return Ok(seen);
            }
        }
        for cell in 0..puzzle.len() {
            loop {
                puzzle[cell] &= !seen[cell];
                // Each further solution should show many digits that none has had yet.
                let unseen = || {
                    Vec::from_iter(
                        puzzle
                            .iter()
                            .zip(&seen)
                            .map(|(may, seen)| (may & !seen | 1).ilog2() as u8 + 1),
                    )
                };
                let is_found = match self {
                    _ if puzzle[cell] == 0 => false,
                    Self::Units(solver) => solver.solve_at_random(
                        &puzzle,
                        puzzle[cell] << 10 | (cell as u32) << 1,
                        cancel,
                    )?,
                    Self::Diagrams(solver) => solver.has_solution(&puzzle, &unseen(), cancel)?,
                };
                if !is_found {
                    break;
                }
                note(&mut seen, self.solution());
            }
            puzzle[cell] = seen[cell];
        }
        Ok(seen)
    }

    /// Whether it is solved without a guess.
    pub fn is_solved_by_deduction(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<bool> {
        either!(self.is_solved_by_deduction(puzzle, cancel))
    }
}
