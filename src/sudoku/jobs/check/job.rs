//! Audits the records of a page, wherever their answers come from and their scores go.

use std::fmt::Write;

use super::answers::AnswerFile;
use super::audit::{Audit, Score};
use super::marking::{Attempt, Peers, Question, Wrong, first_difference};
use crate::io::Buffer;
use crate::io::table::{Column, ColumnKind};
use crate::io::text::printable;
use crate::sudoku::VerdictKind;
use crate::sudoku::jobs::reduce::{Reduced, Reduction};
use crate::sudoku::jobs::solve::PUZZLES_WORTH_A_TASK;
use crate::sudoku::pipeline::{
    AnyBench, Columns, Note, Page, PageRows, RecordJob, Reply, RowWriter, Slot, Takes, Value,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::verdict::VerdictRef;
use crate::{Isa, Result};

pub(super) const COLUMNS: Columns = Columns::new(
    &[
        Column::new("puzzle", ColumnKind::Grid),
        Column::new("verdict", ColumnKind::Text),
        Column::new("correct", ColumnKind::Boolean),
        Column::new("blanks", ColumnKind::Integer),
        Column::new("blanks_right", ColumnKind::Integer),
        Column::new("fault", ColumnKind::Text),
    ],
    &["correct"],
);

/// Where the answers are.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Records,
    /// In the column that the user has named, and in no other.
    Column,
    /// The solutions are the records', and the predictions are here.
    File(&'a AnswerFile),
    Slices {
        solutions: Option<&'a [Attempt<'a>]>,
        predictions: Option<&'a [Attempt<'a>]>,
    },
}

impl Source<'_> {
    pub fn of(input: &Input) -> Self {
        if input.solution_column().is_some() { Self::Column } else { Self::Records }
    }
}

/// Where the scores go.
pub(super) enum Sink<'a> {
    /// Back with the notes.
    Scores,
    /// Only their faults, back with the notes.
    Faults,
    /// Only their faults, into the output.
    Lines,
    Rows(&'a RowWriter),
}

#[derive(Default)]
pub(super) struct Findings {
    pub audit: Audit,
    pub scores: Vec<Score>,
    pub is_faulty: bool,
}

pub(super) struct Auditing<'a> {
    pub minimal: bool,
    pub source: Source<'a>,
    pub sink: Sink<'a>,
}

impl RecordJob for Auditing<'_> {
    type Worker = (AnyBench, Peers);
    type Extra = Findings;

    const TAKES: Takes = Takes::All;
    const LEAST_SHARE: usize = PUZZLES_WORTH_A_TASK;

    fn needs_caller(note: &Note<Findings>) -> bool {
        note.extra.is_faulty || !note.faults.is_empty()
    }

    fn request(&self) -> Request {
        let own = Request { details: true, solutions: true, ..Request::default() };
        if let Sink::Rows(writer) = self.sink { writer.request(own) } else { own }
    }

    fn worker(&self, isa: Isa) -> Self::Worker {
        (AnyBench::new(isa), Peers::default())
    }

    fn work(
        &self,
        (bench, peers): &mut Self::Worker,
        page: &Page,
        reply: &mut Reply<Findings>,
    ) -> Result<()> {
        let (file, audit) = (printable(&page.file()).into_owned(), &mut reply.note.extra.audit);
        let rows = if let Sink::Rows(writer) = self.sink { Some(writer.rows(page)?) } else { None };
        let apart = match self.source {
            Source::File(answers) => {
                audit.name_source(&answers.name);
                answers.take(page.slots().map(|slot| reply.first_record + slot.index as u64))?
            }
            Source::Records => {
                page.prediction_label().inspect(|label| audit.name_source(label));
                Vec::new()
            }
            _ => Vec::new(),
        };
        let mut apart =
            apart.iter().map(|answer| attempt(answer.as_deref().map_err(String::as_str)));
        let is_predicted = page.prediction_label().is_some();
        let reduction = if self.minimal { Reduction::First } else { Reduction::None };
        reduction.judge(bench, page, reply, |slot, verdict, reduced, reply| {
            let solution = || page.solution(slot).map(attempt);
            let answers = match self.source {
                Source::Records if is_predicted => [solution(), page.prediction(slot).map(attempt)],
                Source::Records | Source::Column => [solution(), None],
                Source::File(_) => [solution(), apart.next()],
                Source::Slices { solutions, predictions } => {
                    [solutions, predictions].map(|all| Some(all?[slot.index]))
                }
            };
            reply.note.tally.count_many(verdict.kind, 1);
            // Neither is moved on the usual way, where a copy would wait for the stores before it.
            let record = || Record { page, slot, verdict, reduced };
            let mut score = Score { verdict: verdict.kind, ..Score::default() };
            record().score(answers, peers, &mut score, &mut reply.note.extra.audit);
            reply.note.extra.is_faulty |= !score.faults.is_empty();
            match (&self.sink, &rows) {
                (_, Some(rows)) => record().put(&score, rows, reply),
                (Sink::Scores, _) => reply.note.extra.scores.push(score),
                _ if score.faults.is_empty() => {}
                (Sink::Lines, _) => {
                    score
                        .faults
                        .iter()
                        .for_each(|cause| push_fault(reply.out(), &file, page.line(slot), cause));
                }
                _ => reply
                    .note
                    .faults
                    .extend(score.faults.into_iter().map(|cause| page.fault(slot, cause))),
            }
            Ok(())
        })
    }
}

#[inline(always)]
fn attempt<'a>(read: Result<&'a [u8], &'a str>) -> Attempt<'a> {
    read.map_or_else(Attempt::Missing, Attempt::Cells)
}

/// Adds the marking of a solution or of a prediction to its record's score, and to the audit.
#[inline(always)]
fn count(marked: Result<(), Wrong>, is_prediction: bool, score: &mut Score, audit: &mut Audit) {
    score.correct = Some(marked.is_ok());
    score.blanks_right = marked.as_ref().map_or_else(|wrong| wrong.blanks_right, |()| score.blanks);
    audit.count_blanks(score.blanks, score.blanks_right, is_prediction);
    let (name, given, wrong) = match is_prediction {
        true => ("prediction", &mut audit.predictions, &mut audit.wrong_predictions),
        false => ("solution", &mut audit.solutions, &mut audit.wrong_solutions),
    };
    *given += 1;
    if let Err(mistake) = marked {
        *wrong += 1;
        score.faults.push(format!("wrong {name}: {}", mistake.cause));
    }
}

pub(super) fn push_fault(out: &mut Buffer, file: &str, line: u64, fault: &str) {
    _ = writeln!(out, "{file}:{line}: {fault}");
}

/// One record, and what the search found.
struct Record<'a> {
    page: &'a Page<'a>,
    slot: Slot<'a>,
    verdict: &'a VerdictRef<'a>,
    reduced: Option<Reduced<'a>>,
}

impl Record<'_> {
    /// Marks its solution and its prediction, and counts all but its verdict.
    #[inline(always)]
    fn score(
        &self,
        answers: [Option<Attempt>; 2],
        peers: &mut Peers,
        score: &mut Score,
        audit: &mut Audit,
    ) {
        let &Self { page, slot, verdict, reduced } = self;
        let solution = verdict.solution.filter(|_| verdict.kind == VerdictKind::Unique);
        if solution.is_none() {
            score.faults.push(verdict.cause());
        }
        let Some(clues) = page.cells(slot) else {
            // A puzzle that is lost must not raise a model's score.
            if answers[1].is_some() {
                audit.count_blanks(0, 0, true);
                (audit.predictions, audit.wrong_predictions) =
                    (audit.predictions + 1, audit.wrong_predictions + 1);
            }
            score.correct = answers.iter().any(Option::is_some).then_some(false);
            return;
        };
        let question = Question { kind: page.kind(), clues, marks: page.marks(slot), solution };
        score.blanks = question.blanks();
        audit.count_clues(clues.len() - score.blanks as usize, 1);
        let [given, predicted] = answers;
        if let Some(answer) = given {
            count(question.mark(answer, peers), false, score, audit);
        }
        if let Some(answer) = predicted {
            count(question.mark(answer, peers), true, score, audit);
        }
        if let Some(cell) = reduced.and_then(|left| first_difference(clues, left.cells)) {
            let (symbol, cell) =
                (question.kind.symbols.text_of(clues[cell]), question.kind.size.cell_name(cell));
            audit.not_minimal += 1;
            score.faults.push(format!("not minimal: the {symbol} at {cell} can go"));
        }
    }

    fn put(&self, score: &Score, rows: &PageRows, reply: &mut Reply<Findings>) {
        let (is_readable, fault) =
            (score.verdict != VerdictKind::Unreadable, score.faults.join("; "));
        let count = |count: u64, is_known| {
            if is_known { Value::Integer(count as i64) } else { Value::Null }
        };
        let values = [
            Value::puzzle(self.page, self.slot),
            Value::Word(score.verdict.name()),
            score.correct.map_or(Value::Null, Value::Boolean),
            count(score.blanks, is_readable),
            count(score.blanks_right, is_readable && score.correct.is_some()),
            if fault.is_empty() { Value::Null } else { Value::Text(&fault) },
        ];
        rows.put(self.slot, values, reply);
    }
}
