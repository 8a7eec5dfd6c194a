//! The options that say which fillings are meant.

use std::str::FromStr;

use crate::cli::options::one_of;

use gridmill::Result;
use gridmill::prime::{Cell, Method, Problem, Shape, Sums};

/// 3×3 has no filling with the numbers up to 9, and few with those up to 11.
const DEFAULT_FOR_3X3: u32 = 12;

#[derive(clap::Args)]
pub(super) struct Board {
    /// ROWSxCOLUMNS, or ring:CELLS; a path is 1xCELLS
    #[arg(long, default_value = "3x3")]
    shape: Shape,
    /// The sums that neighbours may have: prime, square, or a list such as 3,5,9
    #[arg(long, default_value = "prime")]
    sums: Sums,
    /// Pin a cell, as in r1c1=1; may be repeated
    #[arg(long, value_name = "CELL=NUMBER")]
    fix: Vec<Pin>,
    /// Of the fillings that are turns or mirrorings of each other, only the smallest
    #[arg(long)]
    distinct: bool,
    /// How to find them: auto, bitmask, backtrack, stack; to count 3x3, also formula
    #[arg(long, default_value = "auto", hide_default_value = true, hide_possible_values = true,
        value_parser = one_of(Method::ALL))]
    method: Method,
}

impl Board {
    pub fn problem(&self, max: Option<u32>) -> Result<Problem> {
        let is_3x3 = self.shape == Shape::THREE_BY_THREE;
        let max = max.unwrap_or(if is_3x3 { DEFAULT_FOR_3X3 } else { self.shape.cells() as u32 });
        let problem = Problem::new(self.shape, max)?
            .with_sums(self.sums.clone())
            .with_distinct(self.distinct)
            .with_method(self.method);
        self.fix.iter().try_fold(problem, |problem, pin| problem.with_pin(pin.cell, pin.number))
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
                Some(Self { cell: cell.parse().ok()?, number: number.parse().ok()? })
            })
            .ok_or("write a pin as row, column and number, such as r2c3=7")
    }
}

/// Reads an N.
pub(super) fn parse_max(text: &str) -> Result<u32, String> {
    let most = Problem::MAX_N;
    let max = text.parse().ok().filter(|max| (1..=most).contains(max));
    max.ok_or_else(|| format!("N must be a whole number from 1 to {most}"))
}
