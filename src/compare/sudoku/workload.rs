//! The puzzles of a race, and what they come to.

use gridmill::sudoku::Verdict;
use gridmill::sudoku::{Grid, Input, Puzzle, Solver, for_each_puzzle};
use gridmill::text::{grouped, printable};
use gridmill::{Error, Flow, Result, Runner};

use super::puzzle::RacePuzzle;
use crate::compare::Rules;

/// A race holds its puzzles in memory, with two sets of verdicts: a million of 9×9 take 260 MB.
const MAX_CELLS: usize = 81_000_000;
/// Small puzzles take more room than their cells.
const MAX_PUZZLES: usize = 1_000_000;

/// The puzzles of an input. Classic 9×9 ones have a faster form.
pub(super) enum Puzzles {
    Grids(Vec<Grid>),
    Others(Vec<Puzzle>),
}

pub(super) struct Workload<P: RacePuzzle> {
    /// At least one.
    pub puzzles: Vec<P>,
    /// By the default method.
    pub verdicts: Vec<Verdict<P>>,
    /// See [`RacePuzzle::lines`]. Only peers need them.
    pub lines: Vec<String>,
    pub options: String,
}

impl<P: RacePuzzle> Workload<P> {
    /// It adds to `notes` what it leaves out.
    pub fn new(
        mut puzzles: Vec<P>,
        first: bool,
        rules: &Rules,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut verdicts = P::solve(&Solver::new().first(first), &rules.runner, &puzzles)?.verdicts;
        if !rules.peers.is_empty() {
            let mut solvable = verdicts.iter().map(|verdict| verdict.solution().is_some());
            puzzles.retain(|_| solvable.next() == Some(true));
            if let left_out @ 1.. = verdicts.len() - puzzles.len() {
                let left_out = grouped(left_out as u128);
                notes.push(format!(
                    "Left out, as peers have no way to say so: {left_out} without a solution"
                ));
            }
            verdicts.retain(|verdict| verdict.solution().is_some());
        }
        if puzzles.is_empty() {
            let why = "no puzzle has a solution; peers need one that does";
            return Err(Error::Refused(why.into()));
        }
        let (lines, options) =
            if rules.peers.is_empty() { Default::default() } else { P::lines(&puzzles)? };
        Ok(Self { puzzles, verdicts, lines, options })
    }
}

impl Puzzles {
    /// It adds to `notes` what it leaves out.
    pub fn read(input: Input, runner: &Runner, notes: &mut Vec<String>) -> Result<Self> {
        let (mut grids, mut others) = (Vec::new(), Vec::<Puzzle>::new());
        let (mut unreadable, mut first_unreadable, mut are_variants) = (0, None, false);
        for_each_puzzle(&runner.child(), input, |record| {
            let record = match record {
                Ok(record) => record,
                Err(fault) => {
                    let note = || format!("{}: {}", printable(&fault.file), fault.cause);
                    if fault.line.is_some() {
                        unreadable += 1;
                        first_unreadable.get_or_insert_with(note);
                    } else {
                        notes.push(note());
                    }
                    return Ok(Flow::More);
                }
            };
            let (puzzle, held) = (record.puzzle, grids.len() + others.len());
            if held >= MAX_PUZZLES.min(MAX_CELLS / puzzle.size().cells()) {
                notes.push(format!("Left out: all after the first {}", grouped(held as u128)));
                return Ok(Flow::Enough);
            }
            let kind =
                |puzzle: &Puzzle| (puzzle.size(), puzzle.symbols(), puzzle.marks().is_some());
            let is_like_the_others =
                others.first().is_none_or(|first| kind(first) == kind(&puzzle));
            // Puzzles that state rules are each of a kind of their own, and any of their size go with them.
            if puzzle.states_rules() && !std::mem::replace(&mut are_variants, true) {
                others.extend(grids.drain(..).map(Puzzle::from));
            }
            match puzzle.to_grid() {
                _ if are_variants
                    && others.first().is_none_or(|first| first.size() == puzzle.size()) =>
                {
                    others.push(puzzle)
                }
                Some(grid) if others.is_empty() => grids.push(grid),
                None if grids.is_empty() && is_like_the_others => others.push(puzzle),
                _ => {
                    let why =
                        "its puzzles are of another kind than those before; race each on its own";
                    return Err(Error::Refused(format!("{}: {why}", record.file)));
                }
            }
            Ok(Flow::More)
        })?;
        if let Some(first) = first_unreadable {
            notes.push(format!(
                "Left out: {} unreadable, the first in {first}",
                grouped(unreadable)
            ));
        }
        Ok(if others.is_empty() { Self::Grids(grids) } else { Self::Others(others) })
    }
}
