//! `gridmill sudoku candidates`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::write_candidates;

const FORMATS: Formats = Formats(&[Format::Line, Format::Grid]);

/// Show the digits that each cell has in some solution
#[derive(clap::Args)]
#[command(after_help = "\
A line has a character for each digit of each cell, which makes 729 at 9×9. For a puzzle without
a solution, the line says why.

Examples:
  gridmill sudoku candidates draft.txt --format grid
  gridmill sudoku candidates puzzles.csv -o marks.parquet")]
pub(in crate::cli) struct Args {
    /// How to write them; grid draws them in rows [default: by the ending of -o, else line]
    #[arg(long, value_parser = FORMATS.parser())]
    format: Option<Format>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let table = self.columns.table(session, FORMATS, self.format, &self.files)?;
        session.run(&self.files.paths, |output| {
            let tally = write_candidates(&session.runner, self.files.input(), table, output)?;
            Ok(summarize(&tally, tally.no_solution + tally.invalid + tally.unreadable))
        })
    }
}
