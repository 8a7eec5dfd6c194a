//! Keeps each cell's candidates as a bitmask, places singles, and guesses in the cell with the fewest.

use super::Hunt;
use crate::Result;
use crate::sudoku::Grid;
use crate::sudoku::search::candidates::{Candidates, each_bit};

pub(in crate::sudoku) fn search(puzzle: &Grid, hunt: &mut Hunt<'_>) -> Result<()> {
    descend(Candidates::of(puzzle), hunt)
}

/// `node` is `None` if placing its singles led to a contradiction.
fn descend(node: Option<Candidates>, hunt: &mut Hunt<'_>) -> Result<()> {
    hunt.visit()?;
    let Some(node) = node else { return Ok(()) };
    let Some(cell) = node.tightest_cell() else {
        hunt.found(node.to_grid());
        return Ok(());
    };
    for digit in each_bit(node.at(cell)) {
        descend(node.with(cell, digit), hunt)?;
        if hunt.has_enough() {
            break;
        }
    }
    Ok(())
}
