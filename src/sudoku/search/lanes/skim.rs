//! A first pass for puzzles with many clues, most of which singles solve.
//!
//! It takes a vector's worth at a time from grids to planes and back, and skips all that a search
//! needs: words to copy, guesses, and the deductions that only pay in hard puzzles.

use super::planes::Nodes;
use super::propagate::Sweeper;
use super::set::LaneSet;
use super::{Outcome, grids};
use crate::simd::{Kernel, Simd, Vector};
use crate::sudoku::Grid;

/// A pass ends once no more than one lane in so many is moving. More wait longer for the slowest;
/// fewer leave more to the search, which starts them again.
const STRAGGLERS: usize = 16;

/// Solves what it can, and gives the indices of the other puzzles.
pub(super) struct Skim<'a> {
    pub puzzles: &'a [Grid],
    pub outcomes: &'a mut [Outcome],
    pub solutions: &'a mut [Grid],
}

impl Kernel for Skim<'_> {
    type Output = Vec<usize>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<usize> {
        let (zero, lanes) = (simd.splat(0), S::Vector::BITS);
        let (mut nodes, mut digits) = (Nodes::new(zero), Nodes::new(zero));
        let mut sweeper = Sweeper::new(zero);
        let (mut left, mut start) = (Vec::new(), 0);
        // Where most are left, the search would do the work again.
        while start < self.puzzles.len() && 3 * left.len() <= start {
            let puzzles = &self.puzzles[start..self.puzzles.len().min(start + lanes)];
            grids::to_planes(puzzles, &mut digits, &mut nodes);
            let mut alive = zero.splat(0xff);
            let solved = loop {
                let found = sweeper.sweep_by_cells(&mut nodes);
                alive = alive & found.alive;
                if (alive & found.open & found.moving).count() <= lanes / STRAGGLERS {
                    break alive.without(found.open);
                }
            };
            grids::to_digits(zero, &mut nodes, &mut digits, solved);
            for slot in 0..puzzles.len() {
                if grids::to_grid(&digits, slot, &mut self.solutions[start + slot]) {
                    self.outcomes[start + slot].count = 1;
                } else {
                    left.push(start + slot);
                }
            }
            start += puzzles.len();
        }
        left.extend(start..self.puzzles.len());
        left
    }
}
