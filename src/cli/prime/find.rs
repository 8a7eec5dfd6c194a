//! `gridmill prime find`.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use gridmill::Error;
use gridmill::prime::{Finding, Format, Found};

use super::board::{Board, Max};
use crate::cli::options::one_of;
use crate::cli::summary::{Summary, span};
use crate::cli::{Exit, Session, terminal};

/// Find one filling of a board of any size, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = "\
Exit 1 if there is none, and 2 if patience runs out first.

Examples:
  gridmill prime find --shape 20x20 --format grid
  gridmill prime find --shape ring:10000 --sums square --seed 7
  gridmill prime find --shape ring:32 --sums square -o loop.svg")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    max: Max,
    #[command(flatten)]
    board: Board,
    /// The same seed and options give the same filling [default: drawn, and named in the summary]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Give up after this long, such as 90, 10m or 2h; none for never [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_patience, allow_negative_numbers = true)]
    patience: Option<Duration>,
    /// How to write it [default: svg for -o FILE.svg, else line]
    #[arg(long, value_parser = one_of(Format::ALL))]
    format: Option<Format>,
}

fn parse_patience(text: &str) -> Result<Duration, &'static str> {
    if text == "none" {
        return Ok(Duration::MAX);
    }
    let in_unit = |(unit, seconds): (&str, f64)| {
        Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds)
    };
    let seconds = [("", 1.0), ("s", 1.0), ("m", 60.0), ("h", 3600.0)].into_iter().find_map(in_unit);
    let patience = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    patience
        .filter(|time| !time.is_zero())
        .ok_or("write a time above 0, such as 90, 10m or 2h, or none")
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        // The standard library keys each hasher from the system's randomness.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let patience = self.patience.unwrap_or(Finding::PATIENCE);
        let problem = self.board.problem(self.max.max)?;
        let finding = problem.finding(seed).with_patience(patience);
        let form = (session.claim_table(), super::format_for(session, self.format));
        session.run(&[], |output| {
            let has_none = match super::write_fillings(&problem, form, output, |format, output| {
                finding.write_to(&session.runner, format, output)
            })? {
                Found::Filling(_) => false,
                Found::Impossible(reason) => {
                    terminal::say(&format!("there is no filling: {reason}"));
                    true
                }
                Found::Undecided => {
                    return Err(Error::Refused(format!(
                        "found no filling in {} with seed {seed}, and no proof that there is none; \
                         give more `patience`, fewer pins or a larger `n`",
                        span(patience.as_secs_f64())
                    )));
                }
            };
            Ok(Summary {
                items: u128::from(!has_none),
                unit: "fillings",
                remark: Some(format!("seed {seed}")),
                details: [("seed".to_owned(), seed.to_string().into())].into_iter().collect(),
                faulty: has_none,
                withheld: has_none,
                ..Summary::default()
            })
        })
    }
}
