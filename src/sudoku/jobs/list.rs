//! Reads an input that must hold just one puzzle.

use super::read::{Input, Plan, Records};
use super::stream::Fault;
use super::{Grid, Solver};
use crate::{Error, Result, Runner};

/// The puzzle if it has a solution, and whether `on_fault` was told of any fault.
pub(crate) fn read(
    runner: &Runner,
    input: Input,
    on_fault: &mut dyn FnMut(&Fault),
) -> Result<(Option<Grid>, bool)> {
    let (mut records, mut only, mut faults) = (Records::default(), None, Vec::new());
    for batch in input.batches(Plan::default(), &runner.cancel)? {
        let batch = batch?;
        batch.parse(runner.isa(), &mut records);
        let fault =
            |line, cause: &str| Fault { file: batch.file().clone(), line, cause: cause.to_owned() };
        for (i, puzzle) in records.grids().iter().enumerate() {
            if only.replace((*puzzle, fault(Some(records.line(i)), ""))).is_some() {
                let cause = format!(
                    "line {} starts a second record; give one puzzle, or use `sudoku count`",
                    records.line(i)
                );
                return Err(Error::input(batch.file(), cause));
            }
        }
        faults.extend(batch.file_fault().map(|cause| fault(None, cause)));
    }
    // The reader refuses a file without a readable record, so the only record is a puzzle.
    let (puzzle, place) = only.ok_or_else(|| Error::refused("no puzzle; give one"))?;
    let verdict = Solver::new().first(true).solve(runner, &[puzzle])?.remove(0);
    if verdict.solution().is_none() {
        faults.push(Fault { cause: verdict.cause(), ..place });
    }
    faults.iter().for_each(on_fault);
    Ok((verdict.solution().map(|_| puzzle), !faults.is_empty()))
}
