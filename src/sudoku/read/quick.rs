//! Vector code for a 9×9 grid that is one word.
//!
//! Each function takes any vector, as proof of the instruction set.

use crate::simd::Vector;
use crate::sudoku::Grid;

/// Where the vectors start that cover 81 bytes. The last overlaps the one before it.
#[inline(always)]
fn offsets<V: Vector>() -> impl Iterator<Item = usize> {
    (0..81usize.div_ceil(V::BYTES)).map(|index| (index * V::BYTES).min(81 - V::BYTES))
}

/// The value of each digit, with 0 for any other byte, and where the digits are.
#[inline(always)]
fn digits<V: Vector>(bytes: V) -> (V, V) {
    let (values, nine) = (bytes.minus(bytes.splat(b'0')), bytes.splat(9));
    let is_digit = values.max(nine).equals(nine);
    (values & is_digit, is_digit)
}

/// Whether `text` has nothing but digits and these blanks.
#[inline(always)]
pub(super) fn is_grid<V: Vector, const N: usize>(any: V, text: &[u8; 81], blanks: [u8; N]) -> bool {
    let mut valid = any.splat(0xff);
    for at in offsets::<V>() {
        let bytes = any.load(&text[at..]);
        let mut is_cell = digits(bytes).1;
        for blank in blanks {
            is_cell = is_cell | bytes.equals(any.splat(blank));
        }
        valid = valid & is_cell;
    }
    valid.top_bits() == u64::MAX >> (64 - V::BYTES)
}

/// Fills `grid` from text that is one.
#[inline(always)]
pub(super) fn convert<V: Vector>(any: V, text: &[u8; 81], grid: &mut Grid) {
    for at in offsets::<V>() {
        digits(any.load(&text[at..])).0.store(&mut grid.0[at..]);
    }
}
