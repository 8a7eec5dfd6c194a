//! Random moves that take a grid to an equivalent one.
//!
//! What a seed gives is promised to users, so only the raw ChaCha stream comes from a library.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::sudoku::grid::Grid;

/// The 32-bit words that a disguise takes from the stream: two for each of 24 swaps, and one for
/// transposing. It is fixed, so a worker can start at any disguise.
const WORDS_PER_DISGUISE: u128 = 49;

/// An order of rows, of columns and of digits, with or without transposing.
pub(super) struct Disguise {
    /// For each row and column of the result, what it adds to the number of the source's cell.
    rows: [u8; 9],
    columns: [u8; 9],
    digits: [u8; 16],
}

impl Disguise {
    #[inline]
    pub fn of(&self, grid: &Grid) -> Grid {
        let mut disguised = Grid::EMPTY;
        for (cells, row) in disguised.0.as_chunks_mut::<9>().0.iter_mut().zip(self.rows) {
            for (cell, column) in cells.iter_mut().zip(self.columns) {
                *cell = self.digits[usize::from(grid.0[usize::from(row + column)] & 15)];
            }
        }
        disguised
    }
}

/// The endless row of disguises that a seed stands for.
pub(super) struct Disguises(ChaCha8Rng);

impl Disguises {
    /// The row from its disguise number `first`.
    pub fn new(seed: u64, first: u64) -> Self {
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        stream.set_word_pos(u128::from(first) * WORDS_PER_DISGUISE);
        Self(stream)
    }

    #[inline]
    pub fn draw(&mut self) -> Disguise {
        let (rows, columns) = (self.line_order(), self.line_order());
        let (down, across) = if self.0.next_u32() & 1 == 0 { (9, 1) } else { (1, 9) };
        let mut digits = std::array::from_fn(|digit| digit as u8);
        self.permute(&mut digits[1..=9]);
        let (rows, columns) = (rows.map(|row| row * down), columns.map(|column| column * across));
        Disguise { rows, columns, digits }
    }

    /// Nine rows or columns, in an order that keeps each three together.
    #[inline(always)]
    fn line_order(&mut self) -> [u8; 9] {
        let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        self.permute(&mut bands);
        bands.iter_mut().for_each(|band| self.permute(band));
        std::array::from_fn(|line| bands[line / 3][line % 3])
    }

    /// Fisher and Yates's shuffle. Inlined, its divisors are constants.
    #[inline(always)]
    pub fn permute<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.0.next_u64() % (last as u64 + 1)) as usize);
        }
    }
}
