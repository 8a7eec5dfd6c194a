//! The nodes of all lanes, in their two shapes: planes to deduce on, and words to copy.

use super::node::{Node, PATH_BITS};
use super::transpose::Words;
use crate::simd::Vector;

/// The first words of a node hold a guess as well as paths.
const WIDE_WORDS: usize = 2;

/// A cell for each lane: its band, its stack, and its row and column in the box. Each is a number
/// from 1 to 3 in two planes. Band 0 means that there is no cell.
pub(super) type Choice<V> = [[V; 2]; 4];

/// By path and digit, the lanes where the digit may take that path.
pub(super) type Paths<V> = [[V; 9]; 6];

/// A [`Node`] for each lane. It is turned in place, to stay in the nearest cache: `get` and `set` are
/// for words, the rest for planes.
pub(super) struct Nodes<V>(pub [Words<V>; 6]);

impl<V: Vector> Nodes<V> {
    /// With `fill` in every vector.
    #[inline(always)]
    pub fn new(fill: V) -> Self {
        Self([Words([fill; 64]); 6])
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Node {
        let mut node = [0; 6];
        for i in 0..6 {
            node[i] = self.0[i].get(slot);
        }
        node
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, node: &Node) {
        for i in 0..6 {
            self.0[i].set(slot, node[i]);
        }
    }

    #[inline(always)]
    pub fn turn_to_planes(&mut self) {
        for word in &mut self.0[..WIDE_WORDS] {
            word.turn_to_planes(64);
        }
        for word in &mut self.0[WIDE_WORDS..] {
            word.turn_to_planes(PATH_BITS);
        }
    }

    #[inline(always)]
    pub fn turn_to_words(&mut self) {
        for word in &mut self.0[..WIDE_WORDS] {
            word.turn_to_words(64);
        }
        for word in &mut self.0[WIDE_WORDS..] {
            word.turn_to_words(PATH_BITS);
        }
    }

    #[inline(always)]
    pub fn paths(&mut self, word: usize) -> &mut Paths<V> {
        paths(&mut self.0[word])
    }

    /// The cell to guess in, and the digits to try there.
    #[inline(always)]
    pub fn guess(&self) -> (Choice<V>, [V; 9]) {
        let (mut choice, mut digits) = ([[self.0[0].0[0]; 2]; 4], [self.0[0].0[0]; 9]);
        choice.as_flattened_mut().copy_from_slice(&self.0[0].0[PATH_BITS..][..8]);
        digits.copy_from_slice(&self.0[1].0[PATH_BITS..][..9]);
        (choice, digits)
    }

    #[inline(always)]
    pub fn set_guess(&mut self, choice: Choice<V>, digits: [V; 9]) {
        self.0[0].0[PATH_BITS..][..8].copy_from_slice(choice.as_flattened());
        self.0[1].0[PATH_BITS..][..9].copy_from_slice(&digits);
    }

    #[inline(always)]
    pub fn clear_guess(&mut self) {
        let zero = self.0[1].0[0].splat(0);
        self.0[1].0[PATH_BITS..].fill(zero);
    }

    /// The paths through a box. Boxes must come in [`ORDER`](super::node::ORDER), all nine of them,
    /// and each must be left by [`BoxPlanes::strike`] for every digit and side.
    #[inline(always)]
    pub fn of_box(&mut self, block: usize) -> BoxPlanes<'_, V> {
        let (bands, stacks) = self.0.split_at_mut(3);
        BoxPlanes([paths(&mut bands[block / 3]), paths(&mut stacks[block % 3])])
    }
}

#[inline(always)]
fn paths<V>(word: &mut Words<V>) -> &mut Paths<V> {
    word.0.as_chunks_mut().0.first_chunk_mut().expect("54 of 64 planes")
}

/// Something for each *triad* of a box: its three rows, then its three columns.
pub(super) type Triads<T> = [[T; 3]; 2];

/// The paths through one box. Those of line `k` are `2k` and `2k + 1`, whichever box it is, since
/// each box renumbers them for the next. So all addresses are constant, and after three boxes the
/// numbers are a node's again.
pub(super) struct BoxPlanes<'a, V>([&'a mut Paths<V>; 2]);

/// By path, the number of the one that takes the same lines, starting from its second box.
const RENUMBERED: [usize; 6] = [3, 5, 1, 4, 0, 2];

impl<V: Vector> BoxPlanes<'_, V> {
    /// The lanes where each triad can take `digit + 1`.
    #[inline(always)]
    pub fn triads(&self, digit: usize) -> Triads<V> {
        let mut triads = [[self.0[0][0][0]; 3]; 2];
        for side in 0..2 {
            for line in 0..3 {
                triads[side][line] =
                    self.0[side][2 * line][digit] | self.0[side][2 * line + 1][digit];
            }
        }
        triads
    }

    /// Takes `digit + 1` out of the rows or the columns, in the lanes that `lose` each, and hands the
    /// digit on to the next box on that side.
    #[inline(always)]
    pub fn strike(&mut self, side: usize, digit: usize, lose: [V; 3]) {
        let mut kept = [lose[0]; 6];
        for path in 0..6 {
            kept[path] = self.0[side][path][digit].without(lose[path / 2]);
        }
        for path in 0..6 {
            self.0[side][RENUMBERED[path]][digit] = kept[path];
        }
    }
}

/// The lanes where each triad has any of `cells`.
#[inline(always)]
pub(super) fn triads_of<V: Vector>([a, b, c, d, e, f, g, h, i]: [V; 9]) -> Triads<V> {
    [[a | b | c, d | e | f, g | h | i], [a | d | g, b | e | h, c | f | i]]
}
