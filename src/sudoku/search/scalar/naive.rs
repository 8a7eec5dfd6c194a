//! Takes the first empty cell, tries the digits that its row, column and box lack, and recurses.
//!
//! It shares no deduction with the other methods, so it is the oracle in their tests.

use super::Hunt;
use crate::Result;
use crate::sudoku::Grid;

pub(in crate::sudoku) fn search(puzzle: &Grid, hunt: &mut Hunt<'_>) -> Result<()> {
    hunt.in_order = true;
    let mut board = Board { grid: Grid::EMPTY, rows: [0; 9], columns: [0; 9], boxes: [0; 9] };
    let mut empty_cells = Vec::with_capacity(81);
    for (index, &digit) in puzzle.0.iter().enumerate() {
        let (row, column) = (index / 9, index % 9);
        let cell = Cell { index, row, column, block: row / 3 * 3 + column / 3 };
        match digit {
            0 => empty_cells.push(cell),
            _ if board.lacking(&cell) >> digit & 1 == 1 => board.toggle(&cell, digit),
            _ => return Ok(()),
        }
    }
    board.fill(&empty_cells, hunt)
}

struct Cell {
    index: usize,
    row: usize,
    column: usize,
    block: usize,
}

/// A grid, and the digits that each of its units has: bit `d` for digit `d`.
struct Board {
    grid: Grid,
    rows: [u16; 9],
    columns: [u16; 9],
    boxes: [u16; 9],
}

impl Board {
    fn fill(&mut self, empty_cells: &[Cell], hunt: &mut Hunt<'_>) -> Result<()> {
        hunt.visit()?;
        let [cell, rest @ ..] = empty_cells else {
            hunt.found(self.grid);
            return Ok(());
        };
        let mut untried = self.lacking(cell);
        while untried != 0 && !hunt.has_enough() {
            let digit = untried.trailing_zeros() as u8;
            untried ^= 1 << digit;
            self.toggle(cell, digit);
            self.fill(rest, hunt)?;
            self.toggle(cell, digit);
        }
        Ok(())
    }

    fn lacking(&self, cell: &Cell) -> u16 {
        0b11_1111_1110 & !(self.rows[cell.row] | self.columns[cell.column] | self.boxes[cell.block])
    }

    /// Writes `digit` into an empty cell, or takes it out again.
    fn toggle(&mut self, cell: &Cell, digit: u8) {
        self.grid.0[cell.index] ^= digit;
        self.rows[cell.row] ^= 1 << digit;
        self.columns[cell.column] ^= 1 << digit;
        self.boxes[cell.block] ^= 1 << digit;
    }
}
