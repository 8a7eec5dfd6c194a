//! An output as a shard, or with checkpoints: how a job starts on it, and tells it where it stands.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{Output, Target, cannot_be_cut};
use crate::io::checksum::RunningSum;
use crate::io::figures::span;
use crate::run::fault::FaultLog;
use crate::run::long::{Files, Identity, Inputs, Ledger, Start, Totals, Work};
use crate::run::{Notice, Part, Runner};
use crate::{Format, Result};

/// The result of a job that can be a long run, which its ledger keeps.
pub(crate) trait Outcome {
    fn totals(&self) -> Totals;
    fn recall(totals: &Totals) -> Self;
}

impl Output<'_> {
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

    /// Which job `write` writes, if it is told of the `merged` one. It does none of its work.
    pub(in crate::run) fn identify<T>(
        runner: &Runner,
        merged: Option<Work>,
        write: impl FnOnce(&mut Output) -> Result<T>,
    ) -> Result<Identity> {
        let mut output = Self { merged, ..Self::of(runner, Target::Inquiry(None)) };
        write(&mut output)?;
        let Target::Inquiry(Some(job)) = output.target else { return Err(cannot_be_cut()) };
        Ok(job)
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

    /// Runs a `job` that can do a part of its `work` on the files `inputs`. For a long run it first
    /// looks at what earlier runs left. `inputs` is asked only then, and may refuse. The job must
    /// pass all that it reads of them through the [`input_sums`](Self::input_sums).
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
            let mut inputs = Inputs::check(&inputs()?)?;
            inputs.read(&self.runner, |_| u64::MAX)?;
            *job = Some(Identity { work, inputs: inputs.fingerprints() });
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

    /// In a long run, the checksum of each input file.
    pub(crate) fn input_sums(&self) -> Vec<Arc<RunningSum>> {
        if let Target::Long(journal, _) = &self.target { journal.input_sums() } else { Vec::new() }
    }

    /// If this goes on with a long run, or merges one: the value that it has for `option`, if any.
    pub(crate) fn begun_with(&self, option: &str) -> Option<Option<String>> {
        let work = match &self.target {
            Target::Planned(request) if request.resume => begun_work(&request.output),
            _ => self.merged.clone(),
        };
        Some(work?.option(option).map(str::to_owned))
    }

    /// Names the faults of earlier runs again, and counts on from them.
    pub(in crate::run) fn recall(&mut self, faults: FaultLog) {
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

    /// Tells how the job is cut, if not in the one way that ledgers without this stand for. Only
    /// shards with the same last `split` merge. Call it before the first place that depends on it.
    pub(crate) fn set_split(&mut self, split: &str) {
        if let Target::Long(journal, _) = &mut self.target {
            journal.set_split(split);
        }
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
}

fn begun_work(output: &Path) -> Option<Work> {
    Some(Ledger::load(&Files::of(output).ledger).ok()??.job.work)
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
