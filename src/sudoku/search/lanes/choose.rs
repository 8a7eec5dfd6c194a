//! Picks the cell to guess in, for all lanes at once.
//!
//! Of the cells with two candidates, the best is the one whose two triads can take many digits and have
//! few other cells to put them in. Either guess then drives digits out of both, and so costs them paths.

use super::bits::{add, exceeds, select};
use super::planes::Choice;
use super::propagate::Survey;
use crate::simd::Vector;

/// The best cell with two candidates.
#[inline(always)]
pub(super) fn best_pair<V: Vector>(surveys: &[Survey<V>; 9], zero: V) -> Choice<V> {
    let (mut best, mut choice) = ([zero; 4], [[zero; 2]; 4]);
    for (block, Survey { sizes: [rows, columns], undecided, pairs }) in surveys.iter().enumerate() {
        let [a, b, c, d, e, f, g, h, i] = *undecided;
        let [left, centre, right] = [
            worth(columns[0], [a, d, g]),
            worth(columns[1], [b, e, h]),
            worth(columns[2], [c, f, i]),
        ];
        let wider = [exceeds(centre, left), exceeds(right, left), exceeds(right, centre)];
        let mut better = [zero; 3];
        for row in 0..3 {
            let [a, b, c] = pairs.as_chunks().0[row];
            let over_left = b.without(a.without(wider[0]));
            let third = c.without(a.without(wider[1]) | b.without(wider[2]));
            let column = select(third, right, select(over_left, centre, left));
            let score = add(worth(rows[row], undecided.as_chunks().0[row]), column);
            better[row] = (a | b | c).without(exceeds(best, score));
            best = select(better[row], score, best);
            choice[3] = select(better[row], last_of(zero.splat(0xff), over_left, third), choice[3]);
        }
        let [a, b, c] = better;
        choice[2] = select(a | b | c, last_of(a, b, c), choice[2]);
        enter(&mut choice, block, a | b | c);
    }
    choice
}

/// What a triad adds to the score of a cell in it. The table was fitted to the hardest puzzles.
///
/// ```text
/// digits that it can take    3  4  5  6  7
/// with 1 undecided cell         4
///      2                     0  1  3  5  7
///      3                     0  0  2  4  6
/// ```
#[inline(always)]
fn worth<V: Vector>([ones, twos, fours]: [V; 3], [a, b, c]: [V; 3]) -> [V; 3] {
    let several = a.majority(b, c);
    let loose = fours & several;
    [loose.without(a & b & c), loose & ones, (fours & twos) | fours.without(several)]
}

/// The first undecided cell, row by row, or the first with two candidates.
#[inline(always)]
pub(super) fn first<V: Vector>(surveys: &[Survey<V>; 9], wants_pair: bool, zero: V) -> Choice<V> {
    let mut choice = [[zero; 2]; 4];
    for band in (0..3).rev() {
        let mut in_band = zero;
        for row in (0..3).rev() {
            let mut in_row = zero;
            for stack in (0..3).rev() {
                let Survey { undecided, pairs, .. } = &surveys[3 * band + stack];
                let [a, b, c] = if wants_pair { pairs } else { undecided }.as_chunks().0[row];
                choice[3] =
                    select(a | b | c, last_of(a, b.without(a), c.without(a | b)), choice[3]);
                choice[1] = select(a | b | c, number(zero, stack), choice[1]);
                in_row = in_row | a | b | c;
            }
            choice[2] = select(in_row, number(zero, row), choice[2]);
            in_band = in_band | in_row;
        }
        choice[0] = select(in_band, number(zero, band), choice[0]);
    }
    choice
}

/// The lanes of each of the three numbers.
#[inline(always)]
pub(super) fn spread<V: Vector>([ones, twos]: [V; 2]) -> [V; 3] {
    [ones.without(twos), twos.without(ones), ones & twos]
}

/// The number of the last of three that is set.
#[inline(always)]
fn last_of<V: Vector>(a: V, b: V, c: V) -> [V; 2] {
    [a.without(b) | c, b | c]
}

/// `index + 1` in all lanes.
#[inline(always)]
fn number<V: Vector>(any: V, index: usize) -> [V; 2] {
    [any.splat([0xff, 0, 0xff][index]), any.splat([0, 0xff, 0xff][index])]
}

/// Moves the choice of `lanes` to another box.
#[inline(always)]
fn enter<V: Vector>(choice: &mut Choice<V>, block: usize, lanes: V) {
    choice[0] = select(lanes, number(lanes, block / 3), choice[0]);
    choice[1] = select(lanes, number(lanes, block % 3), choice[1]);
}
