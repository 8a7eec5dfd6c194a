//! The vector solver: one search node per *bit* of a vector.
//!
//! A [`node`] is 324 yes-or-no facts: which of six paths each digit may take through each band and
//! stack. So 324 vectors hold as many nodes as a vector has bits: 128, 256 or 512 *lanes*, in at most
//! 20 KB. Deduction is then plain AND and OR, the same in every lane, with no shuffle, no branch and no
//! unused bit.
//!
//! ```text
//!                                lane 0    lane 1    lane 2          lane 255
//!                               puzzle 7  puzzle 9  puzzle 3        puzzle 301
//! band 1:  1 may take path 0  |    1    |    0    |    0    |  ...  |    1    |   one vector
//! band 1:  2 may take path 0  |    0    |    0    |    1    |  ...  |    1    |
//!      ...
//! stack 3: 9 may take path 5  |    1    |    1    |    0    |  ...  |    0    |
//! ```
//!
//! A *round* ([`schedule`]) deduces ([`propagate`]) until enough lanes have come to rest, picks a cell
//! for those that are stuck ([`choose`]), and turns the [`planes`] on their side ([`transpose`]), so
//! that each lane is six words. A stuck lane stacks a copy of itself, to [`guess`] the other way later; a solved or dead one
//! takes its last alternative, or the next puzzle ([`start`]). Once the puzzles have run out, idle
//! lanes take alternatives from busy ones, so a single puzzle fills them all. Where solutions are plenty,
//! the lanes make [`haste`].
//!
//! Puzzles with many clues are first [`skim`]med, which solves most of them with less work.
//!
//! Everything here is inlined into one function per instruction set and kind of puzzle.

// Counted loops are unrolled and kept in registers; iterator adaptors may not even be inlined.
#![allow(clippy::needless_range_loop)]

mod alone;
mod balance;
mod bits;
mod choose;
mod grids;
mod guess;
mod haste;
mod node;
mod planes;
mod propagate;
mod schedule;
mod set;
mod skim;
mod stacks;
mod start;
#[cfg(test)]
mod tests;
mod transpose;

use self::schedule::Scheduler;
use self::skim::Skim;
pub(crate) use self::start::Marks;
use self::start::{FromGivens, FromMarks};
use crate::simd::{Kernel, Simd};
use crate::sudoku::Grid;
use crate::{Cancel, Isa, Result};

/// The most puzzles of a call that are searched [`alone`]. More are faster in the lanes, unless all
/// are easy.
const FEW_PUZZLES: usize = 3;
/// The guesses that they may take between them: about the time that the lanes take to get going.
const FEW_GUESSES: u64 = 32;

/// The fewest puzzles that are [`skim`]med, and the fewest clues that they have on average. With
/// fewer, too many are left over.
const SKIMMED_PUZZLES: usize = 256;
const SKIMMED_CLUES: usize = 31;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Count each puzzle's solutions, and keep any one.
    Count,
    /// Keep each puzzle's lexicographically smallest solution. The limit must be 1.
    Smallest,
    /// Both at once. That suits only puzzles with several solutions, so others are soon given up.
    CountInOrder,
    /// Keep all solutions, in no order.
    Collect,
}

impl Goal {
    #[inline(always)]
    fn is_in_order(self) -> bool {
        matches!(self, Self::Smallest | Self::CountInOrder)
    }
}

/// How the search of one puzzle went.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// It may pass the limit, since many lanes can find a solution in one round.
    pub count: u64,
    pub guesses: u64,
    /// The search was stopped: at the limit, or short of it, and then the count proves nothing.
    closed: bool,
}

impl Outcome {
    pub fn gave_up(&self, limit: u64) -> bool {
        self.closed && self.count < limit
    }
}

/// One worker's vector solver.
pub(super) struct Lanes {
    isa: Isa,
    /// Room for the nodes that wait. It is made when first needed.
    stacks: Vec<u64>,
    /// By puzzle, after a search.
    pub outcomes: Vec<Outcome>,
}

impl Lanes {
    pub fn new(isa: Isa) -> Self {
        Self { isa, stacks: Vec::new(), outcomes: Vec::new() }
    }

    /// Searches each puzzle until `limit` solutions are found. `solutions` gets a grid per puzzle,
    /// which means nothing if there is no solution, or with [`Goal::Collect`] just the solutions.
    pub fn search(
        &mut self,
        puzzles: &[Grid],
        goal: Goal,
        limit: u64,
        solutions: &mut Vec<Grid>,
        cancel: &Cancel,
    ) -> Result<()> {
        if self.search_alone(puzzles, goal, limit, solutions).is_none() {
            self.isa.run(self.prepare(puzzles, goal, limit, solutions, cancel));
        }
        cancel.check()
    }

    /// Counts the solutions, and searches only for those that singles do not find.
    pub fn skim(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        solutions: &mut Vec<Grid>,
        cancel: &Cancel,
    ) -> Result<()> {
        let mut outcomes = vec![Outcome::default(); puzzles.len()];
        solutions.resize(puzzles.len(), Grid::EMPTY);
        let left = self.isa.run(Skim { puzzles, outcomes: &mut outcomes, solutions });
        let (harder, mut found) = (Vec::from_iter(left.iter().map(|&i| puzzles[i])), Vec::new());
        self.search(&harder, Goal::Count, limit, &mut found, cancel)?;
        for (nth, i) in left.into_iter().enumerate() {
            (outcomes[i], solutions[i]) = (self.outcomes[nth], found[nth]);
        }
        self.outcomes = outcomes;
        Ok(())
    }

    /// The same for pencil marks.
    pub fn search_marks(
        &mut self,
        puzzles: &[Marks],
        goal: Goal,
        limit: u64,
        solutions: &mut Vec<Grid>,
        cancel: &Cancel,
    ) -> Result<()> {
        self.isa.run(self.prepare(puzzles, goal, limit, solutions, cancel));
        cancel.check()
    }

    /// Gives nothing if the puzzles are a job for the lanes.
    fn search_alone(
        &mut self,
        puzzles: &[Grid],
        goal: Goal,
        limit: u64,
        solutions: &mut Vec<Grid>,
    ) -> Option<()> {
        if puzzles.len() > FEW_PUZZLES || goal == Goal::Collect {
            return None;
        }
        self.outcomes.clear();
        solutions.resize(puzzles.len(), Grid::EMPTY);
        let mut patience = FEW_GUESSES;
        for (puzzle, solution) in puzzles.iter().zip(solutions) {
            let outcome = alone::search(puzzle, goal, limit, patience, solution)?;
            patience = patience.saturating_sub(outcome.guesses);
            self.outcomes.push(outcome);
        }
        Some(())
    }

    fn prepare<'a, P>(
        &'a mut self,
        puzzles: &'a [P],
        goal: Goal,
        limit: u64,
        solutions: &'a mut Vec<Grid>,
        cancel: &'a Cancel,
    ) -> Search<'a, P> {
        let Self { stacks, outcomes, .. } = self;
        outcomes.clear();
        outcomes.resize(puzzles.len(), Outcome::default());
        solutions.resize(if goal == Goal::Collect { 0 } else { puzzles.len() }, Grid::EMPTY);
        Search { query: Query { puzzles, goal, limit, outcomes, solutions, cancel }, stacks }
    }
}

/// Whether there are enough puzzles, with enough clues, to [`skim`].
pub(super) fn look_easy(puzzles: &[Grid]) -> bool {
    const SAMPLE: usize = 16;
    puzzles.len() >= SKIMMED_PUZZLES
        && puzzles
            .iter()
            .step_by(puzzles.len() / SAMPLE)
            .take(SAMPLE)
            .map(Grid::clues)
            .sum::<usize>()
            >= SAMPLE * SKIMMED_CLUES
}

struct Query<'a, P> {
    puzzles: &'a [P],
    goal: Goal,
    limit: u64,
    outcomes: &'a mut [Outcome],
    solutions: &'a mut Vec<Grid>,
    cancel: &'a Cancel,
}

struct Search<'a, P> {
    query: Query<'a, P>,
    stacks: &'a mut Vec<u64>,
}

impl Kernel for Search<'_, Grid> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        Scheduler::<_, FromGivens>::new(simd.splat(0), self.query, self.stacks).run();
    }
}

impl Kernel for Search<'_, Marks> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        Scheduler::<_, FromMarks<_>>::new(simd.splat(0), self.query, self.stacks).run();
    }
}
