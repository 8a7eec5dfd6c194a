//! Random moves that take a grid to an equivalent one.
//!
//! What a seed gives is promised to users, so only the raw ChaCha stream comes from a library.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::sudoku::{Grid, Size};

/// For each row or column of the result, what it adds to the number of the source's cell.
type Offsets = [u16; Size::MAX_SIDE];

/// An order of rows, of columns and of digits, with or without transposing.
pub(super) struct Disguise {
    side: usize,
    rows: Offsets,
    columns: Offsets,
    digits: [u8; 32],
}

impl Disguise {
    #[inline]
    pub fn of(&self, grid: &Grid) -> Grid {
        let mut copy = Grid::EMPTY;
        self.write_nine(&grid.0, &mut copy.0);
        copy
    }

    /// Fills `copy`, which is as long as `cells`.
    #[inline]
    pub fn write(&self, cells: &[u8], copy: &mut [u8]) {
        if let (Ok(cells), Ok(copy)) = (cells.try_into(), (&mut *copy).try_into()) {
            return self.write_nine(cells, copy);
        }
        for (line, row) in copy.chunks_exact_mut(self.side).zip(&self.rows) {
            for (cell, column) in line.iter_mut().zip(&self.columns) {
                *cell = self.digits[usize::from(cells[usize::from(row + column)] & 31)];
            }
        }
    }

    /// With room for any two offsets, no index needs a check.
    fn write_nine(&self, cells: &[u8; 81], copy: &mut [u8; 81]) {
        let mut values = [0; 256];
        values[..81].copy_from_slice(cells);
        let columns: [_; 9] = std::array::from_fn(|at| usize::from(self.columns[at] & 127));
        for (line, row) in copy.as_chunks_mut::<9>().0.iter_mut().zip(&self.rows) {
            let values = &values[usize::from(row & 127)..][..128];
            for (cell, column) in line.iter_mut().zip(columns) {
                *cell = self.digits[usize::from(values[column] & 31)];
            }
        }
    }
}

/// The endless row of disguises that a seed stands for at one size.
pub(super) struct Disguises {
    stream: ChaCha8Rng,
    /// The rows and the columns of a box.
    boxes: (usize, usize),
}

impl Disguises {
    /// The row from its disguise number `first`. `size` must have boxes.
    pub fn new(seed: u64, size: Size, first: u64) -> Self {
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        stream.set_word_pos(u128::from(first) * words_per_disguise(size.side()) as u128);
        Self { stream, boxes: size.boxes().expect("a classic size has boxes") }
    }

    #[inline]
    pub fn draw(&mut self) -> Disguise {
        match self.boxes {
            (3, 3) => self.draw_at(3, 3, &mut [0; 4 * words_per_disguise(9)]),
            (high, wide) => {
                self.draw_at(high, wide, &mut [0; 4 * words_per_disguise(Size::MAX_SIDE)])
            }
        }
    }

    /// Only a grid with square boxes is transposed, since any other would get other boxes.
    #[inline(always)]
    fn draw_at(&mut self, high: usize, wide: usize, words: &mut [u8]) -> Disguise {
        let side = high * wide;
        let words = &mut words[..4 * words_per_disguise(side)];
        self.stream.fill_bytes(words);
        let (for_lines, rest) = words.split_at(16 * (side - 1));
        let (for_rows, for_columns) = for_lines.as_chunks().0.split_at(side - 1);
        let (down, across) = if rest[0] & 1 == 1 && high == wide { (1, side) } else { (side, 1) };
        let mut digits = std::array::from_fn(|digit| digit as u8);
        permute(&mut digits[1..=side], rest[4..].as_chunks().0);
        Disguise {
            side,
            rows: line_order(wide, high, down, for_rows),
            columns: line_order(high, wide, across, for_columns),
            digits,
        }
    }

    /// Puts `items` in a random order.
    pub fn permute<T>(&mut self, items: &mut [T]) {
        let mut draws = vec![[0; 8]; items.len().saturating_sub(1)];
        self.stream.fill_bytes(draws.as_flattened_mut());
        permute(items, &draws);
    }
}

/// The 32-bit words that a disguise takes from the stream: two for each swap of rows, columns or
/// digits, and one for transposing. The number is fixed, so a worker can start at any disguise.
const fn words_per_disguise(side: usize) -> usize {
    6 * (side - 1) + 1
}

/// Rows or columns that are `step` cells apart, in an order that keeps each of the `bands` together.
#[inline(always)]
fn line_order(bands: usize, lines_each: usize, step: usize, draws: &[[u8; 8]]) -> Offsets {
    let in_order: [u8; 12] = std::array::from_fn(|at| at as u8);
    let (mut of_bands, mut lines) = (in_order, [0; Size::MAX_SIDE]);
    permute(&mut of_bands[..bands], draws);
    for band in 0..bands {
        let mut of_lines = in_order;
        permute(&mut of_lines[..lines_each], &draws[bands - 1 + band * (lines_each - 1)..]);
        for at in 0..lines_each {
            let line = usize::from(of_bands[band]) * lines_each + usize::from(of_lines[at]);
            lines[band * lines_each + at] = (line * step) as u16;
        }
    }
    lines
}

/// Fisher and Yates's shuffle. Inlined at 9×9, its divisors are constants.
#[inline(always)]
fn permute<T>(items: &mut [T], draws: &[[u8; 8]]) {
    for (nth, last) in (1..items.len()).rev().enumerate() {
        items.swap(last, (u64::from_le_bytes(draws[nth]) % (last as u64 + 1)) as usize);
    }
}
