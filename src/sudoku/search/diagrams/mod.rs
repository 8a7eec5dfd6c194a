//! The search under rules that are more than units, up to 16×16. It names no rule: it knows units,
//! relations of two cells, sums, and the diagrams of automata.
//!
//! Each stage takes what the one before leaves:
//!
//! | stage | file |
//! |---|---|
//! | the checks strike candidates from one node | `model`, `sums`, `board` |
//! | sums that the rules imply join them | `derive` |
//! | a few guesses, one at a time | `guess` |
//! | a node in each bit of a vector, with restarts, on every idle worker | `lanes/` |
//!
//! A puzzle is given as each cell's candidates, a bit per digit. Every answer depends on the puzzle
//! alone, but for which solutions the lanes find first. Estimates and cuts use no lanes, so the
//! pieces of a long run are the same on every CPU.

mod board;
mod cells;
mod derive;
mod diagram;
mod family;
mod found;
mod guess;
mod lanes;
mod model;
mod sums;
mod terms;
#[cfg(test)]
mod tests;

use self::board::{Board, is_single};
use self::derive::{Areas, Known, derive, join_sums};
use self::found::Found;
use self::lanes::{History, Hunt, Program};
use self::model::Model;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::{Cancel, Isa, Progress, Result};

/// Dead ends and solutions, one node at a time, before the lanes take over. Setting those up and
/// filling them takes about as long.
const ENDS_ALONE: u64 = 16;
/// The most open cells in a derived sum: at first, and once a puzzle has proved hard. Long ones
/// seldom strike anything, and take longest.
const SHORT_SUMS: i32 = 4;
const LONG_SUMS: i32 = 6;
/// The runs of the lanes after which a puzzle counts as hard.
const RUNS_IF_HARD: u64 = 2;

/// One worker's solver for one size and set of rules.
pub(crate) struct DiagramSolver {
    model: Model,
    board: Board,
    found: Found,
    /// For each cell, how much it had to do with conflicts. Guesses go where that is high.
    blame: Vec<f32>,
    /// A solution that the first guesses follow where they can, or nothing.
    guide: Vec<u8>,
    /// A random number that picks the other guesses, or 0 for the lowest digit.
    spin: u32,
    solution: Vec<u8>,
    isa: Isa,
    nodes: u64,
    progress: Progress,
}

impl DiagramSolver {
    /// `rules` must fit `size`. A long search shows its nodes in `progress`.
    pub fn new(size: Size, rules: &Rules, isa: Isa, progress: &Progress) -> Self {
        let model = Model::new(size, rules);
        Self {
            board: Board::new(&model),
            found: Found::default(),
            blame: vec![0.0; size.cells()],
            guide: Vec::new(),
            spin: 0,
            solution: vec![0; size.cells()],
            isa,
            nodes: 0,
            progress: progress.clone(),
            model,
        }
    }

    /// The search nodes since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    /// What the last search found. It means nothing if that found none.
    pub fn solution(&self) -> &[u8] {
        &self.solution
    }

    /// The number of solutions, up to `limit`, which is at least 1.
    pub fn count(&mut self, puzzle: &[u32], limit: u64, cancel: &Cancel) -> Result<u64> {
        self.search(puzzle, limit, 1, None, cancel)
    }

    /// Up to `most` solutions, one after another and in no order.
    pub fn collect(&mut self, puzzle: &[u32], most: u64, cancel: &Cancel) -> Result<&[u8]> {
        let count = self.search(puzzle, most, most, None, cancel)?;
        Ok(&self.found.solutions[..count as usize * puzzle.len()])
    }

    /// Counts up to 2, and leaves the smallest solution.
    pub fn solve(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<u64> {
        let count = self.count(puzzle, 2, cancel)?;
        let mut puzzle = if count > 1 { puzzle.to_vec() } else { return Ok(count) };
        for cell in 0..puzzle.len() {
            loop {
                puzzle[cell] &= (1 << (self.solution[cell] - 1)) - 1;
                if !self.has_solution(&puzzle, &[], cancel)? {
                    break;
                }
            }
            puzzle[cell] = 1 << (self.solution[cell] - 1);
        }
        Ok(count)
    }

    /// Whether there is a solution. The search starts near the `guide`, unless that is empty.
    pub fn has_solution(&mut self, puzzle: &[u32], guide: &[u8], cancel: &Cancel) -> Result<bool> {
        self.guide.extend_from_slice(guide);
        let count = self.search(puzzle, 1, 1, None, cancel);
        self.guide.clear();
        Ok(count? > 0)
    }

    /// Whether some solution differs from `known`, which is one, in one of `cells`.
    pub fn can_differ(
        &mut self,
        puzzle: &[u32],
        cells: &[usize],
        known: &[u8],
        cancel: &Cancel,
    ) -> Result<bool> {
        let mut puzzle = puzzle.to_vec();
        for &cell in cells {
            let usual = 1 << (known[cell] - 1);
            puzzle[cell] &= !usual;
            if self.has_solution(&puzzle, known, cancel)? {
                return Ok(true);
            }
            puzzle[cell] = usual;
        }
        Ok(false)
    }

    /// Whether there is a solution. `seed` decides which one is found.
    pub fn solve_at_random(&mut self, puzzle: &[u32], seed: u32, cancel: &Cancel) -> Result<bool> {
        Ok(self.search(puzzle, 1, 1, Some(seed), cancel)? > 0)
    }

    /// Whether the checks solve it without a guess.
    pub fn is_solved_by_deduction(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<bool> {
        cancel.check().map(|()| self.deduce(puzzle) && self.is_solved())
    }

    /// Learns where to guess in `puzzle`, for [`estimate`](Self::estimate) and [`split`](Self::split).
    pub fn prepare(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<()> {
        self.found.begin(puzzle.len(), u64::MAX, 0);
        if self.deduce(puzzle) {
            self.reset_blame();
            self.guess(256 * ENDS_ALONE, cancel)?;
        }
        Ok(())
    }

    fn is_solved(&self) -> bool {
        self.masks().iter().all(|&mask| is_single(mask))
    }

    /// Forgets the last puzzle, and strikes all that it can from this one. Returns false on a conflict.
    fn deduce(&mut self, puzzle: &[u32]) -> bool {
        self.model.forget_derived();
        (self.board.looks_for_locks, self.spin, self.nodes) = (false, 0, self.nodes + 1);
        if self.board.load(&self.model, puzzle.iter().map(|&mask| mask as u16)).is_err() {
            return false;
        }
        let mut known = Known::new();
        for areas in Areas::ALL {
            if self.is_solved() {
                break;
            }
            let before = self.model.checks.len();
            if !self.model.totals.is_empty() {
                derive(
                    &mut self.model,
                    &self.board.masks[..puzzle.len()],
                    areas,
                    SHORT_SUMS,
                    &mut known,
                );
            }
            self.board.wake(before..self.model.checks.len());
            if matches!(areas, Areas::Lines) {
                self.board.looks_for_locks = true;
                self.board.wake(0..self.model.units.len());
            }
            if self.board.propagate(&self.model).is_err() {
                return false;
            }
        }
        self.board.looks_for_locks = false;
        true
    }

    /// At first, cells in many short checks get the blame.
    fn reset_blame(&mut self) {
        self.blame.fill(0.0);
        for cells in self.model.checks.iter().map(|check| &check.cells) {
            cells
                .iter()
                .for_each(|&cell| self.blame[usize::from(cell)] += 1.0 / cells.len() as f32);
        }
    }

    /// Counts up to `limit`, and `keeps` so many solutions. With a `seed`, it guesses at random, one
    /// node at a time.
    fn search(
        &mut self,
        puzzle: &[u32],
        limit: u64,
        keeps: u64,
        seed: Option<u32>,
        cancel: &Cancel,
    ) -> Result<u64> {
        cancel.check()?;
        self.found.begin(puzzle.len(), limit, keeps);
        let is_alive = self.deduce(puzzle);
        if is_alive && self.is_solved() {
            self.found.add(&self.board.masks[..puzzle.len()]);
        } else if is_alive {
            self.reset_blame();
            self.branch(seed, cancel)?;
        }
        // They hold only for what was left at the last restart, so a cut by them would lose solutions.
        self.model.forget_derived();
        if let Some(first) = self.found.solutions.get(..puzzle.len()) {
            self.solution.copy_from_slice(first);
        }
        Ok(self.found.count.min(limit))
    }

    /// Searches below the board's node.
    fn branch(&mut self, seed: Option<u32>, cancel: &Cancel) -> Result<()> {
        let (cells, mut ends) = (self.blame.len(), ENDS_ALONE);
        let mut has_lanes = seed.is_none();
        self.spin = seed.map_or(0, |seed| seed | 1);
        loop {
            let mut left = self.guess(ends, cancel)?;
            // What is left lies within the candidates that any of its nodes has.
            let joined = (0..cells)
                .map(|cell| left.iter().skip(cell).step_by(cells).fold(0, |all, mask| all | mask));
            if left.is_empty() || self.board.load(&self.model, joined).is_err() {
                return Ok(());
            }
            if self.found.may_restart() {
                self.found.restart();
                left = self.masks().to_vec();
            }
            if has_lanes && self.use_lanes(&mut left, cancel)? {
                return Ok(());
            }
            self.progress.add_nodes(ends);
            (has_lanes, ends) = (false, ends + ends / 2);
            if !self.found.may_restart() {
                return left.chunks(cells).try_for_each(|node| {
                    let is_due = !self.found.has_enough()
                        && self.board.load(&self.model, node.iter().copied()).is_ok();
                    if is_due { self.guess(u64::MAX, cancel).map(drop) } else { Ok(()) }
                });
            }
        }
    }

    /// Searches the nodes that are `left`, which lie within the board's. Returns false if the lanes
    /// would not pay for what is then left.
    fn use_lanes(&mut self, left: &mut Vec<u16>, cancel: &Cancel) -> Result<bool> {
        let mut history = History::new(&self.blame, self.model.share_of_sums);
        while let Some(program) = Program::new(&self.model, &mut self.board) {
            let hunt = Hunt { program: &program, isa: self.isa, cancel, progress: &self.progress };
            let root = hunt.run(left, &mut history, &mut self.found)?;
            self.nodes += std::mem::take(&mut history.nodes);
            let Some(root) = root else { return Ok(true) };
            self.found.restart();
            if history.runs == RUNS_IF_HARD && !self.model.totals.is_empty() && !root.contains(&0) {
                let mut known = Known::new();
                self.model.forget_derived();
                Areas::ALL
                    .into_iter()
                    .for_each(|areas| derive(&mut self.model, &root, areas, LONG_SUMS, &mut known));
            }
            if history.runs <= RUNS_IF_HARD && !self.model.totals.is_empty() {
                join_sums(&mut self.model);
            }
            if self.board.load(&self.model, root.into_iter()).is_err() {
                return Ok(true);
            }
            *left = self.masks().to_vec();
        }
        Ok(false)
    }
}
