//! Draws a full grid, each of the 6.67 × 10²¹ exactly as likely.
//!
//! A box is two splits of the digits into threes, by row and by column, which must cross in single
//! digits. The boxes are drawn in turn, each from a number of options that does not depend on the
//! earlier ones, or else the trial fails and starts again from nothing:
//!
//! ```text
//! | fixed   | 56×216       | 216    |
//! | 56×216  | 56×8 or none | 8 or 0 |
//! | 216     | 8 or 0       | 1 or 0 |
//! ```
//!
//! So every grid has the same chance in a trial, and one trial in eleven ends in a grid. The digits
//! are then relabelled at random.

use crate::dice::Dice;
use crate::sudoku::Grid;
use crate::sudoku::search::candidates::{ALL_DIGITS, digit_of};

/// The digits of a box's three rows, or of its three columns.
type Split = [u16; 3];

const FIRST_ROWS: Split = [0o007, 0o070, 0o700];
const FIRST_COLUMNS: Split = [0o111, 0o222, 0o444];
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

pub(super) fn draw(dice: &mut Dice) -> Grid {
    let boxes = loop {
        if let Some(boxes) = trial(dice) {
            break boxes;
        }
    };
    let mut labels = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    dice.shuffle(&mut labels[1..]);
    Grid(std::array::from_fn(|cell| {
        let (row, column) = (cell / 9, cell % 9);
        let (rows, columns) = boxes[row / 3 * 3 + column / 3];
        labels[usize::from(digit_of(rows[row % 3] & columns[column % 3]))]
    }))
}

/// The rows and columns of the nine boxes, which are numbered from 1 as they are read.
fn trial(dice: &mut Dice) -> Option<[(Split, Split); 9]> {
    let [rows2, rows3] = continue_lines(FIRST_ROWS, dice);
    let [columns4, columns7] = continue_lines(FIRST_COLUMNS, dice);
    let (columns2, rows4) = (cross(rows2, dice), cross(columns4, dice));
    let [rows5, rows6] = continue_lines(rows4, dice);
    let columns5 = cross_avoiding(rows5, columns2, dice)?;
    let columns3 = cross(rows3, dice);
    let columns6 = cross_avoiding(rows6, columns3, dice)?;
    let (rows7, columns8) = (cross(columns7, dice), left_by(columns2, columns5));
    let rows8 = cross_avoiding(columns8, rows7, dice)?;
    let (rows9, columns9) = (left_by(rows7, rows8), left_by(columns3, columns6));
    rows9.iter().all(|row| columns9.iter().all(|column| row & column != 0)).then_some([
        (FIRST_ROWS, FIRST_COLUMNS),
        (rows2, columns2),
        (rows3, columns3),
        (rows4, columns4),
        (rows5, columns5),
        (rows6, columns6),
        (rows7, columns7),
        (rows8, columns8),
        (rows9, columns9),
    ])
}

#[inline]
fn members(three: u16) -> [u16; 3] {
    let two = three & (three - 1);
    let one = two & (two - 1);
    [three ^ two, two ^ one, one]
}

/// What two boxes of a band or stack leave for the third.
#[inline]
fn left_by(a: Split, b: Split) -> Split {
    [0, 1, 2].map(|line| ALL_DIGITS ^ a[line] ^ b[line])
}

/// One of the 56 ways in which a box's lines can go on through the other two boxes.
#[inline]
fn continue_lines(first: Split, dice: &mut Dice) -> [Split; 2] {
    // In one of the two, each line holds the digits of the next, but for at most one of the third.
    let way = dice.below(56);
    let sent = match way / 2 {
        27 => [0; 3],
        picks => [(0, 1), (1, 3), (2, 9)].map(|(line, by)| members(first[line])[picks / by % 3]),
    };
    let one = [(2, 1), (0, 2), (1, 0)].map(|(from, to)| sent[from] | (first[to] ^ sent[to]));
    let other = left_by(first, one);
    if way.is_multiple_of(2) { [one, other] } else { [other, one] }
}

/// One of the 216 splits that cross `lines`.
#[inline]
fn cross(lines: Split, dice: &mut Dice) -> Split {
    let (mut crossing, way) = ([0; 3], dice.below(216));
    for (line, order) in lines.into_iter().zip([way % 6, way / 6 % 6, way / 36]) {
        let digits = members(line);
        crossing = [0, 1, 2].map(|k| crossing[k] | digits[ORDERS[order][k]]);
    }
    crossing
}

/// One of the splits that cross `lines` and share no digit with `taken`, line for line. Three
/// digits that are each barred from one place have two orders, or none if it is the same place.
#[inline]
fn cross_avoiding(lines: Split, taken: Split, dice: &mut Dice) -> Option<Split> {
    let (mut crossing, way) = ([0; 3], dice.below(8));
    for (bit, line) in lines.into_iter().enumerate() {
        let digits = members(line);
        let fits =
            |order: [usize; 3]| (0..3).fold(0, |met, k| met | (digits[order[k]] & taken[k])) == 0;
        let fitting = (0..6).fold(0u8, |set, order| set | u8::from(fits(ORDERS[order])) << order);
        let chosen = fitting & fitting.checked_sub((way >> bit & 1) as u8)?;
        let order = ORDERS.get(chosen.trailing_zeros() as usize)?;
        crossing = [0, 1, 2].map(|k| crossing[k] | digits[order[k]]);
    }
    Some(crossing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sudoku::units::clash_in;

    #[test]
    fn every_draw_is_a_solution() {
        for stream in 0..2000 {
            let grid = draw(&mut Dice::new(1, stream));
            assert_eq!((grid.clues(), clash_in(&grid)), (81, None), "{grid}");
        }
    }

    /// If each grid is one outcome of a trial, the share that succeed tells how many grids there are.
    /// Felgenhauer and Jarvis counted 6,670,903,752,021,072,936,960.
    #[test]
    fn the_share_of_trials_that_succeed_gives_the_number_of_grids() {
        const TRIALS: usize = 1_000_000;
        let mut dice = Dice::new(2, 0);
        let grids = (0..TRIALS).filter_map(|_| trial(&mut dice)).count();
        let outcomes = 362_880.0 * 56f64.powi(3) * 216f64.powi(4) * 8f64.powi(3);
        let estimate = outcomes * grids as f64 / TRIALS as f64;
        assert!((estimate / 6.670_903_752e21 - 1.0).abs() < 0.01, "{estimate:e}");
    }
}
