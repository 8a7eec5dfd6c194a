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
mod cages;
mod classic;
mod fewest;
mod format;
mod needs;
mod ratings;
mod regions;
mod solution;
mod symmetry;

use std::ops::{Range, RangeInclusive};

use crate::dice::Dice;
use crate::io::Block;
use crate::io::figures::grouped;
use crate::run::Job;
use crate::sudoku::pipeline::{RowWriter, Table};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::rules::MAX_SIDE;
use crate::sudoku::search::remove_clues::{Clues, Orbit, Removal};
use crate::sudoku::{Grid, Puzzle, Rules, Size, Symbols, Variant};
use crate::{Error, Flow, Format, Notice, Output, Result, Runner};
pub use needs::Needs;
use ratings::Ratings;
pub use symmetry::Symmetry;

/// McGuire, Tugemann and Civario proved that fewer clues never have just one solution.
const FEWEST_CLUES: usize = 17;
/// With at most three blanks, some blank is alone in its row or column.
const ALWAYS_SINGLES: usize = 78;
/// Tries in a row that miss before the user is told: some seconds at 9×9.
const MISSES_BEFORE_NOTICE: u64 = 200_000;
/// The same for larger grids, whose tries are far slower.
const LARGE_MISSES_BEFORE_NOTICE: u64 = 200;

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

    /// Gives `take` the cells of the puzzles and their solutions, some of one kind at a time.
    fn run_any(
        &self,
        runner: &Runner,
        kind: &Kind,
        count: u64,
        mut take: impl FnMut(&Kind, &[[&[u8]; 2]]) -> Result<Flow>,
    ) -> Result<Effort> {
        if self.is_classic_nine(kind) {
            return self.run_classic(runner, count, |some| {
                take(
                    kind,
                    &Vec::from_iter(some.iter().map(|new| [&new.puzzle.0[..], &new.solution.0])),
                )
            });
        }
        let (orbits, clues) = (self.symmetry.orbits(kind.size), self.clues());
        let (draws_cages, draws_regions) =
            (self.rules.has(Variant::Killer), self.rules.has(Variant::Jigsaw));
        let job =
            any::Tries { runner, kind, draws_cages, draws_regions, seed: self.seed, orbits, clues };
        let notice =
            if kind.size.side() > 9 { LARGE_MISSES_BEFORE_NOTICE } else { MISSES_BEFORE_NOTICE };
        self.run(runner, &job, job.tasks(), count, notice, |some| {
            Flow::for_each(some.chunk_by(|a, b| a.puzzle.kind == b.puzzle.kind), |alike| {
                let cells = alike.iter().map(|new| [new.puzzle.cells(), new.solution.cells()]);
                take(&alike[0].puzzle.kind, &Vec::from_iter(cells))
            })
        })
    }

    fn run_classic(
        &self,
        runner: &Runner,
        count: u64,
        take: impl FnMut(&[Generated]) -> Result<Flow>,
    ) -> Result<Effort> {
        let job = classic::Tries {
            request: self,
            orbits: self.symmetry.orbits(Size::NINE),
            isa: runner.isa(),
        };
        self.run(runner, &job, classic::tasks(), count, MISSES_BEFORE_NOTICE, take)
    }

    /// Gives `take` the puzzles, some at a time. It warns after `notice` misses in a row.
    fn run<G>(
        &self,
        runner: &Runner,
        job: &impl Job<Task = Range<u64>, Note = Tried<G>>,
        tasks: impl Iterator<Item = Range<u64>> + Send,
        count: u64,
        notice: u64,
        mut take: impl FnMut(&[Generated<G>]) -> Result<Flow>,
    ) -> Result<Effort> {
        let (mut effort, mut made, mut has_warned) = (Effort::default(), 0, false);
        if count == 0 {
            return Ok(effort);
        }
        runner.progress.begin("puzzles", Some(count.into()));
        runner.run(job, tasks.map(Ok), None, |_, Tried { hits, end, nodes }| {
            effort.nodes += nodes;
            let mut taken = Vec::new();
            for Hit { number, new } in hits {
                if made == count || number - effort.tries >= self.patience {
                    break;
                }
                (made, effort.tries) = (made + 1, number + 1);
                taken.push(new);
            }
            let flow = take(&taken)?;
            // Where few tries meet the request, only the nodes show that it goes on.
            let shown = if end > 2 * made { effort.nodes } else { 0 };
            runner.progress.update(|status| {
                (status.done, status.nodes) = (made.into(), status.nodes.max(shown))
            });
            match end - effort.tries {
                _ if made == count || flow == Flow::Enough => return Ok(Flow::Enough),
                misses if misses >= self.patience => return Err(self.no_headway(made, count)),
                misses if misses >= notice && !std::mem::replace(&mut has_warned, true) => {
                    runner.notify(Notice::Warning(&format!(
                        "no headway in the last {} tries: few puzzles, or none, meet this request",
                        grouped(notice.into())
                    )));
                }
                _ => {}
            }
            Ok(Flow::More)
        })?;
        Ok(effort)
    }

    /// The same request with both ends of `clues` closed, and what it makes.
    pub(super) fn settled(&self) -> Result<(Self, Kind)> {
        let of_symbols = self.symbols.map(|symbols| Size::new(symbols.side())).transpose()?;
        let size = self.size.or(self.rules.regions().map(|regions| regions.size())).or(of_symbols);
        let size = size.unwrap_or(Size::NINE);
        // What each puzzle draws for itself is no part of the kind that they share.
        let shared = self.rules.clone().without(Variant::Killer).without(Variant::Jigsaw);
        let is_drawn = shared != self.rules;
        let shared = if self.rules.has(Variant::Jigsaw) && size.boxes().is_none() {
            shared.without_boxes()
        } else {
            shared
        };
        if is_drawn && size.side() > MAX_SIDE {
            return Err(Error::refused("killers and jigsaws are drawn up to 16×16; lower `size`"));
        } else if self.rules.has(Variant::Jigsaw) && self.rules.regions().is_some() {
            return Err(Error::refused(
                "`variant` jigsaw draws its own regions; drop it or `regions`",
            ));
        }
        let kind = Kind::new(size, self.symbols.unwrap_or(Symbols::usual(size)), shared)?;
        let least =
            (*self.clues.start()).max(if self.is_classic_nine(&kind) { FEWEST_CLUES } else { 0 });
        let most = if *self.clues.end() == usize::MAX { size.cells() } else { *self.clues.end() };
        let request = self.clone().with_clues(least..=most);
        request.refuse_impossible(&kind).map(|()| (request, kind))
    }

    fn is_classic_nine(&self, kind: &Kind) -> bool {
        kind.is_classic_nine() && self.rules.is_classic()
    }

    fn refuse_impossible(&self, kind: &Kind) -> Result<()> {
        let (least, most, cells) = (*self.clues.start(), *self.clues.end(), kind.size.cells());
        Err(Error::refused(if self.patience == 0 {
            "`patience` 0 allows no try; give 1 or more, or `none`".to_owned()
        } else if self.needs.is_some() && !self.is_classic_nine(kind) {
            "only classic 9×9 sudoku is graded; drop `needs`".to_owned()
        } else if self.ratings.is_some() && !self.is_classic_nine(kind) {
            "only classic 9×9 sudoku is rated; drop `rating`".to_owned()
        } else if let Some(obstacle) = self.ratings.and_then(|range| range.obstacle(self.needs)) {
            obstacle
        } else if let Some(obstacle) = fewest::obstacle(kind.size, &self.rules, most) {
            obstacle
        } else if least > cells || most > cells {
            format!("a grid has {cells} cells; lower `clues`")
        } else if least > most {
            format!("`clues` {least}..{most} is empty; write the lower number first")
        } else if !self.symmetry.allows(kind.size, self.clues()) {
            let groups = if self.symmetry == Symmetry::Rotate90 { "fours" } else { "pairs" };
            let centre = if cells % 2 == 1 { ", and one in the centre" } else { "" };
            format!("with this symmetry, clues come in {groups}{centre}; widen `clues`")
        } else if least >= ALWAYS_SINGLES && self.needs.is_some_and(|needs| needs != Needs::Singles)
        {
            format!("singles solve every puzzle with {least} clues; lower `clues`, or drop `needs`")
        } else {
            return Ok(());
        }))
    }

    fn no_headway(&self, made: u64, count: u64) -> Error {
        Error::refused(format!(
            "no headway: after {made} of {count} puzzles, {} tries in a row missed the request; \
             widen `clues`{}, drop `needs` or `symmetry`, or raise `patience`",
            grouped(self.patience.into()),
            if self.ratings.is_some() { " or `rating`" } else { "" }
        ))
    }
}

/// Draws the order in which the clues of a full grid go, and the number at which they stop. If the
/// `wanted` numbers start at `unbounded` or lower, they go on until the puzzle is minimal.
fn random_removal<C: Clues>(
    full: C,
    orbits: &[Orbit],
    wanted: &RangeInclusive<usize>,
    unbounded: usize,
    dice: &mut Dice,
) -> Removal<C> {
    let mut order = Vec::from_iter(0..orbits.len() as u16);
    dice.shuffle(&mut order);
    let (least, most) = (*wanted.start(), *wanted.end());
    let floor = if least <= unbounded { 0 } else { least + dice.below(most - least + 1) };
    Removal::new(full, order, orbits.iter().map(Vec::len).sum::<usize>() - floor)
}

/// A try that meets the request.
struct Hit<G> {
    number: u64,
    new: Generated<G>,
}

struct Tried<G = Grid> {
    hits: Vec<Hit<G>>,
    /// The first try of the next task.
    end: u64,
    nodes: u64,
}
