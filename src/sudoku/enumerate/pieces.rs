//! Cuts one puzzle into pieces of about equal work, in lexicographic order of their solutions.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::sudoku::Grid;
use crate::sudoku::search::candidates::{Candidates, each_bit};
use crate::sudoku::search::fallback::Fallback;
use crate::{Cancel, Result};

/// Random descents per estimate. They run under the engine's lock, and take about 10 µs each.
const PROBES: u32 = 6;

/// A puzzle with more givens, whose solutions are a stretch of the whole puzzle's.
pub(in crate::sudoku) struct Piece {
    pub puzzle: Grid,
    /// A rough share of the whole that lies in this piece and those before it.
    pub reach: f64,
}

/// The pieces. Where they are cut is a matter of speed; together they always hold every solution once.
pub(in crate::sudoku) struct Pieces {
    /// Nodes still to cut, the next one last, each with its share of the whole.
    pending: Vec<(Candidates, f64)>,
    nodes_per_piece: f64,
    fallback: Fallback,
    cancel: Cancel,
}

impl Pieces {
    pub fn new(puzzle: &Grid, nodes_per_piece: f64, cancel: &Cancel) -> Self {
        let pending = Candidates::of(puzzle).map(|root| (root, 1.0)).into_iter().collect();
        Self { pending, nodes_per_piece, fallback: Fallback::default(), cancel: cancel.clone() }
    }

    /// Leaves only the solutions that come after all those of `piece`, a piece of the same puzzle.
    pub fn skip_through(&mut self, piece: &Grid) {
        while let Some((node, share)) = self.pending.pop() {
            let decided = |cell: &usize| piece.0[*cell] != 0;
            let Some(cell) = node.open_cells().next().filter(decided) else { return };
            self.split(node, share, cell);
            self.pending.retain(|(other, _)| other.to_grid().0[..=cell] >= piece.0[..=cell]);
        }
    }

    fn split(&mut self, node: Candidates, share: f64, cell: usize) {
        let children: Vec<_> = node.children(cell).collect();
        let each = share / children.len() as f64;
        self.pending.extend(children.into_iter().rev().map(|child| (child, each)));
    }

    fn advance(&mut self) -> Result<Option<Piece>> {
        while let Some((node, share)) = self.pending.pop() {
            let (nodes, has_solution) = estimate(node);
            let Some(cell) = node.open_cells().next().filter(|_| nodes > self.nodes_per_piece)
            else {
                let reach = 1.0 - self.pending.iter().map(|(_, share)| share).sum::<f64>();
                return Ok(Some(Piece { puzzle: node.to_grid(), reach }));
            };
            // A large tree may be one contradiction over and over, which no cutting would end.
            if has_solution || self.fallback.count(&node.to_grid(), 1, &self.cancel)?.0 > 0 {
                self.split(node, share, cell);
            }
        }
        Ok(None)
    }
}

impl Iterator for Pieces {
    type Item = Result<Piece>;

    fn next(&mut self) -> Option<Result<Piece>> {
        self.advance().transpose()
    }
}

/// Knuth's estimate of a search tree's size: the product of the widths along a random descent, summed
/// over its levels. Also tells whether a descent ended in a solution.
fn estimate(root: Candidates) -> (f64, bool) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let (mut nodes, mut has_solution) = (0.0, false);
    for _ in 0..PROBES {
        let (mut here, mut width) = (Some(root), 1.0);
        while let Some(node) = here {
            let Some(cell) = node.tightest_cell() else {
                has_solution = true;
                break;
            };
            let options = node.at(cell).count_ones();
            width *= f64::from(options);
            nodes += width;
            let digit = each_bit(node.at(cell)).nth((random.next_u32() % options) as usize);
            here = digit.and_then(|digit| node.with(cell, digit));
        }
    }
    (nodes / f64::from(PROBES), has_solution)
}
