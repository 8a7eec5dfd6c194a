//! The job behind `prime count`.

use std::fmt;
use std::ops::RangeInclusive;

use super::place::Place;
use super::rows::Rows;
use super::{Query, Tally};
use crate::prime::{Board, Cell, Method, Numbers, Problem};
use crate::run::long::{Join, Work};
use crate::run::{Flow, Part, Shard};
use crate::{Error, Format, Output, Result, Runner};

/// A count, or a table of counts. It prints as the command's options.
///
/// A line has the length, the N and the cell's number, as far as the table goes over them, and then
/// the count. Every shard writes the same lines, each with its own share of that count.
///
/// ```
/// use gridmill::prime::Problem;
/// use gridmill::{Output, Runner};
///
/// let rings = Problem::new("ring:8".parse()?, 8)?.with_distinct(true);
/// let table = rings.counting().with_lengths(6..=8).with_all_numbers();
/// let (runner, mut text) = (Runner::new(), Vec::new());
/// let mut output = Output::writer(&runner, "the table", &mut text);
/// table.write_to(&runner, &mut output)?;
/// output.finish()?;
/// assert_eq!(text, b"6 1\n7 0\n8 2\n");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counting {
    problem: Problem,
    lengths: Option<RangeInclusive<usize>>,
    maxima: Maxima,
    by: Option<Cell>,
    format: Format,
}

/// Which N a board is counted with.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Maxima {
    OfProblem,
    Each(RangeInclusive<u32>),
    Cells,
}

impl Problem {
    /// The count as a job that writes text, and can be sharded and resumed.
    pub fn counting(&self) -> Counting {
        let (lengths, by, format) = (None, None, Format::Line);
        Counting { problem: self.clone(), lengths, maxima: Maxima::OfProblem, by, format }
    }
}

impl Counting {
    /// Writes a line for each N. One that is too small for a pin counts 0.
    pub fn with_maxima(self, maxima: RangeInclusive<u32>) -> Self {
        Self { maxima: Maxima::Each(maxima), ..self }
    }

    /// Counts each board with as many numbers as it has cells.
    pub fn with_all_numbers(self) -> Self {
        Self { maxima: Maxima::Cells, ..self }
    }

    /// Writes a line for each length of the ring, or number of columns. A ring of two is a path,
    /// and a board that is too short for a pin counts 0.
    pub fn with_lengths(self, lengths: RangeInclusive<usize>) -> Self {
        Self { lengths: Some(lengths), ..self }
    }

    /// Writes a line for each number in `cell`.
    pub fn with_by(self, cell: Cell) -> Self {
        Self { by: Some(cell), ..self }
    }

    /// Writes lines, or a table with the columns `length`, `n`, `number` and `count`, as far as they
    /// apply. A count is text there, so that none loses a digit. `.npy` has only the counts, as
    /// `int64`, and refuses a larger one.
    pub fn with_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// How many counts the table has, not counting the lines of a cell's numbers.
    pub fn counts(&self) -> usize {
        let maxima =
            if let Maxima::Each(maxima) = &self.maxima { maxima.clone().count() } else { 1 };
        self.lengths.clone().map_or(1, Iterator::count).saturating_mul(maxima)
    }

    /// The boards, the numbers and the rules, as [`Problem::outline`] has them.
    pub fn outline(&self) -> String {
        let numbers = match &self.maxima {
            Maxima::OfProblem => self.problem.numbers.to_string(),
            Maxima::Each(all) => format!("1..N for N = {}..{}", all.start(), all.end()),
            Maxima::Cells => "from 1, one for each cell".to_owned(),
        };
        self.problem
            .rules
            .outline(self.shapes().unwrap_or_else(|| self.problem.board.to_string()), numbers)
    }

    /// The range of shapes, as it is typed.
    fn shapes(&self) -> Option<String> {
        let stem = self.problem.shape().stem();
        self.lengths.as_ref().map(|all| format!("{stem}{}..{}", all.start(), all.end()))
    }

    /// Writes what `gridmill prime count` prints. The tally has the sum of all lines.
    pub fn write_to(&self, runner: &Runner, output: &mut Output) -> Result<Tally> {
        self.format.check(&[&[Format::Line], Format::TABLES])?;
        let work = Work::new("prime count", Join::Sum).with("the options", self);
        let work = work.with_some("--format", Some(self.format).filter(|&it| it != Format::Line));
        output.conduct(work, || Ok(Vec::new()), |part, output| self.run(runner, part, output))
    }

    fn run(&self, runner: &Runner, part: &Part, output: &mut Output) -> Result<Tally> {
        let boards = self.boards()?;
        self.refuse_early(runner, &boards)?;
        let applies =
            [self.lengths.is_some(), matches!(self.maxima, Maxima::Each(_)), self.by.is_some()];
        let rows = Rows::begin(self.format, applies, output)?;
        let (mut sweep, mut tally) = part.place()?.map_or_else(Default::default, Place::restore);
        let all =
            boards.iter().flat_map(|(board, maxima)| maxima.clone().map(move |max| (board, max)));
        let is_table = self.counts() > 1;
        let each = if is_table { runner.child() } else { runner.clone() };
        runner.progress.begin("counts", Some(self.counts() as u128));
        runner.progress.update(|status| status.is_uneven = true);
        for (board, max) in all {
            let shape = board.shape;
            if sweep.is_past(shape.columns, max) {
                runner.progress.advance(1);
                continue;
            }
            let by = self.by.map(|cell| shape.index(cell)).transpose()?;
            let numbers = self.numbers(max)?;
            if let Ok(problem) = &self.problem.on(board.clone(), numbers.clone()) {
                let query = Query { by, shard: part.shard, ..Query::whole(problem) };
                let choice = sweep.begin(query, &mut tally, &each.cancel)?;
                sweep.split().inspect(|split| output.set_split(split));
                choice.announce(runner);
                choice.run(&each, &mut tally, &mut |tally| {
                    output.reached(&|| Place::save(&sweep, tally)).map(|()| Flow::More)
                })?;
            }
            rows.write(shape.columns, &numbers, &tally, output)?;
            sweep.end(shape.columns, max, std::mem::take(&mut tally));
            sweep.split().inspect(|split| output.set_split(split));
            output.reached(&|| Place::save(&sweep, &tally))?;
            runner.progress.advance(is_table.into());
        }
        output.end_table()?;
        Ok(Tally { counts: if is_table { self.counts() as u64 } else { 0 }, ..sweep.total() })
    }

    /// The numbers of the line that has `max` of them.
    fn numbers(&self, max: u32) -> Result<Numbers> {
        match self.maxima {
            Maxima::OfProblem => Ok(self.problem.numbers.clone()),
            _ => Numbers::up_to(max),
        }
    }

    /// Each board, and how many numbers it is counted with.
    fn boards(&self) -> Result<Vec<(Board, RangeInclusive<u32>)>> {
        let Problem { board, max, .. } = &self.problem;
        if board.is_drawn() && self.lengths.is_some() {
            return Err(Error::refused("only a `shape` has a range of lengths"));
        }
        let with_length = |length| {
            let shape = board.shape.with_columns(length)?;
            let board = if board.is_drawn() { board.clone() } else { shape.into() };
            Problem::of(board.clone(), self.numbers(1)?)
                .with_distinct(self.problem.distinct)
                .check_searchable()?;
            self.by.map(|cell| shape.index(cell)).transpose()?;
            let maxima = match &self.maxima {
                Maxima::OfProblem => *max..=*max,
                Maxima::Each(maxima) => maxima.clone(),
                Maxima::Cells => shape.cells() as u32..=shape.cells() as u32,
            };
            self.numbers(*maxima.start()).and(self.numbers(*maxima.end()))?;
            Ok((board, maxima))
        };
        let columns = board.shape.columns;
        self.lengths.clone().unwrap_or(columns..=columns).map(with_length).collect()
    }

    /// Refuses a table whose last count would be refused, before its first line is written.
    fn refuse_early(&self, runner: &Runner, boards: &[(Board, RangeInclusive<u32>)]) -> Result<()> {
        let Some((board, maxima)) = boards.last().filter(|_| self.counts() > 1) else {
            return Ok(());
        };
        let Ok(problem) = &self.problem.on(board.clone(), self.numbers(*maxima.end())?) else {
            return Ok(());
        };
        let by = self.by.map(|cell| board.shape.index(cell)).transpose()?;
        let query = Query { by, shard: Shard::WHOLE, ..Query::whole(problem) };
        // Left to itself, only the formula refuses, and it does so before any estimate is made.
        let most = if problem.method == Method::Auto { 0.0 } else { f64::INFINITY };
        query.choose_within(most, &runner.cancel).map(drop)
    }
}

impl fmt::Display for Counting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shapes() {
            Some(shapes) => write!(f, "--shape {shapes}"),
            None => self.problem.board.write_option(f),
        }?;
        match &self.maxima {
            Maxima::OfProblem => self.problem.write_numbers(f),
            Maxima::Each(all) => write!(f, " -n {}..{}", all.start(), all.end()),
            Maxima::Cells => Ok(()),
        }?;
        self.problem.write_rules(f)?;
        self.by.map_or(Ok(()), |cell| write!(f, " --by {cell}"))
    }
}
