//! Writes new puzzles.

use std::fmt::Write;

use crate::Format;
use crate::io::Block;
use crate::io::table::{Column, ColumnKind};
use crate::sudoku::pipeline::{Columns, PageRows, Speller, Value};
use crate::sudoku::puzzle::Kind;

pub(super) const COLUMNS: Columns = Columns {
    formats: &[Format::Line, Format::Euler],
    of_records: false,
    ..Columns::new(
        &[Column::new("puzzle", ColumnKind::Grid), Column::new("solution", ColumnKind::Grid)],
        &["puzzle"],
    )
};

/// Writes a puzzle of this `kind`, whose `rows` these are. It says why if the format has no room for it.
pub(super) fn write(
    format: Format,
    rows: &PageRows,
    kind: &Kind,
    ordinal: u64,
    [puzzle, solution]: [&[u8]; 2],
    block: &mut Block,
) -> Option<String> {
    if format != Format::Euler {
        return rows.close([Value::Puzzle(puzzle, None), Value::Grid(solution)], None, block);
    }
    let (speller, out) = (Speller::new(kind).with_zeros(), &mut block.text);
    _ = write!(out, "Grid {ordinal:02}");
    for row in puzzle.chunks(kind.size.side()) {
        out.push(b"\n");
        speller.line(row, out);
    }
    out.push(b"\n");
    None
}
