//! `gridmill sudoku show`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::Printer;

const FORMATS: Formats = Formats(&[Format::Grid, Format::Line, Format::Svg, Format::Html]);

/// Show puzzles as they were read: as text, as a picture, or as a booklet to print
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku show puzzles.csv
  gridmill sudoku show puzzle.txt -o puzzle.svg
  gridmill sudoku show puzzles.txt --solutions -o booklet.html")]
pub(in crate::cli) struct Args {
    /// svg draws one puzzle; html is a booklet with names and ratings [default: by the ending of -o, else grid]
    #[arg(long, value_parser = FORMATS.parser())]
    format: Option<Format>,
    /// Show the solutions too; a booklet has them at the back
    #[arg(long)]
    solutions: bool,
    /// Puzzles on a page of a booklet [default: by their size]
    #[arg(long, value_name = "K")]
    per_page: Option<usize>,
    /// The heading of a booklet's pages [default: Sudoku]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Rate a booklet's puzzles only up to R, and mark harder ones R+ [default: 9.5]
    #[arg(long, value_name = "R", value_parser = super::rate::parse_rating)]
    up_to: Option<f64>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let printer = Printer::new()
            .with_solutions(self.solutions)
            .with_per_page(self.per_page)
            .with_title(self.title)
            .with_up_to(self.up_to);
        let table = self.columns.table(session, FORMATS, self.format, &self.files)?;
        session.run(&self.files.paths, |output| {
            let tally = printer.write_to(&session.runner, self.files.input(), table, output)?;
            Ok(summarize(&tally, tally.no_solution + tally.invalid + tally.unreadable))
        })
    }
}
