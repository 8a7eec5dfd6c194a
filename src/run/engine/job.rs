//! What the engine asks of a job, and what it gives a task.

use std::sync::Arc;

use crate::io::{Block, Buffer, Codec, Compressor, Spout};
use crate::{Cancel, Result};

/// Work that splits into independent tasks.
pub(crate) trait Job: Sync {
    type Task: Send;
    /// What comes back with each block of output: a count, verdicts, a place to resume from.
    type Note: Send;
    /// One worker's scratch space.
    type Worker;

    /// Tasks per worker that may be started ahead of the one being written. More rides out uneven
    /// tasks, and holds more output. At least 1.
    const TASKS_AHEAD: usize = 4;
    /// Blocks that a task may send before its turn. With fewer than a task makes, workers wait for
    /// each other. At least 1.
    const BLOCKS_AHEAD: usize = 4;

    /// Where workers write: whether the caller must write this note's block itself. It may have
    /// more to add, or a fault to tell before a reader has the line and closes the pipe.
    fn needs_caller(&self, _note: &Self::Note) -> bool {
        false
    }

    /// How much of the route's [limit](Route::limit) this note's block takes.
    fn items(_note: &Self::Note) -> u128 {
        0
    }

    fn worker(&self) -> Self::Worker;

    /// Does one task, and calls [`Outlet::send`] as often as it likes. A long task checks
    /// [`Outlet::cancel`] every few milliseconds.
    fn work(
        &self,
        worker: &mut Self::Worker,
        task: Self::Task,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()>;
}

/// What a callback wants next. To fail the run, it returns an error instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Go on.
    More,
    /// End the run here, with what it has found so far.
    Enough,
}

impl Flow {
    /// Calls `visit` with each of `items`, until it has enough.
    pub(crate) fn for_each<T>(
        items: impl IntoIterator<Item = T>,
        visit: impl FnMut(T) -> Result<Self>,
    ) -> Result<Self> {
        items
            .into_iter()
            .map(visit)
            .find(|flow| !matches!(flow, Ok(Self::More)))
            .unwrap_or(Ok(Self::More))
    }
}

/// How blocks get from the workers to the output. A codec, or `None`, makes one for the caller.
#[derive(Clone, Default)]
pub(crate) struct Route {
    /// How the workers compress each block.
    pub codec: Option<Codec>,
    /// Where the workers write the blocks themselves. The caller then gets empty ones.
    pub spout: Option<Arc<Spout>>,
    /// The block that reaches so many [items](Job::items) goes to the caller, who may cut it.
    pub limit: Option<u128>,
    /// Is set when the run ends, to free a worker that waits for input.
    pub reading: Option<Cancel>,
}

impl From<Option<Codec>> for Route {
    fn from(codec: Option<Codec>) -> Self {
        Self { codec, ..Self::default() }
    }
}

/// Where a task puts its output.
pub(crate) struct Outlet<'a, N> {
    pub(super) block: &'a mut Block,
    pub(super) compressor: &'a mut Option<Compressor>,
    pub(super) cancel: &'a Cancel,
    /// Passes the block on, and leaves one that is free to overwrite.
    pub(super) ship: &'a mut dyn FnMut(&mut Block, N) -> Result<()>,
}

impl<'a, N> Outlet<'a, N> {
    /// The output since the last [`send`](Self::send).
    pub fn buffer(&mut self) -> &mut Buffer {
        &mut self.block.text
    }

    /// The same, for rows of a table.
    pub fn block(&mut self) -> &mut Block {
        self.block
    }

    /// Set once the run is interrupted, has failed or has enough.
    pub fn cancel(&self) -> &'a Cancel {
        self.cancel
    }

    /// Passes on the buffer, empty or not, with its note. It waits while the task is too far ahead.
    pub fn send(&mut self, note: N) -> Result<()> {
        self.cancel.check()?;
        if let Some(compressor) = self.compressor {
            self.block.compress(compressor)?;
        }
        (self.ship)(self.block, note)?;
        self.block.clear();
        Ok(())
    }
}
