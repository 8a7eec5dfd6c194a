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

/// A summary of fillings. It starts its remark with the problem's `outline`, so that a default never
/// goes unseen.
fn summary(outline: String, remark: Option<String>) -> Summary {
    let details = [("problem".to_owned(), outline.clone().into())].into_iter().collect();
    let remark = [outline].into_iter().chain(remark).reduce(|a, b| a + "; " + &b);
    Summary { unit: "fillings", remark, details, ..Summary::default() }
}

fn summarize(outline: String, tally: &Tally) -> Summary {
    let methods = Some(tally.methods().join(", ")).filter(|methods| !methods.is_empty());
    let mut summary = summary(outline, methods.as_ref().map(|methods| format!("by {methods}")));
    summary.details.extend(methods.map(|methods| ("method".to_owned(), methods.into())));
    Summary { items: tally.fillings, nodes: tally.nodes, ..summary }
}
