//! Turns grids into nodes and back, as many at once as there are lanes.
//!
//! On the way a grid is six words of nibbles, which transpose to four planes a cell.

use super::bits::beside;
use super::node::{ORDER, cell_at};
use super::planes::{Nodes, triads_of};
use crate::simd::Vector;
use crate::sudoku::Grid;

const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// The planes that each word of nibbles fills: the last holds a single cell.
const WHOLE: usize = 64;
const LAST: usize = 4;

/// The binary digits of a cell's number, lowest first. A word's bytes each hold two cells, eight apart.
#[inline(always)]
fn planes_of<V>(digits: &mut Nodes<V>, cell: usize) -> &mut [V; 4] {
    &mut digits.0[cell / 16].0.as_chunks_mut().0[cell % 8 * 2 + cell / 8 % 2]
}

/// Gives each puzzle the lane whose slot is its index, as planes. `digits` is room to work in.
#[inline(always)]
pub(super) fn to_planes<V: Vector>(puzzles: &[Grid], digits: &mut Nodes<V>, nodes: &mut Nodes<V>) {
    for (slot, puzzle) in puzzles.iter().enumerate() {
        let eights = puzzle.0.as_chunks().0;
        for i in 0..5 {
            let (low, high) = (eights[2 * i], eights[2 * i + 1]);
            digits.0[i].set(slot, u64::from_le_bytes(low) | u64::from_le_bytes(high) << 4);
        }
        digits.0[5].set(slot, puzzle.0[80].into());
    }
    for i in 0..5 {
        digits.0[i].turn_to_planes(WHOLE);
    }
    digits.0[5].turn_to_planes(LAST);

    let (zero, all) = (digits.0[0].0[0].splat(0), digits.0[0].0[0].splat(0xff));
    *nodes = Nodes::new(all);
    for block in ORDER {
        let mut given = [[zero; 9]; 9];
        for place in 0..9 {
            let [one, two, four, eight] = *planes_of(digits, cell_at(block, place));
            let (odd, even, both) = (one.without(two), two.without(one), one & two);
            let by_digit = [
                odd.without(four | eight),
                even.without(four),
                both.without(four),
                four.without(one | two),
                four & odd,
                four & even,
                four & both,
                eight.without(one),
                eight & one,
            ];
            for digit in 0..9 {
                given[digit][place] = by_digit[digit];
            }
        }
        let mut paths = nodes.of_box(block);
        for digit in 0..9 {
            let [rows, columns] = triads_of(given[digit]);
            paths.strike(0, digit, beside(rows));
            paths.strike(1, digit, beside(columns));
        }
    }
}

/// Turns the planes of the `solved` lanes into words of nibbles. The nodes are spoilt.
#[inline(always)]
pub(super) fn to_digits<V: Vector>(
    zero: V,
    nodes: &mut Nodes<V>,
    digits: &mut Nodes<V>,
    solved: V,
) {
    for block in ORDER {
        let (mut paths, mut triads) = (nodes.of_box(block), [[[zero; 3]; 2]; 9]);
        for digit in 0..9 {
            triads[digit] = paths.triads(digit);
            paths.strike(0, digit, [zero; 3]);
            paths.strike(1, digit, [zero; 3]);
        }
        for place in 0..9 {
            let mut holds = [zero; 9];
            for digit in 0..9 {
                holds[digit] = triads[digit][0][place / 3] & triads[digit][1][place % 3];
            }
            let [a, b, c, d, e, f, g, h, i] = holds;
            *planes_of(digits, cell_at(block, place)) =
                [a | c | e | g | i, b | c | f | g, d | e | f | g, h | i];
        }
    }
    for i in 0..5 {
        digits.0[i].turn_to_words(WHOLE);
    }
    digits.0[5].0[LAST] = solved;
    digits.0[5].turn_to_words(LAST + 1);
}

/// Fills `grid` from the nibbles in `slot`, and tells whether its lane was solved.
#[inline(always)]
pub(super) fn to_grid<V: Vector>(digits: &Nodes<V>, slot: usize, grid: &mut Grid) -> bool {
    let (words, eights) = (digits.get(slot), grid.0.as_chunks_mut().0);
    for i in 0..5 {
        eights[2 * i] = (words[i] & LOW_NIBBLES).to_le_bytes();
        eights[2 * i + 1] = (words[i] >> 4 & LOW_NIBBLES).to_le_bytes();
    }
    grid.0[80] = words[5] as u8 & 15;
    words[5] >> LAST == 1
}
