//! Finds one filling of a board of any size, or proves that there is none. See
//! `docs/prime-grids.md`.
//!
//! `holes` and `rotations` guess, and fill large boards at once. `cells` and `links` try everything,
//! and settle small or tight ones. `turns` goes back and forth between them.

mod board;
mod cells;
mod effort;
mod holes;
mod links;
mod numbers;
mod obstacles;
mod remainders;
mod rotations;
#[cfg(test)]
mod tests;
mod turns;

use std::time::{Duration, Instant};

use super::format::Style;
use super::{Format, Problem, picture};
use crate::{Output, Result, Runner};
use board::Board;
use effort::{Effort, Turn};

/// A search for one filling, of a board of up to 65,535 cells.
///
/// A seed gives the same filling on any runner. It is not an even draw: for that, see
/// [`Problem::sampling`].
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::{Found, Problem, Sums};
///
/// let board = Problem::new("50x50".parse()?, 2500)?;
/// let Found::Filling(numbers) = board.finding(1).run(&Runner::new())? else { panic!() };
/// assert_eq!(numbers.len(), 2500);
///
/// let chain = Problem::new("1x24".parse()?, 24)?.with_sums(Sums::Square);
/// assert!(matches!(chain.finding(1).run(&Runner::new())?, Found::Impossible(_)));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    problem: Problem,
    seed: u64,
    patience: Duration,
}

/// What a [`Finding`] came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    /// The numbers, row by row. They have been checked against every rule.
    Filling(Vec<u32>),
    /// It is proved that there is no filling, for this reason.
    Impossible(String),
    /// Patience ran out first.
    Undecided,
}

impl Problem {
    /// One filling, by any means: the problem's method has no say.
    pub fn finding(&self, seed: u64) -> Finding {
        Finding { problem: self.clone(), seed, patience: Finding::PATIENCE }
    }
}

impl Finding {
    /// How long it tries, unless told otherwise.
    pub const PATIENCE: Duration = Duration::from_secs(30);

    /// Sets how long it tries. That never changes which filling it finds.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Searches, on this thread.
    pub fn run(&self, runner: &Runner) -> Result<Found> {
        self.problem.check()?;
        let deadline = Instant::now().checked_add(self.patience);
        let board = Board::new(&self.problem);
        runner.cancel.check()?;
        if let Some(reason) = obstacles::first(&board) {
            return Ok(Found::Impossible(reason));
        }
        runner.progress.begin("steps", None);
        match turns::search(&board, self.seed, &mut Effort::new(runner, deadline)) {
            Turn::Filling(filling) => {
                let problem = &self.problem;
                let filling =
                    if problem.distinct { problem.smallest_image(&filling) } else { filling };
                assert!(
                    self.is_filling(&filling),
                    "a search made a wrong filling of {}",
                    self.problem
                );
                Ok(Found::Filling(filling))
            }
            Turn::Exhausted => Ok(Found::Impossible("a complete search found none".to_owned())),
            Turn::Unfinished => runner.cancel.check().map(|()| Found::Undecided),
        }
    }

    /// The same, and writes the filling. Without one it writes nothing, not even a header.
    pub fn write_to(&self, runner: &Runner, format: Format, output: &mut Output) -> Result<Found> {
        format.check(&[super::format::FORMATS, Format::TABLES])?;
        if format.is_binary() {
            let packed = |output: &mut Output| self.write_to(runner, Format::Packed, output);
            return self.problem.tabulate(format, output, packed);
        }
        let found = self.run(runner)?;
        let Found::Filling(filling) = &found else { return Ok(found) };
        if format == Format::Svg {
            picture::write(&self.problem, output, |draw| draw(filling).map(|_| 1))?;
        } else {
            let style = Style::new(&self.problem, format);
            let mut text = style.header().unwrap_or_default().into_bytes();
            style.push(filling, &mut text);
            output.write(&text)?;
        }
        Ok(found)
    }

    /// Asks the problem itself, and none of the tables that the searches use.
    fn is_filling(&self, filling: &[u32]) -> bool {
        let Problem { board, numbers, rules, pins, max, .. } = &self.problem;
        let mut is_free = vec![true; *max as usize + 1];
        let takes = |&number: &u32| {
            numbers.rank(number).is_some_and(|rank| std::mem::take(&mut is_free[rank as usize]))
        };
        let meets = |cell| {
            board
                .neighbours(cell)
                .all(|next| next > cell || rules.hold(filling[cell], filling[next]))
        };
        filling.len() == board.cells()
            && filling.iter().all(takes)
            && pins.iter().all(|(&cell, &rank)| filling[cell] == numbers.at(rank))
            && (0..filling.len()).all(meets)
    }
}

/// A reason why the problem has no filling, if one needs no search.
pub(super) fn obstacle(problem: &Problem) -> Option<String> {
    obstacles::first(&Board::new(problem))
}
