//! `gridmill prime`.

mod board;
mod count;
mod list;

use super::summary::Summary;
use super::{Exit, Session};
pub(super) use count::Maxima;
use gridmill::prime::Tally;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    List(list::Args),
    Count(count::Args),
}

impl Command {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        match self {
            Self::List(args) => args.run(session),
            Self::Count(args) => args.run(session),
        }
    }
}

fn summarize(tally: &Tally) -> Summary {
    Summary { items: tally.fillings, unit: "fillings", nodes: tally.nodes, ..Summary::default() }
}
