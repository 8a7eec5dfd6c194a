//! Runs a job over the records of some input: batches in, parsed on the workers, faults and tallies out.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::read::{Batch, Input, Plan, Records};
use super::stretch::Stretch;
use super::{Grid, Tally, Verdict};
use crate::io::{Block, Buffer, Codec};
use crate::run::{Flow, Job, Outlet};
use crate::{Cancel, Isa, Result, Runner};

/// What the solver gets in place of an unreadable record: a grid that it rejects in one pass.
const HOPELESS: Grid = Grid([1; 81]);

/// What is wrong with a record or a file. It prints as `FILE:LINE: cause`.
pub(crate) struct Fault {
    pub file: Arc<str>,
    pub line: Option<u64>,
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// Work on records.
pub(crate) trait RecordJob: Sync {
    type Worker;
    /// What comes back beside the output.
    type Extra: Default + Send;

    fn plan(&self) -> Plan {
        Plan::default()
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

/// The records that a worker is to answer. Indices count from the first of them.
pub(crate) struct Page<'a> {
    pub batch: &'a Batch,
    /// All the batch's records; see [`record`](Self::record).
    pub records: &'a Records,
    /// A grid per record. An unreadable one has no solution.
    pub puzzles: &'a [Grid],
    first: usize,
}

impl Page<'_> {
    /// The index into `records` of puzzle `i`.
    pub fn record(&self, i: usize) -> usize {
        self.first + i
    }

    pub fn unreadable(&self, i: usize) -> Option<&str> {
        let all = self.records.unreadable();
        all.binary_search_by_key(&self.record(i), |(index, _)| *index).ok().map(|at| &*all[at].1)
    }

    /// Puzzle `i`'s verdict, from what a search found; see [`Verdict::of`].
    #[inline]
    pub fn verdict(&self, i: usize, count: u64, solution: &Grid, first: bool) -> Verdict {
        match (count == 0).then(|| self.unreadable(i)).flatten() {
            Some(cause) => Verdict::Unreadable(cause.to_owned()),
            None => Verdict::of(&self.puzzles[i], count, solution, first),
        }
    }

    pub fn line(&self, i: usize) -> u64 {
        self.records.line(self.record(i))
    }

    pub fn name(&self, i: usize) -> Option<&str> {
        self.records.name(self.record(i))
    }

    pub fn fault(&self, i: usize, cause: String) -> Fault {
        Fault { file: self.batch.file().clone(), line: Some(self.line(i)), cause }
    }
}

/// What is known of the records behind a block of output.
#[derive(Default)]
pub(crate) struct Note<X> {
    pub tally: Tally,
    pub faults: Vec<Fault>,
    pub extra: X,
    fraction: Option<f64>,
}

/// A worker's answers. What is left in it when the page is done is sent then.
pub(crate) struct Reply<'a, 'o, X> {
    pub note: Note<X>,
    outlet: &'a mut Outlet<'o, Note<X>>,
}

impl<X: Default> Reply<'_, '_, X> {
    pub fn out(&mut self) -> &mut Buffer {
        self.outlet.buffer()
    }

    pub fn cancel(&self) -> &Cancel {
        self.outlet.cancel()
    }

    /// Sends the answers so far, so that a slow page shows and saves its progress.
    pub fn send(&mut self) -> Result<()> {
        self.outlet.send(std::mem::take(&mut self.note))
    }
}

/// Runs `job` over a stretch of `input`. For each block in order, `on_fault` gets its faults, and
/// then `deliver` gets it with the tally so far.
pub(crate) fn stream<J: RecordJob>(
    runner: &Runner,
    (input, stretch): (Input, Stretch),
    job: &J,
    codec: Option<Codec>,
    on_fault: &mut dyn FnMut(&Fault),
    mut deliver: impl FnMut(&Block, J::Extra, &mut Tally) -> Result<()>,
) -> Result<Tally> {
    // Its own flag, so that a failed write also frees a worker that waits for input.
    let reading = runner.cancel.child();
    let (mut tally, total) = (stretch.done, stretch.total);
    let tasks = stretch.select(input.batches(job.plan(), &reading)?.for_workers(runner.threads()));
    let mut fraction = None;
    runner.progress.begin("puzzles", total);
    runner.run(&Paging { job, isa: runner.isa() }, tasks, codec, |block, note| {
        note.faults.iter().for_each(&mut *on_fault);
        tally.add(&note.tally);
        deliver(block, note.extra, &mut tally).inspect_err(|_| reading.cancel())?;
        fraction = note.fraction.or(fraction);
        runner.progress.update(|status| {
            (status.unit, status.done) = ("puzzles", tally.records.into());
            (status.total, status.fraction) = (total, fraction);
        });
        Ok(Flow::More)
    })?;
    Ok(tally)
}

/// A [`RecordJob`] as the engine sees it.
struct Paging<'a, J> {
    job: &'a J,
    isa: Isa,
}

impl<J: RecordJob> Job for Paging<'_, J> {
    /// A batch, and which of its items (see [`Stretch`]) to answer.
    type Task = (Arc<Batch>, Range<usize>);
    type Note = Note<J::Extra>;
    type Worker = (J::Worker, Records, Vec<Grid>);

    /// A slow page is sent in many small parts, and its worker should not wait for its turn.
    const BLOCKS_AHEAD: usize = 256;

    fn worker(&self) -> Self::Worker {
        (self.job.worker(self.isa), Records::default(), Vec::new())
    }

    fn work(
        &self,
        (worker, records, patched): &mut Self::Worker,
        (batch, items): Self::Task,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        batch.parse(self.isa, records);
        let mut puzzles = records.grids();
        if !records.unreadable().is_empty() {
            puzzles.clone_into(patched);
            records.unreadable().iter().for_each(|(index, _)| patched[*index] = HOPELESS);
            puzzles = patched;
        }
        let wanted = items.start.min(records.len())..items.end.min(records.len());
        let page = Page { batch: &batch, records, first: wanted.start, puzzles: &puzzles[wanted] };
        let mut reply = Reply { note: Note::default(), outlet };
        self.job.work(worker, &page, &mut reply)?;
        if let Some(cause) = batch.file_fault().filter(|_| items.contains(&records.len())) {
            reply.note.faults.push(Fault {
                file: batch.file().clone(),
                line: None,
                cause: cause.to_owned(),
            });
            reply.note.tally.miscounted_files += 1;
        }
        reply.note.fraction = batch.fraction();
        reply.send()
    }
}
