//! `--shard`, `--resume` and `--merge`, for every command that has them.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gridmill::{Format, Merge, Output, Result, Shard};

use super::endings::is_telling;
use super::merge;
use super::paths::{files_of_options, same_file};
use super::summary::Summary;
use super::{Exit, Session};

#[derive(clap::Args, Default)]
pub(super) struct Long {
    /// Do only part I of K, into -o FILE; `gridmill merge` joins the parts
    #[arg(long, value_name = "I/K", help_heading = "Long runs")]
    shard: Option<Shard>,
    /// Save the progress beside -o FILE, and go on from where an earlier run stopped
    #[arg(long, help_heading = "Long runs")]
    resume: bool,
    /// Join these parts of this job, instead of running it
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["shard", "resume"],
        help_heading = "Long runs")]
    merge: Vec<PathBuf>,
}

impl Long {
    pub fn is_asked(&self) -> bool {
        self.resume || self.shard.is_some() || !self.merge.is_empty()
    }

    /// The format of the shards to merge; or that of a run that has begun, if the name of its
    /// output would now ask for another. It stands in for `--format`.
    pub fn begun_format(&self, session: &Session) -> Option<Format> {
        if !self.merge.is_empty() {
            return Merge::new(&self.merge).format();
        }
        Output::begun_format(
            session.output_path().filter(|path| self.is_asked() && is_telling(path))?,
        )
    }

    /// [`Session::run`], for a job that can be sharded and resumed.
    pub fn run(
        &self,
        session: &Session,
        inputs: &[PathBuf],
        job: impl FnOnce(&mut Output) -> Result<Summary>,
    ) -> anyhow::Result<Exit> {
        if !self.is_asked() {
            return session.run(inputs, job);
        }
        if !self.merge.is_empty() {
            return merge::of_job(session, &self.merge, inputs, job);
        }
        let flag = if self.resume { "--resume" } else { "--shard" };
        let path = (session.output_path())
            .with_context(|| format!("{flag} keeps a record beside the output; add -o FILE"))?;
        refuse_side_files(session, path, inputs)?;
        // A run that has begun under some name may go on under it.
        if !Output::side_files(path).iter().any(|file| file.exists()) {
            session.refuse_misleading(path)?;
        }
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        session.run_on(
            inputs,
            || Ok(Output::long_run(&session.runner, path, shard, self.resume)),
            job,
        )
    }
}

fn refuse_side_files(session: &Session, output: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let side_files = Output::side_files(output);
    for other in inputs.iter().chain(&session.options.stats).chain(&files_of_options()) {
        ensure!(
            !side_files.iter().any(|side_file| same_file(other, side_file)),
            "{} is a file that -o {} needs for itself; write to another file",
            other.display(),
            output.display()
        );
    }
    Ok(())
}
