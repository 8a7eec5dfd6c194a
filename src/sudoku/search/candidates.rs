//! One search node for scalar code: the digits that each cell may still hold.

use crate::sudoku::Grid;
use crate::sudoku::units::{PEERS, UNITS};

pub(crate) const ALL_DIGITS: u16 = 0x1ff;

/// Bit `d - 1` of a cell's mask says that it may hold `d`. A decided cell's digit is gone from its
/// peers. Every change returns `None` on a contradiction, which leaves the node useless.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Candidates([u16; 81]);

/// Each set bit of `mask` as a mask of its own, lowest first.
pub(crate) fn each_bit(mut mask: u16) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

pub(crate) fn digit_of(bit: u16) -> u8 {
    bit.trailing_zeros() as u8 + 1
}

fn is_open(mask: u16) -> bool {
    mask & mask.wrapping_sub(1) != 0
}

impl Candidates {
    /// The givens, with all naked and hidden singles placed.
    pub fn of(grid: &Grid) -> Option<Self> {
        let mut node = Self([ALL_DIGITS; 81]);
        for (cell, &digit) in grid.0.iter().enumerate().filter(|(_, digit)| **digit != 0) {
            node.keep(cell, 1 << (digit - 1))?;
        }
        node.place_hidden_singles()?;
        Some(node)
    }

    /// This node with only `digits` left in `cell`, and all singles placed.
    pub fn with(mut self, cell: usize, digits: u16) -> Option<Self> {
        self.keep(cell, digits)?;
        self.place_hidden_singles()?;
        Some(self)
    }

    pub fn at(&self, cell: usize) -> u16 {
        self.0[cell]
    }

    /// Leaves only `digits` in `cell`, and places the naked singles that follow.
    pub fn keep(&mut self, cell: usize, digits: u16) -> Option<()> {
        let left = self.0[cell] & digits;
        if left == 0 {
            return None;
        }
        if std::mem::replace(&mut self.0[cell], left) == left || is_open(left) {
            return Some(());
        }
        let mut newly_decided = 1u128 << cell;
        while newly_decided != 0 {
            let cell = newly_decided.trailing_zeros() as usize;
            newly_decided &= newly_decided - 1;
            let digit = self.0[cell];
            if digit == 0 {
                return None;
            }
            for peer in PEERS[cell] {
                let before = self.0[usize::from(peer)];
                self.0[usize::from(peer)] = before & !digit;
                if (before & digit != 0) & !is_open(before & !digit) {
                    newly_decided |= 1 << peer;
                }
            }
        }
        Some(())
    }

    fn place_hidden_singles(&mut self) -> Option<()> {
        let mut units_since_change = 0;
        for unit in UNITS.iter().cycle() {
            let (mut once, mut twice, mut decided) = (0, 0, 0);
            for &cell in unit {
                let mask = self.0[usize::from(cell)];
                (once, twice) = (once | mask, twice | (once & mask));
                decided |= if is_open(mask) { 0 } else { mask };
            }
            if once != ALL_DIGITS {
                return None;
            }
            units_since_change += 1;
            for digit in each_bit(once & !twice & !decided) {
                let cell = unit.iter().find(|&&cell| self.0[usize::from(cell)] & digit != 0)?;
                self.keep(usize::from(*cell), digit)?;
                units_since_change = 0;
            }
            if units_since_change == UNITS.len() {
                break;
            }
        }
        Some(())
    }

    pub fn open_cells(&self) -> impl Iterator<Item = usize> {
        (0..81).filter(|&cell| is_open(self.0[cell]))
    }

    /// The first of the open cells with the fewest candidates.
    pub fn tightest_cell(&self) -> Option<usize> {
        let pair = self.open_cells().find(|&cell| !is_open(self.0[cell] & (self.0[cell] - 1)));
        pair.or_else(|| self.open_cells().min_by_key(|&cell| self.0[cell].count_ones()))
    }

    /// The nodes that give `cell` each of its candidates, lowest first, less the dead ones.
    pub fn children(self, cell: usize) -> impl Iterator<Item = Self> {
        each_bit(self.0[cell]).filter_map(move |digit| self.with(cell, digit))
    }

    /// The decided cells.
    pub fn to_grid(self) -> Grid {
        Grid(self.0.map(|mask| if is_open(mask) { 0 } else { digit_of(mask) }))
    }
}
