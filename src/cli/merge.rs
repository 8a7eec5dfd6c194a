//! `gridmill merge`.

use std::path::PathBuf;

use super::endings::refuse_misleading;
use super::summary::Summary;
use super::{Exit, Session};
use gridmill::{Error, Format, Merge, Output, Result};

/// Join the parts that --shard made into the output of the whole job
#[derive(clap::Args)]
#[command(after_help = "\
The parts may be of any one job. To accept only a certain job, run its own command with --merge.

Examples:
  gridmill merge part* -o all.txt.zst
  gridmill merge --check part*
  gridmill prime list -n 64 -o all.txt.zst --merge part*")]
pub(super) struct Args {
    /// The -o files of the parts, in any order; .gridmill files among them are skipped
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Only check the parts, and write nothing
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        anyhow::ensure!(
            !self.check || session.output_path().is_none(),
            "--check writes nothing; leave out -o or --check"
        );
        let merge = Merge::new(&self.files);
        let inputs = [merge.files(), self.files].concat();
        refuse_misnamed(session, &merge)?;
        session.run(&inputs, |output| join(session, merge, self.check, output))
    }
}

/// Joins `files`, if they are the shards of `job` on `inputs`.
pub(super) fn of_job(
    session: &Session,
    files: &[PathBuf],
    inputs: &[PathBuf],
    job: impl FnOnce(&mut Output) -> Result<Summary>,
) -> anyhow::Result<Exit> {
    let merge = Merge::new(files);
    refuse_misnamed(session, &merge)?;
    session.run(&[&merge.files(), files, inputs].concat(), |output| {
        join(session, merge.with_job(&session.runner, job)?, false, output)
    })
}

/// The whole keeps the format of its shards, under any name for text, and under their own ending.
fn refuse_misnamed(session: &Session, merge: &Merge) -> anyhow::Result<()> {
    session.note_format();
    let Some(path) = session.output_path() else { return Ok(()) };
    if merge.files().iter().any(|shard| shard.extension() == path.extension()) {
        return Ok(());
    }
    refuse_misleading(path, |format: Format| format.is_table() && !format.is_binary())
}

fn join(
    session: &Session,
    mut merge: Merge,
    only_check: bool,
    output: &mut Output,
) -> Result<Summary> {
    let join = if only_check { Merge::verify } else { Merge::write_to };
    let totals =
        join(&mut merge, &session.runner, output).map_err(|error| as_array(error, &merge))?;
    let (count, done) = (merge.parts(), if only_check { "verified" } else { "merged" });
    let plural = if count == 1 { "" } else { "s" };
    Ok(Summary::recalled(totals, format!("{count} shard{plural} {done}")))
}

/// Names the parts to run again as `sbatch` takes them.
fn as_array(error: Error, merge: &Merge) -> Error {
    match (error, merge.parts_to_redo()) {
        (Error::Refused(_), Some(parts)) => Error::Refused(format!(
            "cannot merge; run these of the {} parts again: --array={parts}",
            merge.parts()
        )),
        (error, _) => error,
    }
}
