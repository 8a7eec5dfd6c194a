//! A *chute* is a band or a stack. Its three lines ask only that the splits of its boxes fit together.

use std::collections::BTreeMap;

use super::splits::{ALL_BITS, PARTITIONS, SPLITS, Split};
use crate::sudoku::Grid;

/// A split for each box of a chute, such that each line has every digit once.
pub(super) type Fit = [Split; 3];

/// The orders of three things.
pub(super) const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

pub(super) struct Chute {
    /// The fits that agree with the clues. Of those that differ only in the order of the lines
    /// without a clue, just one is listed.
    pub fits: Vec<Fit>,
    /// The orders of its lines that move no clue. Each fit stands for one in each order.
    orders: Vec<[usize; 3]>,
}

impl Chute {
    /// The three bands, and the three stacks.
    pub fn all_of(puzzle: &Grid) -> [[Self; 3]; 2] {
        let mut clues = [[[0; 3]; 3]; 2];
        for (cell, &digit) in puzzle.0.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            let (row, column) = (cell / 9, cell % 9);
            clues[0][row / 3][column / 3] |= 1 << (digit - 1) << (row % 3 * 9);
            clues[1][column / 3][row / 3] |= 1 << (digit - 1) << (column % 3 * 9);
        }
        clues.map(|side| side.map(Self::new))
    }

    /// `clues` has the bits that each box's split must have.
    fn new(clues: [u32; 3]) -> Self {
        let all = clues[0] | clues[1] | clues[2];
        let is_bare = |line: usize| all >> (9 * line) & 511 == 0;
        let moves_no_clue =
            |order: &[usize; 3]| (0..3).all(|line| order[line] == line || is_bare(line));
        let allowed =
            |own: u32| SPLITS.iter().filter(move |split| split.bits & all == own).copied();
        let is_sorted = |split: &Split| {
            (0..3).filter(|&line| is_bare(line)).map(|line| split.set(line)).is_sorted()
        };
        let (seconds, mut fits) = (Vec::from_iter(allowed(clues[1])), Vec::new());
        for first in allowed(clues[0]).filter(is_sorted) {
            for &second in seconds.iter().filter(|second| second.bits & first.bits == 0) {
                let third = ALL_BITS ^ first.bits ^ second.bits;
                if third & clues[2] == clues[2] {
                    fits.push([first, second, Split::of(third)]);
                }
            }
        }
        Self { fits, orders: ORDERS.into_iter().filter(moves_no_clue).collect() }
    }

    /// How many fits each listed one stands for.
    pub fn symmetry(&self) -> u128 {
        self.orders.len() as u128
    }

    /// One of each class of fits that differ only by swaps within the set of `unused` digits, and the
    /// sizes of the classes. Those of a class are in equally many solutions.
    pub fn classes(&self, unused: u32) -> (Vec<Fit>, Vec<u32>) {
        if unused.count_ones() < 2 {
            return (self.fits.clone(), vec![1; self.fits.len()]);
        }
        let mut classes = BTreeMap::new();
        for &fit in &self.fits {
            let key = self.orders.iter().map(|order| signature(fit, order, unused)).min();
            classes.entry(key).or_insert((fit, 0)).1 += 1;
        }
        classes.into_values().unzip()
    }
}

/// Which lines each digit takes in the first two boxes, once the lines are in `order`. Of the `unused`
/// digits it tells only how many take each pair of lines.
fn signature([first, second, _]: Fit, order: &[usize; 3], unused: u32) -> [u16; 6] {
    ORDERS.map(|[a, b, _]| {
        let digits = first.set(order[a]) & second.set(order[b]);
        (digits & !unused | (digits & unused).count_ones() << 9) as u16
    })
}

/// Fits in a form to index tables with: for each box, the place of its partition among those that the
/// box has in any of them.
#[derive(Clone)]
pub(super) struct Indexed {
    pub fits: Vec<[u16; 3]>,
    pub partitions: [Vec<u16>; 3],
}

impl Indexed {
    pub fn of(fits: &[Fit]) -> Self {
        let (mut places, mut partitions) = ([[None; PARTITIONS]; 3], [const { Vec::new() }; 3]);
        let mut place = |i: usize, Split { partition, .. }: Split| {
            *places[i][usize::from(partition)].get_or_insert_with(|| {
                partitions[i].push(partition);
                partitions[i].len() as u16 - 1
            })
        };
        let fits = fits.iter().map(|fit| [0, 1, 2].map(|i| place(i, fit[i]))).collect();
        Self { fits, partitions }
    }
}
