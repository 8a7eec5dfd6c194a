//! `gridmill compare prime`.

use crate::cli::options::one_of;
use anyhow::bail;

use super::options::{RaceOptions, each_once};
use crate::cli::prime::Maxima;
use crate::cli::{Exit, Session};
use crate::compare::prime::Race;
use gridmill::prime::Method;

/// Race to count or list the 3x3 prime fillings, and check every answer
#[derive(clap::Args)]
// clap would print `{n}` as a line break. The escape, which resets the style, prints as nothing.
#[command(after_help = "\
A peer gets N in place of {\x1b[0mn}, and prints the count, or the fillings in any order.

Examples:
  gridmill compare prime
  gridmill compare prime -n 10..40 --plot sweep.svg
  gridmill compare prime --list --peer 'mine=./backtrack {\x1b[0mn}'")]
pub(in crate::cli) struct Args {
    /// Use the numbers from 1 to N; A..B sweeps over N
    #[arg(
        short = 'n',
        long,
        value_name = "N",
        default_value = "25",
        allow_negative_numbers = true
    )]
    max: Maxima,
    /// Race to write every filling, not to count them
    #[arg(long)]
    list: bool,
    /// Methods to race: formula, bitmask, backtrack, stack [default: all]
    #[arg(long, alias = "method", value_name = "LIST", value_delimiter = ',', hide_possible_values = true,
        value_parser = one_of(&Race::METHODS))]
    methods: Vec<Method>,
    #[command(flatten)]
    options: RaceOptions,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        if self.list && self.methods.contains(&Method::Formula) {
            bail!("the formula only counts; leave out --list, or the formula");
        }
        let mut methods =
            each_once(if self.methods.is_empty() { &Race::METHODS } else { &self.methods });
        methods.retain(|&method| !self.list || method != Method::Formula);
        let Maxima { first, last } = self.max;
        let race = Race { methods, maxima: first..=last.unwrap_or(first), list: self.list };
        self.options.run(session, &[], |rules| race.run(rules))
    }
}
