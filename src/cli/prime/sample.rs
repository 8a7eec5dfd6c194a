//! `gridmill prime sample`.

use gridmill::prime::Format;

use super::board::{Board, Max};
use super::{FILLINGS, summarize};
use crate::cli::numbers::parse_count;
use crate::cli::seed::Seed;
use crate::cli::summary::Summary;
use crate::cli::{Exit, Session, terminal};

/// Draw random fillings, each exactly as likely as any other
#[derive(clap::Args)]
#[command(after_help = "\
The fillings are independent, so one may come twice.

Examples:
  gridmill prime sample -n 1000 --count 5 --format grid
  gridmill prime sample -n 100 --count 10k --seed 7 --format csv -o train.csv
  gridmill prime sample --shape 4x4 --count 3")]
pub(in crate::cli) struct Args {
    /// How many fillings
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_count::<u64>,
        allow_negative_numbers = true)]
    count: u64,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    max: Max,
    #[command(flatten)]
    board: Board,
    /// How to write them [default: by the ending of -o, else line]
    #[arg(long, value_parser = FILLINGS.parser())]
    format: Option<Format>,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let seed = self.seed.given_or_drawn();
        let problem = self.board.problem(self.max.max)?;
        let sampling = problem.sampling(self.count, seed);
        let format = FILLINGS.choose(session, self.format)?;
        session.run(&[], |output| {
            let mut summary =
                summarize(problem.outline(), &sampling.write_to(&session.runner, format, output)?);
            let has_none = summary.items < self.count.into();
            if has_none {
                terminal::say("there is no filling to draw from");
            }
            summary.details.insert("seed".to_owned(), seed.to_string().into());
            let remark = summary.remark.take().map(|method| format!("{method}, seed {seed}"));
            Ok(Summary { remark, faulty: has_none, withheld: has_none, ..summary })
        })
    }
}
