//! The solver for the few grids that the lanes give up on.
//!
//! Those are sparse grids with a contradiction in one corner, which singles cannot see: a plain
//! search guesses elsewhere, and meets the same contradiction a million times. The solver for any
//! size learns where it fails, so they go to that one.

use super::units::UnitSolver;
use crate::sudoku::Grid;
use crate::sudoku::puzzle::marks_of;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::{Cancel, Isa, Progress, Result};

/// It is set up when first needed.
#[derive(Default)]
pub(in crate::sudoku) struct Fallback(Option<Box<UnitSolver>>);

impl Fallback {
    /// The number of solutions up to `limit`, and one of them, if there is any.
    pub fn count(&mut self, puzzle: &Grid, limit: u64, cancel: &Cancel) -> Result<(u64, Grid)> {
        let solver = self.solver();
        let count = solver.count(&marks(puzzle), limit, cancel)?;
        Ok((count, if count > 0 { Grid::of(solver.solution()) } else { Grid::EMPTY }))
    }

    /// The smallest solution of a puzzle that has one.
    pub fn smallest(&mut self, puzzle: &Grid, cancel: &Cancel) -> Result<Grid> {
        let solver = self.solver();
        solver.solve(&marks(puzzle), cancel)?;
        Ok(Grid::of(solver.solution()))
    }

    /// The search nodes since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        self.0.as_mut().map_or(0, |solver| solver.take_nodes())
    }

    fn solver(&mut self) -> &mut UnitSolver {
        self.0.get_or_insert_with(|| {
            let (rules, unseen) = (Rules::default(), Progress::default());
            Box::new(UnitSolver::new(Size::NINE, &rules, Isa::Portable, &unseen))
        })
    }
}

fn marks(puzzle: &Grid) -> [u32; 81] {
    puzzle.0.map(|digit| marks_of(Size::NINE, digit))
}
