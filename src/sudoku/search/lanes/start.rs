//! What a search starts from: givens, or pencil marks.
//!
//! Givens only remove paths. Pencil marks say more than paths can, so each lane keeps its puzzle's
//! beside its node, and deduction looks at both.

use super::grids;
use super::node::{OPEN, cell_at};
use super::planes::Nodes;
use super::transpose::Words;
use crate::simd::Vector;
use crate::sudoku::Grid;

/// For each cell, row by row, a bit for each digit that it may hold. The lowest is the digit 1.
pub(crate) type Marks = [u16; 81];

/// A kind of puzzle, and what the lanes keep of it beside their nodes.
pub(super) trait Start<V: Vector> {
    type Puzzle;
    /// Guesses after which a puzzle is given up, for a solver that deduces more.
    const PATIENCE: u64;

    fn new(zero: V) -> Self;
    /// Puts the root of each puzzle into the slot of its index. `room` is there to work in.
    fn roots(puzzles: &[Self::Puzzle], room: &mut Nodes<V>, nodes: &mut Nodes<V>);

    /// Notes that the lane at `slot` works on `puzzle`, from the next [`Self::refresh`] on.
    fn assign(&mut self, slot: usize, puzzle: &Self::Puzzle);
    fn refresh(&mut self);
    /// The lanes where `digit + 1` is not marked at `place` in box `block`.
    fn barred(&self, any: V, block: usize, place: usize, digit: usize) -> V;
}

pub(super) struct FromGivens;

impl<V: Vector> Start<V> for FromGivens {
    type Puzzle = Grid;
    /// The hardest proper puzzles take a few thousand; this many take about 2 ms.
    const PATIENCE: u64 = 20_000;

    #[inline(always)]
    fn new(_: V) -> Self {
        Self
    }

    #[inline(always)]
    fn roots(puzzles: &[Grid], room: &mut Nodes<V>, nodes: &mut Nodes<V>) {
        grids::to_planes(puzzles, room, nodes);
        nodes.clear_guess();
        nodes.turn_to_words();
    }

    #[inline(always)]
    fn assign(&mut self, _: usize, _: &Grid) {}

    #[inline(always)]
    fn refresh(&mut self) {}

    #[inline(always)]
    fn barred(&self, any: V, _: usize, _: usize, _: usize) -> V {
        any.splat(0)
    }
}

/// Cells whose marks fit a word.
const CELLS_IN_WORD: usize = 7;
const WORDS: usize = 81usize.div_ceil(CELLS_IN_WORD);

pub(super) struct FromMarks<V> {
    /// Box by box, the marks that each lane lacks.
    words: [Words<V>; WORDS],
    /// The same by box, place and digit.
    planes: [[V; 9]; CELLS_IN_WORD * WORDS],
    stale: bool,
}

impl<V: Vector> Start<V> for FromMarks<V> {
    type Puzzle = Marks;
    /// Hard proper ones take tens of thousands; this many take about 0.1 s.
    const PATIENCE: u64 = 400_000;

    #[inline(always)]
    fn new(zero: V) -> Self {
        let planes = [[zero; 9]; CELLS_IN_WORD * WORDS];
        Self { words: [Words([zero; 64]); WORDS], planes, stale: false }
    }

    #[inline(always)]
    fn roots(puzzles: &[Marks], _: &mut Nodes<V>, nodes: &mut Nodes<V>) {
        for slot in 0..puzzles.len() {
            nodes.set(slot, &OPEN);
        }
    }

    #[inline(always)]
    fn assign(&mut self, slot: usize, puzzle: &Marks) {
        let mut words = [0; WORDS];
        for i in 0..81 {
            let barred = u64::from(!puzzle[cell_at(i / 9, i % 9)] & 511);
            words[i / CELLS_IN_WORD] |= barred << (i % CELLS_IN_WORD * 9);
        }
        for i in 0..WORDS {
            self.words[i].set(slot, words[i]);
        }
        self.stale = true;
    }

    #[inline(always)]
    fn refresh(&mut self) {
        if std::mem::take(&mut self.stale) {
            let planes = self.planes.as_chunks_mut::<CELLS_IN_WORD>().0;
            for i in 0..WORDS {
                let mut copy = self.words[i];
                copy.turn_to_planes(9 * CELLS_IN_WORD);
                planes[i].as_flattened_mut().copy_from_slice(&copy.0[..9 * CELLS_IN_WORD]);
            }
        }
    }

    #[inline(always)]
    fn barred(&self, _: V, block: usize, place: usize, digit: usize) -> V {
        self.planes.as_chunks::<9>().0[block][place][digit]
    }
}
