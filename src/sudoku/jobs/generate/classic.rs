//! Tries at classic 9×9, a vector's worth at a time.

use std::ops::Range;

use super::attempt::{Hit, Tried, random_removal};
use super::{FEWEST_CLUES, Generated, Generator, solution};
use crate::dice::Dice;
use crate::run::{Job, Outlet};
use crate::sudoku::search::Searcher;
use crate::sudoku::search::remove_clues::{GridClues, Orbit, Removal};
use crate::{Cancel, Isa, Result};

/// The tries of the first task. Fewer leave the lanes empty; more delay the first puzzle.
const FIRST_TASK_TRIES: u64 = 64;
/// A later task is larger by this share of all before it, which bounds the work wasted at the end.
const GROWTH_DIVISOR: u64 = 4;
/// The tries of the largest task. Fewer leave lanes idle at the end of each step; more fall out of
/// the L2 cache.
const MAX_TASK_TRIES: u64 = 2048;

/// The numbers of all tries, in growing stretches.
pub(super) fn tasks() -> impl Iterator<Item = Range<u64>> {
    let from =
        |start: u64| start..start + (FIRST_TASK_TRIES + start / GROWTH_DIVISOR).min(MAX_TASK_TRIES);
    std::iter::successors(Some(from(0)), move |last| Some(from(last.end)))
}

pub(super) struct Tries<'a> {
    pub request: &'a Generator,
    pub orbits: Vec<Orbit>,
    pub isa: Isa,
}

impl Tries<'_> {
    fn start(&self, number: u64) -> Removal<GridClues> {
        let mut dice = Dice::new(self.request.seed, number);
        let clues = GridClues::new(solution::draw(&mut dice));
        random_removal(clues, &self.orbits, &self.request.clues, FEWEST_CLUES, &mut dice)
    }

    fn is_wanted(
        &self,
        GridClues { puzzle, original, .. }: &GridClues,
        cancel: &Cancel,
    ) -> Result<bool> {
        let Generator { clues, needs, ratings, .. } = self.request;
        Ok(clues.contains(&puzzle.clues())
            && needs.is_none_or(|needs| needs.fits(puzzle, original))
            && ratings.map_or(Ok(true), |ratings| ratings.fit(puzzle, original, cancel))?)
    }
}

impl Job for Tries<'_> {
    type Task = Range<u64>;
    type Note = Tried;
    type Worker = Searcher;

    fn worker(&self) -> Searcher {
        Searcher::new(self.isa)
    }

    fn work(
        &self,
        searcher: &mut Searcher,
        numbers: Range<u64>,
        outlet: &mut Outlet<'_, Tried>,
    ) -> Result<()> {
        let mut removals = Vec::from_iter(numbers.clone().map(|number| self.start(number)));
        Removal::finish_all(&mut removals, &self.orbits, searcher, outlet.cancel())?;
        let (end, mut hits) = (numbers.end, Vec::new());
        for (number, Removal { clues, .. }) in numbers.zip(&removals) {
            if self.is_wanted(clues, outlet.cancel())? {
                let new = Generated { puzzle: clues.puzzle, solution: clues.original };
                hits.push(Hit { number, new });
            }
        }
        outlet.send(Tried { hits, end, nodes: searcher.take_nodes() })
    }
}
