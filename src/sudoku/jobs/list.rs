//! Lists the solutions of the one puzzle of an input.

use super::read::only_record;
use super::solve::Solver;
use crate::io::table::{Column, ColumnKind};
use crate::io::{Block, Codec};
use crate::sudoku::enumerate;
use crate::sudoku::grid::LINE_BYTES;
use crate::sudoku::pipeline::{Columns, RowWriter, Table, Value};
use crate::sudoku::puzzle::PLAIN;
use crate::sudoku::read::{Input, Request};
use crate::sudoku::{Puzzle, Symbols};
use crate::{Fault, Flow, Output, Result, Runner};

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
    let (limit, mut solutions) = (limit.unwrap_or(u64::MAX), 0);
    if writer.format().is_table() {
        return write_rows(runner, &puzzle, limit, &writer, output);
    }
    let nodes = list_blocks(runner, &puzzle, output.codec(), |block, lines| {
        if lines < limit - solutions {
            solutions += lines;
            let share = solutions as f64 / limit as f64;
            runner.progress.update(|now| now.fraction = now.fraction.map(|reach| reach.max(share)));
            return output.write_block(block).map(|()| Flow::More);
        }
        let ends = memchr::memchr_iter(b'\n', block.text()).take((limit - solutions) as usize);
        output.write(&block.text()[..ends.last().map_or(0, |end| end + 1)])?;
        solutions = limit;
        Ok(Flow::Enough)
    })?;
    Ok(Listed { solutions, nodes })
}

fn write_rows(
    runner: &Runner,
    puzzle: &Puzzle,
    limit: u64,
    writer: &RowWriter,
    output: &mut Output,
) -> Result<Listed> {
    const ROWS_PER_BLOCK: u64 = 4096;
    let (rows, mut block, mut solutions) = (writer.rows_of(&puzzle.kind), Block::default(), 0);
    let nodes = each_solution(runner, puzzle, |solution| {
        if solutions < limit {
            rows.close([Value::Grid(solution.cells())], None, &mut block);
            solutions += 1;
        }
        if solutions % ROWS_PER_BLOCK == 0 {
            output.write_block(&block).map(|()| block.clear())?;
        }
        Ok(if solutions < limit { Flow::More } else { Flow::Enough })
    })?;
    output.write_block(&block).map(|()| Listed { solutions, nodes })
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
    visit: impl FnMut(&Puzzle) -> Result<Flow>,
) -> Result<()> {
    each_solution(runner, puzzle, visit).map(drop)
}

/// Returns the search nodes.
fn each_solution(
    runner: &Runner,
    puzzle: &Puzzle,
    mut visit: impl FnMut(&Puzzle) -> Result<Flow>,
) -> Result<u64> {
    let mut solution = puzzle.kind.puzzle(puzzle.cells());
    let spelled = puzzle.clone().with_symbols(Symbols::usual(puzzle.size()))?;
    list_blocks(runner, &spelled, None, |block, _| {
        Flow::for_each(block.text().chunks(puzzle.cells().len() + 1), |line| {
            let value =
                |&symbol: &u8| if symbol <= b'9' { symbol - b'0' } else { symbol - b'A' + 10 };
            solution.cells.iter_mut().zip(line).for_each(|(cell, symbol)| *cell = value(symbol));
            visit(&solution)
        })
    })
}

/// Gives `deliver` the lines in blocks, with the number in each. Returns the search nodes.
fn list_blocks(
    runner: &Runner,
    puzzle: &Puzzle,
    codec: Option<Codec>,
    mut deliver: impl FnMut(&Block, u64) -> Result<Flow>,
) -> Result<u64> {
    match puzzle.to_grid().filter(|_| puzzle.kind == *PLAIN) {
        Some(grid) => enumerate::list_blocks(runner, &grid, codec, |block| {
            deliver(block, (block.text().len() / LINE_BYTES) as u64)
        }),
        None => enumerate::any::list_blocks(runner, puzzle, codec, deliver),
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
