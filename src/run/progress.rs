//! How far a run has come, for whoever cares to look.

use std::sync::{Arc, Mutex, PoisonError};

/// A window on a run. Jobs update it once per block; any thread may read it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Mutex<Status>>);

/// The state of a run at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// What is being counted, such as `"puzzles"`. It changes when a run enters another stage.
    pub unit: &'static str,
    /// How many of them are done.
    pub done: u128,
    /// How many there are, once that is known exactly.
    pub total: Option<u128>,
    /// An estimate of the share of the work that is done, from 0 to 1, where there is no total.
    pub fraction: Option<f64>,
    /// Whether the items differ so much in their cost that `done` tells nothing of the time. Any
    /// `fraction` then weighs them.
    pub is_uneven: bool,
    /// Search nodes so far, in a stage where one item can take long. Elsewhere it stays 0.
    pub nodes: u64,
}

impl Progress {
    /// The state now.
    pub fn status(&self) -> Status {
        self.update(|status| *status)
    }

    /// Starts a stage, with nothing done. Jobs do this; so may a caller, for a stage of its own.
    pub fn begin(&self, unit: &'static str, total: Option<u128>) {
        self.update(|status| *status = Status { unit, total, ..Status::default() });
    }

    /// Adds to what the stage has done.
    pub fn advance(&self, items: u128) {
        self.update(|status| status.done += items);
    }

    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.update(|status| status.nodes += nodes);
    }

    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Status) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
