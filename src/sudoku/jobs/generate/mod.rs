//! Makes new puzzles.
//!
//! A seed stands for an endless row of *tries*. Each is a full grid, less clues in a random order, and
//! depends only on the seed, its number and the options. The output is the tries that meet the
//! request, in order, so a rare request fills all lanes and workers just as a common one does.
//!
//! Which classic 9×9 puzzles a seed gives is promised within a major version: a change to the
//! dice, or to the order in which they are thrown, breaks that, and the tests that reproduce `data/`
//! with it.

mod any;
mod attempt;
mod cages;
mod classic;
mod fewest;
mod format;
mod needs;
mod ratings;
mod regions;
mod settle;
mod solution;
mod symmetry;
mod tries;

use std::ops::RangeInclusive;

use crate::io::Block;
use crate::sudoku::pipeline::{RowWriter, Table};
use crate::sudoku::{Grid, Puzzle, Rules, Size, Symbols, Variant};
use crate::{Error, Flow, Format, Output, Result, Runner};
pub use needs::Needs;
use ratings::Ratings;
pub use symmetry::Symmetry;

/// McGuire, Tugemann and Civario proved that fewer clues never have just one solution.
const FEWEST_CLUES: usize = 17;

/// Makes puzzles with exactly one solution, minimal by default. The same seed and settings give
/// the same puzzles.
///
/// ```
/// use gridmill::sudoku::{Generator, Symmetry};
///
/// let generator = Generator::new(7).with_symmetry(Symmetry::Mirror).with_clues(30..=32);
/// let made = generator.generate(&gridmill::Runner::new(), 3)?;
/// assert!(made.iter().all(|new| (30..=32).contains(&new.puzzle.clues())));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    seed: u64,
    symmetry: Symmetry,
    clues: RangeInclusive<usize>,
    needs: Option<Needs>,
    ratings: Option<Ratings>,
    patience: u64,
    size: Option<Size>,
    symbols: Option<Symbols>,
    rules: Rules,
}

/// A new puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated<G = Grid> {
    /// The puzzle.
    pub puzzle: G,
    /// Its one solution.
    pub solution: G,
}

/// What a run of a [`Generator`] took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The puzzles that were made, those that missed the request included.
    pub tries: u64,
    /// Search nodes.
    pub nodes: u64,
}

impl Generator {
    /// The fewest clues that a puzzle with one solution can have.
    pub const FEWEST_CLUES: usize = FEWEST_CLUES;

    /// Makes minimal puzzles without symmetry, and gives up after a million misses in a row.
    pub fn new(seed: u64) -> Self {
        let (symmetry, clues) = (Symmetry::None, 0..=usize::MAX);
        let (size, symbols, rules) = Default::default();
        Self {
            seed,
            symmetry,
            clues,
            needs: None,
            ratings: None,
            patience: 1_000_000,
            size,
            symbols,
            rules,
        }
    }

    /// Sets the size. The default is that of the regions or the symbols, or else 9×9. Past 16×16,
    /// puzzles are not minimal: singles and locked candidates solve them.
    pub fn with_size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets how puzzles are written.
    pub fn with_symbols(self, symbols: Symbols) -> Self {
        Self { symbols: Some(symbols), ..self }
    }

    /// Sets the rules. With [`Variant::Killer`] or [`Variant::Jigsaw`], each puzzle gets cages or
    /// regions of its own. A killer has no clues, unless [some are asked for](Self::with_clues).
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the symmetry of the clues' cells.
    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Sets the number of clues. If the range starts above 0, or in classic 9×9 above
    /// [`FEWEST_CLUES`](Self::FEWEST_CLUES), each try stops at a number drawn from it; else the
    /// puzzles are minimal. An end of `usize::MAX` is open.
    pub fn with_clues(self, clues: RangeInclusive<usize>) -> Self {
        Self { clues, ..self }
    }

    /// Keeps only puzzles that need just this much.
    pub fn with_needs(self, needs: Option<Needs>) -> Self {
        Self { needs, ..self }
    }

    /// Keeps only puzzles with such a [`Rating`](crate::sudoku::Rating). Both ends are included.
    pub fn with_rating(self, rating: RangeInclusive<f64>) -> Self {
        Self { ratings: Some(Ratings::new(rating)), ..self }
    }

    /// Sets how many tries in a row may miss the request before the run gives up.
    pub fn with_patience(self, patience: u64) -> Self {
        Self { patience, ..self }
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The symmetry of the clues' cells.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The number of clues.
    pub fn clues(&self) -> RangeInclusive<usize> {
        self.clues.clone()
    }

    /// What the puzzles are to need, if that was set.
    pub fn needs(&self) -> Option<Needs> {
        self.needs
    }

    /// The ratings, if some were asked for.
    pub fn rating(&self) -> Option<RangeInclusive<f64>> {
        self.ratings.map(Ratings::range)
    }

    /// How many tries in a row may miss.
    pub fn patience(&self) -> u64 {
        self.patience
    }

    /// The size, if it was set.
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// The symbols, if they were set.
    pub fn symbols(&self) -> Option<Symbols> {
        self.symbols
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The first `count` puzzles, at any size and under any rules.
    ///
    /// ```
    /// use gridmill::sudoku::{Generator, Size};
    ///
    /// let made = Generator::new(7).with_size(Size::new(6)?).generate_puzzles(&gridmill::Runner::new(), 3)?;
    /// assert!(made.iter().all(|new| new.solution.clues() == 36));
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn generate_puzzles(&self, runner: &Runner, count: u64) -> Result<Vec<Generated<Puzzle>>> {
        let ((request, kind), mut made) = (self.settled()?, Vec::new());
        request.run_any(runner, &kind, count, |kind, some| {
            made.extend(some.iter().map(|&[puzzle, solution]| Generated {
                puzzle: kind.puzzle(puzzle),
                solution: kind.puzzle(solution),
            }));
            Ok(Flow::More)
        })?;
        Ok(made)
    }

    /// The first `count` puzzles, which must be classic 9×9 ones.
    pub fn generate(&self, runner: &Runner, count: u64) -> Result<Vec<Generated>> {
        let mut made = Vec::new();
        self.for_each(runner, count, |new| {
            made.push(new);
            Ok(Flow::More)
        })?;
        Ok(made)
    }

    /// Calls `visit` with each of the first `count` puzzles, in order, on this thread.
    pub fn for_each(
        &self,
        runner: &Runner,
        count: u64,
        mut visit: impl FnMut(Generated) -> Result<Flow>,
    ) -> Result<Effort> {
        let (request, kind) = self.settled()?;
        if !self.is_classic_nine(&kind) {
            return Err(Error::refused("a Grid is a classic 9×9 sudoku; call generate_puzzles"));
        }
        request.run_classic(runner, count, |some| Flow::for_each(some.iter().copied(), &mut visit))
    }

    /// Writes what `gridmill sudoku generate` prints. A table has `puzzle` and `solution`.
    pub fn write_to(
        &self,
        runner: &Runner,
        count: u64,
        table: impl Into<Table>,
        output: &mut Output,
    ) -> Result<Effort> {
        let (request, kind) = self.settled()?;
        let table = table.into();
        let is_drawn = self.rules.has(Variant::Killer) || self.rules.has(Variant::Jigsaw);
        if is_drawn && (table.format().is_array() || table.format() == Format::Euler) {
            return Err(Error::refused(format!(
                "{} has no room for cages or regions; write lines, CSV or Parquet",
                table.format()
            )));
        }
        let writer = RowWriter::open(&format::COLUMNS, table, None, output)?;
        let (mut block, mut ordinals) = (Block::default(), 1..);
        request.run_any(runner, &kind, count, |kind, some| {
            let rows = writer.rows_of(kind);
            block.clear();
            for (&new, nth) in some.iter().zip(&mut ordinals) {
                let shortfall = format::write(writer.format(), &rows, kind, nth, new, &mut block);
                shortfall.map_or(Ok(()), |cause| Err(Error::refused(cause)))?;
            }
            output.write_block(&block).map(|()| Flow::More)
        })
    }
}
