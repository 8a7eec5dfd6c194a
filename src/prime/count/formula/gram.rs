//! Products with a sparse matrix of zeros and ones, as sums of rows.
//!
//! A row is packed four bits to a column, so one addition serves eight columns in each lane:
//!
//! ```text
//! bits     28  24  20  16  12   8   4   0
//! word 0  112  96  80  64  48  32  16   0     the column that is counted there
//! word 1  113  97  81  65  49  33  17   1
//! ...
//! word 15 127 111  95  79  63  47  31  15
//! ```

use crate::simd::{MOST_WORDS, Numbers};

/// The words of a packed row: one cache line.
pub(super) const LINE: usize = MOST_WORDS;
/// The columns in them.
pub(super) const TILE: usize = 8 * LINE;

/// The sums of the packed rows that begin at `starts`.
#[inline(always)]
pub(super) fn sum_rows<V: Numbers>(zero: V, packed: &[i32], starts: &[u16]) -> [i32; TILE] {
    const MOST_VECTORS: usize = LINE / 4;
    let vectors = LINE / V::WORDS;
    let mut sums = [0; TILE];
    // Four bits hold a sum of 15 rows, and eight bits one of 255.
    for starts in starts.chunks(255) {
        let mut bytes = [[zero; MOST_VECTORS]; 2];
        for starts in starts.chunks(15) {
            let mut nibbles = [zero; MOST_VECTORS];
            for &start in starts {
                let row = &packed[start.into()..usize::from(start) + LINE];
                for (i, sum) in nibbles[..vectors].iter_mut().enumerate() {
                    *sum = sum.plus_words(zero.load_words(&row[i * V::WORDS..]));
                }
            }
            for (half, bytes) in bytes.iter_mut().enumerate() {
                for i in 0..vectors {
                    let more = field(nibbles[i], 4 * half, 0x0f0f_0f0f);
                    bytes[i] = bytes[i].plus_words(more);
                }
            }
        }
        for nibble in 0..8 {
            for (i, &bytes) in bytes[nibble % 2][..vectors].iter().enumerate() {
                let sums = &mut sums[nibble * LINE + i * V::WORDS..];
                let more = field(bytes, nibble / 2 * 8, 0xff);
                more.add_to(sums);
            }
        }
    }
    sums
}

#[inline(always)]
fn field<V: Numbers>(words: V, lowest_bit: usize, mask: i32) -> V {
    words.shift_right(lowest_bit as u32) & words.splat_word(mask)
}

/// A matrix C of zeros and ones, kept so that C Cᵀ is quick to make.
#[derive(Default)]
pub(super) struct Gram {
    columns: usize,
    /// For each row, `LINE` times the columns of its ones.
    ones: Vec<u16>,
    /// How many of those each row has.
    counts: Vec<u16>,
    /// Cᵀ, packed, a tile after another so that each stays in the cache.
    tiles: Vec<i32>,
    /// Where they begin: at the start of a cache line.
    origin: usize,
}

impl Gram {
    /// Makes it all zeros.
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.columns = columns;
        self.ones.resize(self.ones.len().max(rows * columns), 0);
        self.counts.clear();
        self.counts.resize(rows, 0);
        self.tiles.clear();
        self.tiles.resize(((rows / TILE + 1) * columns + 2) * LINE, 0);
        self.origin = self.tiles.as_ptr().align_offset(4 * LINE).min(LINE);
    }

    /// Puts ones in `row`, which has none yet.
    #[inline(always)]
    pub fn set_row(&mut self, row: usize, columns: &[u16]) {
        self.counts[row] = columns.len() as u16;
        let tile = &mut self.tiles[self.origin + word_of(row, self.columns)..];
        for (one, &column) in self.ones[row * self.columns..].iter_mut().zip(columns) {
            *one = column * LINE as u16;
            tile[usize::from(*one)] |= bit_of(row);
        }
    }

    /// Puts ones in `column`, which has none yet.
    #[inline(always)]
    pub fn set_column(&mut self, column: usize, rows: &[u16]) {
        let (ones, counts, columns) = (&mut self.ones[..], &mut self.counts[..], self.columns);
        let tiles = &mut self.tiles[self.origin + column * LINE..];
        for &row in rows {
            let row = usize::from(row);
            let count = counts[row];
            counts[row] = count + 1;
            ones[row * columns + usize::from(count)] = (column * LINE) as u16;
            tiles[word_of(row, columns)] |= bit_of(row);
        }
    }

    /// The entries of C Cᵀ in `row`, from column `first` on, which is a multiple of `TILE`.
    #[inline(always)]
    pub fn product(&self, zero: impl Numbers, row: usize, first: usize) -> [i32; TILE] {
        let ones = &self.ones[row * self.columns..][..self.counts[row].into()];
        sum_rows(zero, &self.tiles[self.origin + word_of(first, self.columns)..], ones)
    }
}

/// Where in the tiles a row of C has its first column.
#[inline(always)]
fn word_of(row: usize, columns: usize) -> usize {
    row / TILE * columns * LINE + row % LINE
}

/// The lowest of the four bits that count entry `at` of a packed row.
#[inline(always)]
pub(super) fn bit_of(at: usize) -> i32 {
    1 << (at % TILE / LINE * 4)
}
