//! Fills any board by moving its holes.
//!
//! The numbers on the board never clash. An empty cell takes a free number that suits it, or else
//! one from another cell, which leaves the hole there. Sooner or later a hole suits a free number.

use super::board::{Board, EMPTY};
use super::effort::{Effort, Turn};
use super::numbers::{Numbers, around};
use super::remainders::Remainders;
use crate::dice::Dice;

/// A cell with fewer numbers to choose from may be in a loop of holes that lead only to each other.
const FEW_CHOICES: usize = 3;

/// Such a cell turns a neighbour out once in so many times. More often, and holes multiply.
const PATIENT_MOVES: usize = 16;

pub(super) fn fill(
    board: &Board,
    remainders: &Remainders,
    dice: &mut Dice,
    effort: &mut Effort,
) -> Turn {
    let mut walk = Walk {
        board,
        filling: board.pinned.clone(),
        cell_of: vec![None; board.max as usize + 1],
        lost: vec![EMPTY; board.cells()],
        holes: (0..board.cells()).rev().filter(|&cell| board.pinned[cell] == EMPTY).collect(),
        numbers: Numbers::new(board, remainders.modulus),
    };
    while let Some(cell) = walk.holes.pop() {
        if !effort.spend(walk.numbers.slowness()) {
            return Turn::Unfinished;
        }
        walk.step(cell, remainders.of_cells[cell], dice);
    }
    Turn::Filling(walk.filling)
}

struct Walk<'a> {
    board: &'a Board<'a>,
    filling: Vec<u32>,
    cell_of: Vec<Option<usize>>,
    /// The number that each cell last lost. It does not take that straight back.
    lost: Vec<u32>,
    /// The last is filled next, so the board is first filled row by row.
    holes: Vec<usize>,
    numbers: Numbers<'a>,
}

impl Walk<'_> {
    fn step(&mut self, cell: usize, remainder: u32, dice: &mut Dice) {
        let others = around(self.board, &self.filling, cell);
        let start = dice.below(64 * self.numbers.words);
        let lost = std::mem::replace(&mut self.lost[cell], EMPTY);
        let is_new = |number: &u32| *number != lost && !others.contains(number);
        let free = self.numbers.free_beside(remainder, &others).round_from(start).find(is_new);
        let number = free.or_else(|| {
            let any = self.numbers.any_beside(remainder, &others);
            let mut any = any.round_from(start).filter(is_new);
            let first = any.next()?;
            (any.nth(FEW_CHOICES - 2).is_some() || dice.below(PATIENT_MOVES) != 0).then_some(first)
        });
        let Some(number) = number else {
            let next =
                self.board.around(cell).nth(dice.below(self.board.around(cell).len().max(1)));
            if let Some(next) = next.filter(|&next| self.board.pinned[next] == EMPTY) {
                self.empty(next);
            }
            return self.holes.push(cell);
        };
        if let Some(holder) = self.cell_of[number as usize] {
            self.empty(holder);
        }
        (self.filling[cell], self.cell_of[number as usize]) = (number, Some(cell));
        self.numbers.toggle(number);
    }

    fn empty(&mut self, cell: usize) {
        let number = std::mem::replace(&mut self.filling[cell], EMPTY);
        if number != EMPTY {
            (self.lost[cell], self.cell_of[number as usize]) = (number, None);
            self.numbers.toggle(number);
            self.holes.push(cell);
        }
    }
}
