//! `gridmill sudoku`.

mod candidates;
mod canon;
mod check;
mod columns;
mod count;
mod dedupe;
mod euler;
mod explain;
mod generate;
mod kind;
mod list;
mod minimize;
mod rate;
mod show;
mod shuffle;
mod solve;
mod split;

use std::path::PathBuf;

use crate::cli::options::one_of;

use super::summary::Summary;
use super::{Exit, Session, terminal};
use crate::cli::paths::is_dash;
use gridmill::sudoku::{Input, InputFormat, Tally, VerdictKind};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    Solve(solve::Args),
    Count(count::Args),
    List(list::Args),
    Candidates(candidates::Args),
    Show(show::Args),
    Euler(euler::Args),
    Rate(rate::Args),
    Explain(explain::Args),
    Check(check::Args),
    Canon(canon::Args),
    Dedupe(dedupe::Args),
    Split(split::Args),
    Shuffle(shuffle::Args),
    Minimize(minimize::Args),
    Generate(generate::Args),
}

impl Command {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(args) => args.run(session),
            Self::Count(args) => args.run(session),
            Self::List(args) => args.run(session),
            Self::Candidates(args) => args.run(session),
            Self::Show(args) => args.run(session),
            Self::Euler(args) => args.run(session),
            Self::Rate(args) => args.run(session),
            Self::Explain(args) => args.run(session),
            Self::Check(args) => args.run(session),
            Self::Canon(args) => args.run(session),
            Self::Dedupe(args) => args.run(session),
            Self::Split(args) => args.run(session),
            Self::Shuffle(args) => args.run(session),
            Self::Minimize(args) => args.run(session),
            Self::Generate(args) => args.run(session),
        }
    }
}

/// The puzzle files of a command.
#[derive(Clone, clap::Args)]
pub(super) struct Files {
    /// Puzzle files in any common format, or puzzles [default: -, which is standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub paths: Vec<PathBuf>,
    /// The files' format, if detection gets it wrong
    #[arg(long, value_name = "KIND", default_value = "auto", hide_default_value = true,
        value_parser = one_of(InputFormat::ALL))]
    pub input_format: InputFormat,
    /// The name or number of the column with the puzzles
    #[arg(long)]
    pub column: Option<String>,
    /// Say that this key or column, such as rules or variant, holds no rule; may be repeated
    #[arg(long, value_name = "KEY")]
    pub ignore: Vec<String>,
    /// Arrays and lists store each cell as its digit plus K, and a blank as K
    #[arg(
        long,
        value_name = "K",
        default_value_t = 0,
        hide_default_value = true,
        allow_negative_numbers = true
    )]
    pub offset: i8,
    #[command(flatten)]
    pub kind: kind::Kind,
}

impl Files {
    pub fn input(&self) -> Input {
        if self.paths.iter().any(|path| is_dash(path)) {
            terminal::hint_if_typing();
        }
        let input =
            self.kind.apply_to(Input::arguments(&self.paths).with_format(self.input_format));
        let input = self
            .ignore
            .iter()
            .fold(input.with_offset(self.offset), |input, key| input.ignoring(key));
        match &self.column {
            Some(column) => input.with_column(column),
            None => input,
        }
    }
}

/// The summary of a run in which `faults` records were at fault.
pub(super) fn summarize(tally: &Tally, faults: u64) -> Summary {
    Summary {
        items: tally.records.into(),
        unit: "puzzles",
        verdicts: VerdictKind::ALL.iter().map(|&kind| (kind.name(), tally.of(kind))).collect(),
        nodes: tally.nodes.into(),
        faulty: faults + tally.miscounted_files > 0,
        ..Summary::default()
    }
}
