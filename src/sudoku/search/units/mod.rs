//! One solver for every size and variant. All that it knows of the rules is a table of units.
//!
//! Each stage takes what the one before leaves:
//!
//! | stage | file |
//! |---|---|
//! | singles, in many puzzles at once | `singles` |
//! | guesses, with singles and locked candidates after each | this file, `node` |
//! | guesses where conflicts were, and restarts | `weights` |
//! | subsets of any size, at each restart | `matching` |
//! | clause learning, by a library | `clauses` |
//!
//! A puzzle is given as each cell's candidates, a bit per digit. Every answer depends on the puzzle
//! alone, and not on what the solver did before.

mod clauses;
mod layout;
mod matching;
mod node;
mod singles;
#[cfg(test)]
mod tests;
mod walk;
mod weights;

use self::layout::{Choice, Layout};
use self::node::{Conflict, MET, Node};
pub(crate) use self::singles::PUZZLES_AT_ONCE;
pub(crate) use self::walk::{Admit, Walk};
use self::weights::Weights;
use crate::bits::bits;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::{Cancel, Isa, Progress, Result};

/// Failures before the first restart. Fewer throw away proofs that were nearly done; more leave an
/// early wrong guess standing for longer.
const FIRST_RESTART: u64 = 100;
/// Each run between restarts is longer than the last by this share of it.
const RESTART_GROWTH_DIVISOR: u64 = 4;
/// Failures without a solution before clause learning takes over: about half a second at 25×25.
/// Guessing is the faster on nearly all puzzles that it finishes within this.
const PATIENCE: u64 = 30_000;
/// The same, for the rest of a puzzle that has needed clause learning once.
const WORN_PATIENCE: u64 = 1000;
/// Nodes between two reports of progress: a few milliseconds at 25×25.
const NODES_PER_REPORT: u64 = 512;

/// One worker's solver for one size and set of rules.
pub(crate) struct UnitSolver {
    layout: Layout,
    isa: Isa,
    node: Box<Node>,
    /// The guesses that lead to `node`, and the node before each.
    guesses: Vec<Choice>,
    saved: Vec<u32>,
    weights: Weights,
    /// The latest solution, or zeros. Guesses follow it where they can, as the next is often near.
    guide: Vec<u8>,
    /// A random number that picks the guesses which the guide leaves open, or 0 for the lowest.
    spin: u32,
    /// The failures before clause learning takes over.
    patience: u64,
    nodes: u64,
    nodes_taken: u64,
    progress: Progress,
}

impl UnitSolver {
    /// `rules` must fit `size`. A long search shows its nodes in `progress`.
    pub fn new(size: Size, rules: &Rules, isa: Isa, progress: &Progress) -> Self {
        let layout = Layout::new(size, rules);
        Self {
            isa,
            node: Node::new(),
            guesses: Vec::new(),
            saved: Vec::new(),
            weights: Weights::new(&layout),
            guide: vec![0; layout.cells],
            spin: 0,
            patience: PATIENCE,
            nodes: 0,
            nodes_taken: 0,
            progress: progress.clone(),
            layout,
        }
    }

    /// The search nodes since the last call: one per puzzle, guess and learnt clause.
    pub fn take_nodes(&mut self) -> u64 {
        self.nodes - std::mem::replace(&mut self.nodes_taken, self.nodes)
    }

    /// What the last search found. It means nothing if that found none.
    pub fn solution(&self) -> &[u8] {
        &self.guide
    }

    /// Places the singles of up to [`PUZZLES_AT_ONCE`] puzzles, which lie one after another.
    /// Returns a bit for each that this solves. It does nothing at the largest sizes.
    pub fn place_singles(&mut self, puzzles: &mut [u32]) -> u32 {
        let solved = singles::place(self.isa, &self.layout, puzzles);
        self.nodes += u64::from(solved.count_ones());
        solved
    }

    /// The number of solutions, up to `limit`, which is at least 1.
    pub fn count(&mut self, puzzle: &[u32], limit: u64, cancel: &Cancel) -> Result<u64> {
        if self.start(puzzle) { self.count_below(limit, cancel) } else { Ok(0) }
    }

    fn count_below(&mut self, limit: u64, cancel: &Cancel) -> Result<u64> {
        let (mut count, mut alive) = (0, true);
        while alive {
            count += u64::from(self.descend(cancel)?);
            alive = count < limit && self.backtrack(0);
        }
        Ok(count)
    }

    /// Counts up to 2, and leaves the smallest solution.
    pub fn solve(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<u64> {
        let count = self.count(puzzle, 2, cancel)?;
        if count > 1 {
            self.load(puzzle);
            self.descend_in_order(cancel)?;
        }
        Ok(count)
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
            let alive = self.start(&puzzle);
            self.guide.copy_from_slice(known);
            if alive && self.descend(cancel)? {
                return Ok(true);
            }
            puzzle[cell] = usual;
        }
        Ok(false)
    }

    /// Whether there is a solution. `seed` decides which one is found.
    pub fn solve_at_random(&mut self, puzzle: &[u32], seed: u32, cancel: &Cancel) -> Result<bool> {
        let alive = self.start(puzzle);
        self.spin = seed | 1;
        Ok(alive && self.descend(cancel)?)
    }

    /// Whether singles and locked candidates alone solve it.
    pub fn is_solved_by_deduction(&mut self, puzzle: &[u32], cancel: &Cancel) -> Result<bool> {
        cancel.check().map(|()| self.start(puzzle) && self.node.is_solved())
    }

    /// Forgets the last puzzle and loads this one. Returns false on a conflict, as do all steps.
    fn start(&mut self, puzzle: &[u32]) -> bool {
        self.weights.reset();
        self.guide.fill(0);
        (self.spin, self.patience, self.nodes) = (0, PATIENCE, self.nodes + 1);
        self.load(puzzle)
    }

    fn load(&mut self, puzzle: &[u32]) -> bool {
        self.saved.clear();
        self.guesses.clear();
        self.node.load(&self.layout, puzzle).is_ok() && self.propagate()
    }

    /// Goes down from this node to a solution, and leaves the other branches of its guesses to
    /// [`backtrack`](Self::backtrack). If there is none, the node is useless.
    fn descend(&mut self, cancel: &Cancel) -> Result<bool> {
        let (floor, patience) = (self.guesses.len(), self.patience);
        let (mut failures, mut run, mut restart_at) = (0, FIRST_RESTART, FIRST_RESTART);
        while !self.node.is_solved() {
            self.count_node(cancel)?;
            let choice = self.choose();
            if self.guess(choice) {
                continue;
            }
            if !self.backtrack(floor) {
                return Ok(false);
            }
            failures += 1;
            if failures == restart_at.min(patience) {
                if !self.restart(floor) || (failures == patience && !self.learn(cancel)?) {
                    return Ok(false);
                }
                run += run / RESTART_GROWTH_DIVISOR;
                restart_at += run;
            }
        }
        self.node.write(&mut self.guide);
        Ok(true)
    }

    /// A choice of the demand that weighs most.
    fn choose(&mut self) -> Choice {
        let demand = self.weights.heaviest(self.isa, self.node.masks(&self.layout));
        let mask = self.node.mask(demand);
        let choices = || bits(mask).map(|bit| self.layout.choice(demand, bit));
        self.spin = self.spin.wrapping_mul(0x2c92_77b5);
        let guided = choices().find(|&choice| self.guide_agrees(choice));
        let spun = || choices().nth((((self.spin >> 16) * mask.count_ones()) >> 16) as usize);
        guided.or_else(spun).expect("an open demand has choices")
    }

    fn guide_agrees(&self, choice: Choice) -> bool {
        usize::from(self.guide[choice.cell]) == choice.digit + 1
    }

    fn guess(&mut self, choice: Choice) -> bool {
        self.save(choice);
        self.node.place(&self.layout, choice);
        self.propagate()
    }

    /// Takes the other branch of the latest guess that has one, past the first `floor` guesses.
    fn backtrack(&mut self, floor: usize) -> bool {
        while self.guesses.len() > floor {
            let choice = self.undo(self.guesses.len() - 1);
            self.node.strike(&self.layout, choice);
            if self.propagate() {
                return true;
            }
        }
        false
    }

    /// Takes back all but `floor` guesses, and looks harder at what is left.
    fn restart(&mut self, floor: usize) -> bool {
        if self.guesses.len() > floor {
            self.undo(floor);
        }
        matching::strike_unmatched(&self.layout, &mut self.node).is_ok()
    }

    /// Lets clause learning decide this node. The guide then leads straight to a solution.
    fn learn(&mut self, cancel: &Cancel) -> Result<bool> {
        let (solution, conflicts) =
            clauses::solve(&self.layout, &self.node, self.spin, cancel, &self.progress)?;
        (self.nodes, self.patience) = (self.nodes + conflicts, self.patience.min(WORN_PATIENCE));
        Ok(solution.map(|solution| self.guide = solution).is_some())
    }

    fn propagate(&mut self) -> bool {
        let Err(Conflict(demand)) = self.node.propagate(&self.layout) else { return true };
        if let Some(start) = self.saved.len().checked_sub(Node::words(&self.layout)) {
            self.weights.blame(
                self.isa,
                demand,
                &self.saved[start..],
                self.node.masks(&self.layout),
            );
        }
        false
    }

    fn save(&mut self, choice: Choice) {
        self.node.save(&self.layout, &mut self.saved);
        self.guesses.push(choice);
    }

    /// Goes back to the node that had `depth` guesses, and returns the guess that was made there.
    fn undo(&mut self, depth: usize) -> Choice {
        let (start, choice) = (depth * Node::words(&self.layout), self.guesses[depth]);
        self.node.restore(&self.layout, &self.saved[start..]);
        self.saved.truncate(start);
        self.guesses.truncate(depth);
        choice
    }

    fn count_node(&mut self, cancel: &Cancel) -> Result<()> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_REPORT) {
            self.progress.add_nodes(NODES_PER_REPORT);
        }
        cancel.check()
    }

    /// The lowest digit of the first open cell, unless the node is solved.
    fn lowest_choice(&self) -> Option<Choice> {
        let cell =
            self.node.masks(&self.layout)[..self.layout.cells].iter().position(|&m| m < MET)?;
        Some(Choice { cell, digit: self.node.mask(cell).trailing_zeros() as usize })
    }
}
