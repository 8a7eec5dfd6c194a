//! Joins the shards of a run into what the whole run would have written.

mod join;
mod shards;
mod sum;

use std::fmt;
use std::path::PathBuf;

use super::long::{Files, Totals, Work};
use super::{Notice, Output, Runner};
use crate::{Error, Format, Result};
use shards::Shards;

/// The outputs of the shards of one job; see [`Output::long_run`].
///
/// Each problem with them is a [`Notice::Warning`], and then the merge is refused.
pub struct Merge {
    outputs: Vec<PathBuf>,
    shards: Shards,
}

impl Merge {
    /// These files, in any order. Ledgers among them are passed over, so a pattern may match them.
    pub fn new(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let outputs = Shards::outputs(&files.into_iter().map(Into::into).collect::<Vec<_>>());
        Self { shards: Shards::inspect(&outputs, None), outputs }
    }

    /// Takes only shards of the job that `write` writes. Without this, any one job will do, such as
    /// an earlier one whose shards had the same names. The job reads its input, and does no work.
    ///
    /// ```
    /// use gridmill::prime::Problem;
    /// use gridmill::{Merge, Output, Runner, Shard};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("part1");
    /// let runner = Runner::new();
    /// let count = |max, output: &mut Output| {
    ///     Problem::new("3x3".parse()?, max)?.counting().write_to(&runner, output)
    /// };
    /// let mut shard = Output::long_run(&runner, &path, Shard::WHOLE, false);
    /// count(12, &mut shard)?;
    /// shard.finish()?;
    ///
    /// let mut merge = Merge::new([&path]).with_job(&runner, |output| count(14, output))?;
    /// assert!(merge.write_to(&runner, &mut Output::writer(&runner, "all", Vec::new())).is_err());
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    pub fn with_job<T>(
        self,
        runner: &Runner,
        write: impl FnOnce(&mut Output) -> Result<T>,
    ) -> Result<Self> {
        let job = Output::identify(runner, self.work().cloned(), write)?;
        Ok(Self { shards: Shards::inspect(&self.outputs, Some(&job)), ..self })
    }

    /// The format that the shards are in, and so the whole, unless no ledger can be read.
    pub fn format(&self) -> Option<Format> {
        self.work().map(Work::format)
    }

    fn work(&self) -> Option<&Work> {
        self.shards.work.as_ref()
    }

    /// Every file that it reads.
    pub fn files(&self) -> Vec<PathBuf> {
        let ledgers = self.outputs.iter().map(|output| Files::of(output).ledger);
        ledgers.chain(self.outputs.iter().cloned()).collect()
    }

    /// The number of parts of the job, or 0 if no ledger can be read.
    pub fn parts(&self) -> u32 {
        self.shards.count()
    }

    /// The parts that are known to be missing, unfinished or altered, as in `2,3,5-8`.
    pub fn parts_to_redo(&self) -> Option<String> {
        self.shards.unsound_parts()
    }

    /// Reads all shards and compares them with their ledgers. It writes nothing, and reports the
    /// job's faults to `output`.
    pub fn verify(&mut self, runner: &Runner, output: &mut Output) -> Result<Totals> {
        self.name_every_problem(runner)?;
        let (totals, _) = self.shards.add_up(runner)?;
        output.recall(self.shards.faults());
        Ok(totals)
    }

    /// Writes the whole. Nothing wrong is ever seen in `output`.
    pub fn write_to(&mut self, runner: &Runner, output: &mut Output) -> Result<Totals> {
        // A file that appears whole or not at all can be checked as it is made, in one reading.
        if !output.is_draft() || self.shards.accept().is_err() {
            self.name_every_problem(runner)?;
        }
        let totals = self.shards.join(runner, output).or_else(|error| match error {
            Error::Cancelled | Error::Write { .. } => Err(error),
            _ => self.name_every_problem(runner).and(Err(error)),
        })?;
        output.recall(self.shards.faults());
        Ok(totals)
    }

    /// Those that are quickly found are named at once.
    fn name_every_problem(&mut self, runner: &Runner) -> Result<()> {
        let report = |shards: &mut Shards| {
            shards.take_problems().iter().for_each(|line| runner.notify(Notice::Warning(line)));
        };
        report(&mut self.shards);
        self.shards.verify(runner)?;
        report(&mut self.shards);
        self.shards.accept()
    }
}

impl fmt::Debug for Merge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Merge").field("outputs", &self.outputs).finish_non_exhaustive()
    }
}
