//! `gridmill prime check`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use gridmill::prime::Checked;

use super::board::{Board, Max};
use crate::cli::summary::Summary;
use crate::cli::{Exit, Session, terminal};

/// Check a file of fillings, and say what is wrong with each wrong one
#[derive(clap::Args)]
#[command(after_help = "\
It reads what `prime list` writes as line, grid, csv or jsonl.

Examples:
  gridmill prime list -n 20 -o mine.txt
  gridmill prime check -n 20 mine.txt
  gridmill prime check -n 20 --rank mine.txt")]
pub(in crate::cli) struct Args {
    /// Print a line for each filling: how many come before it in the listing, or `invalid:` and why
    #[arg(long)]
    rank: bool,
    #[command(flatten)]
    max: Max,
    #[command(flatten)]
    board: Board,
    /// Files of fillings [default: -, which is standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let problem = self.board.problem(self.max.max)?;
        let mut checker = problem.checker();
        if self.files.iter().any(|file| file.as_os_str() == "-") && io::stdin().is_terminal() {
            terminal::say(&format!(
                "reading fillings from the terminal; end with {}",
                terminal::END_KEY
            ));
        }
        session.run(&self.files, |output| {
            let Checked { valid, invalid, .. } = match self.rank {
                true => checker.write_ranks(&session.runner, &self.files, output),
                false => checker.write_faults(&session.runner, &self.files, output),
            }?;
            Ok(Summary {
                items: (valid + invalid).into(),
                verdicts: vec![("valid", valid), ("invalid", invalid)],
                faulty: invalid > 0,
                ..super::summary(problem.outline(), None)
            })
        })
    }
}
