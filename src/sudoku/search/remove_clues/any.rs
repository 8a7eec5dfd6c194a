//! Clues at any size and under any rules, one puzzle at a time.

use super::{Clues, Orbit, Removal, remove_clues};
use crate::sudoku::Size;
use crate::sudoku::puzzle::clue_of;
use crate::sudoku::search::any::AnySolver;
use crate::{Cancel, Result};

/// What shows that a clue can go.
#[derive(Clone, Copy)]
pub(crate) enum Proof {
    /// A search finds no other solution. What is left is minimal.
    Search,
    /// Deduction still solves the puzzle. That is quick at any size.
    Deduction,
    /// The rules alone are known to leave one solution.
    Rules,
}

/// What each cell may hold. A clue is a cell with one candidate, and leaves all of them when it goes.
pub(crate) struct AnyClues<'a> {
    size: Size,
    candidates: Vec<u32>,
    solution: &'a [u8],
}

impl<'a> AnyClues<'a> {
    pub fn new(size: Size, candidates: Vec<u32>, solution: &'a [u8]) -> Self {
        Self { size, candidates, solution }
    }

    pub fn candidates(&self) -> &[u32] {
        &self.candidates
    }

    /// The clues, with 0 for a blank.
    pub fn cells(&self) -> Vec<u8> {
        self.candidates.iter().copied().map(clue_of).collect()
    }
}

impl Clues for AnyClues<'_> {
    fn has(&self, cell: usize) -> bool {
        self.candidates[cell].is_power_of_two()
    }

    fn toggle(&mut self, cell: usize) {
        self.candidates[cell] ^= self.size.all_marks() ^ 1 << (self.solution[cell] - 1);
    }

    fn is_evident(&self, _: usize) -> bool {
        false
    }
}

impl Removal<AnyClues<'_>> {
    /// Removes the clues that can go. `solver` has the puzzle's rules.
    pub fn finish(
        &mut self,
        orbits: &[Orbit],
        proof: Proof,
        solver: &mut AnySolver,
        cancel: &Cancel,
    ) -> Result<()> {
        remove_clues(std::slice::from_mut(self), orbits, |asking, is_needed| {
            let (AnyClues { candidates, solution, .. }, orbit) =
                (&asking[0].clues, asking[0].orbit(orbits));
            is_needed.push(match proof {
                Proof::Search => solver.can_differ(candidates, orbit, solution, cancel)?,
                Proof::Rules => false,
                Proof::Deduction => !solver.is_solved_by_deduction(candidates, cancel)?,
            });
            Ok(())
        })
    }
}
