//! Picks the cell to guess in, for all lanes at once.
//!
//! Of the cells with two candidates, the best is the one whose two triads can take the most digits:
//! it lies where much is undecided, so either guess sets off a long chain.

use super::bits::{add, exceeds, select};
use super::planes::Choice;
use super::propagate::Survey;
use crate::simd::Vector;

/// The best cell with two candidates.
#[inline(always)]
pub(super) fn best_pair<V: Vector>(surveys: &[Survey<V>; 9], zero: V) -> Choice<V> {
    let (mut best, mut choice) = ([zero; 3], [[zero; 2]; 4]);
    for (block, Survey { sizes: [rows, columns], pairs, .. }) in surveys.iter().enumerate() {
        let [left, centre, right] = *columns;
        let wider = [exceeds(centre, left), exceeds(right, left), exceeds(right, centre)];
        let mut better = [zero; 3];
        for row in 0..3 {
            let [a, b, c] = pairs.as_chunks().0[row];
            let over_left = b.without(a.without(wider[0]));
            let third = c.without(a.without(wider[1]) | b.without(wider[2]));
            let width = select(third, right, select(over_left, centre, left));
            // A pair's triads have 6 to 11 digits between them, so adding 3 makes scores of 1 to 6.
            let score = add(add(rows[row], [zero.splat(0xff), zero.splat(0xff), zero]), width);
            better[row] = (a | b | c) & exceeds(score, best);
            best = select(better[row], score, best);
            choice[3] = select(better[row], last_of(zero.splat(0xff), over_left, third), choice[3]);
        }
        let [a, b, c] = better;
        choice[2] = select(a | b | c, last_of(a, b, c), choice[2]);
        enter(&mut choice, block, a | b | c);
    }
    choice
}

/// The first open cell, row by row.
#[inline(always)]
pub(super) fn first_open<V: Vector>(surveys: &[Survey<V>; 9], zero: V) -> Choice<V> {
    let mut choice = [[zero; 2]; 4];
    for triad in (0..27).rev() {
        let (block, row) = (triad / 9 * 3 + triad % 3, triad / 3 % 3);
        let [a, b, c] = surveys[block].open.as_chunks().0[row];
        choice[3] = select(a | b | c, last_of(a, b.without(a), c.without(a | b)), choice[3]);
        choice[2] = select(a | b | c, number(zero, row), choice[2]);
        enter(&mut choice, block, a | b | c);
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
