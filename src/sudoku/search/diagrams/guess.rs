//! The search of one node at a time. It ends easy puzzles before the lanes would be set up, and
//! cuts large counts into pieces.

use super::DiagramSolver;
use super::board::is_single;
use crate::bits::bits;
use crate::{Cancel, Result};

/// A conflict in a check is blamed on its cells with this weight in all, against 1 for the guess.
pub(super) const CHECK_BLAME: f32 = 2.0;
/// Random descents for an estimate. They take about 50 µs each.
const PROBES: u32 = 6;

/// Knuth's estimate of a search tree, from the product of the widths along random descents.
pub(crate) struct Estimate {
    pub nodes: f64,
    pub solutions: f64,
}

impl DiagramSolver {
    pub(super) fn masks(&self) -> &[u16] {
        &self.board.masks[..self.blame.len()]
    }

    /// The open cell with the most blame for its candidates, unless the node is solved.
    pub(super) fn choose(&self) -> Option<u8> {
        let (mut best, mut best_score) = (None, -1.0);
        for (cell, (&mask, &blame)) in self.masks().iter().zip(&self.blame).enumerate() {
            if !is_single(mask) && blame > best_score * mask.count_ones().pow(2) as f32 {
                (best, best_score) = (Some(cell as u8), blame / mask.count_ones().pow(2) as f32);
            }
        }
        best
    }

    /// The guide's digit if the cell has it, and else the lowest or a random one.
    fn pick(&mut self, cell: u8) -> u16 {
        let mask = self.board.masks[usize::from(cell)];
        self.spin = self.spin.wrapping_mul(0x2c92_77b5);
        let guided = self
            .guide
            .get(usize::from(cell))
            .map(|digit| 1 << (digit - 1))
            .filter(|digit| mask & digit != 0);
        guided.unwrap_or_else(|| {
            1 << bits(mask)
                .nth((((self.spin >> 16) * mask.count_ones()) >> 16) as usize)
                .unwrap_or(0)
        })
    }

    /// Leaves `cell` these `digits`, and propagates. Returns false on a conflict.
    pub(super) fn assume(&mut self, cell: u8, digits: u16) -> bool {
        self.nodes += 1;
        if self
            .board
            .narrow(&self.model, cell, digits)
            .and_then(|()| self.board.propagate(&self.model))
            .is_ok()
        {
            return true;
        }
        self.blame[usize::from(cell)] += 1.0;
        let cells = self.board.culprit.map_or(&[][..], |check| &self.model.checks[check].cells);
        cells
            .iter()
            .for_each(|&cell| self.blame[usize::from(cell)] += CHECK_BLAME / cells.len() as f32);
        false
    }

    /// Searches from the board's node until it has enough, or has come to so many dead `ends` or
    /// solutions. Returns the nodes that are then left to search, one after another.
    pub(super) fn guess(&mut self, mut ends: u64, cancel: &Cancel) -> Result<Vec<u16>> {
        let (cells, mut is_alive) = (self.blame.len(), true);
        // The node before each guess, and the guess.
        let (mut saved, mut guesses) = (Vec::new(), Vec::new());
        loop {
            while is_alive && let Some(cell) = self.choose() {
                let digit = self.pick(cell);
                saved.extend_from_slice(self.masks());
                guesses.push((cell, digit));
                is_alive = self.assume(cell, digit);
            }
            if is_alive {
                self.found.add(&self.board.masks[..cells]);
            }
            cancel.check()?;
            ends -= 1;
            if self.found.has_enough() {
                return Ok(Vec::new());
            }
            let Some((cell, digit)) = guesses.pop_if(|_| ends > 0) else { break };
            self.board.restore(&saved[guesses.len() * cells..]);
            saved.truncate(guesses.len() * cells);
            is_alive = self.assume(cell, !digit);
        }
        saved
            .chunks_mut(cells)
            .zip(guesses)
            .for_each(|(node, (cell, digit))| node[usize::from(cell)] &= !digit);
        Ok(saved)
    }

    /// How large the search of a `node` would be. The solver must have been [prepared](Self::prepare)
    /// for a puzzle that holds it.
    pub fn estimate(&mut self, node: &[u32]) -> Estimate {
        let mut estimate = Estimate { nodes: 0.0, solutions: 0.0 };
        if self.board.load(&self.model, node.iter().map(|&mask| mask as u16)).is_err() {
            return estimate;
        }
        let (root, blame) = (self.masks().to_vec(), self.blame.clone());
        self.spin = 1;
        for _ in 0..PROBES {
            self.board.restore(&root);
            let (mut width, mut is_alive) = (1.0 / f64::from(PROBES), true);
            while is_alive && let Some(cell) = self.choose() {
                width *= f64::from(self.board.masks[usize::from(cell)].count_ones());
                estimate.nodes += width;
                let digit = self.pick(cell);
                is_alive = self.assume(cell, digit);
            }
            estimate.solutions += if is_alive { width } else { 0.0 };
        }
        self.blame = blame;
        estimate
    }

    /// A `node` cut into one part for each digit of a cell, lowest first: the first open cell if
    /// they are wanted `in_order`, and else the best guess. It is none if the node is solved or dead.
    pub fn split(&mut self, node: &[u32], in_order: bool) -> Option<Vec<Vec<u32>>> {
        self.board.load(&self.model, node.iter().map(|&mask| mask as u16)).ok()?;
        let first_open = self.masks().iter().position(|&mask| !is_single(mask));
        let cell = if in_order { first_open } else { self.choose().map(usize::from) }?;
        let with = |bit: usize| {
            let mut part: Vec<u32> = self.masks().iter().map(|&mask| mask.into()).collect();
            part[cell] = 1 << bit;
            part
        };
        Some(bits(self.masks()[cell]).map(with).collect())
    }
}
