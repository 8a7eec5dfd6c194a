//! Counts the steps of the searches, which take turns by steps and never by the clock.
//!
//! So a seed gives one filling on every machine. The clock can only end the whole run.

use std::time::Instant;

use crate::Runner;

/// Steps between two looks at the clock: some milliseconds at most.
const STEPS_PER_LOOK: u64 = 1 << 10;

/// How a search ended its turn.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Filling(Vec<u32>),
    /// It has tried everything.
    Exhausted,
    Unfinished,
}

pub(super) struct Effort<'a> {
    runner: &'a Runner,
    deadline: Option<Instant>,
    /// The steps of all turns.
    steps: u64,
    turn_ends: u64,
    next_look: u64,
    /// Whether the run is cancelled or out of time.
    pub is_over: bool,
}

impl<'a> Effort<'a> {
    pub fn new(runner: &'a Runner, deadline: Option<Instant>) -> Self {
        Self { runner, deadline, steps: 0, turn_ends: 0, next_look: STEPS_PER_LOOK, is_over: false }
    }

    pub fn start_turn(&mut self, steps: usize) -> &mut Self {
        self.turn_ends = self.steps.saturating_add(steps as u64);
        self
    }

    /// False if the turn is over.
    pub fn spend(&mut self, steps: usize) -> bool {
        let had_steps = self.steps < self.turn_ends;
        self.steps += steps as u64;
        if self.steps >= self.next_look {
            self.next_look = self.steps + STEPS_PER_LOOK;
            self.runner.progress.update(|status| status.done = self.steps.into());
            self.is_over = self.runner.cancel.is_cancelled()
                || self.deadline.is_some_and(|end| Instant::now() >= end);
        }
        had_steps && !self.is_over
    }
}
