//! `gridmill sudoku explain`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::long::Long;
use crate::cli::numbers::parse_count;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::Explainer;

const FORMATS: Formats = Formats(&[Format::Text]);

/// Tell the steps that solve a puzzle, from its clues or from your pencil marks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku explain puzzle.txt
  gridmill sudoku explain --steps 1 pencil-marks.txt
  gridmill sudoku explain puzzles.txt --format jsonl -o traces.jsonl.zst

r2c7 is the cell in row 2 and column 7. Boxes count from the top left, row by row.")]
#[command(mut_args = super::kind::hide_other_kinds)]
pub(in crate::cli) struct Args {
    /// Stop after K steps; give 1 for a hint
    #[arg(long, value_name = "K", value_parser = parse_count::<u64>)]
    steps: Option<u64>,
    /// Stop before the first step above the rating R
    #[arg(long, value_name = "R", value_parser = super::rate::parse_rating)]
    up_to: Option<f64>,
    /// How to write the steps; a table has a row for each puzzle [default: by the ending of -o, else text]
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
        let explainer = Explainer::new().with_steps(self.steps).with_up_to(self.up_to);
        let table = self.columns.table(
            session,
            FORMATS,
            self.format.or(self.long.begun_format(session)),
            &self.files,
        )?;
        self.long.run(session, &self.files.paths, |output| {
            let tally = explainer.write_to(&session.runner, self.files.input(), table, output)?;
            Ok(summarize(&tally, tally.records - tally.unique))
        })
    }
}
