//! The puzzles of a race, and what they come to.

use crate::compare::Rules;
use gridmill::sudoku::{Grid, Input, Shuffler, Solver, Verdict, for_each_record};
use gridmill::text::grouped;
use gridmill::text::printable;
use gridmill::{Error, Flow, Result, Runner};

/// A race holds its puzzles in memory, with two sets of verdicts: about 260 bytes for each.
const MAX_PUZZLES: usize = 1_000_000;

pub(super) struct Workload {
    /// At least one.
    pub puzzles: Vec<Grid>,
    /// By the default method.
    pub verdicts: Vec<Verdict>,
}

impl Workload {
    /// The workload, and notes on what of the input it leaves out.
    pub fn read(input: Input, seed: Option<u64>, rules: &Rules) -> Result<(Self, Vec<String>)> {
        let (mut puzzles, mut notes) = read_puzzles(input, &rules.runner)?;
        if let Some(seed) = seed {
            Shuffler::new(seed).mix(&mut puzzles);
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
            return Err(Error::Refused(
                "no puzzle has a solution; peers need one that does".into(),
            ));
        }
        Ok((Self { puzzles, verdicts }, notes))
    }
}

fn read_puzzles(input: Input, runner: &Runner) -> Result<(Vec<Grid>, Vec<String>)> {
    let (mut puzzles, mut notes) = (Vec::new(), Vec::new());
    let (mut unreadable, mut first_unreadable) = (0, None);
    for_each_record(&runner.child(), input, |record| {
        match record {
            Ok(_) if puzzles.len() == MAX_PUZZLES => {
                notes.push(format!(
                    "Left out: all after the first {}",
                    grouped(MAX_PUZZLES as u128)
                ));
                return Ok(Flow::Enough);
            }
            Ok(record) => puzzles.push(record.puzzle),
            Err(fault) => {
                let note = || format!("{}: {}", printable(&fault.file), fault.cause);
                if fault.line.is_some() {
                    unreadable += 1;
                    first_unreadable.get_or_insert_with(note);
                } else {
                    notes.push(note());
                }
            }
        }
        Ok(Flow::More)
    })?;
    if let Some(first) = first_unreadable {
        notes.push(format!("Left out: {} unreadable, the first in {first}", grouped(unreadable)));
    }
    Ok((puzzles, notes))
}
