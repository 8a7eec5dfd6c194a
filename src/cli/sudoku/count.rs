//! `gridmill sudoku count`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::long::Long;
use crate::cli::options::Limit;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::Counter;

const FORMATS: Formats = Formats(&[Format::Line, Format::Tdoku]);

/// Count each puzzle's solutions; a + after a count means that it stopped at the limit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku count --limit 2 puzzles.txt
  gridmill sudoku count --limit none --format tdoku sparse.txt")]
pub(in crate::cli) struct Args {
    /// Stop counting a puzzle at K solutions, or `none` [default: 1000000]
    #[arg(long, value_name = "K")]
    limit: Option<Limit>,
    /// How to write the counts; tdoku is puzzle:count, and then :solution if there is just one [default: by the ending of -o, else line]
    #[arg(long, value_parser = FORMATS.parser())]
    format: Option<Format>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    long: Long,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let counter = Counter::new().with_default_limit();
        let counter = self.limit.map_or(counter, |limit| counter.with_limit(limit.0));
        let table = self.columns.table(
            session,
            FORMATS,
            self.format.or(self.long.begun_format(session)),
            &self.files,
        )?;
        self.long.run(session, &self.files.paths, |output| {
            let tally = counter.write_to(&session.runner, self.files.input(), table, output)?;
            Ok(summarize(&tally, tally.unreadable))
        })
    }
}
