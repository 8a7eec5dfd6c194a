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
//!
//! Without a pure band, the second row begins `4571` if some two columns trade their digits between
//! two lines. Nearly every grid has such a pair, and then only those orders are worked out.

use super::candidate::ORDERS;
use super::row::sort_tied;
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
        let (pairs, mut least) = (self.pairs(), u64::MAX);
        let mut offer = |pair: &Pair, columns| {
            let row = pair.second_row(columns);
            if row < least {
                least = row;
                starts.clear();
            }
            if row == least {
                starts.push(Start { lines: pair.lines, columns });
            }
        };
        if pairs.iter().any(Pair::is_pure) {
            for pair in pairs.iter().filter(|pair| pair.is_pure()) {
                pair.pure_orders().for_each(|columns| offer(pair, columns));
            }
            return;
        }
        for must_trade in [true, false] {
            // Gathered without a branch, since nothing predicts which ones trade.
            let (mut openings, mut count) = ([(0, [0; 3]); 256], 0_u8);
            for (index, pair) in (0_u8..).zip(&pairs) {
                for stack in [0, 3, 6].into_iter().flat_map(|left| pair.first_stacks(left)) {
                    openings[usize::from(count)] = (index, stack);
                    count += u8::from(!must_trade | (pair.up(pair.up(stack[0])) == stack[0]));
                }
            }
            for &(index, stack) in &openings[..usize::from(count)] {
                let pair = &pairs[usize::from(index)];
                offer(pair, pair.mixed_order(stack));
            }
            if count > 0 {
                return;
            }
        }
    }

    /// Every two lines of a band, in both orders.
    #[inline(always)]
    fn pairs(&self) -> [Pair; 36] {
        let mut pairs = [Pair { lines: [0; 2], above: [0; 16] }; 36];
        for (first, two) in (0..).zip(pairs.as_chunks_mut::<2>().0) {
            let mut column_of = [0; 16];
            (0..9).for_each(|column| column_of[at(self.line(first)[at(column)])] = column);
            for (step, pair) in (1..).zip(two) {
                let second = first / 3 * 3 + (first + step) % 3;
                pair.lines = [first, second];
                (0..9).for_each(|column| {
                    pair.above[column] = column_of[at(self.line(second)[column])]
                });
            }
        }
        pairs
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
        // A line's label in the first column, with the line below that.
        let key = |line: u8| {
            u64::from(labels[at(self.line(line)[at(start.columns[0])])]) << 8 | u64::from(line)
        };
        let [one, other] = [3, 6].map(|step| {
            let top = first / 9 * 9 + (first / 3 * 3 + step) % 9;
            sort_tied([top, top + 1, top + 2].map(key), 3)
        });
        let bands = if one[0] < other[0] { [one, other] } else { [other, one] };
        let bands = bands.map(|band| band.map(|key| key as u8));
        let lines = [[first, second, third_of(first, second)], bands[0], bands[1]];
        let mut form = Grid::EMPTY;
        for (cells, &line) in form.0.as_chunks_mut().0.iter_mut().zip(lines.as_flattened()) {
            *cells = self.cells(line, start, &labels);
        }
        form
    }
}

/// Two lines of a band, as the first two rows.
#[derive(Clone, Copy)]
struct Pair {
    lines: [u8; 2],
    /// For each column, where the first line has the digit that the second has there.
    above: Line,
}

impl Pair {
    #[inline(always)]
    fn up(&self, column: u8) -> u8 {
        self.above[at(column)]
    }

    /// Whether the digits of two columns of the second line come from one stack of the first.
    #[inline(always)]
    fn come_together(&self, one: u8, other: u8) -> bool {
        STACK[at(self.up(one))] == STACK[at(self.up(other))]
    }

    #[inline(always)]
    fn is_pure(&self) -> bool {
        self.come_together(0, 1) & self.come_together(0, 2)
    }

    /// The orders of the columns in which a pure band's second row begins `456789`.
    fn pure_orders(&self) -> impl Iterator<Item = [u8; 9]> {
        let stacks = [0, 3, 6]
            .into_iter()
            .flat_map(|left| ORDERS.map(|order| order.map(|place| left + place as u8)));
        stacks.map(|[a, b, c]| {
            let [d, e, f] = [a, b, c].map(|column| self.up(column));
            [a, b, c, d, e, f, self.up(d), self.up(e), self.up(f)]
        })
    }

    /// In any other band, the two orders of the stack from column `left` that put its stray last.
    #[inline(always)]
    fn first_stacks(&self, left: u8) -> [[u8; 3]; 2] {
        let stray = 2 * u8::from(self.come_together(left, left + 1))
            + u8::from(self.come_together(left, left + 2));
        let (one, other) = (left + u8::from(stray == 0), left + 2 - u8::from(stray == 2));
        [[one, other, left + stray], [other, one, left + stray]]
    }

    /// The best order of the columns that begins with one of those.
    #[inline(always)]
    fn mixed_order(&self, [a, b, c]: [u8; 3]) -> [u8; 9] {
        let (d, e, g) = (self.up(a), self.up(b), self.up(c));
        let h = self.up(std::hint::select_unpredictable(self.come_together(d, c), d, e));
        [a, b, c, d, e, third_of(d, e), g, h, third_of(g, h)]
    }

    #[inline(always)]
    fn second_row(&self, columns: [u8; 9]) -> u64 {
        let mut labels = [0; 16];
        (1..).zip(columns).for_each(|(label, column)| labels[at(column)] = label);
        packed(columns.map(|column| labels[at(self.up(column))]))
    }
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
