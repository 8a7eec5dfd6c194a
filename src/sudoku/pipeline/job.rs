//! What a job over records does on a worker.

use super::copies::Copies;
use super::page::{Content, Page, Slot};
use super::takes::Takes;
use crate::io::{Block, Buffer};
use crate::run::Outlet;
use crate::sudoku::Tally;
use crate::sudoku::read::Request;
use crate::sudoku::verdict::VerdictRef;
use crate::{Cancel, Fault, Isa, Progress, Result};

/// Work on records.
pub(crate) trait RecordJob: Sync {
    type Worker;
    /// What comes back beside the output.
    type Extra: Default + Send;

    /// The fewest puzzles of a slice that are worth a task of their own. A slice of no more is
    /// done on the caller's thread.
    const LEAST_SHARE: usize = 1;

    /// What it can answer. A file of other puzzles is refused, and a single one is unreadable.
    const TAKES: Takes = Takes::Grids;

    /// Whether a classic puzzle takes it microseconds, so that a tiny input needs no threads.
    fn is_quick(&self) -> bool {
        false
    }

    /// As [`Job::needs_caller`](crate::run::Job::needs_caller). Faults are seen to without it.
    fn needs_caller(_note: &Note<Self::Extra>) -> bool {
        false
    }

    fn request(&self) -> Request {
        Request::default()
    }

    fn worker(&self, isa: Isa) -> Self::Worker;

    /// Answers every record of the page, and adds each to the reply's tally.
    fn work(
        &self,
        worker: &mut Self::Worker,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, Self::Extra>,
    ) -> Result<()>;
}

/// What is known of the records behind a block of output.
#[derive(Default)]
pub(crate) struct Note<X> {
    pub tally: Tally,
    pub faults: Vec<Fault>,
    pub extra: X,
    pub(super) fraction: Option<f64>,
    pub(super) copies: Copies,
}

/// A worker's answers. What is left in it when the page is done is sent then.
pub(crate) struct Reply<'a, 'o, X> {
    pub note: Note<X>,
    /// In a [numbered](super::Selection::numbered) input: the records before those of the page's batch.
    pub first_record: u64,
    pub(super) outlet: &'a mut Outlet<'o, Note<X>>,
    pub(super) progress: &'a Progress,
}

impl<'o, X: Default> Reply<'_, 'o, X> {
    pub fn out(&mut self) -> &mut Buffer {
        self.outlet.buffer()
    }

    pub fn block(&mut self) -> &mut Block {
        self.outlet.block()
    }

    pub fn cancel(&self) -> &'o Cancel {
        self.outlet.cancel()
    }

    /// For a job that searches nothing: tallies a record, and gives its cells. If it is unreadable,
    /// it reports and gives that verdict.
    #[inline]
    pub fn cells_of<'p>(
        &mut self,
        page: &Page<'p>,
        slot: Slot<'p>,
    ) -> Result<&'p [u8], VerdictRef<'p>> {
        let Content::Unreadable(cause) = slot.content else {
            self.note.tally.records += 1;
            return Ok(page.cells(slot).unwrap_or_default());
        };
        let unreadable = VerdictRef::unreadable(cause);
        self.note.tally.count_many(unreadable.kind, 1);
        self.note.faults.push(page.fault(slot, unreadable.cause()));
        Err(unreadable)
    }

    /// Sends the answers so far, so that a slow page shows and saves its progress.
    pub fn send(&mut self) -> Result<()> {
        self.outlet.send(std::mem::take(&mut self.note))
    }
}
