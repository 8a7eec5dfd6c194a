//! Hands a caller the records of an input, as they were read.

use std::sync::Arc;

use crate::sudoku::Grid;
use crate::sudoku::pipeline::{Content, Page, RecordJob, Reply, stream};
use crate::sudoku::read::{Input, Plan, Solution};
use crate::{Fault, Flow, Isa, Result, Runner};

/// A puzzle as a file has it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The file, as it was named.
    pub file: Arc<str>,
    /// The record's first line, from 1.
    pub line: u64,
    /// Its title or id.
    pub name: Option<String>,
    /// The puzzle.
    pub puzzle: Grid,
    /// The grid that the file gives as its solution, right or not.
    pub solution: Option<Grid>,
}

/// Calls `visit` with each record in order, on this thread. In the place of one that is unreadable,
/// and after a file whose count on top is wrong, it gets the fault. Memory stays flat.
///
/// ```
/// use gridmill::sudoku::{self, Input};
/// use gridmill::{Error, Flow, Runner};
///
/// let mut puzzles = Vec::new();
/// sudoku::for_each_record(&Runner::new(), Input::paths(["data/fifty.txt"]), |record| {
///     puzzles.push(record.map_err(Error::callback)?.puzzle);
///     Ok(if puzzles.len() < 10 { Flow::More } else { Flow::Enough })
/// })?;
/// assert_eq!(puzzles.len(), 10);
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn for_each_record(
    runner: &Runner,
    input: Input,
    mut visit: impl FnMut(Result<Record, Fault>) -> Result<Flow>,
) -> Result<()> {
    stream(runner, input, &Reading, None, |_, note, _| {
        Flow::for_each(note.extra.into_iter().chain(note.faults.into_iter().map(Err)), &mut visit)
    })
    .map(drop)
}

struct Reading;

impl RecordJob for Reading {
    type Worker = ();
    type Extra = Vec<Result<Record, Fault>>;

    fn plan(&self) -> Plan {
        Plan { details: true, solutions: true, ..Plan::default() }
    }

    fn worker(&self, _: Isa) {}

    fn work(&self, (): &mut (), page: &Page, reply: &mut Reply<Self::Extra>) -> Result<()> {
        for slot in page.slots() {
            reply.note.tally.records += 1;
            reply.note.extra.push(match slot.content {
                Content::Unreadable(cause) => Err(page.fault(slot, cause.to_owned())),
                Content::Puzzle(at) => Ok(Record {
                    file: page.file(),
                    line: page.line(slot),
                    name: page.name(slot).map(str::to_owned),
                    puzzle: page.puzzles[at],
                    solution: match page.solution(slot) {
                        Solution::Grid(grid) => Some(grid),
                        _ => None,
                    },
                }),
            });
        }
        Ok(())
    }
}
