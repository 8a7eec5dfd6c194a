//! Audits puzzles and the solutions beside them, and scores a model's predictions.

mod answers;
mod audit;
mod job;
mod marking;

use crate::io::Buffer;
use crate::io::text::printable;
use crate::sudoku::pipeline::{
    Note, RowWriter, Selection, Table, over_puzzles, over_slice, stream,
};
use crate::sudoku::read::Input;
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Error, Fault, Flow, Notice, Output, Result, Runner};
use answers::AnswerFile;
pub use audit::{Audit, Score};
use job::{Auditing, COLUMNS, Findings, Sink, Source, push_fault};
pub use marking::Attempt;

/// Audits a data set. A record is at fault if it is unreadable, if its givens clash, if it has no
/// solution or several, or if the solution or the prediction beside it does not complete it.
///
/// ```
/// use gridmill::sudoku::{Checker, Grid};
/// use gridmill::{Flow, Runner};
///
/// let audit = Checker::new().check(&Runner::new(), &[Grid::EMPTY], None, |fault| {
///     assert!(fault.cause.starts_with("several solutions"));
///     Ok(Flow::More)
/// })?;
/// assert!(!audit.is_clean());
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checker {
    minimal: bool,
}

impl Checker {
    /// Does not ask for minimal puzzles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a clue to spare is a fault.
    pub fn with_minimal(self, minimal: bool) -> Self {
        Self { minimal }
    }

    /// Whether a clue to spare is a fault.
    pub fn is_minimal(&self) -> bool {
        self.minimal
    }

    /// Audits `puzzles`, and as many `solutions` if there are any. `visit` gets each fault in order.
    pub fn check(
        &self,
        runner: &Runner,
        puzzles: &[Grid],
        solutions: Option<&[Grid]>,
        mut visit: impl FnMut(Fault) -> Result<Flow>,
    ) -> Result<Audit> {
        let attempts = solutions
            .map(|all| Vec::from_iter(all.iter().map(|grid| Attempt::Cells(grid.cells()))));
        let mut line = 0;
        self.score(runner, puzzles, attempts.as_deref(), None, |score| {
            line += 1;
            let fault = |cause| Fault { file: Default::default(), line: Some(line), cause };
            Flow::for_each(score.faults.into_iter().map(fault), &mut visit)
        })
    }

    /// Audits `puzzles` and their `solutions`, and scores the `predictions`. `visit` gets each
    /// puzzle's score in order.
    ///
    /// ```
    /// use gridmill::sudoku::{Attempt, Checker, Generator};
    /// use gridmill::{Flow, Runner};
    ///
    /// let (runner, mut rewards) = (Runner::new(), Vec::new());
    /// let new = Generator::new(1).generate(&runner, 1)?[0];
    /// let reply = format!("<think>Hard.</think> It is {}.", new.solution);
    /// let replies = [Attempt::Text(reply.as_bytes()), Attempt::Text(b"I give up.")];
    /// Checker::new().score(&runner, &[new.puzzle; 2], None, Some(&replies), |score| {
    ///     rewards.push(score.correct);
    ///     Ok(Flow::More)
    /// })?;
    /// assert_eq!(rewards, [Some(true), Some(false)]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn score(
        &self,
        runner: &Runner,
        puzzles: &[Grid],
        solutions: Option<&[Attempt]>,
        predictions: Option<&[Attempt]>,
        mut visit: impl FnMut(Score) -> Result<Flow>,
    ) -> Result<Audit> {
        self.over(puzzles.len(), solutions, predictions, &mut visit, &|job, deliver| {
            over_slice(runner, puzzles, job, deliver)
        })
    }

    /// Like [`score`](Self::score), at any size and under any rules.
    pub fn score_puzzles(
        &self,
        runner: &Runner,
        puzzles: &[Puzzle],
        solutions: Option<&[Attempt]>,
        predictions: Option<&[Attempt]>,
        mut visit: impl FnMut(Score) -> Result<Flow>,
    ) -> Result<Audit> {
        self.over(puzzles.len(), solutions, predictions, &mut visit, &|job, deliver| {
            over_puzzles(runner, puzzles, job, deliver)
        })
    }

    /// Scores so many `puzzles` in memory, over which `run` runs a job.
    fn over(
        &self,
        puzzles: usize,
        solutions: Option<&[Attempt]>,
        predictions: Option<&[Attempt]>,
        visit: &mut dyn FnMut(Score) -> Result<Flow>,
        run: &dyn Fn(&Auditing, &mut Deliver) -> Result<Tally>,
    ) -> Result<Audit> {
        for (name, answers) in [("solutions", solutions), ("predictions", predictions)] {
            if let Some(given) = answers.map(<[_]>::len).filter(|&given| given != puzzles) {
                return Err(Error::refused(format!(
                    "{given} {name} for {puzzles} puzzles; give one each"
                )));
            }
        }
        let (source, mut audit) = (Source::Slices { solutions, predictions }, Audit::default());
        let job = Auditing { minimal: self.minimal, source, sink: Sink::Scores };
        let tally = run(&job, &mut |note, _| {
            audit.add(&note.extra.audit);
            Flow::for_each(note.extra.scores, &mut *visit)
        })?;
        Ok(Audit { tally, ..audit })
    }

    /// Audits the records of `input`. `visit` gets each fault in order.
    pub fn stream(
        &self,
        runner: &Runner,
        input: Input,
        mut visit: impl FnMut(Fault) -> Result<Flow>,
    ) -> Result<Audit> {
        let job =
            Auditing { minimal: self.minimal, source: Source::of(&input), sink: Sink::Faults };
        let mut audit = Audit::default();
        let tally = stream(runner, input, &job, None, |_, note, _| {
            audit.add(&note.extra.audit);
            Flow::for_each(note.faults, &mut visit)
        })?;
        Ok(Audit { tally, ..audit })
    }

    /// Writes what `gridmill sudoku check` prints. In lines that is `FILE:LINE: fault` for each
    /// fault, and in a table a row for each record. If there are `answers`, record i of those is the
    /// prediction for record i of `input`, and another number of records is an error.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        answers: Option<Input>,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Audit> {
        let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
        let answers = answers.map(|answers| AnswerFile::open(runner, answers)).transpose()?;
        let (has_rows, mut audit) = (writer.format().is_table(), Audit::default());
        let job = Auditing {
            minimal: self.minimal,
            source: answers.as_ref().map_or(Source::of(&input), Source::File),
            sink: if has_rows { Sink::Rows(&writer) } else { Sink::Lines },
        };
        let selection = Selection::from(input).numbered(answers.is_some());
        let tally = stream(runner, selection, &job, output.route()?, |block, note, _| {
            audit.add(&note.extra.audit);
            if note.extra.is_faulty {
                runner.notify(Notice::Faulty);
            }
            output.write_block(block)?;
            // The workers write the faults of records. That of a whole file follows its last block.
            for fault in &note.faults {
                if has_rows {
                    output.report(fault)?;
                } else {
                    runner.notify(Notice::Faulty);
                    let mut line = Buffer::default();
                    push_fault(&mut line, &printable(&fault.file), 1, &fault.cause);
                    output.write(line.as_slice())?;
                }
            }
            Ok(Flow::More)
        })?;
        answers.iter().try_for_each(|answers| answers.finish(tally.records))?;
        Ok(Audit { tally, ..audit })
    }
}

type Deliver<'a> = dyn FnMut(Note<Findings>, &mut Tally) -> Result<Flow> + 'a;
