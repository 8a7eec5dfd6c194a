//! Counts the solutions of many puzzles.

mod job;
mod rows;

use crate::run::Part;
use crate::sudoku::enumerate::Counted;
use crate::sudoku::pipeline::{RowWriter, Table, long, over_puzzles, over_slice, stream};
use crate::sudoku::read::Input;
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Error, Flow, Format, Output, Result, Runner};
use job::Place;
use rows::{Counts, LARGE, SMALL};

const DEFAULT_LIMIT: u128 = 1_000_000;

/// Counts the solutions of each of many puzzles.
///
/// ```
/// use gridmill::sudoku::{Counter, Grid};
///
/// let counter = Counter::new().with_limit(Some(500));
/// assert_eq!(counter.count(&gridmill::Runner::new(), &[Grid::EMPTY])?, [500]);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counter {
    limit: Option<u128>,
    /// Whether no one has asked for the limit.
    is_default: bool,
}

impl Counter {
    /// Counts every solution.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops counting a puzzle at so many solutions, at least 1.
    pub fn with_limit(self, limit: Option<u128>) -> Self {
        Self { limit, is_default: false }
    }

    /// Stops at a million, as the command does unless it is told a limit. A count that is cut off
    /// there is a fault in `.npy`, where it would pass for the exact one.
    pub fn with_default_limit(self) -> Self {
        Self { limit: Some(DEFAULT_LIMIT), is_default: true }
    }

    /// The most solutions that are counted of one puzzle.
    pub fn limit(&self) -> Option<u128> {
        self.limit
    }

    /// The number of solutions of each puzzle, or the limit if it has at least so many.
    pub fn count(&self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<u128>> {
        let (job, mut counts) = (self.job(None)?, Vec::with_capacity(puzzles.len()));
        over_slice(runner, puzzles, &job, job.gather(runner, &mut counts))?;
        Ok(counts)
    }

    /// Like [`count`](Self::count), for puzzles of any sizes and rules.
    ///
    /// ```
    /// use gridmill::sudoku::{Counter, Puzzle, Rules, Size};
    ///
    /// let empty = Puzzle::new(Size::new(6)?, Rules::new(), vec![0; 36])?;
    /// assert_eq!(Counter::new().count_puzzles(&gridmill::Runner::new(), &[empty])?, [28_200_960]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn count_puzzles(&self, runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<u128>> {
        let (job, mut counts) = (self.job(None)?, Vec::with_capacity(puzzles.len()));
        over_puzzles(runner, puzzles, &job, job.gather(runner, &mut counts))?;
        Ok(counts)
    }

    /// Writes what `gridmill sudoku count` prints. A table gets `count` and `at_limit`; unless the
    /// limit fits 63 bits, its counts are strings. In text this job can be sharded and resumed.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Tally> {
        let table = table.into();
        let are_small = table.format() == Format::Npy
            || self.limit.is_some_and(|limit| i64::try_from(limit).is_ok());
        let writer =
            RowWriter::open(if are_small { &SMALL } else { &LARGE }, table, Some(&input), output)?;
        let job = Counts { are_small, ..self.job(Some(&writer))? };
        let limit = self.limit.map_or("none".to_owned(), |limit| limit.to_string());
        let work =
            writer.describe(long::work("sudoku count", &input), &input).with("--limit", limit);
        let place = |part: &Part| Ok(part.place::<Place>()?.unwrap_or_default());
        let done = |part: &Part| place(part).map(|place| place.tally);
        long::conduct(runner, work, input, &job, output, done, |selection, part, output| {
            let mut resumed = Some(place(part)?.next);
            stream(runner, selection, &job, output.route()?, |block, note, tally| {
                note.faults.iter().try_for_each(|fault| output.report(fault))?;
                output.write_block(block)?;
                // A checkpoint within a record makes that record the first of the resumed run.
                let so_far = resumed.take().unwrap_or_default();
                if let Some(heavy) = note.extra.heavy {
                    job.write_heavy(runner, heavy, so_far, tally, output)?;
                }
                let place = || serde_json::json!(Place { tally: *tally, next: Counted::default() });
                output.reached(&place).map(|()| Flow::More)
            })
        })
    }

    fn job<'a>(&self, writer: Option<&'a RowWriter>) -> Result<Counts<'a>> {
        if self.limit == Some(0) {
            return Err(Error::refused("`limit` 0 counts nothing; give 1 or more, or `none`"));
        }
        let (limit, is_default) = (self.limit.unwrap_or(u128::MAX), self.is_default);
        Ok(Counts { limit, is_default, are_small: false, writer })
    }
}
