//! The candidates of all lanes, and the ways to strike some.

use super::blame::Blame;
use super::program::Program;
use super::rows::BLOCK;
use super::set::lanes_of;
use crate::simd::Vector;
use crate::sudoku::search::diagrams::cells::CellSet;

/// The nodes of all lanes, for cells with `N` planes each.
pub(super) struct Planes<V, const N: usize> {
    /// For each cell and digit, the lanes where it is a candidate.
    pub may: Vec<[V; N]>,
    /// For each cell, the lanes where it has one candidate.
    pub single: Vec<V>,
    pub alive: V,
    /// The lanes that have changed in the latest sweep.
    pub moved: V,
    /// The cells that have changed in this sweep, and in the one before.
    pub changed: [CellSet; 2],
    /// The cells whose `single` is out of date.
    pub unsettled: CellSet,
    /// For each cell, the lanes where its far peers have lost its digit.
    pub spread: Vec<V>,
    /// For each unit and digit, the lanes where it is placed, and those where it has one place.
    pub summaries: Vec<[[V; N]; 2]>,
    pub none: V,
    pub all: V,
}

impl<V: Vector, const N: usize> Planes<V, N> {
    pub fn new(program: &Program, none: V) -> Self {
        let cells = program.cells.len();
        Self {
            may: vec![[none; N]; (cells * N).next_multiple_of(BLOCK).div_ceil(N)],
            single: vec![none; cells],
            alive: none,
            moved: none,
            changed: Default::default(),
            unsettled: CellSet::default(),
            spread: vec![none; cells],
            summaries: vec![[[none; N]; 2]; program.units.len() + 1],
            none,
            all: none.splat(u8::MAX),
        }
    }

    /// Ends these `lanes`, and blames the `cells` for it.
    #[inline(always)]
    pub fn kill(&mut self, lanes: V, cells: &[u8], blame: &mut Blame) {
        let dead = lanes & self.alive;
        if dead.any() {
            self.alive = self.alive ^ dead;
            blame.share_out(cells, lanes_of(dead).len());
        }
    }

    /// Leaves each digit in `cell` only in its lanes of `keep`.
    #[inline(always)]
    pub fn narrow(&mut self, cell: u8, keep: &[V; N], blame: &mut Blame) {
        let (may, mut lost, mut once, mut twice) =
            (&mut self.may[usize::from(cell)], self.none, self.none, self.none);
        for digit in 0..N {
            lost = lost | may[digit].without(keep[digit]);
            may[digit] = may[digit] & keep[digit];
            (once, twice) = (once | may[digit], twice | once & may[digit]);
        }
        self.single[usize::from(cell)] = once.without(twice);
        self.kill(self.all.without(once), &[cell], blame);
        self.moved = self.moved | lost;
        self.changed[0].insert_if((lost & self.alive).any(), cell);
    }

    /// Like [`narrow`](Self::narrow) for several cells, but it leaves the rest to the next singles.
    /// The `lanes` are those in which something is struck.
    #[inline(always)]
    pub fn strike(&mut self, cells: &[u8], struck: &[V; N], lanes: V) {
        for &cell in cells {
            let may = &mut self.may[usize::from(cell)];
            for digit in 0..N {
                may[digit] = may[digit].without(struck[digit]);
            }
            self.unsettled.insert_if(true, cell);
        }
        (self.moved, self.changed[0]) = (self.moved | lanes, self.changed[0] | self.unsettled);
    }

    /// For each digit, the lanes where one of the `cells` has it.
    #[inline(always)]
    pub fn present(&self, cells: &[u8]) -> [V; N] {
        let mut present = [self.none; N];
        for &cell in cells {
            let may = &self.may[usize::from(cell)];
            for digit in 0..N {
                present[digit] = present[digit] | may[digit];
            }
        }
        present
    }
}
