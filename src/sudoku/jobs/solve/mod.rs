//! Solves puzzles: in a slice, or as they are read.

mod text;
mod values;

use std::io::Write;
use std::sync::Arc;

use crate::run::Part;
use crate::sudoku::pipeline::{
    AnyBench, Goal, Judged, Page, Reply, RowWriter, Slot, Table, collect, long, over_puzzles,
    stream, stream_to, task_size,
};
use crate::sudoku::read::Input;
use crate::sudoku::search::{Method, Workbench};
use crate::sudoku::verdict::VerdictRef;
use crate::sudoku::{Grid, Puzzle, Tally, Verdict, VerdictKind};
use crate::{Error, Flow, Format, Output, Result, Runner};
use text::{COLUMNS, Solving};
use values::{Answers, InPlace, Portion, PuzzleVerdicts, Verdicts};

/// The fewest puzzles that outweigh waking a worker. Up to about so many fit the lanes at once.
pub(super) const PUZZLES_WORTH_A_TASK: usize = 64;
/// Puzzles that a scalar method solves between two reports.
const SCALAR_STEP: usize = 64;

/// Solves puzzles in bulk. By default it proves each solution unique.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::sudoku::{Grid, Solver, Verdict};
///
/// let puzzle: Grid = "...391.......64.......7.3.593.....4....1.39..5.8....3.7.9.4....36........5.....78".parse()?;
/// let verdicts = Solver::new().solve(&Runner::new(), &[puzzle, Grid::EMPTY])?;
/// assert!(matches!(verdicts[..], [Verdict::Unique(_), Verdict::Several(_)]));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Solver {
    method: Method,
    first: bool,
}

/// One record of an [`Input`], and its verdict.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The file, as it was named.
    pub file: Arc<str>,
    /// The record's first line, from 1.
    pub line: u64,
    /// The record's title or id.
    pub name: Option<String>,
    /// The puzzle, unless the record is unreadable.
    pub puzzle: Option<Grid>,
    /// What it comes to.
    pub verdict: Verdict,
}

impl Table {
    /// [`Solver::write_to`] with this table.
    #[doc(hidden)]
    pub fn solve(
        &self,
        runner: &Runner,
        solver: &Solver,
        input: Input,
        output: &mut Output,
    ) -> Result<Tally> {
        solver.write_to(runner, input, *self, output)
    }
}

impl Solver {
    /// The fastest method, proving uniqueness.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the method.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether to stop at any one solution, which gives [`Verdict::Solved`].
    pub fn first(self, first: bool) -> Self {
        Self { first, ..self }
    }

    /// The method.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Whether it stops at any one solution.
    pub fn is_first(&self) -> bool {
        self.first
    }

    /// A verdict for each puzzle. The more puzzles a call gets, the less each costs. A few are
    /// solved on this thread.
    pub fn solve(&self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Verdict>> {
        collect(runner, puzzles, &Verdicts(self))
    }

    /// Like [`solve`](Self::solve), for puzzles of any sizes and rules.
    ///
    /// ```
    /// use gridmill::sudoku::{Puzzle, Solver};
    ///
    /// let puzzle: Puzzle = ".2.....1..4.3...".parse()?;
    /// let verdicts = Solver::new().solve_puzzles(&gridmill::Runner::new(), &[puzzle])?;
    /// assert_eq!(verdicts[0].to_string(), "1234432121433412");
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn solve_puzzles(
        &self,
        runner: &Runner,
        puzzles: &[Puzzle],
    ) -> Result<Vec<Verdict<Puzzle>>> {
        let mut verdicts = Vec::with_capacity(puzzles.len());
        over_puzzles(runner, puzzles, &PuzzleVerdicts(self), |note, _| {
            verdicts.extend(note.extra);
            Ok(Flow::More)
        })?;
        Ok(verdicts)
    }

    /// Solves into the caller's buffers, which must be as long as `puzzles`. The workers write to
    /// them, so this is the fastest way through a slice. A puzzle without a solution gets
    /// [`Grid::EMPTY`].
    ///
    /// ```
    /// use gridmill::Runner;
    /// use gridmill::sudoku::{Grid, Solver, VerdictKind};
    ///
    /// let (cells, mut solved, mut verdicts) = ([0; 81], [0; 81], [VerdictKind::default()]);
    /// let (puzzles, solutions) = (Grid::from_cells(&cells)?, Grid::from_cells_mut(&mut solved)?);
    /// Solver::new().solve_into(&Runner::new(), puzzles, solutions, &mut verdicts)?;
    /// assert_eq!((&solved[..4], verdicts), (&[1, 2, 3, 4][..], [VerdictKind::Several]));
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn solve_into(
        &self,
        runner: &Runner,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        verdicts: &mut [VerdictKind],
    ) -> Result<Tally> {
        let (length, mut tally) = (puzzles.len(), Tally::default());
        if solutions.len() != length || verdicts.len() != length {
            return Err(Error::refused(format!(
                "there is room for {} solutions and {} verdicts; give room for {length} of each",
                solutions.len(),
                verdicts.len()
            )));
        }
        let size = task_size(runner, length, PUZZLES_WORTH_A_TASK).min(self.step());
        let rooms = solutions.chunks_mut(size).zip(verdicts.chunks_mut(size));
        let tasks = (puzzles.chunks(size).zip(rooms))
            .map(|(puzzles, (solutions, verdicts))| Ok(Portion { puzzles, solutions, verdicts }));
        runner.progress.begin("puzzles", Some(length as u128));
        runner.run_unordered(&InPlace { solver: self, isa: runner.isa() }, tasks, |more| {
            tally.add(&more);
            runner.progress.advance(more.records.into());
            Ok(Flow::More)
        })?;
        Ok(tally)
    }

    /// Calls `visit` with each record's answer, in order, on this thread. Memory stays flat.
    /// The puzzles must be classic 9×9 ones.
    ///
    /// ```
    /// use gridmill::Runner;
    /// use gridmill::sudoku::{Input, Solver};
    ///
    /// let mut corners = Vec::new();
    /// let tally = Solver::new().stream(&Runner::new(), Input::files(["data/fifty.txt"]), |answer| {
    ///     corners.extend(answer.verdict.solution().map(|grid| grid.cells()[0]));
    /// })?;
    /// assert_eq!((tally.unique, corners.len()), (50, 50));
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn stream(
        &self,
        runner: &Runner,
        input: Input,
        mut visit: impl FnMut(Answer),
    ) -> Result<Tally> {
        stream(runner, input, &Answers(self), None, |_, note, _| {
            note.extra.into_iter().for_each(&mut visit);
            Ok(Flow::More)
        })
    }

    /// Writes what `gridmill sudoku solve` prints, at any size. The workers do the formatting, so this is the
    /// fastest way through a file. `writer` gets large blocks, and needs no buffer.
    ///
    /// ```
    /// use gridmill::Runner;
    /// use gridmill::sudoku::{Format, Input, Solver};
    ///
    /// let mut lines = Vec::new();
    /// Solver::new().write(&Runner::new(), Input::files(["data/fifty.txt"]), Format::Line, &mut lines)?;
    /// assert_eq!(lines.len(), 50 * 82);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn write(
        &self,
        runner: &Runner,
        input: Input,
        format: Format,
        writer: impl Write,
    ) -> Result<Tally> {
        let mut output = Output::plain(runner, writer);
        let tally = self.write_to(runner, input, format, &mut output)?;
        output.finish().map(|()| tally)
    }

    /// Like [`write`](Self::write), for any output, which is told of each record without a
    /// solution. A table gets the columns `solution` and `verdict`. In text this job can be sharded
    /// and resumed, except in [`Format::Golf`] or with kept columns.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Tally> {
        let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
        let job = Solving { solver: self, writer: &writer };
        if writer.format() == Format::Golf {
            return job.write_under_count(runner, input.into(), output);
        }
        // The method is no part of the job: a run may go on with another.
        let work = writer.describe(long::work("sudoku solve", &input), &input);
        let done = |part: &Part| Ok(part.place()?.unwrap_or_default());
        let work = work.with("--first", self.first);
        long::conduct(runner, work, input, &job, output, done, |selection, _, output| {
            stream_to(runner, selection, &job, output, drop)
        })
    }

    fn step(&self) -> usize {
        if self.method == Method::Lanes { usize::MAX } else { SCALAR_STEP }
    }

    /// Solves a page, tallies it, and gives `take` each record and its verdict.
    #[inline]
    pub(super) fn judge<X: Default>(
        &self,
        Workbench { searcher, found }: &mut Workbench,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, X>,
        mut take: impl FnMut(&Page, Slot, &VerdictRef, &mut Reply<'_, '_, X>),
    ) -> Result<()> {
        for (nth, page) in page.chunks(self.step()).enumerate() {
            if nth > 0 {
                reply.send()?;
            }
            searcher.solve(page.puzzles, self.method, self.first, found, reply.cancel())?;
            reply.note.tally.nodes += searcher.take_nodes();
            for slot in page.slots() {
                let verdict = page.verdict(slot, found, self.first);
                reply.note.tally.count_many(verdict.kind, 1);
                take(&page, slot, &verdict, reply);
            }
        }
        Ok(())
    }

    /// Like [`judge`](Self::judge), for a page that is not plain.
    fn judge_any<X: Default>(
        &self,
        bench: &mut AnyBench,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, X>,
        mut take: impl FnMut(Slot, &VerdictRef, &mut Reply<'_, '_, X>),
    ) -> Result<()> {
        if self.method != Method::Lanes {
            return Err(Error::refused(format!(
                "`method` {} solves only classic 9×9 sudoku without pencil marks; drop `method`",
                self.method
            )));
        }
        let goal = if self.first { Goal::Count(1) } else { Goal::Smallest };
        bench.judge(page, goal, reply, |Judged { slot, verdict, .. }, reply| {
            reply.note.tally.count_many(verdict.kind, 1);
            take(slot, &verdict, reply);
            Ok(())
        })
    }
}
