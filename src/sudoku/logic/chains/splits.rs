//! The arguments with several strands that a position allows, in the scale's order.

use crate::sudoku::logic::argument::{ChainRules, Fact, Split};
use crate::sudoku::logic::groups::{Group, lowest};
use crate::sudoku::logic::position::Position;

/// Among arguments of one size, the earlier kind is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    TrueOrFalse,
    Cell,
    Unit,
    Contradiction,
}

impl Kind {
    pub fn of(split: Split) -> Self {
        match split {
            Split::TrueOrFalse(_) => Self::TrueOrFalse,
            Split::Members(group) if group.unit().is_none() => Self::Cell,
            Split::Members(_) => Self::Unit,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Outline {
    Refutation(Fact),
    Cases(Split),
}

/// Among splits of one kind and size, the earlier is taken.
pub(super) fn all(position: &Position, rules: ChainRules) -> Vec<Split> {
    // A static split in two is a plain forcing chain. The scale also passes over a unit whose
    // first place is in a cell with two digits.
    let least = if rules.is_dynamic() { 2 } else { 3 };
    let mut all = Vec::with_capacity(512);
    for candidate in position.candidates() {
        let digits = position.size(Group::cell(candidate.cell()));
        if rules.is_dynamic() && digits > 2 {
            all.push(Split::TrueOrFalse(candidate));
        }
        for &(group, bit) in candidate.seats() {
            let is_first = 1 << lowest(position.options[group]) == bit;
            if is_first && digits.min(position.size(group)) >= least {
                all.push(Split::Members(group));
            }
        }
    }
    all
}
