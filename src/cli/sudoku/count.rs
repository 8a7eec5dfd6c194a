//! `gridmill sudoku count`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::long::Long;
use crate::cli::options::{Limit, one_of};
use crate::cli::{Exit, Session};
use gridmill::sudoku::{CountFormat, Counter};

/// Count each puzzle's solutions: a number, or K+ once K were found
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku count --limit 2 puzzles.txt
  gridmill sudoku count --limit none --format tdoku sparse.txt")]
pub(in crate::cli) struct Args {
    /// Stop counting a puzzle at K solutions, or `none`
    #[arg(long, value_name = "K", default_value = "1000000")]
    limit: Limit,
    /// tdoku writes puzzle:count, and :solution if it is unique
    #[arg(long, default_value = "line", value_parser = one_of(CountFormat::ALL))]
    format: CountFormat,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    long: Long,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let counter = Counter::new().with_limit(self.limit.0);
        let table = self.columns.table_in(session, self.format.name(), &self.long)?;
        self.long.run(session, &self.files.paths, |output| {
            let tally = match table {
                Some(table) => {
                    table.count(&session.runner, &counter, self.files.input(), output)?
                }
                None => {
                    counter.write_to(&session.runner, self.files.input(), self.format, output)?
                }
            };
            Ok(summarize(&tally, tally.unreadable))
        })
    }
}
