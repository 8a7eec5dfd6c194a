//! Tries at other sizes and under other rules, one puzzle at a time.

use std::ops::{Range, RangeInclusive};

use super::{Generated, Hit, Tried, random_removal};
use crate::dice::Dice;
use crate::run::{Job, Outlet};
use crate::sudoku::puzzle::{Kind, Puzzle, marks_of};
use crate::sudoku::search::AnySolver;
use crate::sudoku::search::remove_clues::{AnyClues, Orbit, Proof};
use crate::{Cancel, Error, Result, Runner};

/// Past this side, proving that a clue is needed can take hours. A clue then goes only if singles
/// and locked candidates do without it.
const MAX_MINIMAL_SIDE: usize = 16;
/// A task has about as many tries as make up this much of the sixth power of the side, which is
/// roughly how their cost grows: 64 tries at 4×4, and one from 8×8 on.
const TASK_COST: u64 = 1 << 18;

pub(super) struct Tries<'a> {
    pub runner: &'a Runner,
    pub kind: &'a Kind,
    pub seed: u64,
    pub orbits: Vec<Orbit>,
    pub clues: RangeInclusive<usize>,
}

impl Tries<'_> {
    pub fn tasks(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let tries = TASK_COST.div_ceil((self.kind.size.side() as u64).pow(6));
        (0..).map(move |task| task * tries..(task + 1) * tries)
    }

    fn attempt(
        &self,
        solver: &mut AnySolver,
        number: u64,
        cancel: &Cancel,
    ) -> Result<Generated<Puzzle>> {
        let (size, mut dice) = (self.kind.size, Dice::new(self.seed, number));
        let solution = self.full_grid(solver, &mut dice, cancel)?;
        let full = solution.iter().map(|&value| marks_of(size, value)).collect();
        let clues = AnyClues::new(size, full, &solution);
        let mut removal = random_removal(clues, &self.orbits, &self.clues, 0, &mut dice);
        let proof = if size.side() <= MAX_MINIMAL_SIDE { Proof::Search } else { Proof::Deduction };
        removal.finish(&self.orbits, proof, solver, cancel)?;
        let cells = removal.clues.cells();
        Ok(Generated { puzzle: self.kind.puzzle(&cells), solution: self.kind.puzzle(&solution) })
    }

    fn full_grid(
        &self,
        solver: &mut AnySolver,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<Vec<u8>> {
        let size = self.kind.size;
        let mut start = vec![size.all_marks(); size.cells()];
        // A row may then be any row, which also spares a hopeless search every relabelling.
        if self.kind.rules.treats_digits_alike() {
            (0..size.side()).for_each(|cell| start[cell] = 1 << cell);
            dice.shuffle(&mut start[..size.side()]);
        }
        if !solver.solve_at_random(&start, (dice.below(1 << 31) as u32) << 1, cancel)? {
            return Err(Error::refused(
                "no grid follows these rules; change `regions` or `variant`",
            ));
        }
        Ok(solver.solution().to_vec())
    }
}

impl Job for Tries<'_> {
    type Task = Range<u64>;
    type Note = Tried<Puzzle>;
    type Worker = AnySolver;

    fn worker(&self) -> AnySolver {
        AnySolver::new(self.kind.size, &self.kind.rules, self.runner.isa(), &self.runner.progress)
    }

    fn work(
        &self,
        solver: &mut AnySolver,
        numbers: Range<u64>,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let (mut hits, end) = (Vec::new(), numbers.end);
        for number in numbers {
            let new = self.attempt(solver, number, outlet.cancel())?;
            if self.clues.contains(&new.puzzle.clues()) {
                hits.push(Hit { number, new });
            }
        }
        outlet.send(Tried { hits, end, nodes: solver.take_nodes() })
    }
}
