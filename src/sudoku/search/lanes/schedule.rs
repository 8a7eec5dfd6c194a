//! Keeps the lanes busy: each runs a depth-first search of its own, and idle ones take work.

use super::choose::{best_pair, first};
use super::haste::Haste;
use super::node::{self, Node};
use super::planes::Nodes;
use super::propagate::{Findings, Sweeper};
use super::set::{LaneSet, MAX_LANES};
use super::stacks::Stacks;
use super::start::Start;
use super::transpose::Words;
use super::{Goal, Outcome, Query, grids, guess};
use crate::simd::Vector;
use crate::sudoku::Grid;

/// A round ends once no more than this share of the lanes is moving. Lower leaves more lanes
/// waiting; higher transposes more often.
const MOVING_PERCENT: usize = 60;
/// Each solution earns its puzzle this many more guesses. A sound search needs two or three.
const GUESSES_PER_SOLUTION: u64 = 16;
/// Rounds between two looks at how many guesses the puzzles have taken.
const ROUNDS_PER_AUDIT: usize = 32;

/// When a puzzle is given up.
struct Patience {
    guesses: u64,
    /// A search in order keeps to one lane. Once a sixteenth of the lanes are left, it has so many
    /// rounds to end.
    straggling_rounds: usize,
}

impl Patience {
    fn of(goal: Goal, most_guesses: u64) -> Self {
        let (guesses, straggling_rounds) = match goal {
            Goal::Count | Goal::Collect => (most_guesses, usize::MAX),
            // The fallback takes over.
            Goal::Smallest => (1_000, 150),
            // The other searches take over, which are quick.
            Goal::CountInOrder => (100, 16),
        };
        Self { guesses, straggling_rounds }
    }
}

pub(super) struct Scheduler<'a, V: Vector, S: Start<V>> {
    /// Words, except while a round deduces.
    nodes: Nodes<V>,
    sweeper: Sweeper<V>,
    start: S,
    zero: V,
    stacks: Stacks<'a, V>,
    /// By lane, the index of its puzzle.
    owners: [u32; MAX_LANES],
    busy: V,
    /// Whether a puzzle may be in several lanes.
    shared: bool,
    /// The roots of the next puzzles, which are made a vector's worth at a time.
    roots: Nodes<V>,
    next_puzzle: usize,
    /// Solutions that wait likewise to become grids, and the index that each gets.
    solved: Nodes<V>,
    targets: [u32; MAX_LANES],
    waiting: usize,
    /// Room for the digits of grids on their way in or out.
    digits: Nodes<V>,
    haste: Haste,
    query: Query<'a, S::Puzzle>,
}

impl<'a, V: Vector, S: Start<V>> Scheduler<'a, V, S> {
    #[inline(always)]
    pub fn new(zero: V, query: Query<'a, S::Puzzle>, room: &'a mut Vec<u64>) -> Self {
        Self {
            nodes: Nodes::new(zero),
            sweeper: Sweeper::new(zero),
            start: S::new(zero),
            zero,
            stacks: Stacks::new(room),
            owners: [0; MAX_LANES],
            busy: zero,
            shared: false,
            roots: Nodes::new(zero),
            next_puzzle: 0,
            solved: Nodes::new(zero),
            targets: [0; MAX_LANES],
            waiting: 0,
            digits: Nodes::new(zero),
            haste: Haste::default(),
            query,
        }
    }

    #[inline(always)]
    pub fn run(&mut self) {
        let (mut rounds, mut straggling) = (0usize, 0);
        let patience = Patience::of(self.query.goal, S::PATIENCE);
        while !self.query.cancel.is_cancelled() {
            self.start_puzzles();
            if self.query.goal.is_in_order() {
                straggling += usize::from(self.busy.count() <= V::BITS / 16);
            } else {
                self.share_work();
            }
            if !self.busy.any() || straggling > patience.straggling_rounds {
                break;
            }
            self.round();
            rounds += 1;
            if rounds.is_multiple_of(ROUNDS_PER_AUDIT) {
                self.audit(patience.guesses);
            }
        }
        self.write_solutions();
        for lane in self.busy.members() {
            self.outcome(lane).closed = true;
            self.release(lane);
        }
    }

    #[inline(always)]
    fn round(&mut self) {
        let (busy, hasty) = (self.busy, self.haste.pays());
        self.start.refresh();
        self.nodes.turn_to_planes();
        guess::make(&mut self.nodes);
        let Findings { alive, open, moving } = self.propagate(hasty);
        let stuck = (alive & open).without(moving);
        let (mut torn, mut without_pair) = (self.zero, self.zero);
        self.nodes.clear_guess();
        if stuck.any() {
            let choice = if self.query.goal.is_in_order() || hasty {
                first(&self.sweeper.surveys, !self.query.goal.is_in_order(), self.zero)
            } else {
                best_pair(&self.sweeper.surveys, self.zero)
            };
            torn = guess::plan(&mut self.nodes, &self.start, choice, stuck);
            without_pair = stuck.without(choice[0][0] | choice[0][1]);
        }
        self.nodes.turn_to_words();

        let (mut any_closed, mut further_solutions) = (false, 0);
        for lane in alive.without(open).members() {
            let outcome = self.take_solution(lane);
            any_closed |= outcome.closed;
            further_solutions += usize::from(outcome.count > 1);
        }
        self.haste.note_round(busy.without(alive).count(), further_solutions);
        for lane in torn.members() {
            let mut node = self.nodes.get(Words::<V>::slot(lane));
            node::skip_digit(&mut node);
            self.stacks.push(lane, node);
        }
        for lane in without_pair.members() {
            self.guess_path(lane);
        }
        for lane in busy.without(alive & open).members() {
            self.backtrack(lane);
        }
        if any_closed && self.shared {
            self.drop_closed_puzzles();
        }
    }

    /// Sweeps until so few lanes are moving that it pays to serve the others.
    #[inline(always)]
    fn propagate(&mut self, hasty: bool) -> Findings<V> {
        let few = self.busy.count() * MOVING_PERCENT / 100;
        let mut alive = self.busy;
        loop {
            let found = self.sweeper.sweep(&mut self.nodes, &self.start, hasty);
            alive = alive & found.alive;
            if (alive & found.open & found.moving).count() <= few {
                return Findings { alive, ..found };
            }
        }
    }

    #[inline(always)]
    fn idle(&self) -> V {
        self.zero.splat(0xff).without(self.busy)
    }

    #[inline(always)]
    fn occupy(&mut self, lane: usize, puzzle: u32, node: &Node) {
        let slot = Words::<V>::slot(lane);
        self.owners[lane] = puzzle;
        self.stacks.reset(lane);
        self.nodes.set(slot, node);
        self.start.assign(slot, &self.query.puzzles[puzzle as usize]);
        self.busy.flip(lane);
    }

    #[inline(always)]
    fn start_puzzles(&mut self) {
        let puzzles = self.query.puzzles;
        for (lane, index) in self.idle().members().zip(self.next_puzzle..puzzles.len()) {
            if index % V::BITS == 0 {
                let next = &puzzles[index..puzzles.len().min(index + V::BITS)];
                S::roots(next, &mut self.digits, &mut self.roots);
            }
            self.occupy(lane, index as u32, &self.roots.get(index % V::BITS));
            self.next_puzzle = index + 1;
        }
    }

    /// Once no puzzle is left to start, gives idle lanes the oldest waiting nodes of busy ones.
    #[inline(always)]
    fn share_work(&mut self) {
        if self.next_puzzle < self.query.puzzles.len() {
            return;
        }
        let mut idle = self.idle().members();
        for giver in self.busy.members() {
            if !self.stacks.is_empty(giver) {
                let Some(taker) = idle.next() else { return };
                let node = self.stacks.take_oldest(giver);
                self.occupy(taker, self.owners[giver], &node);
                self.shared = true;
            }
        }
    }

    /// Counts a lane's solution, and tells how its puzzle now stands.
    #[inline(always)]
    fn take_solution(&mut self, lane: usize) -> Outcome {
        let puzzle = self.owners[lane];
        let Query { outcomes, solutions, goal, limit, .. } = &mut self.query;
        let outcome = &mut outcomes[puzzle as usize];
        outcome.count += 1;
        let enough = outcome.count >= *limit;
        outcome.closed |= enough;
        self.stacks.abandon_if(lane, enough);
        let outcome = *outcome;
        let (target, is_wanted) = if *goal == Goal::Collect {
            solutions.push(Grid::EMPTY);
            (solutions.len() as u32 - 1, true)
        } else {
            (puzzle, outcome.count == 1)
        };
        self.solved.set(self.waiting, &self.nodes.get(Words::<V>::slot(lane)));
        self.targets[self.waiting % V::BITS] = target;
        self.waiting += usize::from(is_wanted);
        if self.waiting == V::BITS {
            self.write_solutions();
        }
        outcome
    }

    #[inline(always)]
    fn write_solutions(&mut self) {
        let targets = &self.targets[..std::mem::take(&mut self.waiting)];
        if targets.is_empty() {
            return;
        }
        self.solved.turn_to_planes();
        grids::to_digits(self.zero, &mut self.solved, &mut self.digits, self.zero);
        for (slot, &target) in targets.iter().enumerate() {
            grids::to_grid(&self.digits, slot, &mut self.query.solutions[target as usize]);
        }
    }

    /// Goes on with one path of a digit, and puts the others aside.
    #[inline(always)]
    fn guess_path(&mut self, lane: usize) {
        let slot = Words::<V>::slot(lane);
        let node = self.nodes.get(slot);
        // Without a choice, the last sweep decided every digit; the next round will tell if they fit.
        let Some((word, paths)) = node::narrowest(&node) else { return };
        let first = paths & paths.wrapping_neg();
        let mut others = node;
        others[word] ^= first;
        self.stacks.push(lane, others);
        self.nodes.0[word].set(slot, node[word] ^ paths ^ first);
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        if self.stacks.is_empty(lane) {
            return self.release(lane);
        }
        self.nodes.set(Words::<V>::slot(lane), &self.stacks.take_newest(lane));
    }

    #[inline(always)]
    fn outcome(&mut self, lane: usize) -> &mut Outcome {
        &mut self.query.outcomes[self.owners[lane] as usize]
    }

    #[inline(always)]
    fn add_guesses(&mut self, lane: usize) {
        self.outcome(lane).guesses += self.stacks.take_guesses(lane);
    }

    #[inline(always)]
    fn release(&mut self, lane: usize) {
        self.add_guesses(lane);
        self.busy.flip(lane);
    }

    /// Gives up the puzzles that have used up their guesses.
    #[inline(always)]
    fn audit(&mut self, patience: u64) {
        for lane in self.busy.members() {
            self.add_guesses(lane);
            let outcome = self.outcome(lane);
            outcome.closed |= outcome.guesses > patience + GUESSES_PER_SOLUTION * outcome.count;
        }
        self.drop_closed_puzzles();
    }

    #[inline(always)]
    fn drop_closed_puzzles(&mut self) {
        for lane in self.busy.members() {
            if self.outcome(lane).closed {
                self.release(lane);
            }
        }
    }
}
