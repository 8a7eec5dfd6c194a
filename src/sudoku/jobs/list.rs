//! Lists the solutions of the one puzzle of an input.

use super::read::only_record;
use super::solve::Solver;
use crate::io::Block;
use crate::io::table::{Column, ColumnKind};
use crate::run::Route;
use crate::sudoku::Puzzle;
use crate::sudoku::enumerate::{self, PutSolution, TakeBlock};
use crate::sudoku::pipeline::{Columns, RowWriter, Speller, Table, Value};
use crate::sudoku::read::{Input, Request};
use crate::{Error, Fault, Flow, Format, Output, Result, Runner};

const COLUMNS: Columns = Columns {
    of_records: false,
    ..Columns::new(&[Column::new("solution", ColumnKind::Grid)], &["solution"])
};

/// What a listing of solutions took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// How many were written.
    pub solutions: u64,
    /// Search nodes.
    pub nodes: u64,
}

/// Writes what `gridmill sudoku list` prints: a line for each of the first `limit` solutions of the
/// one puzzle in `input`, in lexicographic order. A puzzle without any is reported as a fault.
pub fn write_list(
    runner: &Runner,
    input: Input,
    limit: Option<u64>,
    table: impl Into<Table>,
    output: &mut Output,
) -> Result<Listed> {
    let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
    let Some(puzzle) = solvable_puzzle(runner, input, output)? else {
        return Ok(Listed::default());
    };
    let (rows, speller) = (writer.rows_of(&puzzle.kind), Speller::new(&puzzle.kind));
    let put: PutSolution = if writer.format().is_table() {
        &|cells, block| _ = rows.close([Value::Grid(cells)], None, block)
    } else {
        &|cells, block| {
            speller.line(cells, &mut block.text);
            block.text.push(b"\n");
        }
    };
    let route = Route { limit: limit.map(u128::from), ..output.route()? };
    let (limit, mut solutions) = (limit.unwrap_or(u64::MAX), 0);
    let nodes = list_blocks(runner, &puzzle, route, put, &mut |block, count| {
        let wanted = count.min(limit - solutions);
        solutions += wanted;
        let share = solutions as f64 / limit as f64;
        runner.progress.update(|now| now.fraction = now.fraction.map(|reach| reach.max(share)));
        if wanted == count {
            output.write_block(block)?;
        } else {
            write_first_rows(block, wanted as usize, count as usize, writer.format(), output)?;
        }
        Ok(if solutions < limit { Flow::More } else { Flow::Enough })
    })?;
    Ok(Listed { solutions, nodes })
}

/// Writes the `wanted` first of a block's `count` rows.
fn write_first_rows(
    block: &Block,
    wanted: usize,
    count: usize,
    format: Format,
    output: &mut Output,
) -> Result<()> {
    match block.take_piece() {
        Some(piece) => {
            output.write_piece(piece.select(&Vec::from_iter(0..wanted)).map_err(Error::refused)?)
        }
        None if format.is_array() => {
            output.write(&block.text()[..block.text().len() / count * wanted])
        }
        None => {
            let ends = memchr::memchr_iter(b'\n', block.text()).take(wanted);
            output.write(&block.text()[..ends.last().map_or(0, |end| end + 1)])
        }
    }
}

/// Like [`list`](crate::sudoku::list), for a puzzle of any size and rules.
///
/// ```
/// use gridmill::sudoku::{self, Puzzle};
/// use gridmill::{Flow, Runner};
///
/// let (puzzle, mut solutions) = ("1..4.4..2..3.3..".parse::<Puzzle>()?, Vec::new());
/// sudoku::list_puzzle(&Runner::new(), &puzzle, |solution| {
///     solutions.push(solution.to_string());
///     Ok(Flow::More)
/// })?;
/// assert_eq!(solutions, ["1234341221434321", "1234342121434312"]);
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn list_puzzle(
    runner: &Runner,
    puzzle: &Puzzle,
    mut visit: impl FnMut(&Puzzle) -> Result<Flow>,
) -> Result<()> {
    let mut solution = puzzle.kind.puzzle(puzzle.cells());
    let put = |cells: &[u8], block: &mut Block| block.text.push(cells);
    let listed = list_blocks(runner, puzzle, Route::default(), &put, &mut |block, _| {
        Flow::for_each(block.text().chunks(puzzle.cells().len()), |cells| {
            solution.cells.copy_from_slice(cells);
            visit(&solution)
        })
    });
    listed.map(drop)
}

/// Returns the search nodes.
fn list_blocks(
    runner: &Runner,
    puzzle: &Puzzle,
    route: Route,
    put: PutSolution,
    take: TakeBlock,
) -> Result<u64> {
    match puzzle.to_grid() {
        Some(grid) => enumerate::list_blocks(runner, &grid, route, put, take),
        None => enumerate::any::list_blocks(runner, puzzle, route, put, take),
    }
}

fn solvable_puzzle(runner: &Runner, input: Input, output: &mut Output) -> Result<Option<Puzzle>> {
    let request = Request { moves: true, ..Request::default() };
    let (record, mut faults) = only_record(runner, input, request, "use `sudoku count`")?;
    let puzzle = std::slice::from_ref(&record.puzzle);
    let verdict = Solver::new().first(true).solve_puzzles(runner, puzzle)?.remove(0);
    if verdict.solution().is_none() {
        faults.push(Fault { file: record.file, line: Some(record.line), cause: verdict.cause() });
    }
    faults.iter().try_for_each(|fault| output.report(fault))?;
    Ok(verdict.solution().map(|_| record.puzzle))
}
