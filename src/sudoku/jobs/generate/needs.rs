//! Grades a puzzle by the least that solves it.
//!
//! Each grade applies its rules until none finds more. The end of that is the same in any order, so
//! a grade is a fact about the puzzle, and equivalent puzzles share it.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
use crate::sudoku::Grid;
use crate::sudoku::search::candidates::{ALL_DIGITS, Candidates, each_bit};
use crate::sudoku::units::{UNITS, units_of};

/// The least that solves a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Needs {
    /// Naked and hidden singles solve it.
    Singles,
    /// They do not, but they do with locked candidates, pointing and claiming.
    Locked,
    /// Those do not either.
    Search,
    /// Nor do they with trials: where a cell has two digits left, or a digit two places in a unit,
    /// following one with singles, and striking it if that fails. These too need search.
    DeepSearch,
}

names!(Needs, "grade");

impl Needs {
    /// `puzzle` has one solution, which is `solution`.
    pub(super) fn fits(self, puzzle: &Grid, solution: &Grid) -> bool {
        let sound = "deduction keeps a puzzle's solution";
        let node = Candidates::of(puzzle).expect(sound);
        if self == Self::Singles || is_solved(&node) {
            return self == Self::Singles && is_solved(&node);
        }
        let stuck = match self {
            Self::DeepSearch => with_trials(node, solution),
            _ => with_locked(node),
        };
        is_solved(&stuck.expect(sound)) == (self == Self::Locked)
    }
}

fn is_solved(node: &Candidates) -> bool {
    node.open_cells().next().is_none()
}

fn with_locked(mut node: Candidates) -> Option<Candidates> {
    while !is_solved(&node) {
        let before = node;
        (0..27).try_for_each(|unit| remove_locked(&mut node, unit))?;
        if node == before {
            break;
        }
        node = node.with(0, ALL_DIGITS)?;
    }
    Some(node)
}

/// A digit whose places in this unit all lie in one other unit leaves the rest of that one.
fn remove_locked(node: &mut Candidates, index: usize) -> Option<()> {
    // A line crosses boxes; a box crosses rows and columns.
    for &kind in if index < 18 { &[2][..] } else { &[0, 1] } {
        let (mut crossing, mut digits) = ([0; 3], [0; 3]);
        for cell in UNITS[index].map(usize::from) {
            let other = units_of(cell)[kind];
            let third = if (9..18).contains(&index) { other / 3 % 3 } else { other % 3 };
            crossing[third] = other;
            digits[third] |= node.at(cell);
        }
        for third in 0..3 {
            let locked = digits[third] & !(digits[(third + 1) % 3] | digits[(third + 2) % 3]);
            for cell in UNITS[crossing[third]].map(usize::from) {
                if node.at(cell) & locked != 0 && !units_of(cell).contains(&index) {
                    node.keep(cell, !locked)?;
                }
            }
        }
    }
    Some(())
}

fn with_trials(mut node: Candidates, solution: &Grid) -> Option<Candidates> {
    while !is_solved(&node) {
        let before = node;
        for cell in 0..81 {
            // Only a wrong digit can fail.
            for digit in each_bit(node.at(cell) & !(1 << (solution.0[cell] - 1))) {
                if is_one_of_two(&node, cell, digit) && node.with(cell, digit).is_none() {
                    node = node.with(cell, !digit)?;
                }
            }
        }
        node = with_locked(node)?;
        if node == before {
            break;
        }
    }
    Some(node)
}

fn is_one_of_two(node: &Candidates, cell: usize, digit: u16) -> bool {
    let may_hold = |cell: usize| node.at(cell) & digit != 0;
    let places = |unit: usize| UNITS[unit].iter().filter(|&&cell| may_hold(cell.into())).count();
    may_hold(cell) && (node.at(cell).count_ones() == 2 || units_of(cell).map(places).contains(&2))
}
