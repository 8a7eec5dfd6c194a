//! What the tries of every kind have in common: how their clues go, and what comes of them.

use std::ops::RangeInclusive;

use super::Generated;
use crate::dice::Dice;
use crate::sudoku::Grid;
use crate::sudoku::search::remove_clues::{Clues, Orbit, Removal};

/// Draws the order in which the clues of a full grid go, and the number at which they stop. If the
/// `wanted` numbers start at `unbounded` or lower, they go on until the puzzle is minimal.
pub(super) fn random_removal<C: Clues>(
    full: C,
    orbits: &[Orbit],
    wanted: &RangeInclusive<usize>,
    unbounded: usize,
    dice: &mut Dice,
) -> Removal<C> {
    let mut order = Vec::from_iter(0..orbits.len() as u16);
    dice.shuffle(&mut order);
    let (least, most) = (*wanted.start(), *wanted.end());
    let floor = if least <= unbounded { 0 } else { least + dice.below(most - least + 1) };
    Removal::new(full, order, orbits.iter().map(Vec::len).sum::<usize>() - floor)
}

/// A try that meets the request.
pub(super) struct Hit<G> {
    pub number: u64,
    pub new: Generated<G>,
}

pub(super) struct Tried<G = Grid> {
    pub hits: Vec<Hit<G>>,
    /// The first try of the next task.
    pub end: u64,
    pub nodes: u64,
}
