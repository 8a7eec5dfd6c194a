//! `gridmill sudoku dedupe`.

use std::path::PathBuf;

use serde_json::json;

use crate::cli::sudoku::{Files, report, summarize};
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use crate::io::is_dash;
use crate::io::source::Origin;
use crate::sudoku::data_set::dedupe::{Dedupe, Sifted};
use crate::sudoku::{Input, Tally};

/// Keep the first of each class of equivalent puzzles
#[derive(clap::Args)]
#[command(after_help = "\
Lines and table rows come out as they were, under their header. Other formats come out as lines.

Examples:
  gridmill sudoku dedupe puzzles.txt -o distinct.txt
  gridmill sudoku dedupe test.csv --against train.csv -o clean-test.csv")]
pub(in crate::cli) struct Args {
    /// Also drop what is equivalent to a puzzle in FILE; may be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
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
        session.run(&[&paths[..], &self.against].concat(), |sink| {
            let (mut job, mut on_fault) = (Dedupe::default(), report(session));
            // Reading --against can take minutes, so what is wrong with the others is told first.
            for path in paths.iter().filter(|path| !is_dash(path)) {
                Origin::Path(path.clone()).check()?;
            }
            let can_be_read_twice =
                |path: &&PathBuf| !is_dash(path) && path.is_file() && !path.starts_with("/dev");
            for path in paths.iter().take_while(can_be_read_twice) {
                job.preview(runner, self.input_of(vec![path.clone()]))?;
            }
            let against = (!self.against.is_empty())
                .then(|| job.exclude(runner, self.input_of(self.against.clone()), &mut on_fault))
                .transpose()?;
            Ok(summary(&job.sift(runner, self.files.input(), sink, &mut on_fault)?, against))
        })
    }

    /// Other files, read as the main ones are.
    fn input_of(&self, paths: Vec<PathBuf>) -> Input {
        Files { paths, column: self.files.column.clone(), ..self.files }.input()
    }
}

fn summary(sifted: &Sifted, against: Option<Tally>) -> Summary {
    let faults = against.map_or(0, |tally| tally.unreadable + tally.miscounted_files);
    let mut summary = summarize(&sifted.tally, sifted.tally.unreadable + faults);
    summary.verdicts = vec![
        ("kept", sifted.kept),
        ("duplicate", sifted.duplicates),
        ("leaked", sifted.excluded),
        ("unreadable", sifted.tally.unreadable),
    ];
    if let Some(Tally { records, unreadable, .. }) = against {
        // The line leaves out counts of zero, but this one is the answer that the user came for.
        let none = if sifted.excluded == 0 { "none leaked, " } else { "" };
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
