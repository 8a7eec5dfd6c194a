//! `gridmill sudoku list`.

use super::Files;
use super::columns::Arrays;
use crate::cli::formats::Formats;
use crate::cli::options::Limit;
use crate::cli::summary::Summary;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::write_list;

/// List every solution of one puzzle, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku list puzzle.txt
  gridmill sudoku list --limit 1000000 sparse.txt -o solutions.txt.zst")]
pub(in crate::cli) struct Args {
    /// Stop after M solutions
    #[arg(long, value_name = "M", default_value = "none")]
    limit: Limit,
    /// How to write the solutions [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    arrays: Arrays,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let table = self.arrays.table(session, Formats::LINES, self.format, self.files.offset)?;
        session.run(&self.files.paths, |output| {
            let limit = Some(self.limit.or_most());
            let listed = write_list(&session.runner, self.files.input(), limit, table, output)?;
            let (items, nodes) = (listed.solutions.into(), listed.nodes.into());
            Ok(Summary { items, unit: "solutions", nodes, ..Summary::default() })
        })
    }
}
