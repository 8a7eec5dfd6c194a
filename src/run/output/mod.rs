//! Where a job's text goes: a writer, a file that appears whole, or a long run's files.

mod long;

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::fault::FaultLog;
use super::long::{Identity, Journal, LongRun, Totals, Work, check_for_plain_run};
use super::{Fault, Notice, Route, Runner, Shard};
use crate::io::disk::{follow_links, is_stream};
use crate::io::table::Piece;
use crate::io::{Block, Codec, Destination};
use crate::{Error, Result};
pub(crate) use long::Outcome;
#[cfg(test)]
pub(crate) use long::Rehearsal;

/// Where a job's text goes. Give it to the job's `write_to`, and then [`finish`](Self::finish) it.
/// A file that is dropped unfinished leaves an older one as it was.
///
/// ```
/// use gridmill::prime::{Format, Problem};
/// use gridmill::{Output, Runner};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("part2.txt.zst");
/// let (runner, listing) = (Runner::new(), Problem::new("3x3".parse()?, 20)?.listing());
/// let mut output = Output::long_run(&runner, path, "2/8".parse()?, true);
/// listing.write_to(&runner, Format::Line, &mut output)?;
/// output.finish()?;
/// # Ok::<(), gridmill::Error>(())
/// ```
pub struct Output<'a> {
    runner: Runner,
    target: Target<'a>,
    /// What is to stand before the first block.
    header: Option<Vec<u8>>,
    /// What takes the rows of blocks, while a table is being written.
    table: Option<Box<dyn Tabulator>>,
    /// The job of the shards that are to be merged.
    merged: Option<Work>,
    faults: FaultLog,
    on_fault: Option<FaultHandler<'a>>,
    #[cfg(test)]
    pub(crate) rehearsal: Option<&'a mut Rehearsal>,
}

type FaultHandler<'a> = Box<dyn FnMut(&Fault) -> Result<()> + 'a>;

enum Target<'a> {
    /// With the ledger that is out of date once this is published.
    Plain(Destination<'a>, Option<PathBuf>),
    /// A long run that waits to learn its job.
    Planned(LongRun),
    /// With what the job found, once it has ended.
    Long(Box<Journal>, Option<Totals>),
    /// An earlier run did it all, in so many seconds.
    FinishedBefore(f64),
    /// The job is only asked which it is.
    Inquiry(Option<Identity>),
    /// A long run whose job has failed.
    Abandoned,
}

/// What makes a table of the rows in blocks, and writes it to the output.
pub(super) trait Tabulator {
    fn take(&mut self, piece: Piece, output: &mut Output) -> Result<()>;
    fn finish(self: Box<Self>, output: &mut Output) -> Result<()>;
}

impl<'a> Output<'a> {
    /// Output to any writer, called `name` in errors. It gets large blocks, and needs no buffer.
    pub fn writer(runner: &Runner, name: &str, writer: impl Write + 'a) -> Self {
        Self::of(runner, Target::Plain(Destination::writer(Box::new(writer), name), None))
    }

    /// Output to a file, pipe or device that is open already. The workers write to it themselves.
    pub fn handle(runner: &Runner, name: &str, file: File) -> Self {
        Self::of(runner, Target::Plain(Destination::handle(file, name), None))
    }

    /// A file that appears whole or not at all. It is compressed if it ends in `.gz` or `.zst`.
    /// It is refused while another output, of any process, is on its way to that file.
    pub fn file(runner: &Runner, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::of(runner, Target::file(runner, path.as_ref())?))
    }

    /// A file for one `shard` of a job, with a ledger beside it for [`Merge`](super::Merge). With
    /// `resume` it keeps checkpoints, and goes on from the last one. A job that cannot be cut
    /// refuses this.
    pub fn long_run(runner: &Runner, path: impl Into<PathBuf>, shard: Shard, resume: bool) -> Self {
        Self::of(runner, Target::Planned(LongRun { output: path.into(), shard, resume }))
    }

    /// The file that an output to `path` makes or replaces: where its links lead, even if nothing is
    /// there yet. `None` for a device, a pipe or an open stream, which is written directly.
    pub fn replaced_file(path: &Path) -> Option<PathBuf> {
        (!is_stream(path)).then(|| follow_links(path))
    }

    /// What the library's simple entries write to.
    pub(crate) fn plain(runner: &Runner, writer: impl Write + 'a) -> Self {
        Self::writer(runner, "the output", writer)
    }

    fn of(runner: &Runner, target: Target<'a>) -> Self {
        Self {
            runner: runner.clone(),
            target,
            header: None,
            table: None,
            merged: None,
            faults: FaultLog::default(),
            on_fault: None,
            #[cfg(test)]
            rehearsal: None,
        }
    }

    /// Calls `handler` with every fault of this run, in order. An error from it ends the job.
    pub fn with_fault_handler(self, handler: impl FnMut(&Fault) -> Result<()> + 'a) -> Self {
        Self { on_fault: Some(Box::new(handler)), ..self }
    }

    /// Writes text of the caller's own.
    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        self.release_header()?;
        match &mut self.target {
            Target::Plain(destination, _) => destination.stream.write(text),
            Target::Long(journal, None) => journal.write(text),
            _ => Err(cannot_be_cut()),
        }
    }

    /// Counts a fault. The first twenty are named to the runner's listener.
    pub fn report(&mut self, fault: &Fault) -> Result<()> {
        if self.faults.count == 0 {
            self.runner.notify(Notice::Faulty);
        }
        self.faults.note(fault).inspect(|message| self.runner.notify(Notice::Warning(message)));
        self.on_fault.as_mut().map_or(Ok(()), |handler| handler(fault))
    }

    /// How many faults there were, those of earlier runs and of merged shards included.
    pub fn faults(&self) -> u64 {
        self.faults.count
    }

    /// How many of them were not named to the listener.
    #[doc(hidden)]
    pub fn unnamed_faults(&self) -> u64 {
        self.faults.count.saturating_sub(self.faults.named.len() as u64)
    }

    /// Writes the rest of a table, as [`finish`](Self::finish) would. That may find more faults.
    #[doc(hidden)]
    pub fn end_table(&mut self) -> Result<()> {
        self.table.take().map_or(Ok(()), |table| table.finish(self))
    }

    /// Flushes, and puts a file in its place.
    pub fn finish(mut self) -> Result<()> {
        self.end_table()?;
        self.release_header()?;
        match self.target {
            Target::Plain(destination, old_ledger) => {
                destination.publish()?;
                // One that stays does no harm: its checksum no longer fits.
                old_ledger.map(std::fs::remove_file);
                Ok(())
            }
            Target::Long(journal, Some(totals)) => {
                journal.finish(&self.runner, totals, &self.faults)
            }
            Target::FinishedBefore(_) => Ok(()),
            _ => Err(Error::refused("no job has run to its end on this output")),
        }
    }
}

/// What jobs use.
impl Output<'_> {
    pub(super) fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Has `table` take the rows of all further blocks.
    pub(super) fn begin_table(&mut self, table: Box<dyn Tabulator>) -> Result<()> {
        self.end_table().map(|()| self.table = Some(table))
    }

    /// Writes nothing of a table that has got no rows, since text takes its place.
    pub(crate) fn forgo_table(&mut self) {
        self.table = None;
    }

    /// Writes rows of the table that has been begun.
    pub(crate) fn write_piece(&mut self, piece: Piece) -> Result<()> {
        let mut table = self.table.take().expect("a sheet has begun the table");
        table.take(piece, self).map(|()| self.table = Some(table))
    }

    /// Whether no one sees what is written before [`finish`](Self::finish).
    pub(crate) fn is_draft(&self) -> bool {
        matches!(&self.target, Target::Plain(destination, _) if destination.draft_path().is_some())
    }

    /// Where this goes, unless it is a long run.
    pub(super) fn destination(&self) -> Option<&Destination<'_>> {
        match &self.target {
            Target::Plain(destination, _) => Some(destination),
            _ => None,
        }
    }

    /// What to give the engine, so that workers compress for this output.
    pub(crate) fn codec(&self) -> Option<Codec> {
        match &self.target {
            Target::Plain(destination, _) => destination.stream.codec(),
            Target::Long(journal, _) => journal.codec(),
            _ => None,
        }
    }

    /// What to give the engine if blocks are to be written whole, with nothing between them but
    /// where the job says so. Workers then write them where they can, and
    /// [`write_block`](Self::write_block) must get the empty ones that stand for those.
    pub(crate) fn route(&mut self) -> Result<Route> {
        if self.is_long_run() {
            self.release_header()?;
        }
        let spout = match &mut self.target {
            Target::Plain(destination, _) => destination.share(&mut self.header)?,
            Target::Long(journal, None) => Some(journal.spout()),
            _ => None,
        };
        Ok(Route { spout, ..self.codec().into() })
    }

    /// Sets what starts every shard and stands once in the whole. It is written with the first
    /// block, since a refused input must print nothing. A run that resumes leaves it out.
    pub(crate) fn set_header(&mut self, header: &[u8]) {
        self.header = (!header.is_empty()).then(|| header.to_vec());
    }

    fn release_header(&mut self) -> Result<()> {
        match (self.header.take(), &mut self.target) {
            (Some(header), Target::Plain(destination, _)) => destination.stream.write(&header),
            (Some(header), Target::Long(journal, _)) => journal.write_header(&header),
            _ => Ok(()),
        }
    }

    /// Writes a worker's block.
    pub(crate) fn write_block(&mut self, block: &Block) -> Result<()> {
        if let Some(piece) = block.take_piece() {
            return self.write_piece(piece);
        }
        self.release_header()?;
        match &mut self.target {
            Target::Plain(destination, _) => destination.stream.write_block(block),
            Target::Long(journal, None) => journal.write_block(block),
            _ => Err(cannot_be_cut()),
        }
    }

    /// Writes bytes that are in this output's compression already.
    pub(super) fn write_stored(&mut self, bytes: &[u8]) -> Result<()> {
        let Target::Plain(destination, _) = &mut self.target else { return Err(cannot_be_cut()) };
        destination.stream.write_stored(bytes)
    }

    /// The free bytes on the disk, if the output goes to a regular file that we opened.
    pub(crate) fn room(&self) -> Option<u64> {
        #[cfg(test)]
        if let Some(rehearsal) = &self.rehearsal {
            return rehearsal.room;
        }
        match &self.target {
            Target::Plain(destination, _) => destination.room(),
            Target::Long(journal, _) => journal.room(),
            _ => None,
        }
    }
}

impl Target<'_> {
    fn file(runner: &Runner, path: &Path) -> Result<Self> {
        // Each kind of run takes its own lock and then looks at the other's, so two never both start.
        let destination = Destination::file(path, &runner.cancel)?;
        let Some(draft) = destination.draft_path() else {
            return Ok(Self::Plain(destination, None));
        };
        runner.notify(Notice::Draft(draft));
        let old_ledger = check_for_plain_run(runner, path)?;
        Ok(Self::Plain(destination, old_ledger))
    }
}

fn cannot_be_cut() -> Error {
    Error::refused("this job cannot be sharded or resumed; give it a plain output")
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("faults", &self.faults.count).finish_non_exhaustive()
    }
}
