//! Guesses, in two steps. A stuck node is first given a cell and the digits to try in it, so that
//! putting it aside is a plain copy. When it is next turned to planes, it takes the lowest of them.

use super::bits::at_least;
use super::choose::spread;
use super::node::{ORDER, PATHS};
use super::planes::{Choice, Nodes};
use super::start::Start;
use crate::simd::Vector;

/// Notes the chosen cell in every node, and in `stuck` lanes its candidates. Returns the lanes that
/// have several: since the sweep saw the cell, it may have lost some.
#[inline(always)]
pub(super) fn plan<V: Vector>(
    nodes: &mut Nodes<V>,
    start: &impl Start<V>,
    choice: Choice<V>,
    stuck: V,
) -> V {
    let (zero, through) = (stuck.splat(0), paths_through(choice));
    let mut digits = [stuck; 9];
    for side in 0..2 {
        let mut allowed = [zero; 9];
        for word in 3 * side..3 * side + 3 {
            let paths = nodes.paths(word);
            for path in 0..6 {
                for digit in 0..9 {
                    allowed[digit] = allowed[digit] | (paths[path][digit] & through[word][path]);
                }
            }
        }
        for digit in 0..9 {
            digits[digit] = digits[digit] & allowed[digit];
        }
    }
    let [bands, stacks, rows, columns] =
        [spread(choice[0]), spread(choice[1]), spread(choice[2]), spread(choice[3])];
    for block in 0..9 {
        for place in 0..9 {
            let lanes = bands[block / 3] & stacks[block % 3] & rows[place / 3] & columns[place % 3];
            for digit in 0..9 {
                digits[digit] =
                    digits[digit].without(lanes & start.barred(zero, block, place, digit));
            }
        }
    }
    nodes.set_guess(choice, digits);
    at_least(digits)[1]
}

/// Puts the lowest of each node's digits to try, if it has any, into its cell.
#[inline(always)]
pub(super) fn make<V: Vector>(nodes: &mut Nodes<V>) {
    let (choice, mut digits) = nodes.guess();
    let mut lower = digits[0].splat(0);
    for digit in 0..9 {
        (digits[digit], lower) = (digits[digit].without(lower), lower | digits[digit]);
    }
    if !lower.any() {
        return;
    }
    let (through, chosen) = (paths_through(choice), [spread(choice[0]), spread(choice[1])]);
    for word in 0..6 {
        let paths = nodes.paths(word);
        for path in 0..6 {
            let misses = chosen[word / 3][word % 3].without(through[word][path]);
            for digit in 0..9 {
                paths[path][digit] = paths[path][digit].without(misses & digits[digit]);
            }
        }
    }
}

/// By word and path, the lanes whose chosen cell lies on it.
#[inline(always)]
fn paths_through<V: Vector>([band, stack, row, column]: Choice<V>) -> [[V; 6]; 6] {
    let (bands, stacks, lines) = (spread(band), spread(stack), [spread(row), spread(column)]);
    let mut through = [[band[0].splat(0); 6]; 6];
    for word in 0..6 {
        let mut boxes = bands;
        for turn in 0..3 {
            let block = BOXES[word][turn];
            boxes[turn] = bands[block / 3] & stacks[block % 3];
        }
        let lines = &lines[word / 3];
        for path in 0..6 {
            let [a, b, c] = PATHS[path];
            through[word][path] =
                (boxes[0] & lines[a]) | (boxes[1] & lines[b]) | (boxes[2] & lines[c]);
        }
    }
    through
}

/// By word, its boxes in the order of its paths.
const BOXES: [[usize; 3]; 6] = {
    let (mut boxes, mut step) = ([[0; 3]; 6], 0);
    while step < 9 {
        boxes[ORDER[step] / 3][step / 3] = ORDER[step];
        boxes[3 + ORDER[step] % 3][step / 3] = ORDER[step];
        step += 1;
    }
    boxes
};
