//! One search node as 96 bytes.
//!
//! ```text
//! byte    0 ..= 80                  81 ..= 91              92
//!       | a byte per cell:        | a bit per cell:      | the cell to branch on |
//!       | may it hold 1, ..., 8?  | may it hold 9?       |                       |
//! ```

use crate::simd::Vector;
use crate::sudoku::Grid;

pub(super) type Record = [u8; 96];

pub(super) const NINES: usize = 81;
pub(super) const CHOICE: usize = 92;

/// Which bit of a record says that `cell` may hold `digit + 1`.
#[inline(always)]
pub(super) const fn bit(cell: usize, digit: usize) -> usize {
    if digit < 8 { 8 * cell + digit } else { 8 * NINES + cell }
}

const BYTE_OF_DIGIT: [u8; 16] = [0xff, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0];
const NINE_OF_DIGIT: [u8; 16] = [0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0, 0, 0, 0, 0, 0];
/// A decided cell's digit is the sum of these entries for its two nibbles. No bit at all is a 9.
const DIGIT_OF_LOW: [u8; 16] = [9, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0];
const DIGIT_OF_HIGH: [u8; 16] = [0, 252, 253, 0, 254, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0];

/// Where the `i`th of the vectors that cover the first 80 cells starts. The last may overlap.
#[inline(always)]
fn start<V: Vector>(i: usize) -> usize {
    (i * V::BYTES).min(80 - V::BYTES)
}

#[inline(always)]
pub(super) fn of_grid<V: Vector>(any: V, grid: &Grid) -> Record {
    let (mut record, last) = ([0; 96], usize::from(grid.0[80] & 15));
    let mut nines = u128::from(NINE_OF_DIGIT[last] & 1) << 80;
    for i in 0..80usize.div_ceil(V::BYTES) {
        let digits = any.load(&grid.0[start::<V>(i)..]);
        digits.look_up(BYTE_OF_DIGIT).store(&mut record[start::<V>(i)..]);
        nines |= u128::from(digits.look_up(NINE_OF_DIGIT).top_bits()) << start::<V>(i);
    }
    record[80..].copy_from_slice(&(nines << 8 | u128::from(BYTE_OF_DIGIT[last])).to_le_bytes());
    record
}

/// Writes the digits of a record in which every cell is decided.
#[inline(always)]
pub(super) fn to_solution<V: Vector>(any: V, record: &Record, solution: &mut Grid) {
    let nibble = any.splat(15);
    for i in 0..80usize.div_ceil(V::BYTES) {
        let bytes = any.load(&record[start::<V>(i)..]);
        let low = (bytes & nibble).look_up(DIGIT_OF_LOW);
        let high = (bytes.shift_right(4) & nibble).look_up(DIGIT_OF_HIGH);
        low.plus(high).store(&mut solution.0[start::<V>(i)..]);
    }
    solution.0[80] = record[80].trailing_zeros() as u8 + 1;
}

/// How many candidates each cell has.
#[inline(always)]
fn sizes(record: &Record) -> [u8; 81] {
    let mut sizes = [0; 81];
    for (cell, size) in sizes.iter_mut().enumerate() {
        *size = record[cell].count_ones() as u8 + (record[NINES + cell / 8] >> (cell % 8) & 1);
    }
    sizes
}

#[inline(always)]
pub(super) fn first_open_cell(record: &Record) -> Option<usize> {
    (0..81).find(|&cell| {
        let (eight, nine) = (record[cell], record[NINES + cell / 8] >> (cell % 8) & 1);
        eight & eight.wrapping_sub(1 - nine) != 0
    })
}

/// The first of the open cells with the fewest candidates.
#[inline(always)]
pub(super) fn tightest_cell(record: &Record) -> Option<usize> {
    let sizes = sizes(record);
    (2..=9).find_map(|size| memchr::memchr(size, &sizes))
}
