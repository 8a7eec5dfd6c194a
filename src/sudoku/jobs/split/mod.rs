//! Divides a data set so that no two of its parts share a class of equivalent puzzles.
//!
//! A record's part follows from the seed and its canonical form alone. So nothing is remembered, and
//! files, shards and later additions can be split apart from each other.

mod parts;

use super::canon::FORMS_WORTH_A_TASK;
use super::dedupe::{Class, Classifier, Likeness};
use crate::io::table::{Column, ColumnKind};
use crate::io::text::printable;
use crate::sudoku::pipeline::{
    Columns, Page, RecordJob, Reply, RowWriter, Table, Takes, Value, collect, collect_puzzles,
    sieve, stream_to,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::{Grid, Puzzle, Size, Tally, VerdictKind};
use crate::{Error, Format, Isa, Output, Result, Runner};
pub use parts::Parts;

const COLUMNS: Columns = Columns::new(
    &[Column::new("puzzle", ColumnKind::Grid), Column::new("split", ColumnKind::Text)],
    &["split"],
);

/// A record's part, by its index, or else its verdict.
type Placing = Result<usize, VerdictKind>;

/// Gives classic 4×4, 6×6 and 9×9 puzzles a part each. Those that a [`Deduper`](super::dedupe::Deduper)
/// of the same [`Likeness`] calls alike get one part, in any call and in every later release.
///
/// ```
/// use gridmill::sudoku::{Generator, Shuffler, Splitter};
///
/// let runner = gridmill::Runner::new();
/// let puzzle = Generator::new(1).generate(&runner, 1)?[0].puzzle;
/// let copies = Shuffler::new(1).with_copies(20).shuffle(&runner, &[puzzle])?;
/// let parts = Splitter::new("train=1,test=1".parse()?).split(&runner, &copies)?;
/// assert!(parts.iter().all(|part| part.is_ok() && *part == parts[0]));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splitter {
    parts: Parts,
    seed: u64,
    likeness: Option<Likeness>,
}

/// What became of the records of an input that was split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divided {
    /// Of its verdicts, only those of the records that have no part are counted.
    pub tally: Tally,
    /// The records in each part, in the order of [`Parts::names`].
    pub sizes: Vec<u64>,
}

impl Splitter {
    /// Its seed is 0.
    pub fn new(parts: Parts) -> Self {
        Self { parts, seed: 0, likeness: None }
    }

    /// Sets the seed. Each gives another split.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets what must not be shared between parts. By default that is the solution at 9×9, and the
    /// puzzle below, where grids are few. By solution, only a unique puzzle has a part.
    pub fn with_likeness(self, likeness: Option<Likeness>) -> Self {
        Self { likeness, ..self }
    }

    /// The parts.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What must not be shared between parts, if that was set.
    pub fn likeness(&self) -> Option<Likeness> {
        self.likeness
    }

    /// Each puzzle's part, as its index in [`Parts::names`]; or, if it has none, its verdict.
    pub fn split(
        &self,
        runner: &Runner,
        puzzles: &[Grid],
    ) -> Result<Vec<Result<usize, VerdictKind>>> {
        collect(runner, puzzles, &Splitting { splitter: self, writer: None })
    }

    /// Like [`split`](Self::split), for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
    pub fn split_puzzles(
        &self,
        runner: &Runner,
        puzzles: &[Puzzle],
    ) -> Result<Vec<Result<usize, VerdictKind>>> {
        collect_puzzles(runner, puzzles, &Splitting { splitter: self, writer: None })
    }

    /// Writes what `gridmill sudoku split` prints: each record's part, or else its verdict.
    pub fn write_to(
        &self,
        runner: &Runner,
        input: Input,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Divided> {
        let table = table.into();
        if table.format() == Format::Npy {
            return Err(Error::refused(
                ".npy has no room for the parts' names; write .npz, or give `only`",
            ));
        }
        let writer = RowWriter::open(&COLUMNS, table, Some(&input), output)?;
        let (job, mut sizes) =
            (Splitting { splitter: self, writer: Some(writer) }, self.no_sizes());
        let tally = stream_to(runner, input, &job, output, |parts| count(&parts, &mut sizes))?;
        Ok(Divided { tally, sizes })
    }

    /// Writes the records of one `part`, as [`Deduper::write_to`](super::dedupe::Deduper::write_to) does.
    pub fn write_part(
        &self,
        runner: &Runner,
        input: Input,
        part: &str,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Divided> {
        let names = self.parts.names();
        let wanted = names.iter().position(|name| name == part).ok_or_else(|| {
            let (part, names) = (printable(part), names.join(", "));
            Error::refused(format!("there is no part \"{part}\"; give `only` one of {names}"))
        })?;
        let (job, mut sizes) = (Splitting { splitter: self, writer: None }, self.no_sizes());
        let tally = sieve(runner, input, &job, table.into(), output, |parts, stays| {
            count(&parts, &mut sizes);
            stays.extend(parts.iter().map(|part| *part == Ok(wanted)));
        })?;
        Ok(Divided { tally, sizes })
    }

    fn no_sizes(&self) -> Vec<u64> {
        vec![0; self.parts.names().len()]
    }
}

fn count(parts: &[Placing], sizes: &mut [u64]) {
    parts.iter().flatten().for_each(|&part| sizes[part] += 1);
}

struct Splitting<'a> {
    splitter: &'a Splitter,
    writer: Option<RowWriter>,
}

impl RecordJob for Splitting<'_> {
    type Worker = Classifier;
    type Extra = Vec<Placing>;

    const TAKES: Takes = Takes::Forms;
    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn request(&self) -> Request {
        self.writer.iter().fold(Request::default(), |own, writer| writer.request(own))
    }

    fn worker(&self, isa: Isa) -> Classifier {
        Classifier::new(isa)
    }

    fn work(
        &self,
        classifier: &mut Classifier,
        page: &Page,
        reply: &mut Reply<Self::Extra>,
    ) -> Result<()> {
        let Splitter { parts, seed, likeness } = self.splitter;
        let usual =
            if page.kind().size == Size::NINE { Likeness::Solution } else { Likeness::Puzzle };
        let rows = self.writer.as_ref().map(|writer| writer.rows(page)).transpose()?;
        classifier.classify(likeness.unwrap_or(usual), page, reply, |slot, class, reply| {
            let part = match class {
                Class::Of(form) => Ok(parts.of(*seed, &form)),
                Class::Unsolved(_, fault) | Class::Unreadable(fault) => {
                    // It is among the records already, and now among those that have no part.
                    *reply.note.tally.counter(fault.kind) +=
                        u64::from(fault.kind != VerdictKind::Unreadable);
                    Err(fault)
                }
            };
            if let Some(rows) = &rows {
                let name =
                    part.map_or_else(Value::Missing, |part| Value::Text(&parts.names()[part]));
                rows.put(slot, [Value::puzzle(page, slot), name], reply);
            }
            reply.note.extra.push(part.map_err(|fault| fault.kind));
        })
    }
}
