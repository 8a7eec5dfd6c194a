//! The input files of a long run, which are known by their content.
//!
//! A file is summed as the job reads it, which saves reading it twice. So a checkpoint may know only
//! its start, but that is all that the output so far can depend on.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::io::checksum::{Checksum, RunningSum};
use crate::io::is_dash;
use crate::io::source::Origin;
use crate::{Error, Result, Runner};

/// So much of each file is summed before the job starts. It takes a quarter of a millisecond, and
/// tells a file that the job has not come to from most others of its length.
pub(super) const HEAD_BYTES: u64 = 1 << 20;

/// An input file. Only its content counts, since each machine may keep its copy elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::run) struct Fingerprint {
    pub(super) name: String,
    pub(super) content: Checksum,
    /// How many bytes follow those that were summed.
    #[serde(default, skip_serializing_if = "is_zero")]
    unread: u64,
}

pub(super) fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Fingerprint {
    /// Whether the two files differ, as far as they are known.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.content.bytes.saturating_add(it.unread));
        own != others || self.content.bytes == other.content.bytes && self.content != other.content
    }
}

pub(in crate::run) struct Inputs(Vec<InputFile>);

struct InputFile {
    path: PathBuf,
    /// As it was at the start.
    stamp: Stamp,
    sum: Arc<RunningSum>,
}

/// A file's length and time.
type Stamp = (u64, Option<SystemTime>);

fn stamp(path: &Path) -> Result<Stamp> {
    let about = fs::metadata(path).map_err(|cause| Error::read(path.display(), cause))?;
    Ok((about.len(), about.modified().ok()))
}

impl Inputs {
    /// Refuses whatever cannot be read a second time.
    pub fn check(paths: &[PathBuf]) -> Result<Self> {
        let check = |path: &PathBuf| {
            let stream = match is_dash(path) {
                true => "standard input".to_owned(),
                false if Origin::Path(path.clone()).check()?.is_some() => {
                    let stamp = stamp(path)?;
                    let sum = RunningSum::new(Checksum::default(), stamp.0).into();
                    return Ok(InputFile { path: path.clone(), stamp, sum });
                }
                false => format!("{}, a pipe or device,", path.display()),
            };
            Err(Error::refused(format!(
                "{stream} cannot be resumed or sharded, since it can be read only once; \
                 save it to a file and name that"
            )))
        };
        paths.iter().map(check).collect::<Result<_>>().map(Self)
    }

    /// Sums as many bytes of each file as are `wanted` of the file at that place.
    pub fn read(&mut self, runner: &Runner, wanted: impl Fn(usize) -> u64) -> Result<()> {
        let ends = self.0.iter().enumerate().map(|(nth, file)| wanted(nth).min(file.stamp.0));
        let ends = Vec::from_iter(ends);
        if let total @ 1.. = ends.iter().map(|&end| u128::from(end)).sum() {
            runner.progress.begin("input bytes", Some(total));
        }
        for (InputFile { path, stamp, sum }, end) in self.0.iter_mut().zip(ends) {
            *sum = RunningSum::new(Checksum::default().read_on(runner, path, end)?, stamp.0).into();
        }
        Ok(())
    }

    pub(super) fn sums(&self) -> Vec<Arc<RunningSum>> {
        self.0.iter().map(|file| file.sum.clone()).collect()
    }

    /// Of what has been read so far.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let of = |InputFile { path, stamp, sum }: &InputFile| {
            let content = sum.so_far();
            Fingerprint {
                name: path.display().to_string(),
                content,
                unread: stamp.0 - content.bytes,
            }
        };
        self.0.iter().map(of).collect()
    }

    /// Sums whatever the job has not read. Gives an input whose content is no longer what was summed.
    pub(super) fn changed(&self, runner: &Runner) -> Result<Option<&Path>> {
        for InputFile { path, stamp: before, sum } in &self.0 {
            let content = sum.complete(path, &runner.cancel)?;
            // A file that was moved or removed had been opened by then, or the run would have failed.
            let now = stamp(path).ok().filter(|now| now != before);
            let is_changed = match now {
                _ if content.bytes < before.0 => true,
                Some((bytes, _)) => Checksum::default().read_on(runner, path, bytes)? != content,
                None => false,
            };
            if is_changed {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }
}
