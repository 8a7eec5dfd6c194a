//! The output of a long run: it writes the partial file, and keeps the ledger in step with it.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::inputs::Inputs;
use super::ledger::State;
use super::sync_thread::SyncThread;
use super::{Files, Ledger, Totals};
use crate::io::checksum::{Checksum, RunningSum};
use crate::io::disk::{free_bytes, inherit_mode};
use crate::io::draft::{kept, sync_whole};
use crate::io::{Block, Claim, Codec, Destination, Spout};
use crate::run::Part;
use crate::run::fault::FaultLog;
use crate::{Error, Result, Runner};

/// The least time between two places that are noted. It is what an interrupt loses; noting one
/// takes some microseconds.
const NOTE_EVERY: Duration = Duration::from_millis(10);
/// After this much output a checkpoint is started, and the one before it waited for. Else a run
/// that outpaces its disk would get minutes ahead of its checkpoint. A restart reads back at most
/// two laps.
const LAP_BYTES: u64 = 512 << 20;

pub(in crate::run) struct Journal {
    destination: Destination<'static>,
    spout: Arc<Spout>,
    /// The output that the job knows of. The workers may have written more, or not yet all of it.
    length: u64,
    /// On the partial file.
    claim: Claim,
    files: Files,
    inputs: Inputs,
    /// As of the last place that was noted.
    ledger: Ledger,
    /// Only a run that can be resumed has one.
    sync_thread: Option<SyncThread>,
    lap_start: Checksum,
    noted: Option<Instant>,
    opened: Instant,
    earlier_seconds: f64,
}

impl Journal {
    /// Cuts the partial file back to what `ledger` vouches for, and goes on from there.
    pub(super) fn open(
        mut claim: Claim,
        files: Files,
        mut ledger: Ledger,
        inputs: Inputs,
        resume: bool,
    ) -> Result<Self> {
        inherit_mode(&claim.file, &files.output)
            .map_err(|cause| Error::write(files.output.display(), cause))?;
        let (name, sum) = (files.partial.display().to_string(), ledger.output.all);
        let reopen = || claim.file.try_clone().map_err(|cause| Error::write(&name, cause));
        claim.file.set_len(sum.bytes).map_err(|cause| Error::write(&name, cause))?;
        let spout = Arc::new(Spout::summing(reopen()?, name.clone(), sum));
        let start_syncing = || SyncThread::start(reopen()?, files.clone());
        let sync_thread = resume.then(start_syncing).transpose()?;
        if resume && ledger.place().is_none() {
            ledger.save(&files)?;
        }
        claim.disposable = !resume;
        // The tail has just been checked. Over many runs of less than a lap it would grow for good.
        if sum.bytes - ledger.output.before_tail.bytes >= LAP_BYTES {
            ledger.output.before_tail = sum;
        }
        Ok(Self {
            destination: Destination::shared(spout.clone(), ledger.output.compression),
            spout,
            length: sum.bytes,
            claim,
            files,
            inputs,
            sync_thread,
            lap_start: sum,
            noted: None,
            opened: Instant::now(),
            earlier_seconds: ledger.seconds,
            ledger,
        })
    }

    /// What the job has to do. Ask before it starts.
    pub fn part(&self) -> Part {
        Part { shard: self.ledger.shard, place: self.ledger.place().cloned() }
    }

    /// What the job has to pass each of its input files through.
    pub fn input_sums(&self) -> Vec<Arc<RunningSum>> {
        self.inputs.sums()
    }

    pub fn set_split(&mut self, split: &str) {
        self.ledger.set_split(split);
    }

    /// The faults of earlier runs, which this one counts on from.
    pub fn earlier_faults(&self) -> FaultLog {
        self.ledger.faults.clone()
    }

    /// The time that earlier runs took for the work that was kept.
    pub fn earlier_seconds(&self) -> f64 {
        self.earlier_seconds
    }

    /// Ends a run that `error` stopped. Tells whether there is a checkpoint to go on from.
    pub fn suspend(mut self, error: &Error) -> bool {
        let Some(sync_thread) = self.sync_thread.take() else { return false };
        // On a full disk this fails too, and the checkpoint before it stands.
        sync_thread.close().ok();
        // A job that cannot even begin must not stand in the way of the corrected one.
        if self.ledger.place().is_none() && !matches!(error, Error::Cancelled | Error::Write { .. })
        {
            self.discard();
            return false;
        }
        true
    }

    /// Puts the output in its place.
    pub fn finish(mut self, runner: &Runner, totals: Totals, faults: &FaultLog) -> Result<()> {
        let resumable = self.sync_thread.is_some();
        self.sync_thread.take().map(SyncThread::close).transpose()?;
        if let Some(input) = self.inputs.changed(runner)? {
            let error = Error::input(
                input.display(),
                "it changed during the run, so the answers may be of either version; run the job again",
            );
            if resumable {
                self.discard();
            }
            return Err(error);
        }
        self.note(State::Finished(Totals { faulty: faults.count > 0, ..totals }), faults);
        let Self { destination, spout, mut claim, files, mut ledger, .. } = self;
        let failed = |cause| Error::write(files.partial.display(), cause);
        destination.publish()?;
        let lost = || failed(std::io::Error::other("an earlier write has failed"));
        ledger.output.all = spout.sum_up_to(spout.end()).ok_or_else(lost)?;
        let synced = sync_whole(&claim.file).map_err(failed)?;
        claim.disposable = false;
        let synced = synced.map_err(|cause| Error::write(files.output.display(), cause));
        synced.and_then(|()| ledger.save(&files)).map_err(|error| match error {
            Error::Write { name, cause } => Error::write(name, kept(cause, &files.partial)),
            other => other,
        })?;
        files.publish(claim)
    }

    fn discard(mut self) {
        // Emptied first: a kill after the next step must leave no bytes without a ledger.
        self.claim.file.set_len(0).ok();
        fs::remove_file(&self.files.ledger).ok();
        self.claim.disposable = true;
    }

    /// Brings the ledger up to date, in memory, but for its output.
    fn note(&mut self, state: State, faults: &FaultLog) {
        self.ledger.job.inputs = self.inputs.fingerprints();
        self.ledger.seconds = self.earlier_seconds + self.opened.elapsed().as_secs_f64();
        self.ledger.faults.clone_from(faults);
        self.ledger.state = state;
        self.noted = Some(Instant::now());
    }

    pub fn codec(&self) -> Option<Codec> {
        self.destination.stream.codec()
    }

    /// For the workers, whose blocks must then still come to [`write_block`](Self::write_block).
    pub fn spout(&self) -> Arc<Spout> {
        self.spout.clone()
    }

    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        self.destination.stream.write(text).map(|()| self.length = self.spout.end())
    }

    pub fn write_block(&mut self, block: &Block) -> Result<()> {
        self.destination.stream.write_block(block)?;
        self.length = block.written_to.unwrap_or_else(|| self.spout.end());
        Ok(())
    }

    /// A run that resumes has written it before.
    pub fn write_header(&mut self, text: &[u8]) -> Result<()> {
        if self.ledger.place().is_none() {
            self.write(text)?;
            self.ledger.output.header_bytes = self.length;
        }
        Ok(())
    }

    /// Notes, now and then, that the output so far leads up to `place` and holds `faults`.
    pub fn reached(&mut self, place: &dyn Fn() -> Value, faults: &FaultLog) -> Result<()> {
        let lapped = self.length - self.lap_start.bytes >= LAP_BYTES;
        if !lapped && self.noted.is_some_and(|noted| noted.elapsed() < NOTE_EVERY) {
            return Ok(());
        }
        // After a failed write, its error is on its way to the job.
        let Some(written) = self.spout.sum_up_to(self.length) else { return Ok(()) };
        self.ledger.output.all = written;
        if lapped {
            self.ledger.output.before_tail = std::mem::replace(&mut self.lap_start, written);
        }
        self.note(State::Unfinished { place: Some(place()) }, faults);
        if let Some(sync_thread) = &self.sync_thread {
            sync_thread.offer(self.ledger.clone());
            if lapped {
                sync_thread.hurry();
            }
        }
        self.sync_thread
            .take_if(|sync_thread| sync_thread.has_failed())
            .map_or(Ok(()), SyncThread::close)
    }

    pub fn room(&self) -> Option<u64> {
        free_bytes(&self.claim.file)
    }
}
