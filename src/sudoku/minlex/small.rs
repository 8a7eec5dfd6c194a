//! The forms of 4×4 and 6×6 grids, which have only 128 and 3,456 arrangements.
//!
//! Each order of the columns is tried. Its rows are chosen one after another, and a choice is left as
//! soon as it reads higher than the best form so far. Only a grid with square boxes is transposed,
//! since any other would get boxes of another shape.

use crate::bits::bits;
use crate::sudoku::Size;

const MAX_SIDE: usize = 6;

/// Finds the forms of one size.
pub(super) struct SmallForms {
    pub size: Size,
    /// The rows of a band.
    band: usize,
    column_orders: Vec<[u8; MAX_SIDE]>,
}

/// By digit, its label or 0.
#[derive(Clone, Copy, Default)]
struct Labels {
    of: [u8; 8],
    given: u8,
}

impl SmallForms {
    pub fn new(size: Size) -> Self {
        let (band, stack) = size.boxes().expect("4×4 and 6×6 have boxes");
        let mut orders = vec![([0; MAX_SIDE], 0)];
        for place in 0..size.side() {
            let longer = orders.iter().flat_map(|&(order, used)| {
                next_lines(used, size.side(), stack).map(move |column| {
                    let mut order = order;
                    order[place] = column as u8;
                    (order, used | 1 << column)
                })
            });
            orders = longer.collect();
        }
        Self { size, band, column_orders: orders.into_iter().map(|(order, _)| order).collect() }
    }

    pub fn write(&self, cells: &[u8], form: &mut [u8]) {
        let side = self.size.side();
        let steps = [(side, 1), (1, side)];
        let mut search =
            Search { side, band: self.band, rows: Default::default(), best: [u32::MAX; MAX_SIDE] };
        for (down, across) in &steps[..if self.band * self.band == side { 2 } else { 1 }] {
            for order in &self.column_orders {
                for (row, digits) in search.rows[..side].iter_mut().enumerate() {
                    *digits = order.map(|column| cells[row * down + usize::from(column) * across]);
                }
                search.add_row(0, 0, Labels::default());
            }
        }
        for (cells, row) in form.chunks_mut(side).zip(search.best) {
            (0..)
                .zip(cells.iter_mut().rev())
                .for_each(|(at, cell)| *cell = (row >> (4 * at) & 15) as u8);
        }
    }
}

struct Search {
    side: usize,
    band: usize,
    /// In the order of columns that is being tried.
    rows: [[u8; MAX_SIDE]; MAX_SIDE],
    /// The rows of the smallest form so far, four bits to a cell.
    best: [u32; MAX_SIDE],
}

impl Search {
    /// The `used` rows, a bit each, read as the best ones before `place` do.
    fn add_row(&mut self, place: usize, used: u32, labels: Labels) {
        for line in next_lines(used, self.side, self.band) {
            let (mut labels, mut row) = (labels, 0);
            for &digit in &self.rows[line][..self.side] {
                let label = &mut labels.of[usize::from(digit & 7)];
                if digit != 0 && *label == 0 {
                    labels.given += 1;
                    *label = labels.given;
                }
                row = row << 4 | u32::from(*label);
            }
            if row < self.best[place] {
                self.best[place..].fill(u32::MAX);
                self.best[place] = row;
            }
            if row == self.best[place] && place + 1 < self.side {
                self.add_row(place + 1, used | 1 << line, labels);
            }
        }
    }
}

/// The lines that may follow the `used` ones, if each `group` of lines is to stay together.
fn next_lines(used: u32, side: usize, group: usize) -> impl Iterator<Item = usize> {
    let mut groups = (0..side).step_by(group).map(|first| ((1 << group) - 1) << first);
    let begun = groups.find(|&lines: &u32| used & lines != 0 && used & lines != lines);
    bits(begun.unwrap_or((1 << side) - 1) & !used)
}
