//! `gridmill sudoku rate`.

use super::columns::Columns;
use super::{Files, summarize};
use crate::cli::formats::Formats;
use crate::cli::long::Long;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::{Grade, Rated, Rater};

const FORMATS: Formats = Formats(&[Format::Line, Format::Forum]);

/// Rate puzzles on Sudoku Explainer's scale: a line such as `4.2 hard xy-wing` for each
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku rate puzzles.txt
  gridmill sudoku rate sudoku.csv.gz --format csv -o rated.csv
  gridmill sudoku rate hardest.txt --format forum

Grades: easy below 1.5, medium below 2.5, hard below 5.0, else diabolical.
Ratings are exact. With --up-to, one such as 9.5+ is a lower bound.")]
#[command(mut_args = super::kind::hide_other_kinds)]
pub(in crate::cli) struct Args {
    /// Stop at the first step that is harder than R, and print R+; 9.5 is quick for any puzzle
    #[arg(long, value_name = "R", value_parser = parse_rating)]
    up_to: Option<f64>,
    /// forum is `PUZZLE ED=11.9/11.9/11.3`: the hardest step, the hardest up to the first digit, and
    /// the first [default: by the ending of -o, else line]
    #[arg(long, value_parser = FORMATS.parser())]
    format: Option<Format>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    long: Long,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let table = self.columns.table(
            session,
            FORMATS,
            self.format.or(self.long.begun_format(session)),
            &self.files,
        )?;
        self.long.run(session, &self.files.paths, |output| {
            let rated = Rater::new().with_up_to(self.up_to).write_to(
                &session.runner,
                self.files.input(),
                table,
                output,
            )?;
            let tally = rated.tally();
            let grades =
                Grade::ALL.iter().map(|&grade| (grade.to_string(), rated.of(grade).into()));
            let grades = serde_json::Value::Object(grades.collect());
            Ok(Summary {
                remark: (tally.unique > 0).then(|| histogram(&rated)),
                details: [("grades".to_owned(), grades)].into_iter().collect(),
                ..summarize(tally, tally.records - tally.unique)
            })
        })
    }
}

pub(super) fn parse_rating(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&rating| rating >= 0.0).ok_or("write a rating, such as 9.5")
}

fn histogram(rated: &Rated) -> String {
    let bin = |&grade: &Grade| {
        let count = rated.of(grade);
        let percent = 100.0 * count as f64 / rated.tally().unique as f64;
        format!("{} {grade} ({percent:.0}%)", grouped(count.into()))
    };
    Grade::ALL.iter().map(bin).collect::<Vec<_>>().join(", ")
}
