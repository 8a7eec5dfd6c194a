//! `gridmill sudoku dedupe`.

use std::path::PathBuf;

use serde_json::json;

use super::columns::Arrays;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::options::one_of;
use crate::cli::paths::is_dash;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::{Deduper, Input, Likeness, Sifted, Tally};

/// Remove duplicate puzzles, even if their digits are renamed or their rows reordered
#[derive(clap::Args)]
#[command(after_help = "\
It keeps the first of each group of equivalent puzzles: see `gridmill sudoku canon --help`. Lines
and table rows come out as they were, under their header. Other formats come out as lines. If you
ask for another kind of table, the records keep their columns.

Examples:
  gridmill sudoku dedupe puzzles.txt -o distinct.txt
  gridmill sudoku dedupe test.csv --against train.csv -o clean-test.csv
  gridmill sudoku dedupe test.csv --against train.csv --by solution")]
#[command(mut_args = super::kind::hide_rules)]
pub(in crate::cli) struct Args {
    /// Also remove the puzzles that are in FILE; may be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// Compare the puzzles, or their solutions, which gridmill finds itself
    #[arg(long, value_name = "PART", default_value = "puzzle", value_parser = one_of(Likeness::ALL))]
    by: Likeness,
    /// How to write the records; line keeps them as they came [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    arrays: Arrays,
    #[command(flatten)]
    files: Files,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let (runner, paths) = (&session.runner, &self.files.paths);
        anyhow::ensure!(
            ![paths, &self.against].iter().all(|paths| paths.iter().any(|path| is_dash(path))),
            "standard input cannot hold both the puzzles and --against; name a file for one"
        );
        let table = self.arrays.table(session, Formats::LINES, self.format, self.files.offset)?;
        session.run(&[&paths[..], &self.against].concat(), |output| {
            let (mut deduper, input) = (Deduper::by(self.by), self.files.input());
            if !self.against.is_empty() {
                Deduper::preview(runner, &input, table.format())?;
            }
            let against = (!self.against.is_empty()).then(|| {
                let against = self.input_of(self.against.clone());
                deduper.exclude_input(runner, against, |fault| output.report(fault))
            });
            let against = against.transpose()?;
            Ok(summary(&deduper.write_to(runner, input, table, output)?, against))
        })
    }

    /// Other files, read as the main ones are.
    fn input_of(&self, paths: Vec<PathBuf>) -> Input {
        Files { paths, ..self.files.clone() }.input()
    }
}

fn summary(sifted: &Sifted, against: Option<Tally>) -> Summary {
    let faults = against.map_or(0, |tally| tally.unreadable + tally.miscounted_files);
    let mut summary = summarize(&sifted.tally, sifted.tally.unreadable + faults);
    summary.verdicts = vec![
        ("kept", sifted.kept),
        ("duplicate", sifted.duplicates),
        ("leaked", sifted.leaked),
        ("unreadable", sifted.tally.unreadable),
    ];
    if let Some(Tally { records, unreadable, .. }) = against {
        // The line leaves out counts of zero, but this one is the answer that the user came for.
        let none = if sifted.leaked == 0 { "none leaked, " } else { "" };
        let mut remark = format!("{none}against {}", grouped(records.into()));
        if unreadable > 0 {
            remark += &format!(" of which {} unreadable", grouped(unreadable.into()));
        }
        summary.remark = Some(remark);
        let details = json!({ "items": records, "unreadable": unreadable });
        summary.details.insert("against".to_owned(), details);
    }
    summary
}
