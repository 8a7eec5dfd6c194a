//! Matrices of whole numbers in `f64`, and their products. All is exact while results stay within
//! the mantissa, since no entry is negative and so no partial sum is larger.

use crate::simd::{Float, Floats, Kernel, Simd, Vector};
use crate::{Cancel, Result};

/// Rows are padded with zeros to a multiple of this, the `f64`s in the widest vector.
const PADDING: usize = 8;
/// The rows of a tile of a product. With two vectors each, they fill 12 of AVX2's 16 registers.
const TILE_ROWS: usize = 6;
/// The most columns of a tile: two of the widest vectors of `f32`.
const MOST_TILE_COLUMNS: usize = 32;
/// So many rows and columns of the right factor are packed at a time: under 400 KB, to stay in the
/// second cache. The columns must be a multiple of `MOST_TILE_COLUMNS`.
const BLOCK_DEPTH: usize = 256;
const BLOCK_COLUMNS: usize = 192;

/// Each operation overwrites a matrix that it is given, since fresh memory costs more than most.
#[derive(Default)]
pub(super) struct Matrix {
    pub rows: usize,
    pub columns: usize,
    stride: usize,
    entries: Vec<f64>,
}

impl Matrix {
    /// Takes another size. Only the padding is sure to be zero.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns, self.stride) = (rows, columns, padded(columns));
        let len = rows * self.stride;
        self.entries.reserve_exact(len.saturating_sub(self.entries.len()));
        self.entries.resize(len, 0.0);
        for row in self.entries.rchunks_exact_mut(self.stride.max(PADDING)) {
            row[self.stride - PADDING..].copy_from_slice(&[0.0; PADDING]);
        }
    }

    /// With its padding.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.entries[row * self.stride..][..self.columns]
    }

    pub fn transpose_into(&self, transposed: &mut Self) {
        transposed.reshape(self.columns, self.rows);
        for first in (0..self.rows).step_by(PADDING) {
            let rows = &self.entries[first * self.stride..];
            for column in 0..self.columns {
                let entries = rows[column..].iter().step_by(self.stride).take(PADDING);
                for (to, &from) in transposed.row_mut(column)[first..].iter_mut().zip(entries) {
                    *to = from;
                }
            }
        }
    }

    /// Entry by entry.
    pub fn times_into(&self, other: &Self, result: &mut Self) {
        result.reshape(self.rows, self.columns);
        for (to, (a, b)) in result.entries.iter_mut().zip(self.entries.iter().zip(&other.entries)) {
            *to = a * b;
        }
    }

    /// Copies what is below the diagonal to above it.
    fn mirror(&mut self) {
        for first in (0..self.rows).step_by(PADDING) {
            for column in 0..self.rows.min(first + PADDING) {
                for row in first.max(column)..self.rows.min(first + PADDING) {
                    self.entries[column * self.stride + row] =
                        self.entries[row * self.stride + column];
                }
            }
        }
    }
}

pub(super) fn padded(columns: usize) -> usize {
    columns.next_multiple_of(PADDING)
}

/// Room for the factors of a product, in the order in which its tiles read them.
#[derive(Default)]
pub(super) struct Packing {
    left: Vec<f64>,
    right: Vec<f64>,
}

/// leftᵀ × diagonal(weights) × right.
pub(super) struct Product<'a> {
    pub left: &'a Matrix,
    pub weights: &'a [f64],
    pub right: &'a Matrix,
    /// Whether every entry of the result is exact in an `f32`, which is twice as fast.
    pub in_singles: bool,
    pub result: &'a mut Matrix,
    pub packing: &'a mut Packing,
    pub cancel: &'a Cancel,
}

impl Kernel for Product<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Result<()> {
        if self.in_singles {
            self.multiply::<f32, _>(simd.splat(0))
        } else {
            self.multiply::<f64, _>(simd.splat(0))
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn multiply<T: Float, V: Floats>(self, zero: V) -> Result<()> {
        let Self { left, weights, right, result, packing, cancel, .. } = self;
        let (is_symmetric, width) = (std::ptr::eq(left, right), 2 * V::BYTES / size_of::<T>());
        result.reshape(left.columns, right.columns);
        if left.rows == 0 {
            result.entries.fill(0.0);
        }
        for top in (0..left.rows).step_by(BLOCK_DEPTH) {
            let depth = top..left.rows.min(top + BLOCK_DEPTH);
            let lefts =
                pack::<T>(&mut packing.left, left, &depth, 0..left.columns, TILE_ROWS, None);
            for first in (0..right.columns).step_by(BLOCK_COLUMNS) {
                cancel.check()?;
                let columns = first..right.columns.min(first + BLOCK_COLUMNS);
                let rights = pack(&mut packing.right, right, &depth, columns, width, Some(weights));
                let lefts = lefts.chunks_exact(depth.len() * TILE_ROWS);
                for (row, lefts) in (0..).step_by(TILE_ROWS).zip(lefts) {
                    let rights = rights.chunks_exact(depth.len() * width);
                    for (column, rights) in (first..).step_by(width).zip(rights) {
                        if is_symmetric && column >= row + TILE_ROWS {
                            break;
                        }
                        let sums = tile(zero, lefts, rights);
                        put_tile::<T, V>(result, row, column, sums, top > 0);
                    }
                }
            }
        }
        if is_symmetric {
            result.mirror();
        }
        Ok(())
    }
}

/// Copies a block of `matrix` in strips of `width` columns, each row after row. What lies past the
/// matrix's last column is zero.
#[inline(always)]
fn pack<'a, T: Float>(
    room: &'a mut Vec<f64>,
    matrix: &Matrix,
    rows: &std::ops::Range<usize>,
    columns: std::ops::Range<usize>,
    width: usize,
    weights: Option<&[f64]>,
) -> &'a [T] {
    let len = rows.len() * columns.len().next_multiple_of(width);
    room.resize(room.len().max(len + PADDING), 0.0);
    let cache_line = room.as_ptr().align_offset(8 * PADDING).min(PADDING);
    let packed = &mut bytemuck::cast_slice_mut(&mut room[cache_line..])[..len];
    for (first, strip) in columns.step_by(width).zip(packed.chunks_exact_mut(rows.len() * width)) {
        for (row, to) in rows.clone().zip(strip.chunks_exact_mut(width)) {
            let (from, weight) = (&matrix.row(row)[first..], weights.map_or(1.0, |all| all[row]));
            if let Some(from) = from.get(..width) {
                // By way of an array, which cannot overlap `from`, so that the loop becomes vectors.
                let mut values = [T::zeroed(); MOST_TILE_COLUMNS];
                for at in 0..width {
                    values[at] = T::nearest(weight * from[at]);
                }
                to[..width].copy_from_slice(&values[..width]);
            } else {
                to.fill(T::zeroed());
                for (to, from) in to.iter_mut().zip(from) {
                    *to = T::nearest(weight * from);
                }
            }
        }
    }
    packed
}

#[inline(always)]
fn tile<T: Float, V: Floats>(zero: V, lefts: &[T], rights: &[T]) -> [[V; 2]; TILE_ROWS] {
    let lanes = V::BYTES / size_of::<T>();
    let mut sums = [[zero; 2]; TILE_ROWS];
    for (left, right) in lefts.as_chunks::<TILE_ROWS>().0.iter().zip(rights.chunks_exact(2 * lanes))
    {
        let (low, high) = (T::load(zero, right), T::load(zero, &right[lanes..]));
        for row in 0..TILE_ROWS {
            let factor = left[row].splat(zero);
            sums[row][0] = T::add_product(sums[row][0], factor, low);
            sums[row][1] = T::add_product(sums[row][1], factor, high);
        }
    }
    sums
}

/// Writes a tile, or `adds` it to what earlier rows of the factors gave.
#[inline(always)]
fn put_tile<T: Float, V: Floats>(
    result: &mut Matrix,
    row: usize,
    column: usize,
    sums: [[V; 2]; TILE_ROWS],
    adds: bool,
) {
    let lanes = V::BYTES / size_of::<T>();
    let mut values = [[T::zeroed(); MOST_TILE_COLUMNS]; TILE_ROWS];
    for at in 0..TILE_ROWS {
        T::store(sums[at][0], &mut values[at]);
        T::store(sums[at][1], &mut values[at][lanes..]);
    }
    let rows = result.entries[row * result.stride..].chunks_exact_mut(result.stride);
    for (row, values) in rows.zip(&values) {
        // In pieces of a fixed size, which become vectors. Rows are padded to whole ones.
        let pieces = row[column..].as_chunks_mut::<4>().0.iter_mut();
        for (piece, values) in pieces.zip(values[..2 * lanes].as_chunks::<4>().0) {
            let before = if adds { *piece } else { [0.0; 4] };
            *piece = std::array::from_fn(|at| before[at] + values[at].into());
        }
    }
}

/// Some matrices, multiplied entry by entry, times a vector that is padded like their rows.
pub(super) struct RowSums<'a> {
    pub matrices: &'a [&'a Matrix],
    pub weights: &'a [f64],
}

impl Kernel for RowSums<'_> {
    type Output = Vec<u128>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<u128> {
        let (zero, lanes) = (simd.splat(0), S::Vector::BYTES / 8);
        let (last, others) = self.matrices.split_last().expect("there is a matrix");
        let (mut sums, mut scaled) = (Vec::with_capacity(last.rows), Vec::new());
        for row in 0..last.rows {
            let mut factors = self.weights;
            if let Some((first, more)) = others.split_first() {
                scaled.resize(factors.len(), 0.0);
                for ((to, weight), entry) in scaled.iter_mut().zip(factors).zip(first.row(row)) {
                    *to = weight * entry;
                }
                for matrix in more {
                    for (to, entry) in scaled.iter_mut().zip(matrix.row(row)) {
                        *to *= entry;
                    }
                }
                factors = &scaled;
            }
            // A sum for each vector of a cache line, so that additions overlap.
            let mut lines = [zero; PADDING / 2];
            for (a, b) in
                factors.as_chunks::<PADDING>().0.iter().zip(last.row(row).as_chunks::<PADDING>().0)
            {
                for at in 0..PADDING / lanes {
                    let (a, b) =
                        (f64::load(zero, &a[at * lanes..]), f64::load(zero, &b[at * lanes..]));
                    lines[at] = f64::add_product(lines[at], a, b);
                }
            }
            let mut line = [0.0; PADDING];
            for at in 0..PADDING / lanes {
                f64::store(lines[at], &mut line[at * lanes..]);
            }
            let [a, b, c, d, e, f, g, h] = line;
            sums.push(whole(((a + e) + (c + g)) + ((b + f) + (d + h))));
        }
        sums
    }
}

/// [`RowSums`] for results that may be past the mantissa.
pub(super) fn wide_row_sums(matrices: &[&Matrix], weights: &[u128]) -> Vec<u128> {
    let (last, others) = matrices.split_last().expect("there is a matrix");
    let mut scaled = weights.to_vec();
    let row_sum = |row| {
        scaled.copy_from_slice(weights);
        for matrix in others {
            for (to, &entry) in scaled.iter_mut().zip(matrix.row(row)) {
                *to *= whole(entry);
            }
        }
        scaled.iter().zip(last.row(row)).map(|(factor, &entry)| factor * whole(entry)).sum()
    };
    (0..last.rows).map(row_sum).collect()
}

/// An entry as an integer. The way through `i64` is a single instruction.
#[inline(always)]
pub(super) fn whole(entry: f64) -> u128 {
    u128::from(entry as i64 as u64)
}
