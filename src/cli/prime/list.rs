//! `gridmill prime list`.

use std::io::{self, IsTerminal};

use crate::cli::options::one_of;

use super::board::{Board, parse_max};
use super::summarize;
use crate::cli::long::Long;
use crate::cli::options::{Limit, When};
use crate::cli::{Exit, Session};
use gridmill::prime::Format;

/// List every filling, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill prime list --format grid --limit 3
  gridmill prime list -n 40 -o fillings.txt.zst
  gridmill prime list -n 100 --skip 50000000000 --limit 10
  gridmill prime list --shape ring:8 --fix r1c1=1")]
pub(in crate::cli) struct Args {
    /// Use the numbers from 1 to N [default: 12 for 3x3, else the number of cells]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_max, allow_negative_numbers = true)]
    max: Option<u32>,
    #[command(flatten)]
    board: Board,
    /// Leave out the first K fillings; they are counted, not listed
    #[arg(long, value_name = "K", default_value = "0", hide_default_value = true,
        value_parser = parse_skip, allow_negative_numbers = true)]
    skip: u128,
    /// Stop after M fillings
    #[arg(long, value_name = "M", default_value = "none", allow_negative_numbers = true)]
    limit: Limit,
    /// How to write them
    #[arg(long, default_value = "line",
        value_parser = one_of(Format::ALL))]
    format: Format,
    #[command(flatten)]
    long: Long,
}

fn parse_skip(text: &str) -> Result<u128, &'static str> {
    text.parse().map_err(|_| "write a whole number of up to 38 plain digits")
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let listing = self.board.problem(self.max)?.listing().with_skip(self.skip);
        let listing = match self.limit.0 {
            Some(limit) => listing.with_limit(limit),
            None => listing,
        };
        let listing = listing.with_total(shows_progress(session));
        self.long.run(session, &[], |output| {
            Ok(summarize(&listing.write_to(&session.runner, self.format, output)?))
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
