//! One worker's solver: a slice of puzzles in, exact answers out, whatever it takes.

use super::candidates::Candidates;
use super::fallback::Fallback;
use super::lanes::{Goal, Lanes, Marks, look_easy};
use super::scalar::{self, Hunt, Method};
use crate::sudoku::Grid;
use crate::{Cancel, Isa, Result};

/// The most solutions that the fallback solver is asked to count. It is far slower per
/// solution than the lanes, so a puzzle with more is split, and its parts go back to them.
const FALLBACK_LIMIT: u64 = 16;

/// The fewest puzzles of a call that show what those of the next call will be like.
const TELLING_PUZZLES: usize = 64;

/// The solutions of a slice of puzzles.
#[derive(Default)]
pub(crate) struct Solutions {
    /// By puzzle, how many there are, up to the limit.
    pub counts: Vec<u64>,
    /// By puzzle, one of them. It means nothing where the count is 0.
    pub solutions: Vec<Grid>,
}

/// A worker's solver, and room for its results.
pub(crate) struct Workbench {
    pub searcher: Searcher,
    pub found: Solutions,
}

impl Workbench {
    pub fn new(isa: Isa) -> Self {
        Self { searcher: Searcher::new(isa), found: Solutions::default() }
    }
}

pub(crate) struct Searcher {
    lanes: Lanes,
    fallback: Fallback,
    nodes: u64,
    /// Three in four of the last puzzles had several solutions. It only picks the quicker way.
    expects_several: bool,
}

impl Searcher {
    pub fn new(isa: Isa) -> Self {
        Self {
            lanes: Lanes::new(isa),
            fallback: Fallback::default(),
            nodes: 0,
            expects_several: false,
        }
    }

    /// The search nodes since the last call: one per puzzle, and one per alternative of a guess.
    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes) + self.fallback.take_nodes()
    }

    /// Counts each puzzle's solutions up to `limit`, which is at least 1. The lanes are full from
    /// about a thousand easy puzzles a call, or one very hard one.
    pub fn count(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        found: &mut Solutions,
        cancel: &Cancel,
    ) -> Result<()> {
        if !self.expects_several && look_easy(puzzles) {
            self.lanes.skim(puzzles, limit, &mut found.solutions, cancel)?;
        } else {
            self.lanes.search(puzzles, Goal::Count, limit, &mut found.solutions, cancel)?;
        }
        self.note_counts(limit, found);
        for i in self.tally(limit) {
            (found.counts[i], found.solutions[i]) =
                self.count_by_fallback(&puzzles[i], limit, cancel)?;
        }
        self.learn_from(&found.counts);
        Ok(())
    }

    /// Counts up to 2 and gives the smallest solution, or with `first` stops at any one.
    pub fn solve(
        &mut self,
        puzzles: &[Grid],
        method: Method,
        first: bool,
        found: &mut Solutions,
        cancel: &Cancel,
    ) -> Result<()> {
        let limit = if first { 1 } else { 2 };
        let Some(search) = method.scalar() else {
            if self.expects_several && !first {
                return self.solve_in_order(puzzles, found, cancel);
            }
            return self.solve_by_two_searches(puzzles, limit, found, cancel);
        };
        found.counts.clear();
        found.solutions.clear();
        for puzzle in puzzles {
            let hunt = Hunt::run(search, puzzle, limit, cancel)?;
            self.nodes += hunt.nodes;
            let mut solution = hunt.first.unwrap_or(Grid::EMPTY);
            if hunt.count > 1 && !hunt.in_order {
                solution = scalar::smallest(search, puzzle, solution, &mut self.nodes, cancel)?;
            }
            found.counts.push(hunt.count);
            found.solutions.push(solution);
        }
        Ok(())
    }

    /// Counts the solutions of pencil marks up to `limit`. With `smallest`, those that have several
    /// get their smallest. Returns the puzzles that it gave up on, whose results mean nothing.
    pub fn search_marks(
        &mut self,
        puzzles: &[Marks],
        limit: u64,
        smallest: bool,
        found: &mut Solutions,
        cancel: &Cancel,
    ) -> Result<Vec<usize>> {
        self.lanes.search_marks(puzzles, Goal::Count, limit, &mut found.solutions, cancel)?;
        let mut given_up = self.tally(limit);
        self.note_counts(limit, found);
        let wants_smallest =
            |i: &usize| smallest && found.counts[*i] > 1 && given_up.binary_search(i).is_err();
        let several: Vec<_> = (0..puzzles.len()).filter(wants_smallest).collect();
        if !several.is_empty() {
            let (again, mut firsts) =
                (Vec::from_iter(several.iter().map(|&i| puzzles[i])), Vec::new());
            self.lanes.search_marks(&again, Goal::Smallest, 1, &mut firsts, cancel)?;
            several.iter().zip(firsts).for_each(|(&i, first)| found.solutions[i] = first);
            given_up.extend(self.tally(1).into_iter().map(|k| several[k]));
            given_up.sort_unstable();
        }
        Ok(given_up)
    }

    /// Puts all solutions of `puzzle` into `solutions`, in no order, and returns true; or returns
    /// false if there are more than `most`, or they are too hard to find in one go.
    pub fn collect(
        &mut self,
        puzzle: &Grid,
        most: u64,
        solutions: &mut Vec<Grid>,
        cancel: &Cancel,
    ) -> Result<bool> {
        if self.run_lanes(&[*puzzle], Goal::Collect, most + 1, solutions, cancel)?.is_empty() {
            return Ok(solutions.len() as u64 <= most);
        }
        Ok(solutions.is_empty() && self.fallback.count(puzzle, 1, cancel)?.0 == 0)
    }

    /// Returns the puzzles that the lanes gave up on.
    fn run_lanes(
        &mut self,
        puzzles: &[Grid],
        goal: Goal,
        limit: u64,
        solutions: &mut Vec<Grid>,
        cancel: &Cancel,
    ) -> Result<Vec<usize>> {
        self.lanes.search(puzzles, goal, limit, solutions, cancel)?;
        Ok(self.tally(limit))
    }

    /// Adds up the nodes of the lanes' last search, and returns the puzzles that it gave up on.
    fn tally(&mut self, limit: u64) -> Vec<usize> {
        let outcomes = &self.lanes.outcomes;
        self.nodes += outcomes.iter().map(|outcome| 1 + 2 * outcome.guesses).sum::<u64>();
        (0..outcomes.len()).filter(|&i| outcomes[i].gave_up(limit)).collect()
    }

    fn note_counts(&self, limit: u64, found: &mut Solutions) {
        found.counts.clear();
        found.counts.extend(self.lanes.outcomes.iter().map(|outcome| outcome.count.min(limit)));
    }

    fn count_by_fallback(
        &mut self,
        puzzle: &Grid,
        limit: u64,
        cancel: &Cancel,
    ) -> Result<(u64, Grid)> {
        let (count, solution) = self.fallback.count(puzzle, limit.min(FALLBACK_LIMIT), cancel)?;
        if count < FALLBACK_LIMIT || count == limit {
            return Ok((count, solution));
        }
        let (mut count, mut found) = (0, Solutions::default());
        let parts =
            Candidates::of(puzzle).and_then(|node| Some(node.children(node.tightest_cell()?)));
        for part in parts.into_iter().flatten() {
            self.count(&[part.to_grid()], limit - count, &mut found, cancel)?;
            count += found.counts[0];
            if count == limit {
                break;
            }
        }
        Ok((count, solution))
    }

    fn learn_from(&mut self, counts: &[u64]) {
        if counts.len() >= TELLING_PUZZLES {
            let several = counts.iter().filter(|&&count| count > 1).count();
            self.expects_several = 4 * several >= 3 * counts.len();
        }
    }

    /// One search, in order: its first solution is the smallest, and its second proves several.
    fn solve_in_order(
        &mut self,
        puzzles: &[Grid],
        found: &mut Solutions,
        cancel: &Cancel,
    ) -> Result<()> {
        let left = self.run_lanes(puzzles, Goal::CountInOrder, 2, &mut found.solutions, cancel)?;
        self.note_counts(2, found);
        let (harder, mut of_harder) =
            (Vec::from_iter(left.iter().map(|&i| puzzles[i])), Solutions::default());
        self.solve_by_two_searches(&harder, 2, &mut of_harder, cancel)?;
        for (nth, i) in left.into_iter().enumerate() {
            (found.counts[i], found.solutions[i]) =
                (of_harder.counts[nth], of_harder.solutions[nth]);
        }
        self.learn_from(&found.counts);
        Ok(())
    }

    /// Counts first. Which solution turns up then depends on the lanes, so the puzzles that have several
    /// get a second search, in order.
    fn solve_by_two_searches(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        found: &mut Solutions,
        cancel: &Cancel,
    ) -> Result<()> {
        self.count(puzzles, limit, found, cancel)?;
        let several: Vec<_> = (0..puzzles.len()).filter(|&i| found.counts[i] > 1).collect();
        if several.is_empty() {
            return Ok(());
        }
        let again: Vec<_> = several.iter().map(|&i| puzzles[i]).collect();
        let mut smallest = Vec::new();
        for k in self.run_lanes(&again, Goal::Smallest, 1, &mut smallest, cancel)? {
            smallest[k] = self.fallback.smallest(&again[k], cancel)?;
        }
        for (i, solution) in several.into_iter().zip(smallest) {
            found.solutions[i] = solution;
        }
        Ok(())
    }
}
