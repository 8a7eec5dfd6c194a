//! `gridmill prime list`.

use std::io::{self, IsTerminal};

use gridmill::prime::Format;

use super::board::{Board, How, Max};
use super::{FILLINGS, summarize};
use crate::cli::long::Long;
use crate::cli::numbers::parse_count;
use crate::cli::options::{Limit, When};
use crate::cli::{Exit, Session};

/// List every filling (every way to fill the board), in lexicographic order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill prime list --format grid --limit 3
  gridmill prime list -n 40 -o fillings.txt.zst
  gridmill prime list -n 20 -o fillings.npy
  gridmill prime list -n 100 --skip 5e10 --limit 10
  gridmill prime list --shape ring:8 --fix r1c1=1")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    max: Max,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    how: How,
    /// Leave out the first K fillings; they are counted, not listed
    #[arg(long, value_name = "K", default_value = "0", hide_default_value = true,
        value_parser = parse_count::<u128>, allow_negative_numbers = true)]
    skip: u128,
    /// Stop after M fillings
    #[arg(long, value_name = "M", default_value = "none", allow_negative_numbers = true)]
    limit: Limit,
    /// How to write them [default: by the ending of -o, else line]
    #[arg(long, value_parser = FILLINGS.parser())]
    format: Option<Format>,
    #[command(flatten)]
    long: Long,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let problem = self.board.problem(self.max.max)?.with_method(self.how.method);
        let listing = problem.listing().with_skip(self.skip);
        let listing = match self.limit.0 {
            Some(limit) => listing.with_limit(limit),
            None => listing,
        };
        let listing = listing.with_total(shows_progress(session));
        let format = FILLINGS.choose(session, self.format.or(self.long.begun_format(session)))?;
        self.long.run(session, &[], |output| {
            Ok(summarize(problem.outline(), &listing.write_to(&session.runner, format, output)?))
        })
    }
}

fn shows_progress(session: &Session) -> bool {
    !session.options.quiet
        && match session.options.progress {
            When::Auto => io::stderr().is_terminal(),
            when => when == When::Always,
        }
}
