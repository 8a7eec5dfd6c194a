//! The options that say which fillings are meant.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::ensure;
use gridmill::prime::{self, Cell, Method, Numbers, Pairs, Problem, Set, Shape};

use crate::cli::numbers::parse_count;
use crate::cli::options::one_of;
use crate::cli::paths::note_read;

/// 3×3 has no filling with the numbers up to 9, and few with those up to 11.
const DEFAULT_FOR_3X3: u32 = 12;

#[derive(clap::Args)]
pub(in crate::cli) struct Board {
    /// ROWSxCOLUMNS, ring:CELLS, cylinder:ROWSxCOLUMNS or torus:ROWSxCOLUMNS; a path is 1xCELLS;
    /// `count` takes ranges, such as ring:4..20
    #[arg(long, default_value = "3x3")]
    shape: Shapes,
    /// Any board: a file with two neighbouring cells on each line, numbered from 1
    #[arg(long, value_name = "FILE", conflicts_with = "shape")]
    board: Option<PathBuf>,
    /// The numbers to choose from, in place of 1 to N, such as 0..20 or 2..9,14
    #[arg(long, value_name = "LIST", conflicts_with = "max", allow_hyphen_values = true)]
    numbers: Option<Numbers>,
    /// The sums that neighbours may have: numbers, ranges such as 2..9, and the names prime, square,
    /// cube, triangular, fibonacci, composite and semiprime, with commas between [default: prime, if
    /// no other rule is given]
    #[arg(long, value_name = "SET")]
    sums: Option<Set>,
    /// The differences that neighbours may have, written as for --sums
    #[arg(long, value_name = "SET")]
    differences: Option<Set>,
    /// Neighbours must not share a factor
    #[arg(long)]
    coprime: bool,
    /// The pairs of numbers that may be neighbours: a file with one on each line
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Put a number in a cell, as in r2c3=7 for row 2, column 3; may be repeated
    #[arg(long, value_name = "CELL=NUMBER")]
    fix: Vec<Pin>,
    /// Take turned, mirrored and shifted fillings as one, and keep the smallest
    #[arg(long)]
    distinct: bool,
}

impl Board {
    pub fn problem(&self, max: Option<u32>) -> anyhow::Result<Problem> {
        ensure!(self.lengths().is_none(), "only `prime count` takes a range of shapes; give one");
        Ok(self.largest(max)?)
    }

    /// The problem on the last board, if there is a range of them.
    pub fn largest(&self, max: Option<u32>) -> gridmill::Result<Problem> {
        self.board.iter().chain(&self.pairs).for_each(note_read);
        let board = self.board.as_ref().map_or(Ok(self.shape.last.into()), prime::Board::read)?;
        let usual = if self.is_3x3() { DEFAULT_FOR_3X3 } else { board.cells() as u32 };
        let numbers =
            self.numbers.clone().map_or_else(|| Numbers::up_to(max.unwrap_or(usual)), Ok)?;
        let problem =
            Problem::of(board, numbers).with_coprime(self.coprime).with_distinct(self.distinct);
        let problem = self.sums.iter().cloned().fold(problem, Problem::with_sums);
        let problem = self.differences.iter().cloned().fold(problem, Problem::with_differences);
        let pairs = self.pairs.as_ref().map(Pairs::read).transpose()?;
        let problem = pairs.into_iter().fold(problem, Problem::with_pairs);
        self.fix.iter().try_fold(problem, |problem, pin| problem.with_pin(pin.cell, pin.number))
    }

    pub fn lengths(&self) -> Option<RangeInclusive<usize>> {
        self.shape.lengths.clone()
    }

    pub fn is_3x3(&self) -> bool {
        self.board.is_none() && self.shape.last == Shape::THREE_BY_THREE && self.lengths().is_none()
    }

    pub fn has_numbers(&self) -> bool {
        self.numbers.is_some()
    }

    /// These options for one shape, as a shell reads them.
    pub fn options(&self) -> String {
        let quoted =
            |path: &PathBuf| format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"));
        let shape = self.board.is_none().then(|| self.shape.last.to_string());
        let given = [
            ("shape", shape),
            ("board", self.board.as_ref().map(quoted)),
            ("numbers", self.numbers.as_ref().map(Numbers::to_string)),
            ("sums", self.sums.as_ref().map(Set::to_string)),
            ("differences", self.differences.as_ref().map(Set::to_string)),
            ("pairs", self.pairs.as_ref().map(quoted)),
        ];
        let valued =
            given.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
        let pins = self.fix.iter().map(|pin| format!("--fix={}={}", pin.cell, pin.number));
        let flags = [("--coprime", self.coprime), ("--distinct", self.distinct)].into_iter();
        let flags = flags.filter(|flag| flag.1).map(|flag| flag.0.to_owned());
        Vec::from_iter(valued.chain(pins).chain(flags)).join(" ")
    }
}

/// `-n`, for the commands that take one N.
#[derive(clap::Args)]
pub(super) struct Max {
    /// Use the numbers from 1 to N [default: 12 for 3x3, else the number of cells]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_max, allow_negative_numbers = true)]
    pub max: Option<u32>,
}

#[derive(clap::Args)]
pub(super) struct How {
    /// How to find them: auto, search, bitmask, backtrack, stack; to count, also formula, merged,
    /// minors, subsets, frontier, halves or classes
    #[arg(long, default_value = "auto", hide_default_value = true, hide_possible_values = true,
        value_parser = one_of(Method::ALL))]
    pub method: Method,
}

/// One shape, or a range such as `ring:4..20` or `2x1..9`.
#[derive(Clone)]
struct Shapes {
    last: Shape,
    lengths: Option<RangeInclusive<usize>>,
}

impl FromStr for Shapes {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let Some((first, last)) = text.split_once("..") else {
            return Ok(Self { last: text.parse()?, lengths: None });
        };
        let kind = first.trim_end_matches(|c: char| c.is_ascii_digit());
        let (Ok(first), Ok(last), false) =
            (first[kind.len()..].parse(), last.parse(), kind.is_empty())
        else {
            anyhow::bail!("write a range of shapes as ring:A..B or ROWSxA..B, such as 2x1..9");
        };
        ensure!(first <= last, "write the smaller length first: {kind}{last}..{first}");
        // A ring of two is a path, which only the range knows.
        let longest: usize = if kind == "ring:" { std::cmp::max(last, 3) } else { last };
        Ok(Self { last: format!("{kind}{longest}").parse()?, lengths: Some(first..=last) })
    }
}

#[derive(Clone)]
struct Pin {
    cell: Cell,
    number: u32,
}

impl FromStr for Pin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('=')
            .and_then(|(cell, number)| {
                Some(Self { cell: cell.parse().ok()?, number: parse_count(number).ok()? })
            })
            .ok_or("write a pin as row, column and number, such as r2c3=7")
    }
}

/// Reads an N.
pub(super) fn parse_max(text: &str) -> Result<u32, String> {
    let most = Problem::MAX_N;
    let max = parse_count(text).ok().filter(|max| (1..=most).contains(max));
    max.ok_or_else(|| format!("N must be a whole number from 1 to {most}"))
}
