//! Tries at other sizes and under other rules, one puzzle at a time.

use std::ops::{Range, RangeInclusive};

use super::attempt::{Hit, Tried, random_removal};
use super::{Generated, cages, regions};
use crate::dice::Dice;
use crate::run::{Job, Outlet};
use crate::sudoku::puzzle::{Kind, Puzzle, marks_of};
use crate::sudoku::search::AnySolver;
use crate::sudoku::search::remove_clues::{AnyClues, Orbit, Proof};
use crate::sudoku::{Regions, Rules};
use crate::{Cancel, Error, Result, Runner};

/// Past this side, proving that a clue is needed can take hours. A clue then goes only if singles
/// and locked candidates do without it.
const MAX_MINIMAL_SIDE: usize = 16;
/// The same under rules that are more than units, and for merging cages.
const MAX_MINIMAL_SIDE_BEYOND_UNITS: usize = 9;
/// The maps that a jigsaw may start from before the rules count as impossible.
const FIRST_MAPS: usize = 100;
/// The solutions that a map goes through, and the digits that may move from one to the next. With
/// more digits, a large grid takes long to fill.
const SOLUTIONS_PER_MAP: usize = 40;
const DIGITS_ANEW: usize = 6;
/// A task has about as many tries as make up this much of the sixth power of the side, which is
/// roughly how their cost grows: 64 tries at 4×4, and one from 8×8 on.
const TASK_COST: u64 = 1 << 18;

pub(super) struct Tries<'a> {
    pub runner: &'a Runner,
    pub kind: &'a Kind,
    /// Whether each puzzle gets its own.
    pub draws_cages: bool,
    pub draws_regions: bool,
    pub seed: u64,
    pub orbits: Vec<Orbit>,
    pub clues: RangeInclusive<usize>,
}

impl Tries<'_> {
    pub fn tasks(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let tries = TASK_COST.div_ceil((self.kind.size.side() as u64).pow(6));
        (0..).map(move |task| task * tries..(task + 1) * tries)
    }

    fn solver(&self, rules: &Rules) -> AnySolver {
        AnySolver::new(self.kind.size, rules, self.runner.isa(), &self.runner.progress)
    }

    /// `shared` has the rules of the request, unless those need a map that is yet to be drawn.
    fn attempt(
        &self,
        shared: &mut Option<AnySolver>,
        number: u64,
        nodes: &mut u64,
        cancel: &Cancel,
    ) -> Result<Generated<Puzzle>> {
        let (size, mut dice, mut own) = (self.kind.size, Dice::new(self.seed, number), None);
        let (mut stated, solution, solver) = match shared {
            Some(solver) => (
                Rules::new(),
                self.full_grid(solver, &mut dice, cancel)?.ok_or_else(no_grid)?,
                solver,
            ),
            None => {
                let (regions, solution) = self.jigsaw(&mut dice, cancel)?;
                let solver = own.insert(self.solver(&self.kind.rules.and(&regions)?));
                (regions, solution, solver)
            }
        };
        let has_only_units = self.kind.rules.and(&stated)?.has_only_units();
        let is_small = size.side()
            <= if has_only_units { MAX_MINIMAL_SIDE } else { MAX_MINIMAL_SIDE_BEYOND_UNITS };
        let mut proof = if is_small { Proof::Search } else { Proof::Deduction };
        if self.draws_cages {
            let (others, blank) =
                (self.kind.rules.and(&stated)?, vec![size.all_marks(); size.cells()]);
            stated = stated.and(&cages::draw(&solution, &mut dice, |cages| {
                let mut solver = self.solver(&others.and(cages)?);
                let is_unique = match size.side() {
                    ..=MAX_MINIMAL_SIDE_BEYOND_UNITS => {
                        solver.count(&blank, 2, cancel).map(|count| count == 1)
                    }
                    _ => solver.is_solved_by_deduction(&blank, cancel),
                };
                *nodes += solver.take_nodes();
                is_unique
            })?)?;
            proof = Proof::Rules;
        }
        let full = solution.iter().map(|&value| marks_of(size, value)).collect();
        let clues = AnyClues::new(size, full, &solution);
        let mut removal = random_removal(clues, &self.orbits, &self.clues, 0, &mut dice);
        removal.finish(&self.orbits, proof, solver, cancel)?;
        *nodes += solver.take_nodes();
        let kind = self.kind.stating(&stated)?;
        Ok(Generated {
            puzzle: kind.puzzle(&removal.clues.cells()),
            solution: kind.puzzle(&solution),
        })
    }

    /// New regions, and a full grid that suits them.
    fn jigsaw(&self, dice: &mut Dice, cancel: &Cancel) -> Result<(Rules, Vec<u8>)> {
        let size = self.kind.size;
        let rules = |map: &[usize]| {
            Regions::from_labels(map).map(|regions| Rules::new().with_regions(regions))
        };
        let solver =
            |map: &[usize]| self.kind.rules.and(&rules(map)?).map(|rules| self.solver(&rules));
        for _ in 0..FIRST_MAPS {
            let mut map = regions::first_map(size, dice);
            let Some(mut solution) = self.full_grid(&mut solver(&map)?, dice, cancel)? else {
                continue;
            };
            // Each solution allows only a few trades, so some of its digits are placed anew in between.
            for _ in 0..SOLUTIONS_PER_MAP {
                regions::trade(&mut map, &solution, dice);
                let mut digits = Vec::from_iter(1..=size.side() as u8);
                dice.shuffle(&mut digits);
                let kept = |digit: &u8| {
                    if digits.iter().take(DIGITS_ANEW).any(|own| own == digit) { 0 } else { *digit }
                };
                let (start, mut solver) = (
                    Vec::from_iter(solution.iter().map(|digit| marks_of(size, kept(digit)))),
                    solver(&map)?,
                );
                if solver.solve_at_random(&start, (dice.below(1 << 31) as u32) << 1, cancel)? {
                    solution.copy_from_slice(solver.solution());
                }
            }
            return Ok((rules(&map)?, solution));
        }
        Err(no_grid())
    }

    fn full_grid(
        &self,
        solver: &mut AnySolver,
        dice: &mut Dice,
        cancel: &Cancel,
    ) -> Result<Option<Vec<u8>>> {
        let size = self.kind.size;
        let mut start = vec![size.all_marks(); size.cells()];
        // A row may then be any row, which also spares a hopeless search every relabelling.
        if self.kind.rules.treats_digits_alike() {
            (0..size.side()).for_each(|cell| start[cell] = 1 << cell);
            dice.shuffle(&mut start[..size.side()]);
        }
        let is_found = solver.solve_at_random(&start, (dice.below(1 << 31) as u32) << 1, cancel)?;
        Ok(is_found.then(|| solver.solution().to_vec()))
    }
}

fn no_grid() -> Error {
    Error::refused("no grid follows these rules; change `regions` or `variant`")
}

impl Job for Tries<'_> {
    type Task = Range<u64>;
    type Note = Tried<Puzzle>;
    type Worker = Option<AnySolver>;

    fn worker(&self) -> Self::Worker {
        (!self.draws_regions).then(|| self.solver(&self.kind.rules))
    }

    fn work(
        &self,
        solver: &mut Self::Worker,
        numbers: Range<u64>,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        let (mut hits, end, mut nodes) = (Vec::new(), numbers.end, 0);
        for number in numbers {
            let new = self.attempt(solver, number, &mut nodes, outlet.cancel())?;
            if self.clues.contains(&new.puzzle.clues()) {
                hits.push(Hit { number, new });
            }
        }
        outlet.send(Tried { hits, end, nodes })
    }
}
