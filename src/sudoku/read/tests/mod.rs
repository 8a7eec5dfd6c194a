//! Tests of the whole reader stack.

mod cases;
mod damage;
mod fields;
mod forms;
mod labels;
mod own;
mod properties;
mod sizes;
mod streams;

use std::fmt::Debug;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::answer::Solution;
use super::cells::Cells;
use super::notation::Notation;
use super::outcome::{Outcome, read_for};
use super::{Input, InputFormat, Records, Request};
use crate::sudoku::Grid;
use crate::{Cancel, Isa};

fn nine() -> Notation {
    Notation::usual(crate::sudoku::puzzle::Kind::plain(), &Default::default())
}

/// Fails with all the cases in which what was `found` is not as expected.
#[track_caller]
fn check_all<T: PartialEq + Debug>(cases: &[(&str, T)], found: impl Fn(&[u8]) -> T) {
    let failures = cases.iter().filter_map(|(template, expected)| {
        let found = found(cases::fill(template).as_bytes());
        (found != *expected).then(|| format!("{template:?} gave {found:?}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

fn read_input(input: Input) -> Outcome {
    read_for(input, Request { details: true, solutions: true, ..Request::default() }, Isa::auto())
}

fn read(bytes: impl Into<Vec<u8>>) -> Outcome {
    read_input(Input::bytes("test", bytes.into()))
}

struct Random(ChaCha8Rng);

impl Random {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn order<const N: usize>(&mut self) -> [usize; N] {
        let mut order = std::array::from_fn(|at| at);
        (1..N).for_each(|at| order.swap(at, self.below(at + 1)));
        order
    }

    /// The nine rows or columns, shuffled within their threes.
    fn lines(&mut self) -> Vec<usize> {
        self.order::<3>()
            .into_iter()
            .flat_map(|band| self.order::<3>().map(|at| band * 3 + at))
            .collect()
    }

    /// Some clues and their full grid. Like real sparse puzzles, many have empty rows.
    fn puzzle(&mut self) -> (Grid, Grid) {
        let (rows, columns, digits) = (self.lines(), self.lines(), self.order::<9>());
        let cell = |at: usize| {
            digits[(rows[at / 9] * 3 + rows[at / 9] / 3 + columns[at % 9]) % 9] as u8 + 1
        };
        let solution = Grid(std::array::from_fn(cell));
        let mut puzzle = Grid(solution.0.map(|cell| if self.below(5) < 2 { cell } else { 0 }));
        for row in [0, 0, 4, 8] {
            if self.below(4) == 0 {
                puzzle.0[row * 9..][..9].fill(0);
            }
        }
        (puzzle, solution)
    }

    fn puzzles(&mut self, count: usize) -> Vec<(Grid, Grid)> {
        (0..count).map(|_| self.puzzle()).collect()
    }
}
