//! The nodes that wait for each lane.

use std::marker::PhantomData;

use super::node::{self, Node};
use super::set::MAX_LANES;
use crate::simd::Vector;

/// On the way down, a lane guesses once in a cell, and once for a digit's path in a word.
const MAX_DEPTH: usize = 81 + 6 * 9;

/// A stack for each lane. The lane takes from its top, and idle lanes from its bottom.
pub(super) struct Stacks<'a, V> {
    /// By depth and lane, a cache line for each node.
    lines: &'a mut [[u64; 8]],
    lanes: PhantomData<V>,
    heights: [Height; MAX_LANES],
}

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Height {
    /// The nodes that wait are those at depths `floor..depth`.
    depth: u16,
    floor: u16,
    /// The nodes that were put here, and not yet told.
    guesses: u16,
}

impl<'a, V: Vector> Stacks<'a, V> {
    /// `room` is sized on its first use. Pages that no search reaches are never touched.
    #[inline(always)]
    pub fn new(room: &'a mut Vec<u64>) -> Self {
        if room.is_empty() {
            *room = vec![0; 8 * (MAX_DEPTH * V::BITS + 1)];
        }
        let aligned = room.as_ptr().addr().wrapping_neg() % 64 / 8;
        let lines = room[aligned..].as_chunks_mut().0;
        Self { lines, lanes: PhantomData, heights: [Height::default(); MAX_LANES] }
    }

    /// Readies a stack for another search.
    #[inline(always)]
    pub fn reset(&mut self, lane: usize) {
        self.heights[lane] = Height::default();
    }

    /// Drops the nodes of a lane, if `is_done`.
    #[inline(always)]
    pub fn abandon_if(&mut self, lane: usize, is_done: bool) {
        let height = &mut self.heights[lane];
        height.floor = std::hint::select_unpredictable(is_done, height.depth, height.floor);
    }

    #[inline(always)]
    pub fn is_empty(&self, lane: usize) -> bool {
        self.heights[lane].floor == self.heights[lane].depth
    }

    /// The nodes that were pushed since the last call.
    #[inline(always)]
    pub fn take_guesses(&mut self, lane: usize) -> u64 {
        std::mem::take(&mut self.heights[lane].guesses).into()
    }

    #[inline(always)]
    pub fn push(&mut self, lane: usize, node: Node) {
        let Height { depth, guesses, .. } = self.heights[lane];
        (self.heights[lane].depth, self.heights[lane].guesses) = (depth + 1, guesses + 1);
        *self.at(lane, depth) = node;
    }

    /// The next alternative of the last guess. The stack must not be empty.
    #[inline(always)]
    pub fn take_newest(&mut self, lane: usize) -> Node {
        let (node, is_spent) = self.take(lane, self.heights[lane].depth - 1);
        self.heights[lane].depth -= u16::from(is_spent);
        node
    }

    /// The same for the first guess, which has the most work below it.
    #[inline(always)]
    pub fn take_oldest(&mut self, lane: usize) -> Node {
        let (node, is_spent) = self.take(lane, self.heights[lane].floor);
        self.heights[lane].floor += u16::from(is_spent);
        node
    }

    /// A waiting node, and whether it had no other digit left to try.
    #[inline(always)]
    fn take(&mut self, lane: usize, depth: u16) -> (Node, bool) {
        let waiting = self.at(lane, depth);
        let (node, stays) = (*waiting, node::has_more_digits(waiting));
        if stays {
            node::skip_digit(waiting);
        }
        (node, !stays)
    }

    #[inline(always)]
    fn at(&mut self, lane: usize, depth: u16) -> &mut Node {
        let line = &mut self.lines[usize::from(depth) * V::BITS + lane];
        line.first_chunk_mut().expect("six of eight words")
    }
}
