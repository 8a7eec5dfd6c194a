//! Takes clues out of puzzles for as long as they keep one solution.
//!
//! Each puzzle asks one question after another: is the solution still unique without these clues?
//! Many puzzles take their steps together, so that the questions of one step fill the lanes. What
//! comes out follows from the answers alone, and so not from how they were found. The lanes answer
//! for classic 9×9 [`grids`], and a puzzle's own solver for [`any`] other.

mod any;
mod grids;

pub(crate) use any::{AnyClues, Proof};
pub(crate) use grids::GridClues;

use crate::Result;

/// Cells that are clues together or not at all.
pub(crate) type Orbit = Vec<usize>;

/// Each of so many cells as an orbit of its own.
pub(crate) fn single_cells(cells: usize) -> Vec<Orbit> {
    (0..cells).map(|cell| vec![cell]).collect()
}

/// The clues of a puzzle with one solution.
pub(crate) trait Clues {
    fn has(&self, cell: usize) -> bool;

    /// Takes an original clue out, or puts it back.
    fn toggle(&mut self, cell: usize);

    /// Whether the clues show without a search what a cell held.
    fn is_evident(&self, cell: usize) -> bool;
}

/// A puzzle with one solution, on its way to fewer clues.
pub(crate) struct Removal<C> {
    pub clues: C,
    /// The orbits to try, by their indices, and how many of them were tried.
    order: Vec<u16>,
    tried: usize,
    /// How many more clues may go.
    allowance: usize,
}

impl<C: Clues> Removal<C> {
    pub fn new(clues: C, order: Vec<u16>, allowance: usize) -> Self {
        Self { clues, order, tried: 0, allowance }
    }

    /// The orbit that was tried last.
    fn orbit<'a>(&self, orbits: &'a [Orbit]) -> &'a [usize] {
        &orbits[usize::from(self.order[self.tried - 1])]
    }

    /// Takes orbits out until one takes a search to judge. Returns false if none is left.
    fn advance(&mut self, orbits: &[Orbit]) -> bool {
        while self.tried < self.order.len() {
            self.tried += 1;
            let orbit = self.orbit(orbits);
            if orbit.len() > self.allowance || !orbit.iter().all(|&cell| self.clues.has(cell)) {
                continue;
            }
            orbit.iter().for_each(|&cell| self.clues.toggle(cell));
            self.allowance -= orbit.len();
            if !orbit.iter().all(|&cell| self.clues.is_evident(cell)) {
                return true;
            }
        }
        false
    }

    /// Puts the last orbit back.
    fn retreat(&mut self, orbits: &[Orbit]) {
        let orbit = self.orbit(orbits);
        orbit.iter().for_each(|&cell| self.clues.toggle(cell));
        self.allowance += orbit.len();
    }
}

/// Tries each orbit of each puzzle once. That is enough: an orbit that cannot go now is needed all
/// the more once others have gone. `judge` says of each puzzle whether it needs its last orbit.
fn remove_clues<C: Clues>(
    removals: &mut [Removal<C>],
    orbits: &[Orbit],
    mut judge: impl FnMut(&[&mut Removal<C>], &mut Vec<bool>) -> Result<()>,
) -> Result<()> {
    let (mut asking, mut is_needed) = (Vec::from_iter(removals), Vec::new());
    loop {
        asking.retain_mut(|removal| removal.advance(orbits));
        if asking.is_empty() {
            return Ok(());
        }
        is_needed.clear();
        judge(&asking, &mut is_needed)?;
        for (removal, _) in asking.iter_mut().zip(&is_needed).filter(|(_, is_needed)| **is_needed) {
            removal.retreat(orbits);
        }
    }
}
