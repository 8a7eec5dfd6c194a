//! Clues of classic 9×9 puzzles, with bit sets that spare the lanes the easy questions.

use super::{Clues, Orbit, Removal, remove_clues};
use crate::sudoku::Grid;
use crate::sudoku::search::candidates::ALL_DIGITS;
use crate::sudoku::search::{Searcher, Solutions};
use crate::sudoku::units::{UNITS, units_of};
use crate::{Cancel, Result};

/// The cells of each unit, a bit per cell.
const UNIT_CELLS: [u128; 27] = {
    let (mut sets, mut i) = ([0; 27], 0);
    while i < 27 * 9 {
        sets[i / 9] |= 1 << UNITS[i / 9][i % 9];
        i += 1;
    }
    sets
};

/// For each cell, its three units, and all their cells.
const SURROUNDINGS: [([usize; 3], u128); 81] = {
    let (mut all, mut cell) = ([([0; 3], 0); 81], 0);
    while cell < 81 {
        let [row, column, block] = units_of(cell);
        all[cell] = (units_of(cell), UNIT_CELLS[row] | UNIT_CELLS[column] | UNIT_CELLS[block]);
        cell += 1;
    }
    all
};

fn each_cell(mut cells: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(cell)
    })
}

pub(crate) struct GridClues {
    /// The puzzle at the start.
    pub original: Grid,
    /// The puzzle now.
    pub puzzle: Grid,
    filled: u128,
    /// By digit less one, its clues.
    places: [u128; 9],
    /// By unit, the digits of its clues.
    digits: [u16; 27],
}

impl GridClues {
    pub fn new(original: Grid) -> Self {
        let mut clues =
            Self { original, puzzle: Grid::EMPTY, filled: 0, places: [0; 9], digits: [0; 27] };
        (0..81).filter(|&cell| original.0[cell] != 0).for_each(|cell| clues.toggle(cell));
        clues
    }
}

impl Clues for GridClues {
    #[inline]
    fn has(&self, cell: usize) -> bool {
        self.puzzle.0[cell] != 0
    }

    #[inline]
    fn toggle(&mut self, cell: usize) {
        let digit = self.original.0[cell];
        self.puzzle.0[cell] ^= digit;
        self.filled ^= 1 << cell;
        self.places[usize::from(digit - 1)] ^= 1 << cell;
        for unit in SURROUNDINGS[cell].0 {
            self.digits[unit] ^= 1 << (digit - 1);
        }
    }

    /// It is a naked or a hidden single.
    fn is_evident(&self, cell: usize) -> bool {
        let (units, digit) = (SURROUNDINGS[cell].0, self.original.0[cell] - 1);
        if units.iter().fold(1 << digit, |seen, &unit| seen | self.digits[unit]) == ALL_DIGITS {
            return true;
        }
        let barred = each_cell(self.places[usize::from(digit)])
            .fold(self.filled, |barred, clue| barred | SURROUNDINGS[clue].1);
        units.iter().any(|&unit| UNIT_CELLS[unit] & !barred == 1 << cell)
    }
}

impl Removal<GridClues> {
    /// Removes from each puzzle the clues that can go.
    pub fn finish_all(
        removals: &mut [Self],
        orbits: &[Orbit],
        searcher: &mut Searcher,
        cancel: &Cancel,
    ) -> Result<()> {
        let (mut questions, mut found) = (Vec::new(), Solutions::default());
        remove_clues(removals, orbits, |asking, is_needed| {
            questions.clear();
            questions.extend(asking.iter().map(|removal| removal.clues.puzzle));
            searcher.count(&questions, 2, &mut found, cancel)?;
            is_needed.extend(found.counts.iter().map(|&count| count > 1));
            Ok(())
        })
    }
}
