//! Cuts a puzzle whose rules are more than units into pieces, by estimates of their size, and
//! lists the solutions of a piece.

use super::listing::{Listed, PutSolution};
use super::piece::Piece;
use crate::run::{Job, Outlet};
use crate::sudoku::puzzle::Puzzle;
use crate::sudoku::search::diagrams::DiagramSolver;
use crate::{Cancel, Result, Runner};

/// Estimated nodes in a piece to count: about a second. Each piece learns anew where to guess, so
/// smaller ones take longer in all; larger ones leave more to do again after a checkpoint.
const NODES_TO_COUNT: f64 = 2e6;
/// Estimated solutions in a piece to list.
const SOLUTIONS_TO_LIST: f64 = 8e3;
/// The most solutions that a worker sorts at once. A piece with more is cut again.
const MOST_TO_SORT: u64 = 1 << 15;

fn solver(runner: &Runner, puzzle: &Puzzle) -> DiagramSolver {
    DiagramSolver::new(puzzle.size(), puzzle.rules(), runner.isa(), &runner.progress)
}

/// Pieces that hold every solution once: `in_order` of their solutions, or as is quickest to count.
/// They depend on the puzzle alone.
pub(super) fn pieces(
    runner: &Runner,
    puzzle: &Puzzle,
    in_order: bool,
    cancel: Cancel,
) -> impl Iterator<Item = Result<Piece>> + use<> {
    // The nodes still to cut, the next one last, each with its share of the whole.
    let (mut solver, mut pending) = (solver(runner, puzzle), vec![(puzzle.candidates(), 1.0)]);
    let mut is_prepared = false;
    let mut advance = move || {
        while let Some((node, share)) = pending.pop() {
            if !std::mem::replace(&mut is_prepared, true) {
                solver.prepare(&node, &cancel)?;
            }
            cancel.check()?;
            let estimate = solver.estimate(&node);
            // Cutting in order is a poor way to refute, so it is kept for nodes with many solutions.
            let is_large = if in_order {
                estimate.solutions > SOLUTIONS_TO_LIST
            } else {
                estimate.nodes > NODES_TO_COUNT
            };
            let Some(parts) = is_large.then(|| solver.split(&node, in_order)).flatten() else {
                let reach = 1.0 - pending.iter().map(|(_, share)| share).sum::<f64>();
                return Ok(Some(Piece { candidates: node, reach }));
            };
            let each = share / parts.len() as f64;
            pending.extend(parts.into_iter().rev().map(|part| (part, each)));
        }
        Ok(None)
    };
    std::iter::from_fn(move || advance().transpose())
}

pub(super) struct SortPieces<'a> {
    pub runner: &'a Runner,
    pub puzzle: &'a Puzzle,
    pub put: PutSolution<'a>,
}

impl Job for SortPieces<'_> {
    type Task = Piece;
    type Note = Listed;
    type Worker = DiagramSolver;

    const BLOCKS_AHEAD: usize = 2;

    fn items(listed: &Listed) -> u128 {
        listed.count.into()
    }

    fn worker(&self) -> DiagramSolver {
        solver(self.runner, self.puzzle)
    }

    fn work(
        &self,
        solver: &mut DiagramSolver,
        piece: Piece,
        outlet: &mut Outlet<'_, Listed>,
    ) -> Result<()> {
        let mut pending = vec![piece.candidates];
        while let Some(node) = pending.pop() {
            let mut solutions: Vec<_> =
                solver.collect(&node, MOST_TO_SORT, outlet.cancel())?.chunks(node.len()).collect();
            let count = solutions.len() as u64;
            if count == MOST_TO_SORT {
                pending.extend(solver.split(&node, true).into_iter().flatten().rev());
                continue;
            }
            solutions.sort_unstable();
            solutions.iter().for_each(|solution| (self.put)(solution, outlet.block()));
            outlet.send(Listed { count, nodes: solver.take_nodes(), reach: piece.reach })?;
        }
        Ok(())
    }
}
