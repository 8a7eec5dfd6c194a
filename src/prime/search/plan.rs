//! A problem made ready for search: the order of its cells, and what constrains each.

use super::domains;
use super::foresight::{Foresight, NoFilling};
use super::level::{Level, levels};
use crate::prime::partners::Partners;
use crate::prime::{Problem, mask};

/// The most cells whose choices are counted together, without visiting them.
pub(super) const MAX_TAIL: usize = 3;

pub(in crate::prime) struct Plan {
    pub problem: Problem,
    pub partners: Partners,
    /// The length of a mask.
    pub words: usize,
    /// The cell of each level.
    pub order: Vec<usize>,
    /// The mask of the numbers that each level may hold.
    pub domains: Vec<u64>,
    pub(super) levels: Vec<Level>,
    /// How many of the last levels do not constrain each other, but for being different.
    pub(super) tail: usize,
    /// What a walk starts with, if it is to look for numbers that have run out of partners.
    pub(super) foresight: Option<Box<Foresight>>,
}

impl Plan {
    /// Cells in row order, which finds fillings in their order.
    pub fn in_rows(problem: &Problem) -> Self {
        Self::new(problem, (0..problem.cells()).collect(), 1)
    }

    /// Starts at `first` and the pins, grows from there, and leaves a few loose cells for last.
    /// On 3×3 a full tail is three corners, so the search visits little more than the four sides.
    ///
    /// Of the cells with the most neighbours so far, it takes the first in row order. With a `seed`
    /// it takes the one that has the most in all, and then the one nearest to that cell.
    pub fn for_counting(problem: &Problem, first: Option<usize>, seed: Option<usize>) -> Self {
        let board = &problem.board;
        let mut order = Vec::from_iter(first);
        order.extend(problem.pins.keys().filter(|&&cell| Some(cell) != first));
        let tail = loose_cells(problem, &order);
        let mut nearest = Vec::from_iter(seed);
        for at in 0..board.cells() {
            let beside = nearest.get(at).into_iter().flat_map(|&cell| board.neighbours(cell));
            nearest.extend(Vec::from_iter(beside.filter(|cell| !nearest.contains(cell))));
        }
        let mut rank = vec![(0, 0, 0); board.cells()];
        for (at, &cell) in nearest.iter().enumerate() {
            rank[cell] = (0, board.neighbours(cell).count(), !at);
        }
        let mut is_open: Vec<_> = (0..board.cells()).map(|cell| !tail.contains(&cell)).collect();
        for at in 0.. {
            let open = (0..board.cells()).rev().filter(|&cell| is_open[cell]);
            let Some(cell) = order.get(at).copied().or_else(|| open.max_by_key(|&it| rank[it]))
            else {
                break;
            };
            order.extend((at == order.len()).then_some(cell));
            is_open[cell] = false;
            board.neighbours(cell).for_each(|other| rank[other].0 += 1);
        }
        order.extend(&tail);
        Self::new(problem, order, tail.len().max(1))
    }

    fn new(problem: &Problem, order: Vec<usize>, tail: usize) -> Self {
        let partners = Partners::new(problem);
        let by_cell = domains::narrow(problem, &partners);
        let domains = order.iter().flat_map(|&cell| &by_cell[cell]).copied().collect();
        let (levels, words) = (levels(problem, &order, tail), mask::words(problem.max));
        let (problem, foresight) = (problem.clone(), None);
        Self { problem, partners, words, order, domains, levels, tail, foresight }
    }

    /// The same, with the reasoning of `find`. Its tree lacks only nodes that lead to no filling.
    pub fn with_foresight(mut self) -> Self {
        match Foresight::new(&self.problem, &self.partners, &self.order, &self.levels) {
            Ok(foresight) => self.foresight = foresight.map(Box::new),
            Err(NoFilling) => self.domains.fill(0),
        }
        self
    }

    /// How many times longer a node takes than without foresight.
    pub(super) fn slowness(&self) -> f64 {
        self.foresight.as_ref().map_or(1.0, |foresight| foresight.slowness)
    }

    /// The number of levels.
    pub fn depth(&self) -> usize {
        self.order.len()
    }

    /// Drops from `candidates` what the numbers `placed` in the first levels forbid at `level`.
    #[inline(always)]
    pub(super) fn constrain<const WORDS: usize>(
        &self,
        level: usize,
        placed: &[u32],
        candidates: &mut [u64],
    ) {
        let Level { beside, above, below, .. } = &self.levels[level];
        for &other in beside {
            let Some(&number) = placed.get(other) else { break };
            mask::intersect(candidates, self.partners.of::<WORDS>(number));
        }
        for &other in above {
            let Some(&number) = placed.get(other) else { break };
            mask::keep(candidates, number..=u32::MAX);
        }
        for &other in below {
            let Some(&number) = placed.get(other) else { break };
            mask::keep(candidates, 1..=number);
        }
    }
}

/// Corners and ends that can wait for last: not yet placed, and free of each other.
fn loose_cells(problem: &Problem, placed: &[usize]) -> Vec<usize> {
    let (board, pairs) = (&problem.board, problem.rising_pairs());
    let (last, columns) = (board.cells() - 1, board.shape.columns);
    let mut loosest = vec![last, last + 1 - columns, columns - 1, 0];
    if board.is_drawn() {
        loosest = (0..=last).rev().collect();
        crate::sort::by_key(&mut loosest, |&cell| board.neighbours(cell).count());
    }
    let mut tail: Vec<usize> = Vec::new();
    // Two cells out of a ring, or two opposite corners out of 2×2, would cut the rest apart.
    let most = if board.is_ring() || board.cells() <= 4 { 1 } else { MAX_TAIL };
    for cell in loosest {
        let tied = |&other: &usize| {
            other == cell
                || board.neighbours(cell).any(|beside| beside == other)
                || pairs.contains(&(cell.min(other), cell.max(other)))
        };
        if tail.len() < most && !placed.contains(&cell) && !tail.iter().any(tied) {
            tail.push(cell);
        }
    }
    tail
}
