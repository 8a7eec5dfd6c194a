//! The form of a solution: a full grid in which no row, column or box repeats a digit.
//!
//! The first row reads `123456789` in any order of the columns, so a digit's label is the place of the
//! column that has it in the first row. The second row is smallest if each digit that it meets takes
//! the first place open to it. In a solution, the order of the first stack then fixes all the others:
//!
//! ```text
//! a pure band      123 456 789        any other      123 456 789
//!                  456 789 ...                       457 ... ...
//! ```
//!
//! In a pure band, each three of the second row holds the digits of one stack. In any other, it has
//! two from one stack and a stray one, which must come last. That leaves 18 or 6 orders for each pair
//! of lines, of 1,296. The first column alone then orders the other rows.

use super::candidate::ORDERS;
use crate::sudoku::Grid;

/// Padded, so that any four bits may index it.
type Line = [u8; 16];

/// Two lines of a band as the first rows, and the grid's column at each place.
#[derive(Clone, Copy)]
pub(super) struct Start {
    lines: [u8; 2],
    columns: [u8; 9],
}

/// Lines 0 to 8 are the rows, and 9 to 17 the columns.
pub(super) struct Solution {
    lines: [Line; 18],
}

impl Solution {
    pub fn new(grid: &Grid) -> Option<Self> {
        if grid.0.contains(&0) {
            return None;
        }
        let (mut lines, mut units) = ([[0; 16]; 18], [[0_u16; 9]; 3]);
        for (row, digits) in grid.0.as_chunks::<9>().0.iter().enumerate() {
            lines[row][..9].copy_from_slice(digits);
            for (column, &digit) in digits.iter().enumerate() {
                lines[9 + column][row] = digit;
                units[0][row] |= 1 << digit;
                units[1][column] |= 1 << digit;
                units[2][row / 3 * 3 + column / 3] |= 1 << digit;
            }
        }
        (units == [[0b11_1111_1110; 9]; 3]).then_some(Self { lines })
    }

    /// `starts` is a buffer.
    pub fn form(&self, starts: &mut Vec<Start>) -> Grid {
        self.find_best_starts(starts);
        let third_rows = starts.iter().map(|start| {
            let [first, second] = start.lines;
            self.row(third_of(first, second), start, &self.labels(start))
        });
        let (mut least, mut form) = (u64::MAX, Grid([9; 81]));
        for (third_row, start) in third_rows.zip(starts.iter()) {
            if third_row <= least {
                (least, form) = (third_row, form.min(self.finish(start)));
            }
        }
        form
    }

    /// Leaves in `starts` all that give the smallest second row.
    fn find_best_starts(&self, starts: &mut Vec<Start>) {
        let mut least = u64::MAX;
        for first in 0..18 {
            let mut column_of = [0; 16];
            (0..9).for_each(|column| column_of[at(self.line(first)[at(column)])] = column);
            for second in [1, 2].map(|step| first / 3 * 3 + (first + step) % 3) {
                let mut above = [0; 16];
                (0..9).for_each(|column| above[column] = column_of[at(self.line(second)[column])]);
                each_order(&above, least, |columns| {
                    let row = second_row(&above, columns);
                    if row < least {
                        least = row;
                        starts.clear();
                    }
                    if row == least {
                        starts.push(Start { lines: [first, second], columns });
                    }
                });
            }
        }
    }

    #[inline(always)]
    fn line(&self, line: u8) -> &Line {
        &self.lines[usize::from(line)]
    }

    /// By digit.
    #[inline(always)]
    fn labels(&self, start: &Start) -> Line {
        let (first, mut labels) = (self.line(start.lines[0]), [0; 16]);
        (1..).zip(start.columns).for_each(|(label, column)| labels[at(first[at(column)])] = label);
        labels
    }

    #[inline(always)]
    fn cells(&self, line: u8, start: &Start, labels: &Line) -> [u8; 9] {
        let line = self.line(line);
        start.columns.map(|column| labels[at(line[at(column)])])
    }

    #[inline(always)]
    fn row(&self, line: u8, start: &Start, labels: &Line) -> u64 {
        packed(self.cells(line, start, labels))
    }

    /// The smallest grid that begins so.
    fn finish(&self, start: &Start) -> Grid {
        let ([first, second], labels) = (start.lines, self.labels(start));
        let lead = |line: &u8| labels[at(self.line(*line)[at(start.columns[0])])];
        let mut bands = [3, 6].map(|step| {
            let top = first / 9 * 9 + (first / 3 * 3 + step) % 9;
            let mut band = [top, top + 1, top + 2];
            band.sort_unstable_by_key(lead);
            band
        });
        bands.sort_unstable_by_key(|band| lead(&band[0]));
        let lines = [[first, second, third_of(first, second)], bands[0], bands[1]];
        let mut form = Grid::EMPTY;
        for (cells, &line) in form.0.as_chunks_mut().0.iter_mut().zip(lines.as_flattened()) {
            *cells = self.cells(line, start, &labels);
        }
        form
    }
}

/// Gives `take` each order of the columns that may give a second row of at most `bound`. `above` has,
/// for each column, where the first line has the digit that the second has there.
#[inline(always)]
fn each_order(above: &Line, bound: u64, mut take: impl FnMut([u8; 9])) {
    let up = |column: u8| above[at(column)];
    let share_a_stack = |a: u8, b: u8| STACK[at(a)] == STACK[at(b)];
    for left in [0, 3, 6] {
        let stray =
            match (share_a_stack(up(left), up(left + 1)), share_a_stack(up(left), up(left + 2))) {
                (true, true) => {
                    for order in ORDERS {
                        let [a, b, c] = order.map(|place| left + place as u8);
                        take([a, b, c, up(a), up(b), up(c), up(up(a)), up(up(b)), up(up(c))]);
                    }
                    continue;
                }
                (true, false) => 2,
                (false, true) => 1,
                (false, false) => 0,
            };
        let (c, one, other) =
            (left + stray, left + u8::from(stray == 0), left + 2 - u8::from(stray == 2));
        for (a, b) in [(one, other), (other, one)] {
            let (d, e, g) = (up(a), up(b), up(c));
            // Nearly every grid has a second row that begins 4571, which rules out most orders.
            if bound >> 20 < 0x4571 + u64::from(up(d) != a) {
                continue;
            }
            let f = third_of(d, e);
            let h = if share_a_stack(up(d), g) { up(d) } else { up(e) };
            take([a, b, c, d, e, f, g, h, third_of(g, h)]);
        }
    }
}

#[inline(always)]
fn second_row(above: &Line, columns: [u8; 9]) -> u64 {
    let mut labels = [0; 16];
    (1..).zip(columns).for_each(|(label, column)| labels[at(column)] = label);
    packed(columns.map(|column| labels[at(above[at(column)])]))
}

/// By column.
const STACK: Line = [0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0];

/// The remaining line of the band or stack that has these two.
#[inline(always)]
fn third_of(one: u8, other: u8) -> u8 {
    one / 3 * 9 + 3 - one - other
}

/// Four bits for each cell, so that rows compare as their strings do.
#[inline(always)]
fn packed(cells: [u8; 9]) -> u64 {
    cells.into_iter().fold(0, |row, cell| row << 4 | u64::from(cell))
}

#[inline(always)]
fn at(four_bits: u8) -> usize {
    usize::from(four_bits & 15)
}
