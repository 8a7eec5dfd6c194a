//! The results of the other jobs as tables: Parquet, `.npy`, or text with the input's columns.
//!
//! ```text
//! Input ─▶ any job ─▶ its lines ─▶ fields (`answers`) ─┐
//!   └────▶ a tap on the batches ─▶ records ────────────┴─▶ rows (`sheet`) ─▶ Output
//! ```
//!
//! Line i answers record i, so no job needs to know of tables, and a table cannot disagree with
//! the lines.

mod answers;
mod records;
mod sheet;

use super::canon::write_canon;
use super::count::{CountFormat, Counter};
use super::dedupe::{Deduper, Sifted};
use super::generate::{Effort, Generator, PuzzleFormat};
use super::list::{Listed, write_list};
use super::minimize::write_minimal;
use super::rate::{Rated, RatingFormat, write_ratings};
use super::show::{Printer, ShowFormat};
use super::shuffle::Shuffler;
use super::solve::Solver;
use crate::run::table::converted;
use crate::sudoku::pipeline::write::Format;
use crate::sudoku::read::Input;
use crate::sudoku::verdict::Tally;
use crate::{Error, Output, Result, Runner, TableFormat};
use answers::Answers;
use records::Tapped;
use sheet::Sheet;

/// Runs a job, and writes its results as a table with a row for each of the job's lines.
///
/// Most tables start with the columns `file`, `line`, `name` and `puzzle`. Grids are strings, and
/// what a record lacks is null. An array holds the main column alone: grids as rows of `uint8`,
/// with zeros for a null. None of this can be sharded or resumed.
///
/// ```
/// use gridmill::sudoku::{Input, Solver, Table};
/// use gridmill::{Output, Runner, TableFormat};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("solved.parquet");
/// let (runner, table) = (Runner::new(), Table::new(TableFormat::Parquet).with_kept_columns(true));
/// let mut output = Output::file(&runner, &path)?;
/// table.solve(&runner, &Solver::new(), Input::files(["data/train.csv"]), &mut output)?;
/// output.finish()?;
/// assert_eq!(Solver::new().stream(&runner, Input::files([path]), drop)?.unique, 8);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    format: TableFormat,
    keeps_columns: bool,
}

impl Table {
    /// A table of the results alone.
    pub fn new(format: TableFormat) -> Self {
        Self { format, keeps_columns: false }
    }

    /// Whether the input's other columns follow the results. One whose name is taken gets `input_`
    /// before it. From Parquet to Parquet they keep their types.
    pub fn with_kept_columns(self, keeps_columns: bool) -> Self {
        Self { keeps_columns, ..self }
    }

    /// The format.
    pub fn format(&self) -> TableFormat {
        self.format
    }

    /// Whether the input's other columns follow the results.
    pub fn keeps_columns(&self) -> bool {
        self.keeps_columns
    }

    /// Adds the columns `solution` and `verdict`.
    pub fn solve(
        &self,
        runner: &Runner,
        solver: &Solver,
        input: Input,
        output: &mut Output,
    ) -> Result<Tally> {
        self.of_records(
            Answers::Solutions { first: solver.is_first() },
            input,
            output,
            |input, lines| solver.write_to(runner, input, Format::Line, lines),
        )
    }

    /// Adds `count` and `at_limit`. Unless the limit fits 63 bits, the counts are strings.
    pub fn count(
        &self,
        runner: &Runner,
        counter: &Counter,
        input: Input,
        output: &mut Output,
    ) -> Result<Tally> {
        let are_small = counter.limit().is_some_and(|limit| i64::try_from(limit).is_ok());
        self.of_records(Answers::Counts { are_small }, input, output, |input, lines| {
            counter.write_to(runner, input, CountFormat::Line, lines)
        })
    }

    /// Adds `rating`, `lower_bound`, `grade`, `technique` and `verdict`.
    pub fn rate(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Rated> {
        self.of_records(Answers::Ratings, input, output, |input, lines| {
            write_ratings(runner, input, RatingFormat::Line, lines)
        })
    }

    /// Adds `canon`.
    pub fn canon(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
        self.of_records(Answers::Forms, input, output, |input, lines| {
            write_canon(runner, input, lines)
        })
    }

    /// Has the minimal puzzle as `puzzle`, and adds `verdict`.
    pub fn minimize(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
        self.of_records(Answers::Minimal, input, output, |input, lines| {
            write_minimal(runner, input, lines)
        })
    }

    /// Has each copy as `puzzle` and `solution`.
    pub fn shuffle(
        &self,
        runner: &Runner,
        shuffler: &Shuffler,
        input: Input,
        output: &mut Output,
    ) -> Result<Tally> {
        self.of_records(Answers::Copies(shuffler.copies()), input, output, |input, lines| {
            shuffler.write_to(runner, input, lines)
        })
    }

    /// Has the records as they were read, with the `solution` that each gives.
    pub fn show(&self, runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
        self.of_records(Answers::Records, input, output, |input, lines| {
            Printer::new().write_to(runner, input, ShowFormat::Line, lines)
        })
    }

    /// Has the rows that stay, with just the input's columns if it is a table, and else as `show`.
    pub fn dedupe(
        &self,
        runner: &Runner,
        deduper: &mut Deduper,
        input: Input,
        output: &mut Output,
    ) -> Result<Sifted> {
        self.of_records(Answers::Fates, input, output, |input, lines| {
            deduper.write_marks(runner, input, lines)
        })
    }

    /// Has the one column `solution`.
    pub fn list(
        &self,
        runner: &Runner,
        input: Input,
        limit: Option<u64>,
        output: &mut Output,
    ) -> Result<Listed> {
        self.of_records(Answers::Listing, input, output, |input, lines| {
            write_list(runner, input, limit, lines)
        })
    }

    /// Has just the columns `puzzle` and `solution`.
    pub fn generate(
        &self,
        runner: &Runner,
        generator: &Generator,
        count: u64,
        output: &mut Output,
    ) -> Result<Effort> {
        let sheet = Sheet::of_new_puzzles(self.format, generator.settled()?.1.symbols, output)?;
        fill(sheet, output, |lines| generator.write_to(runner, count, PuzzleFormat::Csv, lines))
    }

    fn of_records<T>(
        &self,
        answers: Answers,
        input: Input,
        output: &mut Output,
        job: impl FnOnce(Input, &mut Output) -> Result<T>,
    ) -> Result<T> {
        if self.keeps_columns && self.format == TableFormat::Npy {
            return Err(Error::refused(
                "an array has no room for `keep_columns`; write Parquet or CSV",
            ));
        }
        let wants_fields = self.keeps_columns || answers == Answers::Fates;
        let (input, tapped) = Tapped::of(input, wants_fields && self.format != TableFormat::Npy);
        fill(Sheet::new(*self, answers, tapped), output, |lines| job(input, lines))
    }
}

fn fill<T>(
    mut sheet: Sheet,
    output: &mut Output,
    job: impl FnOnce(&mut Output) -> Result<T>,
) -> Result<T> {
    let found = converted(output, |text, output| sheet.take(text, output), job)?;
    sheet.finish(output).map(|()| found)
}
