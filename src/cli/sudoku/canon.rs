//! `gridmill sudoku canon`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::summary::Summary;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::write_canon;

/// Print each puzzle's canonical form, which is the same for equivalent puzzles
#[derive(clap::Args)]
#[command(after_help = "\
Puzzles are equivalent if renaming the digits, transposing, and reordering rows and columns
without breaking the boxes turns one into the other. The canonical (minlex) form is the
equivalent that sorts first, with blanks lowest. It takes classic 4×4, 6×6 and 9×9 puzzles.

Examples:
  gridmill sudoku canon puzzles.txt
  gridmill sudoku canon train.csv | sort | uniq -d")]
#[command(mut_args = super::kind::hide_rules)]
pub(in crate::cli) struct Args {
    /// How to write the forms [default: by the ending of -o, else line]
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
            let tally = write_canon(&session.runner, self.files.input(), table, output)?;
            let readable = tally.records - tally.unreadable;
            let verdicts = vec![("readable", readable), ("unreadable", tally.unreadable)];
            Ok(Summary { verdicts, ..summarize(&tally, tally.unreadable) })
        })
    }
}
