//! `gridmill sudoku minimize`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::write_minimal;

/// Remove the clues that each puzzle does not need
#[derive(clap::Args)]
#[command(after_help = "\
Each puzzle keeps its one solution. If it has none or several, its line says so instead.
Cages, lines and other rules stay. Past 16×16, one puzzle can take hours.

Examples:
  gridmill sudoku minimize puzzles.txt
  gridmill sudoku minimize easy.csv -o minimal.txt")]
pub(in crate::cli) struct Args {
    /// How to write the puzzles [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let table = self.columns.table(session, Formats::LINES, self.format, &self.files)?;
        session.run(&self.files.paths, |output| {
            let tally = write_minimal(&session.runner, self.files.input(), table, output)?;
            Ok(summarize(&tally, tally.records - tally.unique))
        })
    }
}
