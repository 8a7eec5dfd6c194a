//! A complete search of any board, cell by cell, that can be left and taken up again.

use super::board::{Board, EMPTY};
use super::effort::{Effort, Turn};
use super::numbers::{Numbers, around};
use super::remainders::Remainders;
use crate::dice::Dice;

/// With more empty cells, a search would find nothing that the others miss, and prove nothing.
const MOST_EMPTY_CELLS: usize = 1024;

/// Words of numbers that are tested in the time of a step.
const WORDS_PER_STEP: usize = 16;

pub(super) struct CellSearch<'a> {
    board: &'a Board<'a>,
    remainders: Remainders,
    numbers: Numbers<'a>,
    filling: Vec<u32>,
    unpinned: Vec<usize>,
    /// The cells that are being tried, each with the numbers that it has yet to try.
    tried: Vec<(usize, Vec<u32>)>,
}

impl<'a> CellSearch<'a> {
    pub fn new(board: &'a Board) -> Option<Self> {
        let unpinned: Vec<_> =
            (0..board.cells()).filter(|&cell| board.pinned[cell] == EMPTY).collect();
        // Without a pin, either colour may be odd. But with an even side the mirror image has the
        // other, and if all numbers are used, the more frequent kind needs the more frequent colour.
        let is_settled = unpinned.len() < board.cells()
            || (board.cells().is_multiple_of(2) && !board.problem.board.is_drawn())
            || (board.problem.uses_every_number() && board.supply[0] != board.supply[1]);
        let remainders = Remainders::new(board, is_settled && board.alternates());
        let (numbers, filling) = (Numbers::new(board, remainders.modulus), board.pinned.clone());
        (unpinned.len() <= MOST_EMPTY_CELLS).then_some(Self {
            board,
            remainders,
            numbers,
            filling,
            unpinned,
            tried: Vec::new(),
        })
    }

    pub fn go_on(&mut self, dice: &mut Dice, effort: &mut Effort) -> Turn {
        let words = self.numbers.words.div_ceil(4) * self.numbers.slowness();
        let steps = 1 + self.unpinned.len() * words / WORDS_PER_STEP;
        while effort.spend(steps) {
            let Some(cell) = self.tightest_cell() else {
                return Turn::Filling(self.filling.clone());
            };
            let others = around(self.board, &self.filling, cell);
            let fitting = self.numbers.free_beside(self.remainders.of_cells[cell], &others);
            let choices = fitting.round_from(dice.below(64 * self.numbers.words)).collect();
            drop(fitting);
            self.tried.push((cell, choices));
            if !self.try_next() {
                return Turn::Exhausted;
            }
        }
        Turn::Unfinished
    }

    /// The empty cell with the fewest numbers to choose from, among those beside a number.
    fn tightest_cell(&self) -> Option<usize> {
        let mut tightest = None;
        for &cell in self.unpinned.iter().filter(|&&cell| self.filling[cell] == EMPTY) {
            let choices = match around(self.board, &self.filling, cell) {
                others if others.is_empty() => usize::MAX,
                others => self.numbers.free_beside(self.remainders.of_cells[cell], &others).len(),
            };
            if choices == 0 {
                return Some(cell);
            }
            tightest = tightest.filter(|&(fewest, _)| fewest <= choices).or(Some((choices, cell)));
        }
        tightest.map(|(_, cell)| cell)
    }

    /// Gives the latest cell that has one its next number. False if none has.
    fn try_next(&mut self) -> bool {
        while let Some((cell, left)) = self.tried.last_mut() {
            let next = left.pop().unwrap_or(EMPTY);
            let last = std::mem::replace(&mut self.filling[*cell], next);
            [last, next]
                .into_iter()
                .filter(|&number| number != EMPTY)
                .for_each(|n| self.numbers.toggle(n));
            if next != EMPTY {
                return true;
            }
            self.tried.pop();
        }
        false
    }
}
