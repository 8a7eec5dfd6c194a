//! `gridmill compare sudoku`.

use crate::cli::options::one_of;

use super::options::{RaceOptions, each_once};
use crate::cli::paths::is_dash;
use crate::cli::sudoku::Files;
use crate::cli::{Exit, Session, samples};
use crate::compare::sudoku::Race;
use gridmill::sudoku::{Input, Method};
use gridmill::text::printable;

/// Race sudoku solvers on the same puzzles, and check every answer
#[derive(clap::Args)]
#[command(
    mut_arg("paths", |paths| paths.default_value(None)
        .help("Puzzle files; - is standard input [default: built-in hard puzzles]")),
    after_help = "\
A peer reads a line for each puzzle, an ISS string for a variant, and prints the solutions in order.

Examples:
  gridmill compare sudoku
  gridmill compare sudoku puzzles.txt --methods lanes --isas all --plot race.svg
  gridmill compare sudoku --first --shuffle 1 --peer 'qqwing=qqwing --solve --one-line'"
)]
pub(in crate::cli) struct Args {
    /// Methods to race: lanes, bitmask, naive, best-first [default: all that fit]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true,
        value_parser = one_of(Method::ALL))]
    methods: Vec<Method>,
    /// Race to the first solution, without proving it unique
    #[arg(long)]
    first: bool,
    /// Permute the puzzles, and each one's rows, columns and digits
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    #[command(flatten)]
    options: RaceOptions,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let methods = each_once(&self.methods);
        let race = Race { methods, first: self.first, shuffle: self.shuffle };
        self.options.run(session, &self.files.paths, |rules| {
            let source = match &self.files.paths[..] {
                [] => {
                    let source = "the built-in hard set";
                    return race.run(rules, Input::bytes(source, samples::HARD.as_bytes()), source);
                }
                [path] if is_dash(path) => "standard input".to_owned(),
                [path] => printable(&path.to_string_lossy()).into_owned(),
                paths => format!("{} files", paths.len()),
            };
            race.run(rules, self.files.input(), &source)
        })
    }
}
