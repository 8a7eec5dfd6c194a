//! Lets the searches take turns until one has a filling or has tried everything.

use super::board::Board;
use super::cells::CellSearch;
use super::effort::{Effort, Turn};
use super::links::LinkSearch;
use super::remainders::Remainders;
use super::{holes, rotations};
use crate::dice::Dice;

/// The steps of the shortest turn: for each cell, and for any board. Most large boards need a
/// tenth of that, and a small one gains more by a fresh start than by a longer turn.
const STEPS_PER_CELL: usize = 32;
const LEAST_STEPS: usize = 4096;

/// `Unfinished` only once the `effort` is over.
pub(super) fn search(board: &Board, seed: u64, effort: &mut Effort) -> Turn {
    let dice = &mut Dice::new(seed, 0);
    let mut complete = None;
    for round in 1_usize.. {
        let steps =
            (LEAST_STEPS + STEPS_PER_CELL * board.cells()).saturating_mul(luby(round.div_ceil(2)));
        // Rotations cannot move a number past a pin, and holes can.
        let guess = if board.problem.board.is_line() && round % 2 == 1 {
            rotations::fill(board, dice, effort.start_turn(steps))
        } else {
            let heights = Remainders::by_heights(board, dice, effort.start_turn(steps));
            // Where the numbers need not take turns, the pins may not let them.
            let by_turns = board.alternates() || (board.nearly_alternates() && round % 4 < 2);
            let remainders = heights.unwrap_or_else(|| Remainders::new(board, by_turns));
            holes::fill(board, &remainders, dice, effort.start_turn(steps))
        };
        if guess != Turn::Unfinished {
            return guess;
        }
        effort.start_turn(steps);
        let turn = match complete
            .get_or_insert_with(|| (LinkSearch::new(board), CellSearch::new(board)))
        {
            (Some(links), _) => links.go_on(effort),
            (_, Some(cells)) => cells.go_on(dice, effort),
            _ => Turn::Unfinished,
        };
        if turn != Turn::Unfinished || effort.is_over {
            return turn;
        }
    }
    Turn::Unfinished
}

/// 1, 1, 2, 1, 1, 2, 4, …: turns of these lengths lose only a small factor to the best fixed length,
/// whatever that is (Luby, Sinclair and Zuckerman).
fn luby(mut round: usize) -> usize {
    while !(round + 1).is_power_of_two() {
        round -= (1 << round.ilog2()) - 1;
    }
    round.div_ceil(2)
}
