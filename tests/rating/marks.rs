//! Pencil marks as a player keeps them, with no help from the library.

use gridmill::sudoku::{Grid, Puzzle, Rules, Size, Step};

/// A row, a column and a digit, each from 1.
pub type Mark = [u8; 3];

#[derive(Clone, PartialEq)]
pub struct Marks(pub Vec<Mark>);

/// The numbers of a mark's row, column and box.
pub fn units([row, column, _]: Mark) -> [u8; 3] {
    [row, column, (row - 1) / 3 * 3 + (column - 1) / 3 + 1]
}

/// Whether two marks cannot both be true.
pub fn clash(a: Mark, b: Mark) -> bool {
    let share_a_unit = units(a).iter().zip(units(b)).any(|(own, other)| *own == other);
    a != b && (a[..2] == b[..2] || a[2] == b[2] && share_a_unit)
}

pub fn filled(grid: &Grid) -> impl Iterator<Item = Mark> {
    let marks = (0..81).zip(*grid.cells()).map(|(cell, digit)| [cell / 9 + 1, cell % 9 + 1, digit]);
    marks.filter(|mark| mark[2] != 0)
}

impl Marks {
    pub fn of(grid: &Grid) -> Self {
        let all = (0..729_u16).map(|at| [at / 81, at / 9 % 9, at % 9].map(|index| index as u8 + 1));
        let mut marks = Self(all.collect());
        filled(grid).for_each(|clue| marks.place(clue));
        marks
    }

    pub fn place(&mut self, placed: Mark) {
        assert!(self.0.contains(&placed), "{placed:?} cannot be placed");
        self.0.retain(|&mark| !clash(mark, placed));
    }

    pub fn apply(&mut self, step: &Step) {
        assert!(step.place().len() + step.remove().len() > 0, "{step}");
        assert!(step.remove().iter().all(|mark| self.0.contains(mark)), "{step}");
        self.0.retain(|mark| !step.remove().contains(mark));
        step.place().iter().for_each(|&mark| self.place(mark));
    }

    pub fn to_puzzle(&self) -> Puzzle {
        let mut masks = vec![0; 81];
        for &[row, column, digit] in &self.0 {
            masks[usize::from(9 * row + column - 10)] |= 1 << (digit - 1);
        }
        Puzzle::from_marks(Size::NINE, Rules::new(), masks).unwrap()
    }
}
