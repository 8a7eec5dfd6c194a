//! `gridmill sudoku solve`.

use crate::cli::formats::Formats;
use crate::cli::options::one_of;

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::long::Long;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::{Method, Solver};

const FORMATS: Formats = Formats(&[Format::Line, Format::Grid, Format::Golf]);

/// Solve puzzles, with a line for each, and prove each solution unique
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku solve puzzles.txt
  gridmill sudoku solve sudoku.csv.gz --format csv -o solved.csv.zst
  gridmill sudoku solve train.parquet --keep-columns -o solved.parquet")]
pub(in crate::cli) struct Args {
    /// Stop at any one solution, without proving it unique
    #[arg(long)]
    first: bool,
    /// How to write the answers [default: by the ending of -o, else line]
    #[arg(long, value_parser = FORMATS.parser())]
    format: Option<Format>,
    /// How to solve
    #[arg(long, default_value = "lanes",
        value_parser = one_of(Method::ALL))]
    method: Method,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    long: Long,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let solver = Solver::new().with_method(self.method).first(self.first);
        let table = self.columns.table(
            session,
            FORMATS,
            self.format.or(self.long.begun_format(session)),
            &self.files,
        )?;
        self.long.run(session, &self.files.paths, |output| {
            let tally = solver.write_to(&session.runner, self.files.input(), table, output)?;
            Ok(summarize(&tally, tally.no_solution + tally.invalid + tally.unreadable))
        })
    }
}
