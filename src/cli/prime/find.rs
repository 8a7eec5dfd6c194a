//! `gridmill prime find`.

use std::time::Duration;

use crate::cli::numbers::parse_time;
use gridmill::Error;
use gridmill::prime::{Finding, Format, Found};

use super::FILLINGS;
use super::board::{Board, Max};
use crate::cli::seed::Seed;
use crate::cli::summary::{Summary, span};
use crate::cli::{Exit, Session, terminal};

/// Find one filling of a board of any size, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is 1 if there is no filling, and 2 if --patience runs out first.

Examples:
  gridmill prime find --shape 20x20 --format grid
  gridmill prime find --shape ring:10000 --sums square --seed 7
  gridmill prime find --shape ring:32 --sums square -o loop.svg")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    max: Max,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    seed: Seed,
    /// Give up after this long, such as 90, 10m or 2h; none for never [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_patience, allow_negative_numbers = true)]
    patience: Option<Duration>,
    /// How to write it [default: by the ending of -o, else line]
    #[arg(long, value_parser = FILLINGS.parser())]
    format: Option<Format>,
}

fn parse_patience(text: &str) -> Result<Duration, &'static str> {
    if text == "none" {
        return Ok(Duration::MAX);
    }
    parse_time(text).ok_or("write a time above 0, such as 90, 10m or 2h, or none")
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let seed = self.seed.given_or_drawn();
        let patience = self.patience.unwrap_or(Finding::PATIENCE);
        let problem = self.board.problem(self.max.max)?;
        let finding = problem.finding(seed).with_patience(patience);
        let format = FILLINGS.choose(session, self.format)?;
        session.run(&[], |output| {
            let has_none = match finding.write_to(&session.runner, format, output)? {
                Found::Filling(_) => false,
                Found::Impossible(reason) => {
                    terminal::say(&format!("there is no filling: {reason}"));
                    true
                }
                Found::Undecided => {
                    return Err(Error::Refused(format!(
                        "found no filling in {} with seed {seed}, and no proof that there is none; \
                         give more `patience`, fewer pins or more numbers",
                        span(patience.as_secs_f64())
                    )));
                }
            };
            let mut summary = super::summary(problem.outline(), Some(format!("seed {seed}")));
            summary.details.insert("seed".to_owned(), seed.to_string().into());
            Ok(Summary {
                items: u128::from(!has_none),
                faulty: has_none,
                withheld: has_none,
                ..summary
            })
        })
    }
}
