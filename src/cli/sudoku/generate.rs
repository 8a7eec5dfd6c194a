//! `gridmill sudoku generate`.

use std::ops::RangeInclusive;

use super::columns::Arrays;
use super::kind::Kind;
use crate::cli::formats::Formats;
use crate::cli::numbers::parse_count;
use crate::cli::options::{Limit, one_of};
use crate::cli::seed::Seed;
use crate::cli::summary::{Summary, grouped};
use crate::cli::{Exit, Session};
use gridmill::Format;
use gridmill::sudoku::{Generator, Grade, Needs, Symmetry};

const FORMATS: Formats = Formats(&[Format::Line, Format::Euler]);

/// Make new puzzles with exactly one solution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill sudoku generate --count 10
  gridmill sudoku generate --count 100 --symmetry rotate180 --clues 28..32 --needs singles
  gridmill sudoku generate --count 20 --rating hard
  gridmill sudoku generate --variant killer | gridmill sudoku show -o killer.svg
  gridmill sudoku generate --count 1000000 --seed 7 --format csv -o train.csv.zst")]
pub(in crate::cli) struct Args {
    /// How many puzzles
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_count::<u64>)]
    count: u64,
    #[command(flatten)]
    seed: Seed,
    /// The pattern that the clues form
    #[arg(long, value_name = "KIND", default_value = "none", value_parser = one_of(Symmetry::ALL))]
    symmetry: Symmetry,
    /// How many clues: N, or from A to B. With ..B, at most B, and all of them needed [default: up
    /// to 16×16, every clue is needed]
    #[arg(long, value_name = "A..B", value_parser = clue_range)]
    clues: Option<RangeInclusive<usize>>,
    /// How hard, as `sudoku rate` says: easy, medium, hard or diabolical; a rating such as 4.2; or
    /// a range A..B, A.. or ..B
    #[arg(long, value_name = "A..B", value_parser = rating_range)]
    rating: Option<RangeInclusive<f64>>,
    /// The weakest techniques that solve each puzzle: singles (ratings up to 2.3), locked
    /// candidates (1.7 to 2.8), search (from 2.0), or deep search (mostly 7.1 to 9.0)
    #[arg(long, value_name = "LEVEL", value_parser = one_of(Needs::ALL))]
    needs: Option<Needs>,
    /// How to write the puzzles; a table has their solutions too, and euler is Project Euler's
    /// layout [default: by the ending of -o, else line]
    #[arg(long, value_parser = FORMATS.parser())]
    format: Option<Format>,
    /// Add K to each cell of a grid in an array
    #[arg(
        long,
        value_name = "K",
        default_value = "0",
        hide_default_value = true,
        allow_negative_numbers = true
    )]
    offset: i8,
    #[command(flatten)]
    arrays: Arrays,
    /// Give up after N puzzles in a row that do not fit the options; none for never
    #[arg(long, value_name = "N", default_value = "1000000")]
    patience: Limit,
    #[command(flatten)]
    kind: Kind,
}

fn clue_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let bound = |number: &str, open| match number {
        "" if !text.is_empty() => Ok(open),
        _ => number.parse().map_err(|_| "write a number of clues, or a range such as 24..30"),
    };
    Ok(bound(least, 0)?..=bound(most, usize::MAX)?)
}

fn rating_range(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    if let Ok(grade) = text.parse::<Grade>() {
        return Ok(grade.ratings());
    }
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let bound = |number: &str, open| match number.parse::<f64>() {
        Ok(rating) if rating.is_finite() && !number.starts_with('.') => Ok(rating),
        _ if number.is_empty() && !text.is_empty() => Ok(open),
        _ => {
            Err("write a rating such as 4.2, or a range such as 2.5..4.4, or a grade such as hard")
        }
    };
    Ok(bound(least, 0.0)?..=bound(most, f64::INFINITY)?)
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let seed = self.seed.given_or_drawn();
        let generator = Generator::new(seed)
            .with_symmetry(self.symmetry)
            .with_needs(self.needs)
            .with_rules(self.kind.rules)
            .with_patience(self.patience.or_most());
        let generator = self.clues.into_iter().fold(generator, Generator::with_clues);
        let generator = self.rating.into_iter().fold(generator, Generator::with_rating);
        let generator = self.kind.size.into_iter().fold(generator, Generator::with_size);
        let generator = self.kind.symbols.into_iter().fold(generator, Generator::with_symbols);
        let table = self.arrays.table(session, FORMATS, self.format, self.offset)?;
        session.run(&[], |output| {
            let effort = generator.write_to(&session.runner, self.count, table, output)?;
            let mut remark = format!("seed {seed}");
            if effort.tries > self.count {
                remark += &format!(", {} tries", grouped(effort.tries.into()));
            }
            let details = [("seed", seed), ("tries", effort.tries)]
                .map(|(key, number)| (key.to_owned(), number.to_string().into()));
            Ok(Summary {
                items: self.count.into(),
                unit: "puzzles",
                nodes: effort.nodes.into(),
                remark: Some(remark),
                details: details.into_iter().collect(),
                ..Summary::default()
            })
        })
    }
}
