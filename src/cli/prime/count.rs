//! `gridmill prime count`.

use std::str::FromStr;

use gridmill::prime::{Cell, Counting, Format};

use super::board::{Board, How, parse_max};
use super::summarize;
use crate::cli::formats::Formats;
use crate::cli::long::Long;
use crate::cli::summary::{Summary, table_headline};
use crate::cli::{Exit, Session};

/// Count the fillings exactly
#[derive(clap::Args)]
#[command(after_help = "\
A shape with a range, such as ring:4..20 or 2x1..9, gives a count for each length.

Examples:
  gridmill prime count -n 1000
  gridmill prime count -n 9..100 --distinct
  gridmill prime count -n 50 --by r1c1 -o corner.csv
  gridmill prime count --shape ring:2..16 --distinct
  gridmill prime count --shape 1x25 --sums square
  gridmill prime count --shape ring:20 --numbers 0..19 --differences prime
  gridmill prime count --shape cylinder:3x4 --coprime --distinct")]
pub(in crate::cli) struct Args {
    /// Use the numbers from 1 to N; A..B gives a line per N [default: 12 for 3x3, else the number of cells]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    max: Option<Maxima>,
    #[command(flatten)]
    board: Board,
    #[command(flatten)]
    how: How,
    /// Give a count for each number that this cell can hold; r1c1 is the first cell
    #[arg(long, value_name = "CELL")]
    by: Option<Cell>,
    /// How to write the counts [default: by the ending of -o, else line]
    #[arg(long, value_parser = Formats::LINES.parser())]
    format: Option<Format>,
    #[command(flatten)]
    long: Long,
}

/// One N, or a range of them.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Maxima {
    pub first: u32,
    pub last: Option<u32>,
}

impl FromStr for Maxima {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |text| parse_max(text).map_err(|why| why + ", or a range such as 9..50");
        let Some((first, last)) = text.split_once("..") else {
            return Ok(Self { first: read(text)?, last: None });
        };
        let (first, last) = (read(first)?, read(last)?);
        if first > last {
            return Err(format!("write the smaller N first: {last}..{first}"));
        }
        Ok(Self { first, last: Some(last) })
    }
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        let largest = self.board.largest(self.max.map(|max| max.last.unwrap_or(max.first)))?;
        let counting = largest.with_method(self.how.method).counting();
        let counting = match (self.max, self.board.lengths()) {
            (Some(Maxima { first, last: Some(last) }), _) => counting.with_maxima(first..=last),
            (None, Some(_)) if !self.board.has_numbers() => counting.with_all_numbers(),
            _ => counting,
        };
        let counting = self.board.lengths().into_iter().fold(counting, Counting::with_lengths);
        let counting = self.by.into_iter().fold(counting, Counting::with_by);
        let format =
            Formats::LINES.choose(session, self.format.or(self.long.begun_format(session)))?;
        let counting = counting.with_format(format);
        self.long.run(session, &[], |output| {
            let tally = counting.write_to(&session.runner, output)?;
            let share = tally.is_signed_share().then(|| "a share of the count's terms".to_owned());
            let headline = table_headline(counting.counts() as u64).or(share);
            Ok(Summary { headline, ..summarize(counting.outline(), &tally) })
        })
    }
}
