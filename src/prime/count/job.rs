//! The job behind `prime count`.

use std::fmt::{self, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Query, Tally};
use crate::prime::decimal::Decimal;
use crate::prime::{Cell, Problem};
use crate::run::long::{Join, Work};
use crate::run::{Flow, Part};
use crate::{Output, Result, Runner};

/// A count, or a table of counts, as text. It prints as the command's options.
///
/// Every shard writes the same lines, each with its own share of the line's last number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counting {
    pub(in crate::prime) problem: Problem,
    /// For a table: the last N. The problem has the first.
    pub(in crate::prime) up_to: Option<u32>,
    pub(in crate::prime) by: Option<Cell>,
}

impl Problem {
    /// The count as a job that writes text, and can be sharded and resumed.
    pub fn counting(&self) -> Counting {
        Counting { problem: self.clone(), up_to: None, by: None }
    }
}

/// A count in the making. The lines of every smaller N are written.
#[derive(Serialize, Deserialize)]
struct Place {
    max: u32,
    fillings: Decimal,
    by: Vec<Decimal>,
    next: Vec<u32>,
    centres: Option<Vec<Range<u32>>>,
    /// The fillings of the smaller N.
    earlier: Decimal,
}

impl Place {
    fn save(max: u32, tally: &Tally, earlier: u128) -> serde_json::Value {
        serde_json::json!(Self {
            max,
            fillings: Decimal(tally.fillings),
            by: tally.by.iter().copied().map(Decimal).collect(),
            next: tally.next.clone(),
            centres: tally.centres.clone(),
            earlier: Decimal(earlier),
        })
    }

    fn restore(self) -> (u32, Tally, u128) {
        let Self { max, fillings, by, next, centres, earlier } = self;
        let by = by.iter().map(|count| count.0).collect();
        (max, Tally { fillings: fillings.0, by, next, centres, ..Tally::default() }, earlier.0)
    }
}

impl Counting {
    /// Writes a line for each N from the problem's up to `last`.
    pub fn with_last_max(self, last: u32) -> Self {
        Self { up_to: Some(last), ..self }
    }

    /// Writes a line for each number in `cell`.
    pub fn with_by(self, cell: Cell) -> Self {
        Self { by: Some(cell), ..self }
    }

    /// Writes what `gridmill prime count` prints. The tally has the sum of all lines.
    pub fn write_to(&self, runner: &Runner, output: &mut Output) -> Result<Tally> {
        let work = Work::new("prime count", Join::Sum).with("the options", self);
        output.conduct(work, || Ok(Vec::new()), |part, output| self.run(runner, part, output))
    }

    fn run(&self, runner: &Runner, part: &Part, output: &mut Output) -> Result<Tally> {
        let (first, shard) = (self.problem.max, part.shard);
        let last = self.up_to.unwrap_or(first);
        let by = self.by.map(|cell| self.problem.shape.index(cell)).transpose()?;
        // The last line of a table is refused before the first is written.
        Query { problem: &self.problem.with_max(last)?, by, shard }.uses_formula()?;

        let resumed = part.place()?.map(Place::restore);
        let (start, mut tally, earlier) = resumed.unwrap_or((first, Tally::default(), 0));
        let mut sum = Tally { fillings: earlier, share: 1.0, ..Tally::default() };
        let each = if last > first { runner.child() } else { runner.clone() };
        for max in start..=last {
            runner.progress.begin("counts", Some((last - first + 1).into()));
            runner.progress.advance((max - first).into());
            let query = Query { problem: &self.problem.with_max(max)?, by, shard };
            query.run(&each, &mut tally, &mut |tally| {
                output.reached(&|| Place::save(max, tally, sum.fillings)).map(|()| Flow::More)
            })?;
            output.write(self.lines(max, &tally).as_bytes())?;
            sum.fillings = sum.fillings.saturating_add(tally.fillings);
            sum.nodes += tally.nodes;
            tally = Tally::default();
            output.reached(&|| Place::save(max + 1, &tally, sum.fillings))?;
        }
        if last > first {
            runner.progress.advance(1);
        }
        Ok(sum)
    }

    fn lines(&self, max: u32, tally: &Tally) -> String {
        let label = self.up_to.map_or(String::new(), |_| format!("{max} "));
        if self.by.is_none() {
            return format!("{label}{}\n", tally.fillings);
        }
        (1..).zip(&tally.by).fold(String::new(), |mut text, (number, count)| {
            writeln!(text, "{label}{number} {count}").ok();
            text
        })
    }
}

impl fmt::Display for Counting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.write_options(f, self.up_to)?;
        self.by.map_or(Ok(()), |cell| write!(f, " --by {cell}"))
    }
}
