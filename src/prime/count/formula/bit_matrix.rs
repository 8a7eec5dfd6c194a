//! Products of sparse matrices of zeros and ones, as sums of rows.
//!
//! A row is cut into *lines* of 512 bits, which are added up in binary, a vector for each digit. In
//! this layout the digits turn into one word for each column without a shuffle:
//!
//! ```text
//! bit      31  ...   2   1   0
//! word 0  496  ...  32  16   0     the column that stands there
//! word 1  497  ...  33  17   1
//! ...
//! word 15 511  ...  47  31  15
//! ```

use std::ops::Range;

use crate::simd::{MOST_WORDS, Numbers};

/// The words of a line: one cache line.
pub(super) const LINE: usize = MOST_WORDS;
/// The columns in them.
pub(super) const TILE: usize = 32 * LINE;
/// The binary digits of a sum, and the lines that are added at a time.
const DIGITS: usize = 16;
pub(super) const GROUP: usize = 16;
/// The rows of a product that are made together, a tile at a time so that it stays in the second
/// cache. More would crowd it out with their sums.
const BLOCK: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Line(pub [i32; LINE]);

/// A line in vectors. Narrower ones fill more of it.
type Parts<V> = [V; LINE / 4];

/// The sums, by column, of the `lines` of these `rows`, which fill whole groups. A row past the last
/// line gives that line, so `u16::MAX` can fill a group.
#[inline(always)]
pub(super) fn sum_lines<V: Numbers>(zero: V, lines: &[Line], rows: &[u16], sums: &mut [i32; TILE]) {
    let (mut low, mut high) = ([[zero; _]; 4], [[zero; _]; DIGITS - 4]);
    let groups = rows.as_chunks::<GROUP>().0;
    let used = (usize::BITS - groups.len().leading_zeros()) as usize;
    assert!(!lines.is_empty());
    for rows in groups {
        // A tree of full adders makes one carry of sixteen lines (Harley and Seal).
        let fours = [add_four(&mut low, lines, &rows[0..]), add_four(&mut low, lines, &rows[4..])];
        let eight = add(&mut low[2], fours);
        let fours = [add_four(&mut low, lines, &rows[8..]), add_four(&mut low, lines, &rows[12..])];
        let eights = [eight, add(&mut low[2], fours)];
        let mut carry = add(&mut low[3], eights);
        for digit in &mut high[..used] {
            carry = add(digit, [carry, [zero; _]]);
        }
    }
    for part in 0..LINE / V::WORDS {
        let digits = &mut [zero; DIGITS];
        for (digit, parts) in digits.iter_mut().zip(low.iter().chain(&high)) {
            *digit = parts[part];
        }
        swap_blocks::<V, 8>(digits, 0x00ff_00ff);
        swap_blocks::<V, 4>(digits, 0x0f0f_0f0f);
        swap_blocks::<V, 2>(digits, 0x3333_3333);
        swap_blocks::<V, 1>(digits, 0x5555_5555);
        for (bit, &both) in digits.iter().enumerate() {
            let (at, low) = (bit * LINE + part * V::WORDS, zero.splat_word(0xffff));
            (both & low).store_words(&mut sums[at..]);
            (both.shift_right(16) & low).store_words(&mut sums[at + TILE / 2..]);
        }
    }
}

/// Adds the lines of the first four `rows` to the two lowest `digits`, and gives the carry.
#[inline(always)]
fn add_four<V: Numbers>(digits: &mut [Parts<V>; 4], lines: &[Line], rows: &[u16]) -> Parts<V> {
    let mut twos = [digits[0]; 2];
    for pair in 0..2 {
        let mut ones = [digits[0]; 2];
        for nth in 0..2 {
            let line = &lines[usize::from(rows[2 * pair + nth]).min(lines.len() - 1)].0;
            for part in 0..LINE / V::WORDS {
                ones[nth][part] = digits[0][0].load_words(&line[part * V::WORDS..]);
            }
        }
        twos[pair] = add(&mut digits[0], ones);
    }
    add(&mut digits[1], twos)
}

/// Adds two lines to `digit`, and gives the carry.
#[inline(always)]
fn add<V: Numbers>(digit: &mut Parts<V>, [mut a, b]: [Parts<V>; 2]) -> Parts<V> {
    for part in 0..LINE / V::WORDS {
        let odd = a[part] ^ b[part];
        a[part] = (a[part] & b[part]) | (odd & digit[part]);
        digit[part] = odd ^ digit[part];
    }
    a
}

/// One of the four rounds that transpose 16 × 16 bits in each short. `low` has the lower blocks.
#[inline(always)]
fn swap_blocks<V: Numbers, const SIZE: usize>(rows: &mut [V; DIGITS], low: i32) {
    for pair in 0..DIGITS / 2 {
        let at = pair / SIZE * 2 * SIZE + pair % SIZE;
        let (upper, lower) = (rows[at], rows[at + SIZE]);
        let differing = (upper.shift_right(SIZE as u32) ^ lower) & upper.splat_word(low);
        rows[at] = upper ^ differing.shift_left(SIZE as u32);
        rows[at + SIZE] = lower ^ differing;
    }
}

/// A matrix of zeros and ones.
pub(super) struct BitMatrix {
    rows: usize,
    /// The first line of every row and a line of zeros, then the second ones, and so on.
    lines: Vec<Line>,
}

impl BitMatrix {
    /// Has the entry of `table` at the sum of a row's and a column's number. Both rise.
    #[inline(always)]
    pub fn of_sums(table: &[u8], rows: &[u16], columns: &[u16]) -> Self {
        let lines = vec![Line::default(); (rows.len() + 1) * columns.len().div_ceil(TILE)];
        let mut matrix = Self { rows: rows.len(), lines };
        let (Some(&least), Some(&most)) = (rows.first(), rows.last()) else { return matrix };
        // Eight columns are made for every number that a row might have, which vectors do quickly.
        let mut bytes = vec![0_u8; usize::from(most - least) + 1];
        for first in (0..columns.len()).filter(|column| column % (8 * LINE) < LINE) {
            bytes.fill(0);
            for &column in columns[first..].iter().step_by(LINE).take(8).rev() {
                for (byte, &entry) in bytes.iter_mut().zip(&table[usize::from(least + column)..]) {
                    *byte = *byte << 1 | entry;
                }
            }
            let tile = matrix.tile(first / TILE);
            for (line, &row) in matrix.lines[tile].iter_mut().zip(rows) {
                let byte = i32::from(bytes[usize::from(row - least)]);
                line.0[first % LINE] |= byte << (first % TILE / LINE);
            }
        }
        matrix
    }

    /// Writes the columns of the ones of `row`, in no order, and counts them. Leftovers follow them.
    #[inline(always)]
    fn ones(&self, row: usize, columns: &mut [u16]) -> usize {
        /// So many are written at a time, since the end of a loop over bits is hard to predict.
        const BATCH: usize = 8;
        let mut count = 0;
        for (tile, Line(line)) in self.lines.iter().skip(row).step_by(self.rows + 1).enumerate() {
            for pair in 0..LINE / 2 {
                let (even, odd) = (line[2 * pair] as u32, line[2 * pair + 1] as u32);
                let (mut ones, mut at) = (u64::from(even) | u64::from(odd) << 32, count);
                count += ones.count_ones() as usize;
                while ones != 0 {
                    for column in &mut columns[at..at + BATCH] {
                        let bit = ones.trailing_zeros() as usize;
                        *column = (tile * TILE + 2 * pair + bit % 32 * LINE + bit / 32) as u16;
                        ones &= ones.wrapping_sub(1);
                    }
                    at += BATCH;
                }
            }
        }
        count
    }

    /// Where the `nth` lines of all rows are.
    fn tile(&self, nth: usize) -> Range<usize> {
        nth * (self.rows + 1)..(nth + 1) * (self.rows + 1)
    }
}

/// Rows of a product, each with the columns of the ones that it comes from. It is kept to save
/// allocating it.
#[derive(Default)]
pub(super) struct Block([(Vec<u16>, usize, Vec<[i32; TILE]>); BLOCK]);

/// A matrix times its transpose, a row after another.
pub(super) struct Gram<'a> {
    pub matrix: &'a BitMatrix,
    pub transpose: &'a BitMatrix,
    pub block: &'a mut Block,
}

impl Gram<'_> {
    /// For the next `row`: the columns of its ones, and the product's entries before the diagonal.
    /// Leftovers follow those.
    #[inline(always)]
    pub fn row(&mut self, zero: impl Numbers, row: usize) -> (&[u16], &[i32]) {
        if row.is_multiple_of(BLOCK) {
            self.make_block(zero, row);
        }
        let (columns, ones, sums) = &self.block.0[row % BLOCK];
        (&columns[..*ones], sums.as_flattened())
    }

    #[inline(always)]
    fn make_block(&mut self, zero: impl Numbers, first: usize) {
        let Self { matrix, transpose, block } = self;
        let (block, tiles) = (&mut block.0[..BLOCK.min(matrix.rows - first)], first / TILE + 1);
        for (row, (columns, ones, sums)) in (first..).zip(&mut *block) {
            if columns.len() < transpose.rows + GROUP || sums.len() < tiles {
                columns.resize(transpose.rows + GROUP, 0);
                sums.resize(sums.len().max(tiles), [0; TILE]);
            }
            *ones = matrix.ones(row, columns);
            columns[*ones..][..GROUP].fill(u16::MAX);
        }
        for tile in 0..tiles {
            for (columns, ones, sums) in &mut *block {
                let rows = &columns[..ones.next_multiple_of(GROUP)];
                sum_lines(zero, &transpose.lines[transpose.tile(tile)], rows, &mut sums[tile]);
            }
        }
    }
}
