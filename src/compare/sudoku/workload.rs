//! The puzzles of a race, and what they come to.

use super::shuffle::shuffle;
use crate::compare::Rules;
use crate::io::figures::grouped;
use crate::io::text::printable;
use crate::sudoku::read::{Plan, Records};
use crate::sudoku::{Grid, Input, Solver, Verdict};
use crate::{Error, Result, Runner};

/// A race holds its puzzles in memory, with two sets of verdicts: about 260 bytes for each.
const MAX_PUZZLES: usize = 1_000_000;

pub(super) struct Course {
    /// At least one.
    pub puzzles: Vec<Grid>,
    /// By the default method.
    pub verdicts: Vec<Verdict>,
}

impl Course {
    /// The course, and notes on what of the input it leaves out.
    pub fn read(input: Input, seed: Option<u64>, rules: &Rules) -> Result<(Self, Vec<String>)> {
        let (mut puzzles, mut notes) = read_puzzles(input, &rules.runner)?;
        if let Some(seed) = seed {
            shuffle(&mut puzzles, seed);
        }
        let mut verdicts = Solver::new().solve(&rules.runner, &puzzles)?;
        if !rules.peers.is_empty() {
            let mut solvable = verdicts.iter().map(|verdict| verdict.solution().is_some());
            puzzles.retain(|_| solvable.next() == Some(true));
            if let left_out @ 1.. = verdicts.len() - puzzles.len() {
                let left_out = grouped(left_out as u128);
                notes.push(format!(
                    "Left out, as peers have no way to say so: {left_out} without a solution"
                ));
            }
            verdicts.retain(|verdict| verdict.solution().is_some());
        }
        if puzzles.is_empty() {
            return Err(Error::refused("no puzzle has a solution; peers need one that does"));
        }
        Ok((Self { puzzles, verdicts }, notes))
    }
}

fn read_puzzles(input: Input, runner: &Runner) -> Result<(Vec<Grid>, Vec<String>)> {
    let (mut puzzles, mut notes, mut records) = (Vec::new(), Vec::new(), Records::default());
    let (mut unreadable, mut first_unreadable) = (0, None);
    for batch in input.batches(Plan::default(), &runner.cancel)? {
        let batch = batch?;
        runner.cancel.check()?;
        batch.parse(runner.isa(), &mut records);
        let file = printable(batch.file());
        let mut start = 0;
        for (index, cause) in records.unreadable() {
            first_unreadable.get_or_insert_with(|| format!("{file}: {cause}"));
            puzzles.extend(&records.grids()[start..*index]);
            (start, unreadable) = (index + 1, unreadable + 1);
        }
        puzzles.extend(&records.grids()[start..]);
        notes.extend(batch.file_fault().map(|cause| format!("{file}: {cause}")));
        if puzzles.len() > MAX_PUZZLES {
            puzzles.truncate(MAX_PUZZLES);
            notes.push(format!("Left out: all after the first {}", grouped(MAX_PUZZLES as u128)));
            break;
        }
    }
    if let Some(first) = first_unreadable {
        notes.push(format!("Left out: {} unreadable, the first in {first}", grouped(unreadable)));
    }
    Ok((puzzles, notes))
}
