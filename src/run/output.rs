//! Where a job's text goes: a writer, a file that appears whole, or a long run's files.

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::mem;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fault::FaultLog;
use super::long::{
    Files, Identity, Inputs, Journal, Ledger, Request, Start, Totals, Work, check_for_plain_run,
};
use super::{Fault, Notice, Part, Route, Runner, Shard};
use crate::io::disk::{follow_links, is_stream};
use crate::io::figures::span;
use crate::io::table::Piece;
use crate::io::{Block, Codec, Destination};
use crate::{Error, Format, Result};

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
    Planned(Request),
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

/// The result of a job that can be a long run, which its ledger keeps.
pub(crate) trait Outcome {
    fn totals(&self) -> Totals;
    fn recall(totals: &Totals) -> Self;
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
        Self::of(runner, Target::Planned(Request { output: path.into(), shard, resume }))
    }

    /// The file that an output to `path` makes or replaces: where its links lead, even if nothing is
    /// there yet. `None` for a device, a pipe or an open stream, which is written directly.
    pub fn replaced_file(path: &Path) -> Option<PathBuf> {
        (!is_stream(path)).then(|| follow_links(path))
    }

    /// The files that a long run keeps beside `path`.
    #[doc(hidden)]
    pub fn side_files(path: &Path) -> Vec<PathBuf> {
        let Files { ledger, partial, .. } = Files::of(path);
        vec![ledger, partial]
    }

    /// The format of the long run that has begun at `path`, if one has.
    #[doc(hidden)]
    pub fn begun_format(path: &Path) -> Option<Format> {
        begun_work(path).map(|work| work.format())
    }

    /// What the library's simple entries write to.
    pub(crate) fn plain(runner: &Runner, writer: impl Write + 'a) -> Self {
        Self::writer(runner, "the output", writer)
    }

    /// Which job `write` writes, if it is told of the `merged` one. It does none of its work.
    pub(super) fn identify<T>(
        runner: &Runner,
        merged: Option<Work>,
        write: impl FnOnce(&mut Output) -> Result<T>,
    ) -> Result<Identity> {
        let mut output = Self { merged, ..Self::of(runner, Target::Inquiry(None)) };
        write(&mut output)?;
        let Target::Inquiry(Some(job)) = output.target else { return Err(cannot_be_cut()) };
        Ok(job)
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
            Target::Long(journal, None) => journal.stream().write(text),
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

    /// The time that earlier runs took for the work that this one went on from.
    #[doc(hidden)]
    pub fn earlier_seconds(&self) -> f64 {
        match &self.target {
            Target::Long(journal, _) => journal.earlier_seconds(),
            Target::FinishedBefore(seconds) => *seconds,
            _ => 0.0,
        }
    }

    /// Whether an earlier run had finished this output, so that the job did nothing.
    #[doc(hidden)]
    pub fn was_finished(&self) -> bool {
        matches!(self.target, Target::FinishedBefore(_))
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
    /// Runs a `job` that can do a part of its `work` on the files `inputs`. For a long run it first
    /// looks at what earlier runs left. `inputs` is asked only then, and may refuse.
    pub(crate) fn conduct<T: Outcome>(
        &mut self,
        work: Work,
        inputs: impl FnOnce() -> Result<Vec<PathBuf>>,
        job: impl FnOnce(&Part, &mut Self) -> Result<T>,
    ) -> Result<T> {
        #[cfg(test)]
        if let Some(part) = self.rehearsal.as_mut().and_then(|rehearsal| rehearsal.part.take()) {
            return job(&part, self);
        }
        if let Target::Inquiry(job) = &mut self.target {
            *job = Some(Identity::of(&self.runner, work, &Inputs::check(&inputs()?)?)?);
            return Ok(T::recall(&Totals::default()));
        }
        let Target::Planned(request) = &self.target else { return job(&Part::WHOLE, self) };
        let (request, inputs) = (request.clone(), inputs()?);
        let name = request.output.display();
        self.target = Target::Abandoned;
        let journal = match request.start(&self.runner, work, &inputs)? {
            Start::Open(journal) => journal,
            Start::Unrecorded => {
                self.target = Target::file(&self.runner, &request.output)?;
                return job(&Part { shard: request.shard, place: None }, self);
            }
            Start::Finished { totals, faults, seconds } => {
                self.target = Target::FinishedBefore(seconds);
                self.recall(faults);
                return Ok(T::recall(&totals));
            }
        };
        let part = journal.part();
        if part.place.is_some() {
            let remark =
                format!("resuming {name} after {} of work", span(journal.earlier_seconds()));
            self.runner.notify(Notice::Remark(&remark));
        }
        self.recall(journal.earlier_faults());
        self.target = Target::Long(journal, None);
        let outcome = job(&part, self).and_then(|found| self.release_header().map(|()| found));
        if let Target::Long(journal, _) = mem::replace(&mut self.target, Target::Abandoned) {
            match &outcome {
                Ok(found) => self.target = Target::Long(journal, Some(found.totals())),
                Err(error) if journal.suspend(error) => {
                    let remark = format!("{name} is unfinished; the same command goes on with it");
                    self.runner.notify(Notice::Remark(&remark));
                }
                Err(_) => {}
            }
        }
        outcome
    }

    /// If this goes on with a long run, or merges one: the value that it has for `option`, if any.
    pub(crate) fn begun_with(&self, option: &str) -> Option<Option<String>> {
        let work = match &self.target {
            Target::Planned(request) if request.resume => begun_work(&request.output),
            _ => self.merged.clone(),
        };
        Some(work?.option(option).map(str::to_owned))
    }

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

    /// Names the faults of earlier runs again, and counts on from them.
    pub(super) fn recall(&mut self, faults: FaultLog) {
        if faults.count > 0 {
            self.runner.notify(Notice::Faulty);
        }
        faults.named.iter().for_each(|message| self.runner.notify(Notice::Warning(message)));
        self.faults = faults;
    }

    /// Whether this is a shard's output, or one that keeps checkpoints.
    pub(crate) fn is_long_run(&self) -> bool {
        !matches!(self.target, Target::Plain(..))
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

    /// What to give the engine if every block is to be written whole, and nothing between them.
    /// Workers then write them where they can, and [`write_block`](Self::write_block) gets empty ones.
    pub(crate) fn route(&mut self) -> Result<Route> {
        let codec = self.codec();
        let (Target::Plain(destination, _), None) = (&mut self.target, &self.table) else {
            return Ok(codec.into());
        };
        Ok(Route { codec, spout: destination.share(&mut self.header)?, reading: None })
    }

    /// Sets what starts every shard and stands once in the whole. It is written with the first
    /// block, since a refused input must print nothing. A run that resumes leaves it out.
    pub(crate) fn set_header(&mut self, header: &[u8]) {
        self.header = (!header.is_empty()).then(|| header.to_vec());
    }

    /// Tells how the job is cut, if not in the one way that ledgers without this stand for. Only
    /// shards with the same last `split` merge. Call it before the first place that depends on it.
    pub(crate) fn set_split(&mut self, split: &str) {
        if let Target::Long(journal, _) = &mut self.target {
            journal.set_split(split);
        }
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
            Target::Long(journal, None) => journal.stream().write_block(block),
            _ => Err(cannot_be_cut()),
        }
    }

    /// Writes bytes that are in this output's compression already.
    pub(super) fn write_stored(&mut self, bytes: &[u8]) -> Result<()> {
        let Target::Plain(destination, _) = &mut self.target else { return Err(cannot_be_cut()) };
        destination.stream.write_stored(bytes)
    }

    /// Tells that a run started from `place` would write exactly what is still to come. The place
    /// is asked for only now and then, so this is cheap to call per block.
    pub(crate) fn reached(&mut self, place: &dyn Fn() -> Value) -> Result<()> {
        self.release_header()?;
        #[cfg(test)]
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsal.places.push((rehearsal.written.get(), place()));
        }
        let Target::Long(journal, _) = &mut self.target else { return Ok(()) };
        journal.reached(place, &self.faults)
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

fn begun_work(output: &Path) -> Option<Work> {
    Some(Ledger::load(&Files::of(output).ledger).ok()??.job.work)
}

fn cannot_be_cut() -> Error {
    Error::refused("this job cannot be sharded or resumed; give it a plain output")
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("faults", &self.faults.count).finish_non_exhaustive()
    }
}

/// Stands in for a long run's files, so that a test can start a job from any place.
#[cfg(test)]
#[derive(Default)]
pub(crate) struct Rehearsal {
    pub part: Option<Part>,
    pub room: Option<u64>,
    /// The length of the output so far, which the test's writer keeps up to date.
    pub written: std::rc::Rc<std::cell::Cell<usize>>,
    /// Each place that was reached, with the length of the output then.
    pub places: Vec<(usize, Value)>,
}
