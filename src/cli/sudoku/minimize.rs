//! `gridmill sudoku minimize`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::{Exit, Session};
use gridmill::sudoku::write_minimal;

/// Remove clues from each puzzle until none can go
#[derive(clap::Args)]
#[command(after_help = "\
The solution stays the same, and the only one. A record without exactly one gets its verdict.
Only clues go; cages, lines and other rules stay. Past 16×16, one puzzle can take hours.

Examples:
  gridmill sudoku minimize puzzles.txt
  gridmill sudoku minimize easy.csv -o minimal.txt")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let table = self.columns.table(session);
        session.run(&self.files.paths, |output| {
            let tally = match table {
                Some(table) => table.minimize(&session.runner, self.files.input(), output)?,
                None => write_minimal(&session.runner, self.files.input(), output)?,
            };
            Ok(summarize(&tally, tally.records - tally.unique))
        })
    }
}
