//! Lists the solutions of the one puzzle of an input.

use super::read::for_each_record;
use super::solve::Solver;
use crate::sudoku::Grid;
use crate::sudoku::enumerate::list_blocks;
use crate::sudoku::grid::LINE_BYTES;
use crate::sudoku::read::Input;
use crate::{Error, Fault, Flow, Output, Result, Runner};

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
    output: &mut Output,
) -> Result<Listed> {
    let Some(puzzle) = solvable_puzzle(runner, input, output)? else {
        return Ok(Listed::default());
    };
    let (limit, mut solutions) = (limit.unwrap_or(u64::MAX), 0);
    let nodes = list_blocks(runner, &puzzle, output.codec(), |block| {
        let lines = (block.text().len() / LINE_BYTES) as u64;
        if lines < limit - solutions {
            solutions += lines;
            return output.write_block(block).map(|()| Flow::More);
        }
        output.write(&block.text()[..(limit - solutions) as usize * LINE_BYTES])?;
        solutions = limit;
        Ok(Flow::Enough)
    })?;
    Ok(Listed { solutions, nodes })
}

fn solvable_puzzle(runner: &Runner, input: Input, output: &mut Output) -> Result<Option<Grid>> {
    let (mut only, mut faults, mut seen) = (None, Vec::new(), false);
    for_each_record(&runner.child().alone(), input, |record| {
        let (file, line) = match &record {
            Ok(record) => (&record.file, Some(record.line)),
            Err(fault) => (&fault.file, fault.line),
        };
        if let Some(line) = line.filter(|_| std::mem::replace(&mut seen, true)) {
            let cause = format!(
                "line {line} starts a second record; give one puzzle, or use `sudoku count`"
            );
            return Err(Error::input(file, cause));
        }
        match record {
            Ok(record) => only = Some(record),
            Err(fault) => faults.push(fault),
        }
        Ok(Flow::More)
    })?;
    // The reader refuses a file without a readable record, so the only record is a puzzle.
    let record = only.ok_or_else(|| Error::refused("no puzzle; give one"))?;
    let verdict = Solver::new().first(true).solve(runner, &[record.puzzle])?.remove(0);
    if verdict.solution().is_none() {
        faults.push(Fault { file: record.file, line: Some(record.line), cause: verdict.cause() });
    }
    faults.iter().try_for_each(|fault| output.report(fault))?;
    Ok(verdict.solution().map(|_| record.puzzle))
}
