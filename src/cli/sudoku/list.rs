//! `gridmill sudoku list`.

use super::Files;
use crate::cli::options::Limit;
use crate::cli::summary::Summary;
use crate::cli::{Exit, Session};
use gridmill::sudoku::{Table, write_list};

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
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let table = session.claim_table().map(Table::new);
        session.run(&self.files.paths, |output| {
            let limit = Some(self.limit.or_most());
            let listed = match table {
                Some(table) => table.list(&session.runner, self.files.input(), limit, output)?,
                None => write_list(&session.runner, self.files.input(), limit, output)?,
            };
            let (items, nodes) = (listed.solutions.into(), listed.nodes.into());
            Ok(Summary { items, unit: "solutions", nodes, ..Summary::default() })
        })
    }
}
