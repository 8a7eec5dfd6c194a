//! A rule for a whole band or stack.
//!
//! Three of the six paths are turns of one another, and so are the other three. Each triad lies on
//! one path of either kind and holds three digits. So all paths of a kind carry equally many digits,
//! and the two numbers add up to three. The digits that are down to one path give a least number for
//! each kind, and so a greatest for the other; a path that has reached it is closed to the rest.

use super::bits::at_least;
use super::planes::Paths;
use crate::simd::Vector;

const KINDS: [[usize; 3]; 2] = [[0, 3, 4], [1, 2, 5]];

/// Applies the rule. Returns the lanes where the numbers can still add up, and each digit has a path.
#[inline(always)]
pub(super) fn balance<V: Vector>(paths: &mut Paths<V>) -> V {
    let (mut alive, mut undecided) = (paths[0][0].splat(0xff), paths[0]);
    for digit in 0..9 {
        let [a, b, c] = [paths[0][digit], paths[1][digit], paths[2][digit]];
        let [d, e, f] = [paths[3][digit], paths[4][digit], paths[5][digit]];
        undecided[digit] = a.majority(b, c) | d.majority(e, f) | ((a | b | c) & (d | e | f));
        alive = alive & ((a | b | c) | (d | e | f));
    }
    let mut carried = [[alive; 3]; 6];
    for path in 0..6 {
        let mut decided = paths[path];
        for digit in 0..9 {
            decided[digit] = decided[digit].without(undecided[digit]);
        }
        carried[path] = at_least(decided);
    }
    let mut least = [[alive; 3]; 2];
    for kind in 0..2 {
        let [a, b, c] = KINDS[kind];
        for i in 0..3 {
            least[kind][i] = carried[a][i] | carried[b][i] | carried[c][i];
        }
    }
    for kind in 0..2 {
        let other = least[1 - kind];
        for path in KINDS[kind] {
            let [one, two, three] = carried[path];
            let closed = three | (two & other[0]) | (one & other[1]) | other[2];
            for digit in 0..9 {
                paths[path][digit] = paths[path][digit].without(closed & undecided[digit]);
            }
        }
    }
    let [[a, b, c], [x, y, z]] = least;
    alive.without((a & z) | (b & y) | (c & x))
}
