//! The job behind `sudoku generate`.
//!
//! A seed stands for an endless row of *tries*. Each is a full grid, thinned in a random order, and
//! depends only on the seed, its number and the options. The output is the tries that meet the
//! request, in order, so a rare request fills all lanes and workers just as a common one does.
//!
//! Which puzzles a seed gives is promised within a major version: a change to the dice, or to the
//! order in which they are thrown, breaks that, and the tests that reproduce `data/` with it.

mod dice;
mod needs;
mod solution;

use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

use self::dice::Dice;
pub(crate) use self::needs::Needs;
use super::Symmetry;
use super::thinning::{Draft, Thinner};
use crate::io::figures::grouped;
use crate::io::{Buffer, Sink};
use crate::run::{Flow, Job, Outlet};
use crate::sudoku::Grid;
use crate::sudoku::write::push_grid;
use crate::{Error, Isa, Result, Runner};

/// McGuire, Tugemann and Civario proved that fewer clues never have just one solution.
pub(crate) const FEWEST_CLUES: usize = 17;
/// With at most three blanks, some blank is alone in its row or column.
const ALWAYS_SINGLES: usize = 78;
/// The tries of the first task. Fewer leave the lanes empty; more delay the first puzzle.
const FIRST_TASK_TRIES: u64 = 64;
/// A later task is larger by this share of all before it, which bounds the work wasted at the end.
const GROWTH_DIVISOR: u64 = 4;
/// The tries of the largest task. Fewer leave lanes idle at the end of each step; more fall out of
/// the L2 cache.
const MAX_TASK_TRIES: u64 = 2048;
/// Tries in a row that miss before the user is told: some seconds.
const MISSES_BEFORE_NOTICE: u64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Line,
    /// `puzzle,solution`, under that header.
    Csv,
    /// `Grid 01`, then nine rows with `0` for a blank.
    Euler,
}

pub(crate) struct Generate {
    pub count: u64,
    pub seed: u64,
    pub symmetry: Symmetry,
    /// If it starts above [`FEWEST_CLUES`], each try stops at a number drawn from it.
    pub clues: RangeInclusive<usize>,
    pub needs: Option<Needs>,
    pub format: Format,
    /// Tries in a row that may miss before the run gives up.
    pub patience: u64,
}

/// What a run took.
#[derive(Default)]
pub(crate) struct Effort {
    pub tries: u64,
    pub nodes: u64,
}

impl Generate {
    /// `on_slow` is told, once, after how many tries in a row that missed.
    pub fn run(
        &self,
        runner: &Runner,
        sink: &mut dyn Sink,
        on_slow: impl FnOnce(u64),
    ) -> Result<Effort> {
        self.refuse_impossible()?;
        if self.format == Format::Csv {
            sink.write_header(b"puzzle,solution\n")?;
        }
        let (mut effort, mut made, mut on_slow) = (Effort::default(), 0, Some(on_slow));
        if self.count == 0 {
            return Ok(effort);
        }
        runner.progress.begin("puzzles", Some(self.count.into()));
        let job = Tries { request: self, orbits: self.symmetry.orbits(), isa: runner.isa() };
        let mut text = Buffer::default();
        runner.run(&job, tasks().map(Ok), None, |_, Harvest { hits, end, nodes }| {
            effort.nodes += nodes;
            text.clear();
            for hit in &hits {
                if made == self.count || hit.number - effort.tries >= self.patience {
                    break;
                }
                (made, effort.tries) = (made + 1, hit.number + 1);
                self.write(made, hit, &mut text);
            }
            sink.write(text.as_slice())?;
            runner.progress.update(|status| status.done = made.into());
            match end - effort.tries {
                _ if made == self.count => return Ok(Flow::Enough),
                misses if misses >= self.patience => return Err(self.no_headway(made)),
                MISSES_BEFORE_NOTICE.. => _ = on_slow.take().map(|tell| tell(MISSES_BEFORE_NOTICE)),
                _ => {}
            }
            Ok(Flow::More)
        })?;
        Ok(effort)
    }

    fn refuse_impossible(&self) -> Result<()> {
        let (least, most) = (*self.clues.start(), *self.clues.end());
        Err(Error::refused(if most < FEWEST_CLUES {
            format!("no puzzle with one solution has under {FEWEST_CLUES} clues; raise --clues")
        } else if least > 81 || most > 81 {
            "a grid has 81 cells; lower --clues".to_owned()
        } else if least > most {
            format!("--clues {least}..{most} is empty; write the lower number first")
        } else if !self.clues.clone().any(|clues| self.symmetry.allows(clues)) {
            "with this symmetry, clues come in fours, and one in the centre; widen --clues"
                .to_owned()
        } else if least >= ALWAYS_SINGLES && self.needs.is_some_and(|needs| needs != Needs::Singles)
        {
            format!("singles solve every puzzle with {least} clues; lower --clues, or drop --needs")
        } else {
            return Ok(());
        }))
    }

    fn no_headway(&self, made: u64) -> Error {
        Error::refused(format!(
            "no headway: after {made} of {} puzzles, {} tries in a row missed the request; \
             widen --clues, drop --needs or --symmetry, or raise --patience",
            self.count,
            grouped(self.patience.into())
        ))
    }

    fn write(&self, ordinal: u64, hit: &Hit, out: &mut Buffer) {
        match self.format {
            Format::Line => push_grid(out, &hit.puzzle, b'\n'),
            Format::Csv => {
                push_grid(out, &hit.puzzle, b',');
                push_grid(out, &hit.solution, b'\n');
            }
            Format::Euler => {
                _ = writeln!(out, "Grid {ordinal:02}");
                for row in hit.puzzle.text(b'0').chunks(9) {
                    out.push(row);
                    out.push(b"\n");
                }
            }
        }
    }
}

/// The numbers of all tries, in growing stretches.
fn tasks() -> impl Iterator<Item = Range<u64>> {
    let from =
        |start: u64| start..start + (FIRST_TASK_TRIES + start / GROWTH_DIVISOR).min(MAX_TASK_TRIES);
    std::iter::successors(Some(from(0)), move |last| Some(from(last.end)))
}

/// A try that meets the request.
struct Hit {
    number: u64,
    puzzle: Grid,
    solution: Grid,
}

struct Harvest {
    hits: Vec<Hit>,
    /// The first try of the next task.
    end: u64,
    nodes: u64,
}

struct Tries<'a> {
    request: &'a Generate,
    orbits: Vec<u128>,
    isa: Isa,
}

impl Tries<'_> {
    fn start(&self, number: u64) -> Draft {
        let mut dice = Dice::new(self.request.seed, number);
        let solution = solution::draw(&mut dice);
        let mut order = std::array::from_fn(|orbit| orbit as u8);
        dice.shuffle(&mut order[..self.orbits.len()]);
        let floor = match (*self.request.clues.start(), *self.request.clues.end()) {
            (..=FEWEST_CLUES, _) => 0,
            (least, most) => least + dice.below(most - least + 1),
        };
        Draft::new(solution, order, 81 - floor as u32)
    }

    fn is_wanted(&self, Draft { puzzle, original, .. }: &Draft) -> bool {
        self.request.clues.contains(&puzzle.clues())
            && self.request.needs.is_none_or(|needs| needs.fits(puzzle, original))
    }
}

impl Job for Tries<'_> {
    type Task = Range<u64>;
    type Note = Harvest;
    type Worker = Thinner;

    fn worker(&self) -> Thinner {
        Thinner::new(self.isa)
    }

    fn work(
        &self,
        thinner: &mut Thinner,
        numbers: Range<u64>,
        outlet: &mut Outlet<'_, Harvest>,
    ) -> Result<()> {
        thinner.drafts.clear();
        thinner.drafts.extend(numbers.clone().map(|number| self.start(number)));
        thinner.thin(&self.orbits, outlet.cancel())?;
        let end = numbers.end;
        let hits = numbers
            .zip(&thinner.drafts)
            .filter(|(_, draft)| self.is_wanted(draft))
            .map(|(number, draft)| Hit { number, puzzle: draft.puzzle, solution: draft.original })
            .collect();
        outlet.send(Harvest { hits, end, nodes: thinner.searcher.take_nodes() })
    }
}
