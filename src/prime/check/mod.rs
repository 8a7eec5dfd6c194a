//! Tells whether numbers are a filling, and where that stands in the listing.

mod job;
mod read;

use std::fmt;

use super::Problem;
use super::list::Index;
use super::pairing::Pairing;
use crate::{Error, Result, Runner};
pub use job::Checked;

/// Checks and ranks fillings of one problem. It keeps the counts that ranking takes, so use one
/// for many fillings.
///
/// ```
/// use gridmill::Runner;
/// use gridmill::prime::Problem;
///
/// let mut checker = Problem::new("3x3".parse()?, 10)?.checker();
/// assert_eq!(checker.rank(&Runner::new(), &[1, 2, 5, 4, 9, 8, 7, 10, 3])?, 1);
/// let fault = checker.fault(&[1, 2, 7, 4, 9, 8, 5, 10, 3]);
/// assert_eq!(fault.unwrap(), "r1c2 + r1c3 is 2 + 7 = 9, which is not prime");
/// # Ok::<(), gridmill::Error>(())
/// ```
pub struct Checker {
    problem: Problem,
    pairing: Box<Pairing>,
    /// Pairs of cells whose numbers rise in the smallest filling of a class.
    rising: Vec<(usize, usize)>,
    /// By number: the cell that held it last.
    cell_of: Vec<usize>,
    index: Option<Box<Index>>,
}

impl Problem {
    /// What checks this problem's fillings, and finds their places in its listing.
    pub fn checker(&self) -> Checker {
        let (rising, cell_of) = (self.rising_pairs(), vec![0; self.max() as usize + 1]);
        let pairing = Box::new(Pairing::new(self));
        Checker { problem: self.clone(), pairing, rising, cell_of, index: None }
    }
}

impl Checker {
    /// The first thing that is wrong with `numbers`, which go row by row. `None` for a filling.
    pub fn fault(&mut self, numbers: &[u32]) -> Option<String> {
        let Problem { board, numbers: all, rules, pins, .. } = &self.problem;
        if let Err(refusal) = self.problem.check() {
            return Some(refusal.to_string());
        }
        if numbers.len() != board.cells() {
            return Some(wrong_length(numbers.len(), &self.problem));
        }
        let name = |cell| board.shape.cell(cell);
        for (cell, &number) in numbers.iter().enumerate() {
            if all.rank(number).is_none() {
                return Some(format!("{} is {number}, {}", name(cell), all.outside()));
            }
            let other = std::mem::replace(&mut self.cell_of[number as usize], cell);
            if other < cell && numbers[other] == number {
                return Some(format!("{number} is in both {} and {}", name(other), name(cell)));
            }
        }
        for (cell, &a) in numbers.iter().enumerate() {
            for other in board.neighbours(cell).filter(|&other| other > cell) {
                if !self.pairing.meet(a, numbers[other]) {
                    return Some(rules.breach([cell, other].map(name), a, numbers[other]));
                }
            }
        }
        let mut pins = pins.iter().map(|(&cell, &rank)| (cell, all.at(rank)));
        if let Some((cell, pin)) = pins.find(|&(cell, pin)| numbers[cell] != pin) {
            return Some(format!("{} is {}, but is pinned to {pin}", name(cell), numbers[cell]));
        }
        let is_beaten = self.rising.iter().any(|&(first, second)| numbers[first] > numbers[second]);
        is_beaten.then(|| "turning or mirroring it gives a smaller filling".to_owned())
    }

    /// How many fillings come before this one in the listing, so that skipping as many leads to
    /// it. Numbers that are no filling are refused, with their [`fault`](Self::fault).
    pub fn rank(&mut self, runner: &Runner, filling: &[u32]) -> Result<u128> {
        match self.fault(filling) {
            Some(fault) => Err(Error::refused(fault)),
            None => self.index(runner)?.rank(runner, filling),
        }
    }

    fn index(&mut self, runner: &Runner) -> Result<&mut Index> {
        let index = self
            .index
            .take()
            .map_or_else(|| Index::new(&self.problem, &runner.cancel).map(Box::new), Ok)?;
        Ok(self.index.insert(index))
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("problem", &self.problem).finish_non_exhaustive()
    }
}

fn wrong_length(numbers: usize, problem: &Problem) -> String {
    let (shape, plural) = (problem.shape(), if numbers == 1 { "" } else { "s" });
    let board =
        if problem.board.is_drawn() { "board".to_owned() } else { format!("shape {shape}") };
    format!("it has {numbers} number{plural}, and the {board} has {} cells", shape.cells())
}
