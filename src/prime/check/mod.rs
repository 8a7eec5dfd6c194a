//! Tells whether numbers are a filling, and where that stands in the listing.

mod job;
mod read;

use std::fmt;

use super::list::Index;
use super::{Problem, Sums};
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
    /// By sum: whether it is allowed.
    allowed: Vec<bool>,
    /// Pairs of cells whose numbers rise in the smallest filling of a class.
    rising: Vec<(usize, usize)>,
    /// By number: the cell that held it last.
    cell_of: Vec<usize>,
    index: Option<Box<Index>>,
}

impl Problem {
    /// What checks this problem's fillings, and finds their places in its listing.
    pub fn checker(&self) -> Checker {
        let mut allowed = vec![false; 2 * self.max as usize];
        self.sums.within_reach(self.max).into_iter().for_each(|sum| allowed[sum as usize] = true);
        let (rising, cell_of) = (self.rising_pairs(), vec![0; self.max as usize + 1]);
        Checker { problem: self.clone(), allowed, rising, cell_of, index: None }
    }
}

impl Checker {
    /// The first thing that is wrong with `numbers`, which go row by row. `None` for a filling.
    pub fn fault(&mut self, numbers: &[u32]) -> Option<String> {
        let Problem { shape, max, ref pins, ref sums, .. } = self.problem;
        if numbers.len() != shape.cells() {
            return Some(wrong_length(numbers.len(), &self.problem));
        }
        let name = |cell| shape.cell(cell);
        for (cell, &number) in numbers.iter().enumerate() {
            if !(1..=max).contains(&number) {
                return Some(format!("{} is {number}, outside 1 to N, and N is {max}", name(cell)));
            }
            let other = std::mem::replace(&mut self.cell_of[number as usize], cell);
            if other < cell && numbers[other] == number {
                return Some(format!("{number} is in both {} and {}", name(other), name(cell)));
            }
        }
        for (cell, &a) in numbers.iter().enumerate() {
            for other in shape.neighbours(cell).filter(|&other| other > cell) {
                let (b, sum) = (numbers[other], a + numbers[other]);
                if !self.allowed[sum as usize] {
                    let (first, second, wanted) = (name(cell), name(other), wanted(sums));
                    return Some(format!(
                        "{first} + {second} is {a} + {b} = {sum}, which is not {wanted}"
                    ));
                }
            }
        }
        if let Some((&cell, pin)) = pins.iter().find(|&(&cell, &pin)| numbers[cell] != pin) {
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
            None => self.index()?.rank(runner, filling),
        }
    }

    fn index(&mut self) -> Result<&mut Index> {
        let index =
            self.index.take().map_or_else(|| Index::new(&self.problem).map(Box::new), Ok)?;
        Ok(self.index.insert(index))
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("problem", &self.problem).finish_non_exhaustive()
    }
}

fn wrong_length(numbers: usize, problem: &Problem) -> String {
    let (shape, plural) = (problem.shape, if numbers == 1 { "" } else { "s" });
    format!("it has {numbers} number{plural}, and the shape {shape} has {} cells", shape.cells())
}

fn wanted(sums: &Sums) -> &'static str {
    match sums {
        Sums::Prime => "prime",
        Sums::Square => "a square",
        Sums::Cube => "a cube",
        Sums::Triangular => "a triangular number",
        Sums::Fibonacci => "a Fibonacci number",
        Sums::Listed(_) => "among the sums",
    }
}
