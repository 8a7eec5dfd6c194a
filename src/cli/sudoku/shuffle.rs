//! `gridmill sudoku shuffle`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::numbers::parse_count;
use crate::cli::seed::Seed;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::Shuffler;

/// Disguise each puzzle, and its solution, by renaming digits and reordering rows and columns
#[derive(clap::Args)]
#[command(after_help = "\
A line is `puzzle`, or `puzzle,solution` if the record has one. Each copy is drawn at random
from the equivalent puzzles: see `gridmill sudoku canon --help`.
It takes classic puzzles of every size.

Examples:
  gridmill sudoku shuffle puzzles.txt
  gridmill sudoku shuffle train.csv --copies 1000 --seed 1 -o augmented.parquet")]
#[command(mut_args = super::kind::hide_rules)]
pub(in crate::cli) struct Args {
    /// How many copies of each record
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_count::<u64>)]
    copies: u64,
    /// How to write the copies [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let seed = self.seed.given_or_drawn();
        let shuffler = Shuffler::new(seed).with_copies(self.copies);
        let table = self.columns.table(session, Formats::LINES, self.format, &self.files)?;
        session.run(&self.files.paths, |output| {
            let tally = shuffler.write_to(&session.runner, self.files.input(), table, output)?;
            let readable = tally.records - tally.unreadable;
            let copies = u128::from(readable) * u128::from(self.copies);
            let noun = if copies == 1 { "copy" } else { "copies" };
            let details = [("seed", seed.into()), ("copies", copies)]
                .map(|(key, number): (_, u128)| (key.to_owned(), number.to_string().into()));
            Ok(Summary {
                verdicts: vec![("readable", readable), ("unreadable", tally.unreadable)],
                remark: Some(format!("{} {noun}, seed {seed}", grouped(copies))),
                details: details.into_iter().collect(),
                ..summarize(&tally, tally.unreadable)
            })
        })
    }
}
