//! The library's way in to solving: a slice, or a stream of records.

use std::io::Write;
use std::sync::Arc;

use super::read::{Input, Plan};
use super::searcher::{Found, Searcher};
use super::stream::{Page, RecordJob, Reply, stream};
use super::stretch::Stretch;
use super::{Format, Grid, Method, Tally, Verdict};
use crate::io::Stream;
use crate::run::{Flow, Job, Outlet};
use crate::{Isa, Result, Runner};

/// The most puzzles of a slice in one task: enough to keep the lanes full, and to fit the L2 cache.
const MAX_TASK_PUZZLES: usize = 4096;
/// Tasks per worker in a short slice, so that uneven puzzles even out.
const TASKS_PER_WORKER: usize = 4;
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

    /// A verdict for each puzzle. The more puzzles a call gets, the less each costs: a call takes
    /// some tens of microseconds at least, in which it could solve hundreds.
    pub fn solve(&self, runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::with_capacity(puzzles.len());
        self.solve_each(runner, puzzles, |some, _| verdicts.extend(some))?;
        Ok(verdicts)
    }

    /// Gives `take` the verdicts in order as they come, and the search nodes that they took.
    pub(crate) fn solve_each(
        &self,
        runner: &Runner,
        puzzles: &[Grid],
        mut take: impl FnMut(Vec<Verdict>, u64),
    ) -> Result<()> {
        let tasks = if runner.threads() == 1 { 1 } else { runner.threads() * TASKS_PER_WORKER };
        let size = puzzles.len().div_ceil(tasks).clamp(1, self.step().min(MAX_TASK_PUZZLES));
        let runner = runner.clone().with_threads(runner.threads().min(puzzles.len().max(1)))?;
        runner.progress.begin("puzzles", Some(puzzles.len() as u128));
        let job = SolveSlice { solver: self, puzzles, size, isa: runner.isa() };
        runner.run(&job, (0..puzzles.len()).step_by(size).map(Ok), None, |_, (verdicts, nodes)| {
            runner.progress.advance(verdicts.len() as u128);
            take(verdicts, nodes);
            Ok(Flow::More)
        })
    }

    /// Calls `visit` with each record's answer, in order, on this thread. Memory stays flat.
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
        stream(
            runner,
            (input, Stretch::default()),
            &Answers(self),
            None,
            &mut |_| {},
            |_, answers, _| {
                answers.into_iter().for_each(&mut visit);
                Ok(())
            },
        )
    }

    /// Writes what `gridmill sudoku solve` prints. The workers do the formatting, so this is the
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
        let mut sink = Stream::plain(writer);
        let job = super::solve::Solve { solver: *self, format };
        let tally = job.write(runner, (input, Stretch::default()), &mut sink, &mut |_| {})?;
        sink.finish().map(|_| tally)
    }

    fn step(&self) -> usize {
        if self.method == Method::Lanes { usize::MAX } else { SCALAR_STEP }
    }

    /// Solves a page, tallies it, and gives `take` each record's index and verdict.
    #[inline]
    pub(super) fn judge<X: Default>(
        &self,
        (searcher, found): &mut Bench,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, X>,
        mut take: impl FnMut(usize, &Verdict, &mut Reply<'_, '_, X>),
    ) -> Result<()> {
        for start in (0..page.puzzles.len()).step_by(self.step()) {
            if start > 0 {
                reply.send()?;
            }
            let puzzles = &page.puzzles[start..][..self.step().min(page.puzzles.len() - start)];
            searcher.solve(puzzles, self.method, self.first, found, reply.cancel())?;
            reply.note.tally.nodes += searcher.take_nodes();
            for (k, (&count, solution)) in found.counts.iter().zip(&found.solutions).enumerate() {
                let verdict = page.verdict(start + k, count, solution, self.first);
                reply.note.tally.count(&verdict);
                take(start + k, &verdict, reply);
            }
        }
        Ok(())
    }
}

/// A worker's solver, and room for its results.
pub(super) type Bench = (Searcher, Found);

pub(super) fn bench(isa: Isa) -> Bench {
    (Searcher::new(isa), Found::default())
}

struct SolveSlice<'a> {
    solver: &'a Solver,
    puzzles: &'a [Grid],
    size: usize,
    isa: Isa,
}

impl Job for SolveSlice<'_> {
    /// The first of `size` puzzles.
    type Task = usize;
    type Note = (Vec<Verdict>, u64);
    type Worker = Bench;

    fn worker(&self) -> Bench {
        bench(self.isa)
    }

    fn work(
        &self,
        (searcher, found): &mut Bench,
        start: usize,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let puzzles = &self.puzzles[start..self.puzzles.len().min(start + self.size)];
        let Solver { method, first } = *self.solver;
        searcher.solve(puzzles, method, first, found, outlet.cancel())?;
        let verdict = |i| Verdict::of(&puzzles[i], found.counts[i], &found.solutions[i], first);
        outlet.send(((0..puzzles.len()).map(verdict).collect(), searcher.take_nodes()))
    }
}

struct Answers<'a>(&'a Solver);

impl RecordJob for Answers<'_> {
    type Worker = Bench;
    type Extra = Vec<Answer>;

    fn plan(&self) -> Plan {
        Plan { details: true, ..Plan::default() }
    }

    fn worker(&self, isa: Isa) -> Bench {
        bench(isa)
    }

    fn work(
        &self,
        bench: &mut Bench,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Vec<Answer>>,
    ) -> Result<()> {
        self.0.judge(bench, page, reply, |i, verdict, reply| {
            reply.note.extra.push(Answer {
                file: page.batch.file().clone(),
                line: page.line(i),
                name: page.name(i).map(str::to_owned),
                puzzle: page.unreadable(i).is_none().then(|| page.puzzles[i]),
                verdict: verdict.clone(),
            });
        })
    }
}
