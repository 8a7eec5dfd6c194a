//! Keeps the lanes busy: each runs a depth-first search of its own, and idle ones take work.

use super::choose::{cell_of, choose};
use super::planes::Planes;
use super::propagate::{Findings, Triads, pass};
use super::record::{self, Record};
use super::set::{LaneSet, MAX_LANES};
use super::{Goal, Request};
use crate::simd::Vector;
use crate::sudoku::Grid;

/// A lane puts one node aside per cell that it decides by guessing, and uses the next as scratch.
pub(super) const MAX_DEPTH: usize = 82;
/// A round ends once no more than this share of the lanes is moving. Lower leaves more lanes
/// waiting; higher transposes more often. On Zen 3 and 4, 25 to 35 are within 5% of each other.
const MOVING_PERCENT: usize = 30;
/// How often a pass is strict. Without any, givens that clash within a box would be searched.
const STRICT_EVERY: usize = 5;
/// Each solution earns its puzzle this many more guesses. A sound search needs two or three.
const GUESSES_PER_SOLUTION: u64 = 16;
/// A search in order keeps to one lane. Once a sixteenth of the lanes are left, it has this many
/// rounds to end: a scalar search is faster than a round with so few lanes at work.
const STRAGGLING_ROUNDS: usize = 150;

#[derive(Clone, Copy, Default)]
struct Lane {
    puzzle: u32,
    /// The nodes that wait for this lane are those at depths `floor..depth`.
    depth: u8,
    floor: u8,
}

pub(super) struct Search<'a, V> {
    planes: Planes<V>,
    triads: Triads<V>,
    zero: V,
    lanes: [Lane; MAX_LANES],
    busy: LaneSet,
    /// Lanes that got another node since the last round.
    renewed: LaneSet,
    /// Whether a puzzle may be in several lanes.
    shared: bool,
    next_puzzle: usize,
    passes: usize,
    request: Request<'a>,
}

impl<'a, V: Vector> Search<'a, V> {
    #[inline(always)]
    pub fn new(zero: V, request: Request<'a>) -> Self {
        Self {
            planes: Planes::new(zero),
            triads: Triads::new(zero),
            zero,
            lanes: [Lane::default(); MAX_LANES],
            busy: LaneSet::default(),
            renewed: LaneSet::default(),
            shared: false,
            next_puzzle: 0,
            passes: 1,
            request,
        }
    }

    #[inline(always)]
    pub fn run(&mut self) {
        let mut straggling = 0;
        while !self.request.cancel.is_cancelled() {
            self.start_puzzles();
            if self.request.goal != Goal::Smallest {
                self.share_work();
            } else if self.busy.len() <= V::BITS / 16 {
                straggling += 1;
            }
            if self.busy.len() == 0 || straggling > STRAGGLING_ROUNDS {
                break;
            }
            self.round();
        }
        for lane in self.busy.iter() {
            self.request.outcomes[self.lanes[lane].puzzle as usize].closed = true;
        }
    }

    #[inline(always)]
    fn round(&mut self) {
        let busy = self.busy.to_vector(self.zero);
        self.planes.turn_to_planes();
        self.triads.forget(std::mem::take(&mut self.renewed).to_vector(self.zero));
        let Findings { alive, open, moving } = self.propagate(busy);
        let stuck = LaneSet::of((busy & alive & open).without(moving));
        if stuck.len() > 0 && self.request.goal != Goal::Smallest {
            choose(&mut self.planes, self.zero);
        }
        self.planes.turn_to_records();
        let mut any_closed = false;
        let solved = LaneSet::of((busy & alive).without(open));
        // Copying all first lets the pieces reach the cache. Read at once as wider vectors, they stall.
        for lane in solved.iter() {
            self.copy_aside(lane);
        }
        for lane in solved.iter() {
            any_closed |= self.take_solution(lane);
        }
        for lane in stuck.iter() {
            any_closed |= self.branch(lane);
        }
        for lane in LaneSet::of(busy.without(alive & open)).iter() {
            self.backtrack(lane);
        }
        if any_closed {
            self.drop_closed_puzzles();
        }
    }

    /// Runs passes until so few lanes are moving that it pays to serve the others.
    #[inline(always)]
    fn propagate(&mut self, busy: V) -> Findings<V> {
        let few = self.busy.len() * MOVING_PERCENT / 100;
        let mut alive = busy;
        loop {
            let found = if self.passes.is_multiple_of(STRICT_EVERY) {
                pass::<V, true>(&mut self.planes, &mut self.triads, self.zero)
            } else {
                pass::<V, false>(&mut self.planes, &mut self.triads, self.zero)
            };
            self.passes += 1;
            alive = alive & found.alive;
            let moving = LaneSet::of(alive & found.open & found.moving).len();
            if moving <= few {
                return Findings { alive, ..found };
            }
        }
    }

    #[inline(always)]
    fn idle(&self) -> LaneSet {
        LaneSet::of(self.zero.splat(0xff).without(self.busy.to_vector(self.zero)))
    }

    #[inline(always)]
    fn occupy(&mut self, lane: usize, puzzle: u32, node: &Record) {
        self.lanes[lane] = Lane { puzzle, depth: 0, floor: 0 };
        self.planes.set_record(lane, node);
        self.busy.insert(lane);
        self.renewed.insert(lane);
    }

    #[inline(always)]
    fn start_puzzles(&mut self) {
        let puzzles = &self.request.puzzles[self.next_puzzle..];
        for (lane, puzzle) in self.idle().iter().zip(puzzles) {
            self.occupy(lane, self.next_puzzle as u32, &record::of_grid(self.zero, puzzle));
            self.next_puzzle += 1;
        }
    }

    /// Once no puzzle is left to start, gives idle lanes the oldest waiting nodes of busy ones.
    #[inline(always)]
    fn share_work(&mut self) {
        if self.next_puzzle < self.request.puzzles.len() {
            return;
        }
        let mut idle = self.idle().iter();
        for giver in self.busy.iter() {
            let Lane { puzzle, depth, floor } = self.lanes[giver];
            if floor < depth {
                let Some(taker) = idle.next() else { return };
                let node = self.request.stacks[Self::slot(giver, floor)];
                self.lanes[giver].floor += 1;
                self.occupy(taker, puzzle, &node);
                self.shared = true;
            }
        }
    }

    #[inline(always)]
    fn slot(lane: usize, depth: u8) -> usize {
        usize::from(depth) * V::BITS + lane
    }

    /// Copies a lane's node to just above its stack.
    #[inline(always)]
    fn copy_aside(&mut self, lane: usize) -> usize {
        let slot = Self::slot(lane, self.lanes[lane].depth);
        self.planes.copy_record(lane, &mut self.request.stacks[slot]);
        slot
    }

    /// Counts the solution that was copied aside. Returns whether other lanes may now hold needless work.
    #[inline(always)]
    fn take_solution(&mut self, lane: usize) -> bool {
        let Lane { puzzle, depth, .. } = self.lanes[lane];
        let Request { outcomes, solutions, stacks, goal, limit, .. } = &mut self.request;
        let (outcome, node) = (&mut outcomes[puzzle as usize], &stacks[Self::slot(lane, depth)]);
        if *goal == Goal::Collect {
            solutions.push(Grid::EMPTY);
        }
        if outcome.count == 0 || *goal == Goal::Collect {
            let at = if *goal == Goal::Collect { solutions.len() - 1 } else { puzzle as usize };
            record::to_solution(self.zero, node, &mut solutions[at]);
        }
        outcome.count += 1;
        if outcome.count < *limit {
            return false;
        }
        outcome.closed = true;
        self.lanes[lane].floor = depth;
        self.shared
    }

    /// Goes on with a cell's lowest candidate, and puts the others aside. Returns whether the puzzle
    /// has used up its guesses.
    #[inline(always)]
    fn branch(&mut self, lane: usize) -> bool {
        let slot = self.copy_aside(lane);
        let rest = &mut self.request.stacks[slot];
        let chosen = match (self.request.goal, cell_of(*self.planes.byte(lane, record::CHOICE))) {
            (Goal::Smallest, _) => record::first_open_cell(rest),
            (_, None) => record::tightest_cell(rest),
            (_, cell) => cell,
        };
        // The pass's last sweep decided every cell; the next round will tell if they fit.
        let Some(cell) = chosen else { return false };
        let digits = *self.planes.byte(lane, cell);
        rest[cell] = digits & digits.wrapping_sub(1);
        *self.planes.byte(lane, cell) = digits & digits.wrapping_neg();
        *self.planes.byte(lane, record::NINES + cell / 8) &= !(1 << (cell % 8));
        self.lanes[lane].depth += 1;

        let outcome = &mut self.request.outcomes[self.lanes[lane].puzzle as usize];
        outcome.guesses += 1;
        let spent = outcome.guesses > self.request.patience + GUESSES_PER_SOLUTION * outcome.count;
        outcome.closed |= spent;
        spent
    }

    #[inline(always)]
    fn backtrack(&mut self, lane: usize) {
        let Lane { depth, floor, .. } = self.lanes[lane];
        if depth == floor {
            return self.busy.remove(lane);
        }
        self.planes.set_record(lane, &self.request.stacks[Self::slot(lane, depth - 1)]);
        self.lanes[lane].depth -= 1;
        self.renewed.insert(lane);
    }

    #[inline(always)]
    fn drop_closed_puzzles(&mut self) {
        for lane in self.busy.iter() {
            if self.request.outcomes[self.lanes[lane].puzzle as usize].closed {
                self.busy.remove(lane);
            }
        }
    }
}
