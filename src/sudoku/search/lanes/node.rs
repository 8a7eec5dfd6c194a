//! One search node, as six words.
//!
//! In a band, a digit takes a different row in each of the three boxes. There are six such *paths*,
//! and likewise six through the columns of a stack. A node says which are left:
//!
//! ```text
//! word      0, 1, 2: the bands         3, 4, 5: the stacks
//! bit       0 ..= 8         9 ..= 17        ...     45 ..= 53       54 ..= 62
//!         | may 1, ..., 9 | may 1, ..., 9 |  ...  | may 1, ..., 9 | word 0: a cell to guess in  |
//!         | take path 0?  | take path 1?  |       | take path 5?  | word 1: digits to try there |
//! ```
//!
//! A cell's candidates are the digits that have a path through it in its band and in its stack.

pub(super) type Node = [u64; 6];

/// The order in which deduction visits the boxes. Each three visit every band and every stack once.
pub(super) const ORDER: [usize; 9] = [0, 4, 8, 1, 5, 6, 2, 3, 7];
/// By path, the line that it takes in each of its three boxes, in that order.
pub(super) const PATHS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
/// The bits of a word that hold paths.
pub(super) const PATH_BITS: usize = 54;
/// The paths of the digit 1.
pub(super) const ONES: u64 = (1 << PATH_BITS) / 511;
/// The node that rules nothing out.
pub(super) const OPEN: Node = [511 * ONES; 6];

/// The cell, counted row by row, at `place` in box `block`.
#[inline(always)]
pub(super) const fn cell_at(block: usize, place: usize) -> usize {
    block / 3 * 27 + block % 3 * 3 + place / 3 * 9 + place % 3
}

/// Whether the node has more than one digit to try.
#[inline(always)]
pub(super) fn has_more_digits(node: &Node) -> bool {
    (node[1] >> PATH_BITS).count_ones() > 1
}

/// Strikes off the lowest of the digits to try.
#[inline(always)]
pub(super) fn skip_digit(node: &mut Node) {
    node[1] &= node[1].wrapping_sub(1 << PATH_BITS);
}

/// A guess for a node in which no cell has just two candidates: the digit with the fewest paths in
/// the word with the fewest. Gives that word, and the digit's paths.
#[inline(always)]
pub(super) fn narrowest(node: &Node) -> Option<(usize, u64)> {
    // A count at or below the decided one wraps round, and so sorts last.
    let rank = |bits: u64, decided: u32, index: usize| {
        bits.count_ones().wrapping_sub(decided + 1) << 4 | index as u32
    };
    let (mut word, mut digit) = (u32::MAX, u32::MAX);
    for i in 0..6 {
        word = word.min(rank(node[i] & OPEN[i], 9, i));
    }
    let word = word as usize & 15;
    for i in 0..9 {
        digit = digit.min(rank(node[word] & ONES << i, 1, i));
    }
    let paths = node[word] & ONES << (digit & 15);
    (paths.count_ones() > 1).then_some((word, paths))
}
