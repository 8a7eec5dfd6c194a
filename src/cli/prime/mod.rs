//! `gridmill prime`.

mod board;
mod check;
mod count;
mod find;
mod list;
mod sample;

use super::formats::Formats;
use super::summary::Summary;
use super::{Exit, Session};
pub(super) use board::Board;
pub(super) use count::Maxima;
use gridmill::prime::{Format, Tally};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    List(list::Args),
    Count(count::Args),
    Find(find::Args),
    Sample(sample::Args),
    Check(check::Args),
}

impl Command {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        match self {
            Self::List(args) => args.run(session),
            Self::Count(args) => args.run(session),
            Self::Find(args) => args.run(session),
            Self::Sample(args) => args.run(session),
            Self::Check(args) => args.run(session),
        }
    }
}

const FILLINGS: Formats = Formats(&[Format::Line, Format::Grid, Format::Packed, Format::Svg]);

fn summarize(tally: &Tally) -> Summary {
    let Tally { fillings: items, nodes, .. } = *tally;
    let mut summary = Summary { items, unit: "fillings", nodes, ..Summary::default() };
    if !tally.methods().is_empty() {
        let methods = tally.methods().join(", ");
        summary.remark = Some(format!("by {methods}"));
        summary.details.insert("method".to_owned(), methods.into());
    }
    summary
}
