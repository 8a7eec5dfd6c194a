//! Goes through solutions in lexicographic order, or cuts them into pieces.
//!
//! Guessing in the order of the cells is hopeless at refuting, so the walk enters a branch only
//! once a free search has found a solution there. The guide is that witness.

use super::UnitSolver;
use super::layout::Choice;
use super::node::MET;
use crate::{Cancel, Result};

/// What to do with the solutions that start with some cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Admit {
    InOrder,
    /// Far quicker on a hard puzzle, where the next solution in order is seldom a near one.
    InAnyOrder,
    None,
    /// It depends on later cells.
    Some,
}

/// Cuts a puzzle's solutions into pieces. Each piece has at least one.
pub(crate) struct Walk {
    solver: UnitSolver,
    /// Whether the solver's node is yet to be gone through.
    fresh: bool,
    /// A rough share of the whole for the node, and for the other branch of each guess.
    share: f64,
    pending_shares: Vec<f64>,
    prefix: Vec<u8>,
}

impl Walk {
    pub fn new(solver: UnitSolver) -> Self {
        Self { solver, fresh: false, share: 0.0, pending_shares: Vec::new(), prefix: Vec::new() }
    }

    pub fn begin(&mut self, puzzle: &[u32]) {
        (self.fresh, self.share) = (self.solver.start(puzzle), 1.0);
        self.pending_shares.clear();
    }

    /// Moves on to the next piece, if there is one: a node that is `guesses` or fewer away from a
    /// solution, and whose [`prefix`](Self::prefix) is admitted. With 0 guesses, it is a solution.
    pub fn advance(
        &mut self,
        guesses: usize,
        admit: impl Fn(&[u8]) -> Admit,
        cancel: &Cancel,
    ) -> Result<bool> {
        while std::mem::take(&mut self.fresh) || self.backtrack() {
            self.solver.count_node(cancel)?;
            let choice = self.solver.lowest_choice();
            self.prefix.resize(choice.map_or(self.solver.layout.cells, |choice| choice.cell), 0);
            self.solver.node.write(&mut self.prefix);
            let admitted = admit(&self.prefix);
            if admitted == Admit::None || !self.solver.has_solution(cancel)? {
                continue;
            }
            let Some(lowest) = choice else { return Ok(true) };
            if admitted != Admit::Some && self.solver.guide_is_within(guesses) {
                return Ok(true);
            }
            let choice = if admitted == Admit::InAnyOrder { self.solver.choose() } else { lowest };
            self.split(choice);
        }
        Ok(false)
    }

    fn split(&mut self, choice: Choice) {
        let part = self.share / f64::from(self.solver.node.mask(choice.cell).count_ones());
        self.pending_shares.push(std::mem::replace(&mut self.share, part) - part);
        self.fresh = self.solver.guess(choice);
    }

    fn backtrack(&mut self) -> bool {
        let alive = self.solver.backtrack(0);
        self.share = self.pending_shares.drain(self.solver.guesses.len()..).next().unwrap_or(0.0);
        alive
    }

    /// The piece's cells up to the first open one.
    pub fn prefix(&self) -> &[u8] {
        &self.prefix
    }

    /// The piece as a puzzle.
    pub fn piece(&self) -> Vec<u32> {
        let UnitSolver { node, layout, .. } = &self.solver;
        node.masks(layout)[..layout.cells].iter().map(|mask| mask & !MET).collect()
    }

    /// A rough share of the whole that lies in this piece and those before it.
    pub fn reach(&self) -> f64 {
        1.0 - self.pending_shares.iter().sum::<f64>()
    }

    pub fn take_nodes(&mut self) -> u64 {
        self.solver.take_nodes()
    }
}

impl UnitSolver {
    /// Goes down to the smallest solution. The node must have one.
    pub(super) fn descend_in_order(&mut self, cancel: &Cancel) -> Result<()> {
        while let Some(choice) = self.lowest_choice() {
            if !(self.guess(choice) && self.has_solution(cancel)?) {
                self.backtrack(0);
            }
        }
        self.node.write(&mut self.guide);
        Ok(())
    }

    /// Whether the node has a solution, which is then the guide. The node stays as it is.
    fn has_solution(&mut self, cancel: &Cancel) -> Result<bool> {
        let holds = |(mask, &value): (&u32, &u8)| mask << 1 >> value & 1 == 1;
        if self.node.masks(&self.layout).iter().zip(&self.guide).all(holds) {
            return Ok(true);
        }
        if self.node.is_solved() {
            return self.descend(cancel);
        }
        self.explore(|solver| solver.descend(cancel))
    }

    /// Whether so many guesses lead from the node to the guide, which must lie within it.
    fn guide_is_within(&mut self, guesses: usize) -> bool {
        let step = |solver: &mut Self| {
            let choice = solver.choose();
            solver.guess(choice) && solver.node.is_solved()
        };
        guesses > 0 && self.explore(|solver| (0..guesses).any(|_| step(solver)))
    }

    /// Runs `search`, and then comes back to this node.
    fn explore<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.guesses.len();
        self.save(Choice { cell: 0, digit: 0 });
        let found = search(self);
        self.undo(depth);
        found
    }
}
