//! The vector solver: one search node per *bit* of a vector.
//!
//! A node is 729 yes-or-no candidates, so 729 vectors hold as many nodes as a vector has bits: 128
//! or 256 *lanes*. Deduction is then plain AND and OR, the same in every lane, with no shuffle, no
//! branch and no unused bit. AVX-512 keeps to 256 lanes, and gains by its three-input logic and 32
//! registers: with 512 the state is 80 KB, far beyond the nearest cache, and Zen 4 is a tenth slower.
//!
//! ```text
//!                    lane 0    lane 1    lane 2          lane 255
//!                   puzzle 7  puzzle 9  puzzle 3        puzzle 301
//! r1c1 may be 1   |    1    |    0    |    0    |  ...  |    1    |   one vector
//! r1c1 may be 2   |    0    |    0    |    1    |  ...  |    1    |
//!      ...
//! r9c9 may be 9   |    1    |    1    |    0    |  ...  |    0    |
//! ```
//!
//! A *round* ([`search`]) runs passes of deduction ([`propagate`]) until most lanes have come to
//! rest, picks a cell for those that are stuck ([`choose`]), and turns the whole state on its side
//! ([`planes`]), so that each lane is a small [`record`]. A stuck lane guesses and stacks the
//! alternative; a solved or dead one takes its last alternative, or the next puzzle. Once the puzzles
//! have run out, idle lanes take alternatives from busy ones, so a single puzzle fills them all.
//!
//! Everything here is inlined into one function per instruction set.

// Counted loops are unrolled and kept in registers; iterator adaptors may not even be inlined.
#![allow(clippy::needless_range_loop)]

mod choose;
mod planes;
mod propagate;
mod record;
mod search;
mod set;

use self::record::Record;
use crate::simd::{Kernel, Simd};
use crate::sudoku::Grid;
use crate::{Cancel, Isa, Result};

/// Guesses after which a puzzle is given up, for a solver that deduces more. The hardest proper
/// puzzles take a few thousand; this many take about 3 ms.
const PATIENCE: u64 = 20_000;
/// The same for a search in order, whose guesses each take a whole round.
const PATIENCE_IN_ORDER: u64 = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// Count each puzzle's solutions, and keep any one.
    Count,
    /// Keep each puzzle's lexicographically smallest solution. The limit must be 1.
    Smallest,
    /// Keep all solutions, in no order.
    Collect,
}

/// How the search of one puzzle went.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// It may pass the limit, since many lanes can find a solution in one round.
    pub count: u64,
    pub guesses: u64,
    /// The search was stopped: at the limit, or short of it, and then the count proves nothing.
    closed: bool,
}

impl Outcome {
    pub fn gave_up(&self, limit: u64) -> bool {
        self.closed && self.count < limit
    }
}

/// One worker's vector solver.
pub(super) struct Lanes {
    isa: Isa,
    /// By depth and lane, the nodes that wait. Pages that no search reaches are never touched.
    stacks: Vec<u8>,
    /// By puzzle, after a search.
    pub outcomes: Vec<Outcome>,
}

impl Lanes {
    pub fn new(isa: Isa) -> Self {
        let stacks = vec![0; (search::MAX_DEPTH * set::MAX_LANES + 1) * size_of::<Record>()];
        Self { isa, stacks, outcomes: Vec::new() }
    }

    /// Searches each puzzle until `limit` solutions are found. `solutions` gets a grid per puzzle,
    /// which means nothing if there is no solution, or with [`Goal::Collect`] just the solutions.
    pub fn search(
        &mut self,
        puzzles: &[Grid],
        goal: Goal,
        limit: u64,
        solutions: &mut Vec<Grid>,
        cancel: &Cancel,
    ) -> Result<()> {
        let isa = self.isa;
        isa.run(self.request(puzzles, goal, limit, solutions, cancel));
        cancel.check()
    }

    fn request<'a>(
        &'a mut self,
        puzzles: &'a [Grid],
        goal: Goal,
        limit: u64,
        solutions: &'a mut Vec<Grid>,
        cancel: &'a Cancel,
    ) -> Request<'a> {
        self.outcomes.clear();
        self.outcomes.resize(puzzles.len(), Outcome::default());
        solutions.resize(if goal == Goal::Collect { 0 } else { puzzles.len() }, Grid::EMPTY);
        let aligned = self.stacks.as_ptr().addr().wrapping_neg() % 64;
        let stacks = self.stacks[aligned..].as_chunks_mut().0;
        let patience = if goal == Goal::Smallest { PATIENCE_IN_ORDER } else { PATIENCE };
        Request {
            puzzles,
            goal,
            limit,
            patience,
            outcomes: &mut self.outcomes,
            solutions,
            stacks,
            cancel,
        }
    }
}

struct Request<'a> {
    puzzles: &'a [Grid],
    goal: Goal,
    limit: u64,
    patience: u64,
    outcomes: &'a mut [Outcome],
    solutions: &'a mut Vec<Grid>,
    stacks: &'a mut [Record],
    cancel: &'a Cancel,
}

impl Kernel for Request<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        search::Search::new(simd.narrow_zero(), self).run();
    }
}
