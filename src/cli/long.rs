//! `--shard`, `--resume` and `--merge`, for every command that has them.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gridmill::{Output, Result, Shard, TableFormat};

use super::endings::refuse_misleading;
use super::merge;
use super::paths::same_file;
use super::summary::Summary;
use super::{Exit, Session};

#[derive(clap::Args, Default)]
pub(super) struct Long {
    /// Do part I of K, to -o FILE; `gridmill merge` joins the parts
    #[arg(long, value_name = "I/K", help_heading = "Long runs")]
    shard: Option<Shard>,
    /// Keep checkpoints beside -o FILE, and go on from the last one
    #[arg(long, help_heading = "Long runs")]
    resume: bool,
    /// Do no work: join these shards, which must be of this very job
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["shard", "resume"],
        help_heading = "Long runs")]
    merge: Vec<PathBuf>,
}

impl Long {
    pub fn is_asked(&self) -> bool {
        self.resume || self.shard.is_some() || !self.merge.is_empty()
    }

    /// [`Session::claim_table`], but a long run writes only text.
    pub fn claim_table(&self, session: &Session) -> Option<TableFormat> {
        (!self.is_asked()).then(|| session.claim_table())?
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
        if !session.options.has_format && !Output::side_files(path).iter().any(|file| file.exists())
        {
            refuse_misleading(path)?;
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
    for other in inputs.iter().chain(&session.options.stats) {
        ensure!(
            !side_files.iter().any(|side_file| same_file(other, side_file)),
            "{} is a file that -o {} needs for itself; write to another file",
            other.display(),
            output.display()
        );
    }
    Ok(())
}
