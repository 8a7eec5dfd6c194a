//! `gridmill compare prime`.

use super::options::{RaceOptions, each_once};
use crate::cli::options::one_of;
use crate::cli::prime::{Board, Maxima};
use crate::cli::{Exit, Session};
use crate::compare::prime::Race;
use gridmill::prime::Method;

/// The textbook loop lists this in about a tenth of a second.
const DEFAULT_FOR_3X3: u32 = 25;

/// Race to count or list a board's fillings, and check every answer
#[derive(clap::Args)]
// clap would print `{n}` as a line break. The escape, which resets the style, prints as nothing.
#[command(after_help = "\
A peer gets N in place of {\x1b[0mn}, and prints the count, or the fillings in any order.

Examples:
  gridmill compare prime
  gridmill compare prime -n 10..40 --plot sweep.svg
  gridmill compare prime --shape ring:20
  gridmill compare prime --list --peer 'mine=./backtrack {\x1b[0mn}'")]
pub(in crate::cli) struct Args {
    /// Use the numbers from 1 to N; A..B sweeps over N [default: 25 for 3x3, else the number of cells]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    max: Option<Maxima>,
    #[command(flatten)]
    board: Board,
    /// Race to write every filling, not to count them
    #[arg(long)]
    list: bool,
    /// Methods to race: bitmask, backtrack, stack, search, formula, merged, minors, subsets, frontier,
    /// halves, classes [default: all that fit]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true,
        value_parser = one_of(Race::METHODS))]
    methods: Vec<Method>,
    #[command(flatten)]
    options: RaceOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let first =
            self.max.map(|max| max.first).or(self.board.is_3x3().then_some(DEFAULT_FOR_3X3));
        let problem = self.board.problem(first)?;
        let maxima = problem.max()..=self.max.and_then(|max| max.last).unwrap_or(problem.max());
        let (methods, list, options) = (each_once(&self.methods), self.list, self.board.options());
        let race = Race {
            problem,
            options,
            has_own_numbers: self.board.has_numbers(),
            methods,
            maxima,
            list,
        };
        self.options.run(session, &[], |rules| race.run(rules))
    }
}
