//! Gives each cell the remainder that its number will have.
//!
//! A prime above 3 is 1 or 5 modulo 6. So the remainders of two neighbours lie side by side on the
//! circle [`CIRCLE`], and a board is a landscape of heights that differ by one from cell to cell.
//! Filled freely, it stays too flat to use all six remainders alike.

use std::collections::VecDeque;

use super::board::{Board, EMPTY};
use super::effort::Effort;
use crate::dice::Dice;

/// The remainder at each height. The even heights have the odd numbers.
const CIRCLE: [u32; 6] = [1, 0, 5, 2, 3, 4];

/// A remainder for each cell.
pub(super) struct Remainders {
    pub modulus: u32,
    pub of_cells: Vec<u32>,
}

impl Remainders {
    /// Odd and even by turns, or else any number anywhere.
    pub fn new(board: &Board, by_turns: bool) -> Self {
        let (modulus, odd) = (if by_turns { 2 } else { 1 }, board.colour_of_odd());
        let remainder = |cell| u32::from(board.colour(cell) == odd) % modulus;
        Self { modulus, of_cells: (0..board.cells()).map(remainder).collect() }
    }

    /// `None` if the sums are of another kind, or no landscape was found to suit pins and numbers.
    pub fn by_heights(board: &Board, dice: &mut Dice, effort: &mut Effort) -> Option<Self> {
        let is_plain_grid = !(board.problem.board.is_line() || board.problem.board.is_drawn());
        if !is_plain_grid
            || !board.nearly_alternates()
            || board.pairing.sums()?.iter().any(|&sum| sum > 3 && sum % 3 == 0)
        {
            return None;
        }
        let mut heights = through_pins(board, slope(board, dice))?;
        balance(board, &mut heights, dice, effort)?;
        Some(Self { modulus: 6, of_cells: heights.into_iter().map(remainder).collect() })
    }
}

fn remainder(height: i32) -> u32 {
    CIRCLE[height.rem_euclid(6) as usize]
}

/// Six terraces along the board, which take about as many numbers of each remainder.
fn slope(board: &Board, dice: &mut Dice) -> Vec<i32> {
    let (shape, odd) = (board.problem.shape(), board.colour_of_odd());
    let (rows, columns) = shape.sides();
    let (lowest, direction) = (dice.below(6) as i32, 1 - 2 * dice.below(2) as i32);
    let height = |cell: usize| {
        let along = if rows > columns { cell } else { cell % columns * rows + cell / columns };
        // On a short board there are fewer, so that no step is more than one.
        let length = rows.max(columns);
        let terrace = match if rows > columns { shape.columns_wrap } else { shape.rows_wrap } {
            // Where the board wraps, they go up and come down again.
            true => along.min(board.cells() - 1 - along) * length.min(12) / board.cells(),
            false => along * length.min(6) / board.cells(),
        };
        let level = lowest + direction * terrace as i32;
        level + (level + i32::from(board.colour(cell) != odd)).rem_euclid(2)
    };
    (0..board.cells()).map(height).collect()
}

/// Raises or lowers the land around each pin to a height with its remainder. `None` if that would
/// move an earlier pin.
fn through_pins(board: &Board, mut heights: Vec<i32>) -> Option<Vec<i32>> {
    // The pins so far allow each cell these heights, and the negatives of these.
    let mut ceilings = [vec![i32::MAX; board.cells()], vec![i32::MAX; board.cells()]];
    let clamped = |ceilings: &[Vec<i32>; 2], cell: usize, height: i32| {
        height.clamp(-ceilings[1][cell], ceilings[0][cell])
    };
    for (cell, number) in board.pins() {
        let near = clamped(&ceilings, cell, heights[cell]);
        let suits = |&height: &i32| {
            remainder(height) == number % 6 && clamped(&ceilings, cell, height) == height
        };
        let height = [0, 2, -2, 4, -4].map(|step| near + step).into_iter().find(suits)?;
        for (ceilings, height) in ceilings.iter_mut().zip([height, -height]) {
            let mut wave = VecDeque::from([(cell, height)]);
            while let Some((cell, height)) = wave.pop_front() {
                if height < ceilings[cell] {
                    ceilings[cell] = height;
                    wave.extend(board.around(cell).map(|next| (next, height + 1)));
                }
            }
        }
    }
    heights
        .iter_mut()
        .enumerate()
        .for_each(|(cell, height)| *height = clamped(&ceilings, cell, *height));
    Some(heights)
}

/// Turns peaks into pits and back, until no remainder has more cells than numbers.
fn balance(board: &Board, heights: &mut [i32], dice: &mut Dice, effort: &mut Effort) -> Option<()> {
    let mut spare = [0_i32; 6];
    board.numbers().for_each(|number| spare[number as usize % 6] += 1);
    heights.iter().for_each(|&height| spare[remainder(height) as usize] -= 1);
    // One move in so many cells may make things worse, which gets a small board out of a corner.
    let rarely = board.cells();
    while spare.iter().any(|&spare| spare < 0) {
        effort.spend(1).then_some(())?;
        let cell = dice.below(board.cells());
        let mut around = board.around(cell).map(|next| heights[next]);
        let level = around.next()?;
        if board.pinned[cell] != EMPTY || around.any(|height| height != level) {
            continue;
        }
        let height = 2 * level - heights[cell];
        let [from, to] = [heights[cell], height].map(|height| remainder(height) as usize);
        if spare[from] < 0 || spare[to] > 0 || dice.below(rarely) == 0 {
            heights[cell] = height;
            spare[from] += 1;
            spare[to] -= 1;
        }
    }
    Some(())
}
