//! Random moves that take a grid to an equivalent one.
//!
//! What a seed gives is promised to users, so only the raw ChaCha stream comes from a library.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::sudoku::{Grid, Size};

/// For each row or column of the result, what it adds to the number of the source's cell.
type Lines = [u16; Size::MAX_SIDE];

/// An order of rows, of columns and of digits, with or without transposing.
pub(super) struct Disguise {
    side: usize,
    rows: Lines,
    columns: Lines,
    digits: [u8; 32],
}

impl Disguise {
    #[inline]
    pub fn of(&self, grid: &Grid) -> Grid {
        let mut copy = Grid::EMPTY;
        self.write_at(9, &grid.0, &mut copy.0);
        copy
    }

    /// Fills `copy`, which is as long as `cells`.
    #[inline]
    pub fn write(&self, cells: &[u8], copy: &mut [u8]) {
        match cells.try_into() {
            Ok(cells) => copy.copy_from_slice(&self.of(&Grid(cells)).0),
            Err(_) => self.write_at(self.side, cells, copy),
        }
    }

    #[inline(always)]
    fn write_at(&self, side: usize, cells: &[u8], copy: &mut [u8]) {
        for (line, row) in copy.chunks_exact_mut(side).zip(&self.rows) {
            for (cell, column) in line.iter_mut().zip(&self.columns) {
                *cell = self.digits[usize::from(cells[usize::from(row + column)] & 31)];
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
        // Two 32-bit words for each swap of rows, columns or digits, and one for transposing. The
        // number is fixed, so a worker can start at any disguise.
        let words_per_disguise = 6 * (size.side() as u128 - 1) + 1;
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        stream.set_word_pos(u128::from(first) * words_per_disguise);
        Self { stream, boxes: size.boxes().unwrap_or((1, size.side())) }
    }

    #[inline]
    pub fn draw(&mut self) -> Disguise {
        match self.boxes {
            (3, 3) => self.draw_at(3, 3),
            (high, wide) => self.draw_at(high, wide),
        }
    }

    /// Only a grid with square boxes is transposed, since any other would get other boxes.
    #[inline(always)]
    fn draw_at(&mut self, high: usize, wide: usize) -> Disguise {
        let side = high * wide;
        let (mut rows, mut columns) = (self.line_order(wide, high), self.line_order(high, wide));
        let is_transposed = self.stream.next_u32() & 1 == 1 && high == wide;
        let down = if is_transposed { &mut columns } else { &mut rows };
        down[..side].iter_mut().for_each(|line| *line *= side as u16);
        let mut digits = std::array::from_fn(|digit| digit as u8);
        self.permute(&mut digits[1..=side]);
        Disguise { side, rows, columns, digits }
    }

    /// Rows or columns, in an order that keeps each of the `bands` together.
    #[inline(always)]
    fn line_order(&mut self, bands: usize, lines_each: usize) -> Lines {
        let (mut order, mut lines): (Lines, Lines) =
            (std::array::from_fn(|band| band as u16), [0; _]);
        self.permute(&mut order[..bands]);
        for (lines, band) in lines.chunks_exact_mut(lines_each).zip(&order[..bands]) {
            (band * lines_each as u16..).zip(&mut *lines).for_each(|(line, place)| *place = line);
            self.permute(lines);
        }
        lines
    }

    /// Fisher and Yates's shuffle. Inlined at 9×9, its divisors are constants.
    #[inline(always)]
    pub fn permute<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.stream.next_u64() % (last as u64 + 1)) as usize);
        }
    }
}
