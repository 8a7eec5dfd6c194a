//! Heuristic search over whole grids: OPEN holds those that wait, CLOSED those already expanded.
//!
//! Layer k holds the grids with k cells decided. A grid's successors give one more cell each of its
//! values, and then place the singles, which may take them many layers down. The best grid is the
//! one with the fewest candidates left; `docs/methods.md` compares this with other heuristics.
//!
//! Successors have fewer than all else in OPEN, so it holds at most 8 for each guess on the way to
//! the best one: fewer than 650 grids.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use hashbrown::HashSet;

use super::Hunt;
use crate::Result;
use crate::sudoku::Grid;
use crate::sudoku::search::candidates::{Candidates, each_bit};

/// The grids at which CLOSED starts afresh: they just fill a table of 1.3 MB, which stays in the
/// cache. Forgetting costs no answer and repeats none: any two successors differ in a cell for
/// good, so one path leads to each grid.
const MAX_CLOSED: usize = 14_336;

pub(super) fn search(puzzle: &Grid, hunt: &mut Hunt<'_>) -> Result<()> {
    search_within::<MAX_CLOSED>(puzzle, hunt)
}

fn search_within<const MAX_CLOSED: usize>(puzzle: &Grid, hunt: &mut Hunt<'_>) -> Result<()> {
    let (mut open, mut closed) = (BinaryHeap::new(), HashSet::new());
    hunt.visit()?;
    open.extend(Candidates::of(puzzle).map(Waiting::new));
    while let Some(Waiting { node, .. }) = open.pop().filter(|_| !hunt.has_enough()) {
        let Some(cell) = node.tightest_cell() else {
            hunt.found(node.to_grid());
            continue;
        };
        if closed.len() == MAX_CLOSED {
            closed.clear();
        }
        if closed.insert(node.to_grid()) {
            for digit in each_bit(node.at(cell)) {
                hunt.visit()?;
                open.extend(node.with(cell, digit).map(Waiting::new));
            }
        }
    }
    Ok(())
}

/// A grid in OPEN. The greatest, which comes out first, has the fewest candidates.
struct Waiting {
    candidates: u32,
    node: Candidates,
}

impl Waiting {
    fn new(node: Candidates) -> Self {
        Self { candidates: (0..81).map(|cell| node.at(cell).count_ones()).sum(), node }
    }
}

impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        other.candidates.cmp(&self.candidates)
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Self) -> bool {
        self.candidates == other.candidates
    }
}

impl Eq for Waiting {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cancel;
    use crate::sudoku::search::scalar::{Strategy, naive};

    #[test]
    fn a_full_closed_set_loses_no_solution_and_repeats_none() {
        let rows = "875391624123564897496872315932687541647153982";
        let puzzle: Grid = format!("{rows:.<81}").parse().unwrap();
        let count = |search: Strategy| {
            Hunt::run(search, &puzzle, u64::MAX, &Cancel::default()).unwrap().count
        };
        let expected = count(naive::search);
        assert!(expected > 1000, "{expected}");
        assert_eq!([search, search_within::<1>, search_within::<7>].map(count), [expected; 3]);
    }
}
