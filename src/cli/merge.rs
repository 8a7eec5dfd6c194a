//! `gridmill merge`.

use std::path::PathBuf;

use super::summary::Summary;
use super::{Exit, Session};
use gridmill::{Error, Merge};

/// Join the shards of a run into what the unsharded command prints
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridmill merge part* -o all.txt.zst
  gridmill merge --check part*")]
pub(super) struct Args {
    /// The -o files of the shards, in any order; .gridmill files are passed over
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Only verify the shards, and write nothing
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn run(self, session: &Session) -> anyhow::Result<Exit> {
        anyhow::ensure!(
            !self.check || session.output_path().is_none(),
            "--check writes nothing; leave out -o or --check"
        );
        let (mut merge, runner) = (Merge::new(&self.files), &session.runner);
        session.run(&[merge.files(), self.files].concat(), |output| {
            let join = if self.check { Merge::verify } else { Merge::write_to };
            let totals =
                join(&mut merge, runner, output).map_err(|error| as_array(error, &merge))?;
            let (count, done) = (merge.parts(), if self.check { "verified" } else { "merged" });
            let plural = if count == 1 { "" } else { "s" };
            Ok(Summary::recalled(totals, format!("{count} shard{plural} {done}")))
        })
    }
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
