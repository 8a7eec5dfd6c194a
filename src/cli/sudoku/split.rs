//! `gridmill sudoku split`.

use serde_json::Map;

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::options::one_of;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session, terminal};
use gridmill::Format;
use gridmill::sudoku::{Divided, Likeness, Parts, Splitter};

/// Divide a set into parts, such as train and test, that share no equivalent puzzles
#[derive(clap::Args)]
#[command(after_help = "\
A puzzle's part depends only on the options and on its canonical form. It is the same in any
file, and in every later release. It takes classic 4×4, 6×6 and 9×9 puzzles.

Examples:
  gridmill sudoku split all.csv --parts train=9,test=1 --keep-columns -o marked.parquet
  gridmill sudoku split all.csv --parts train=9,test=1 --only test -o test.csv")]
#[command(mut_args = super::kind::hide_rules)]
pub(in crate::cli) struct Args {
    /// The parts and their weights, as in train=8,valid=1,test=1; their order does not matter
    #[arg(long, value_name = "NAME=WEIGHT,...")]
    parts: Parts,
    /// Each seed gives another split
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    /// Keep equivalent puzzles together, or puzzles with equivalent solutions [default: solution
    /// at 9×9, else puzzle]
    #[arg(long, value_name = "WHAT", value_parser = one_of(Likeness::ALL))]
    by: Option<Likeness>,
    /// Write this part's records, instead of each record's part
    #[arg(long, value_name = "PART")]
    only: Option<String>,
    /// How to write the parts or the records [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let splitter =
            Splitter::new(self.parts.clone()).with_seed(self.seed).with_likeness(self.by);
        let table = self.columns.table(session, Formats::LINES, self.format, &self.files)?;
        session.run(&self.files.paths, |output| {
            let (runner, input) = (&session.runner, self.files.input());
            Ok(self.summary(&match &self.only {
                Some(part) => splitter.write_part(runner, input, part, table, output)?,
                None => splitter.write_to(runner, input, table, output)?,
            }))
        })
    }

    fn summary(&self, Divided { tally, sizes, .. }: &Divided) -> Summary {
        let parts = || self.parts.names().iter().zip(sizes.iter().copied());
        for (name, _) in parts().filter(|(_, size)| *size == 0) {
            terminal::say(&format!(
                "the part {name} is empty: there are too few classes for its weight"
            ));
        }
        let mut summary = summarize(tally, tally.records - sizes.iter().sum::<u64>());
        summary.verdicts.retain(|(name, _)| !["unique", "solved"].contains(name));
        let shown =
            Vec::from_iter(parts().map(|(name, size)| format!("{} {name}", grouped(size.into()))));
        let sizes: Map<_, _> = parts().map(|(name, size)| (name.clone(), size.into())).collect();
        summary.details.insert("parts".to_owned(), sizes.into());
        summary.details.insert("seed".to_owned(), self.seed.to_string().into());
        Summary { remark: Some(format!("{}; seed {}", shown.join(", "), self.seed)), ..summary }
    }
}
