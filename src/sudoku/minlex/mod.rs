//! The minlex form of a grid: the smallest string, blanks lowest, over all 3,359,232 arrangements of
//! bands, stacks, rows, columns and transposition, with digits relabelled as they first appear.
//!
//! The form is built a row at a time. A *candidate* is a partial arrangement that gives the smallest
//! rows so far. Each is tried with each line that may come next, and only those that give the smallest
//! next row live on. Nothing is guessed, so nothing is undone. Four things keep the work small:
//!
//! - Columns and stacks that are blank so far are *tied*: one candidate stands for all their orders,
//!   until a clue tells them apart. Only digits that would read the same in either order split it.
//! - A *sketch* of a row, with one mark for every new digit, takes no branching and ranks rows as their
//!   labels would. Only the winners are worked out. If some line repeats a digit, sketches would
//!   mislead, and all rows are worked out.
//! - Of equal lines in a band, only the first is tried.
//! - In a very symmetric grid, candidates that would go on alike are merged.
//!
//! In a solution all 23,328 first rows read `123456789`, so it has a method of its own in [`solution`].
//! So have the [`small`] sizes.

mod candidate;
mod lines;
mod row;
mod small;
mod solution;

use std::collections::HashSet;

use super::{Grid, Size};
use candidate::{Candidate, Leaders};
use lines::GridLines;
use row::{Row, Ties};
use small::SmallForms;
use solution::{Solution, Start};

/// More candidates than this are merged. With a lower bound, merging would slow down ordinary grids;
/// with none, a grid such as 111111111222222222… would have over a million.
const CROWD: usize = 2048;

/// The minlex form of a grid, which stands for its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Form {
    pub size: Size,
    /// The cells, and blanks after them.
    pub padded: [u8; 81],
}

impl Form {
    pub fn cells(&self) -> &[u8] {
        &self.padded[..self.size.cells()]
    }
}

/// Finds minlex forms. It holds only buffers, so that a worker need not allocate for each grid.
#[derive(Default)]
pub(crate) struct Minlex {
    candidates: Vec<Candidate>,
    /// Each way to go on: its sketch, its candidate's index and its line.
    trials: Vec<(Row, u32, u8)>,
    leaders: Leaders,
    starts: Vec<Start>,
    /// For each small size that was met.
    small: Vec<SmallForms>,
}

impl Minlex {
    /// Whether grids of this size have forms: 4×4, 6×6 and 9×9.
    pub fn takes(size: Size) -> bool {
        matches!(size.side(), 4 | 6 | 9)
    }

    /// The form of the `cells` of a size that it [takes](Self::takes).
    pub fn form(&mut self, size: Size, cells: &[u8]) -> Form {
        if let Ok(cells) = cells.try_into() {
            return Form { size, padded: self.of(&Grid(cells)).0 };
        }
        let known = self.small.iter().position(|forms| forms.size == size).unwrap_or_else(|| {
            self.small.push(SmallForms::new(size));
            self.small.len() - 1
        });
        let mut padded = [0; 81];
        self.small[known].write(cells, &mut padded[..cells.len()]);
        Form { size, padded }
    }

    /// The minlex form of any grid, even one whose clues clash.
    fn of(&mut self, grid: &Grid) -> Grid {
        match Solution::new(grid) {
            Some(solution) => solution.form(&mut self.starts),
            None => self.row_by_row(grid),
        }
    }

    fn row_by_row(&mut self, grid: &Grid) -> Grid {
        let lines = GridLines::new(grid);
        let (mut rows, mut clues) = ([Row::BLANK; 9], Row::BLANK);
        self.candidates.clear();
        self.candidates.extend(Candidate::STARTS);
        for (at, row) in rows.iter_mut().enumerate() {
            *row = self.add_row(&lines, at % 3 == 0, Ties::under(clues));
            clues = clues.overlaid(*row);
        }
        let mut form = Grid::EMPTY;
        form.0.copy_from_slice(rows.map(Row::cells).as_flattened());
        form
    }

    /// The smallest next row. The candidates become those that give it.
    fn add_row(&mut self, lines: &GridLines, starts_band: bool, ties: Ties) -> Row {
        if self.candidates.len() > CROWD {
            let mut futures = HashSet::new();
            self.candidates.retain(|candidate| futures.insert(candidate.future(lines)));
        }
        let mut least = Row::ABOVE_ALL;
        self.trials.clear();
        for (index, candidate) in self.candidates.iter().enumerate() {
            for line in candidate.next_lines(lines, starts_band) {
                let sketch =
                    if lines.repeat { Row::ABOVE_ALL } else { candidate.sketch(lines, line, ties) };
                least = least.min(sketch);
                self.trials.push((sketch, index as u32, line));
            }
        }
        // No row is above its sketch, so the least is a bound that some row meets.
        self.leaders.reset(least);
        for &(_, index, line) in self.trials.iter().filter(|trial| trial.0 == least) {
            self.candidates[index as usize].extend(lines, line, ties, &mut self.leaders);
        }
        self.leaders.take(&mut self.candidates)
    }
}

#[cfg(test)]
mod tests;
