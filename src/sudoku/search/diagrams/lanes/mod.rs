//! Searches many nodes of one puzzle at once, a bit of a vector each: 128, 256 or 512 by the CPU.
//! Their number steers the search, so it decides which solutions come first, and nothing else.
//!
//! A *round* (`round`) takes the top nodes off a stack, sweeps over the checks (`sweep`), and puts back the
//! parts into which it cuts those that live (`blame`). A *run* is rounds from the root. One that
//! makes poor progress is given up, and the next starts with better guesses from the blame so far.
//!
//! A long search offers half of its stack to the workers that have nothing to do, and they do likewise.

// Loops over digits index several arrays at once, and must stay plain enough to be unrolled.
#![allow(clippy::needless_range_loop)]

mod blame;
mod choices;
mod paths;
mod planes;
mod program;
mod round;
mod rows;
mod set;
mod singles;
mod stack;
mod sweep;
mod translate;

use std::sync::{Mutex, MutexGuard, PoisonError};

use self::blame::Blame;
pub(super) use self::program::Program;
use self::round::Worker;
use self::stack::{Origin, Stack};
use super::found::Found;
use crate::run::is_on_a_pool;
use crate::{Cancel, Isa, Progress, Result};

/// Rounds before the first look at a run's progress. Each wait is this many times the last.
const FIRST_LOOK: u64 = 12;
const GROWTH: u64 = 2;
/// A run is given up if, at its latest pace, the rest would take this many times as long.
const HOPELESS: f64 = 6.0;

/// The search of one program.
pub(super) struct Hunt<'a> {
    pub program: &'a Program,
    pub isa: Isa,
    pub cancel: &'a Cancel,
    pub progress: &'a Progress,
}

/// What the workers of a run share.
struct Run<'a> {
    found: &'a mut Found,
    nodes: u64,
    rounds: u64,
    /// The rounds between two looks at the progress, and the round of the next.
    period: u64,
    next_look: u64,
    /// The share of the run that is done, now and at the last look.
    done: [f64; 2],
    is_given_up: bool,
    /// Whether half a stack is waiting for a worker.
    has_offer: bool,
    /// The planes of any node that was left, and the blame that a worker ended with.
    left: Vec<u8>,
    blame: Option<Blame>,
}

/// What one run hands to the next.
pub(super) struct History {
    pub runs: u64,
    pub nodes: u64,
    rounds: u64,
    /// As [`Blame::new`] takes it.
    blame: Vec<f32>,
    /// The rounds before the next run's first look at its progress.
    period: u64,
    /// The share of sums among the cells of the checks beyond the units.
    sums: f32,
}

impl History {
    /// From the `blame` of each cell.
    pub fn new(blame: &[f32], sums: f32) -> Self {
        Self { runs: 0, nodes: 0, rounds: 0, blame: blame.to_vec(), period: FIRST_LOOK, sums }
    }

    /// Whether the next run guesses cells rather than places. Where rules are mixed, runs take turns.
    fn favours_cells(&self) -> bool {
        let is_mixed = (0.1..0.9).contains(&self.sums);
        (self.sums > 0.5) != (is_mixed && self.runs % 2 == 1)
    }
}

impl Hunt<'_> {
    /// Makes one run from some `nodes` of the grid. If it is given up, it returns a node that holds
    /// all that is left, and perhaps solutions that it found.
    pub fn run(
        &self,
        nodes: &[u16],
        history: &mut History,
        found: &mut Found,
    ) -> Result<Option<Vec<u16>>> {
        let Program { root, cells, digits, .. } = self.program;
        let (mut stack, blame) = (
            Stack::new(cells.len() * digits),
            Blame::new(self.program, &history.blame, history.favours_cells()),
        );
        let (mut node, period) = (vec![0; stack.width], history.period);
        let run = Run {
            found,
            nodes: 0,
            rounds: 0,
            period,
            next_look: period,
            done: [0.0; 2],
            is_given_up: false,
            has_offer: false,
            left: node.clone(),
            blame: None,
        };
        let shared = Shared {
            hunt: self,
            is_first: history.runs == 0,
            earlier_rounds: history.rounds,
            run: Mutex::new(run),
        };
        for own in
            nodes.chunks(root.len()).filter(|node| node.iter().zip(root).all(|(a, b)| a & b != 0))
        {
            self.program.pack(own, &mut node);
            stack
                .push(&node, Origin { guess: None, share: root.len() as f32 / nodes.len() as f32 });
        }
        if is_on_a_pool() {
            rayon::in_place_scope(|scope| shared.work(stack, blame, Some(scope)));
        } else {
            shared.work(stack, blame, None);
        }
        self.cancel.check()?;
        let run = shared.run.into_inner().unwrap_or_else(PoisonError::into_inner);
        (history.runs, history.nodes, history.period) =
            (history.runs + 1, history.nodes + run.nodes, run.period);
        history.rounds += run.rounds;
        let goes_on = run.is_given_up && !run.found.has_enough();
        Ok(run.blame.filter(|_| goes_on).map(|blame| {
            blame.store(self.program, &mut history.blame);
            let mut left = root.clone();
            self.program.unpack(&run.left, &mut left);
            left
        }))
    }
}

impl Run<'_> {
    /// Takes note of a round, and decides whether to give the run up.
    fn end_round(&mut self, nodes: usize, share: f32) {
        (self.nodes, self.rounds) = (self.nodes + nodes as u64, self.rounds + 1);
        self.done[0] += f64::from(share);
        if self.rounds == self.next_look {
            let [now, before] = self.done;
            if self.found.may_restart() && 1.0 - now >= (now - before) * HOPELESS {
                self.is_given_up = true;
                self.found.keep_all_until_restart();
            }
            self.period *= GROWTH;
            (self.next_look, self.done[1]) = (self.rounds + self.period, now);
        }
    }
}

struct Shared<'a, 'f> {
    hunt: &'a Hunt<'a>,
    is_first: bool,
    /// Those of the earlier runs.
    earlier_rounds: u64,
    run: Mutex<Run<'f>>,
}

impl<'f> Shared<'_, 'f> {
    fn lock(&self) -> MutexGuard<'_, Run<'f>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Searches a stack until it is empty or the run is over. Helpers are spawned in the `scope`.
    fn work<'s>(&'s self, stack: Stack, blame: Blame, scope: Option<&rayon::Scope<'s>>) {
        let offer = |half: Stack, blame: Blame| {
            let Some(scope) = scope else { return };
            scope.spawn(move |scope| {
                self.lock().has_offer = false;
                self.work(half, blame, Some(scope));
            });
        };
        let offer = scope.map(|_| &offer as &dyn Fn(Stack, Blame));
        let (stack, blame) = Worker::new(self, stack, blame, offer).search();
        let mut run = self.lock();
        for node in stack.bytes.chunks(stack.width) {
            run.left.iter_mut().zip(node).for_each(|(all, own)| *all |= own);
        }
        run.blame.get_or_insert(blame);
    }
}
