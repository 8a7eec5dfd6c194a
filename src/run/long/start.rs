//! Decides from the files on disk whether a run starts, goes on, is done already, or is refused.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::files::{LEDGER, PARTIAL};
use super::identity::Identity;
use super::inputs::{HEAD_BYTES, Inputs};
use super::ledger::{FORMAT, State, Written};
use super::{Files, Journal, Ledger, Totals, Work};
use crate::io::checksum::Checksum;
use crate::io::disk::is_stream;
use crate::io::draft::Draft;
use crate::io::{Claim, Codec};
use crate::run::fault::FaultLog;
use crate::run::{Notice, Shard};
use crate::{Error, Result, Runner};

/// A run that does one shard, keeps checkpoints, or both.
#[derive(Clone)]
pub(in crate::run) struct LongRun {
    pub output: PathBuf,
    pub shard: Shard,
    pub resume: bool,
}

pub(in crate::run) enum Start {
    /// The output is whole and in its place.
    Finished {
        totals: Totals,
        faults: FaultLog,
        seconds: f64,
    },
    Open(Box<Journal>),
    /// The output is a pipe, a device or an open stream, beside which no ledger can lie.
    Unrecorded,
}

impl Start {
    fn finished(ledger: Ledger) -> Self {
        let totals = ledger.totals().cloned().unwrap_or_default();
        Self::Finished { totals, faults: ledger.faults, seconds: ledger.seconds }
    }
}

impl LongRun {
    /// Takes the lock and looks at what earlier runs left. A refusal changes no file.
    pub fn start(&self, runner: &Runner, work: Work, inputs: &[PathBuf]) -> Result<Start> {
        let name = self.output.display();
        if self.output.extension().is_some_and(|ending| ending == LEDGER || ending == PARTIAL) {
            return Err(Error::refused(format!(
                "{name} would pass for a file beside an output; give `output` another ending"
            )));
        }
        let mut inputs = Inputs::check(inputs)?;
        if is_stream(&self.output) {
            let why =
                format!("{name} is no regular file, so it cannot be resumed; give `output` a file");
            return if self.resume { Err(Error::refused(why)) } else { Ok(Start::Unrecorded) };
        }
        let files = Files::of(&self.output);
        let warn = |message: &str| runner.notify(Notice::Warning(message));
        let mut claim = Claim::take(&files.partial, &files.output, &runner.cancel)?;
        Draft::keep_off(&files.output, &runner.cancel)?;
        if claim.unguarded {
            warn(&format!(
                "{name} is on a file system without locks; start no second process on it"
            ));
        }
        let stored = Ledger::load(&files.ledger)?;
        if !self.resume {
            refuse_unfinished(&files, stored.as_ref())?;
        }
        // Each file is read as far as the checkpoint knows it, so that the two can be compared.
        let known = stored.as_ref().filter(|_| self.resume).map_or(&[][..], |it| &it.job.inputs);
        inputs.read(runner, |nth| known.get(nth).map_or(HEAD_BYTES, |it| it.content.bytes))?;
        let fresh = Ledger {
            format: FORMAT,
            job: Identity { work, inputs: inputs.fingerprints() },
            shard: self.shard,
            split: None,
            output: Written { compression: Codec::of(&self.output), ..Written::default() },
            seconds: 0.0,
            faults: FaultLog::default(),
            state: State::Unfinished { place: None },
        };
        let ledger = match stored {
            _ if !self.resume => fresh,
            None => refuse_unvouched(&files).map(|()| fresh)?,
            Some(stored) => {
                refuse_another_job(&files, &stored, &fresh)?;
                if stored.totals().is_none() {
                    check_partial(runner, &files, &claim, &stored.output).map(|()| stored)?
                } else if !claim.disposable
                    && is_whole(runner, &claim.file, &files.partial, &files, &stored.output)?
                {
                    // It was ended between its last two steps.
                    return files.publish(claim).map(|()| Start::finished(stored));
                } else if is_in_place(runner, &files, &stored.output)? {
                    claim.disposable = true;
                    return Ok(Start::finished(stored));
                } else {
                    warn(&format!(
                        "{name} was finished, but is now missing or altered; making it again"
                    ));
                    fresh
                }
            }
        };
        if !self.resume {
            runner.notify(Notice::Draft(&files.partial));
        }
        Ok(Start::Open(Journal::open(claim, files, ledger, inputs, self.resume)?.into()))
    }
}

/// For a plain run: refuses an output that a long run has not finished with. Gives the
/// ledger that will be out of date once the output is replaced.
pub(in crate::run) fn check_for_plain_run(
    runner: &Runner,
    output: &Path,
) -> Result<Option<PathBuf>> {
    let files = Files::of(output);
    Claim::take_if_there(&files.partial, &files.output, &runner.cancel)?;
    let stored = Ledger::load(&files.ledger)?;
    refuse_unfinished(&files, stored.as_ref())?;
    Ok(stored.map(|_| files.ledger))
}

fn refuse_unfinished(files: &Files, stored: Option<&Ledger>) -> Result<()> {
    if stored.is_none_or(|ledger| ledger.totals().is_some()) {
        return Ok(());
    }
    let cause = "it is the checkpoint of an unfinished job; run that with `resume`";
    Err(Error::input(files.ledger.display(), format!("{cause}, or {}", start_over(files))))
}

fn refuse_unvouched(files: &Files) -> Result<()> {
    if length(&files.partial) == Some(0) {
        return Ok(());
    }
    let cause = format!("it has no checkpoint {}; remove it to start over", files.ledger.display());
    Err(Error::input(files.partial.display(), cause))
}

fn refuse_another_job(files: &Files, stored: &Ledger, wanted: &Ledger) -> Result<()> {
    let difference = stored.job.difference(&wanted.job).or_else(|| {
        if stored.shard != wanted.shard {
            return Some(format!("it is of part {}, not {}", stored.shard, wanted.shard));
        }
        (stored.output.compression != wanted.output.compression)
            .then(|| "its output has another compression".to_owned())
    });
    let Some(difference) = difference else { return Ok(()) };
    let cause = format!(
        "it belongs to another job ({difference}); write to another file, or {}",
        start_over(files)
    );
    Err(Error::input(files.ledger.display(), cause))
}

/// Reads only the tail, or each restart of a listing would take as long as the listing so far.
fn check_partial(runner: &Runner, files: &Files, claim: &Claim, written: &Written) -> Result<()> {
    let vouched = written.all.bytes;
    let found = length(&files.partial).unwrap_or(0);
    let cause = if found < vouched && claim.disposable {
        format!("it is missing, but its checkpoint vouches for {vouched} bytes")
    } else if found < vouched {
        format!("it is shorter than its checkpoint vouches for ({found} of {vouched} bytes)")
    } else if !agrees(runner, &claim.file, &files.partial, written.before_tail, written.all)? {
        "it was altered after its checkpoint".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::input(
        files.partial.display(),
        format!("{cause}; put it back, or {}", start_over(files)),
    ))
}

fn is_in_place(runner: &Runner, files: &Files, written: &Written) -> Result<bool> {
    let path = &files.output;
    match File::open(path) {
        Ok(file) => is_whole(runner, &file, path, files, written),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(false),
        Err(cause) => Err(Error::read(path.display(), cause)),
    }
}

/// Reads only the tail, unless the file was written to after its ledger.
fn is_whole(
    runner: &Runner,
    file: &File,
    path: &Path,
    files: &Files,
    written: &Written,
) -> Result<bool> {
    let time = |path| fs::metadata(path).and_then(|about| about.modified()).ok();
    let untouched = time(path).is_some_and(|written| Some(written) <= time(&files.ledger));
    let trusted = if untouched { written.before_tail } else { Checksum::default() };
    Ok(length(path) == Some(written.all.bytes) && agrees(runner, file, path, trusted, written.all)?)
}

fn agrees(
    runner: &Runner,
    file: &File,
    path: &Path,
    trusted: Checksum,
    all: Checksum,
) -> Result<bool> {
    runner.progress.begin("bytes checked", Some((all.bytes - trusted.bytes).into()));
    Ok(trusted.read_on_in(runner, file, path, all.bytes)? == all)
}

fn length(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|about| about.len())
}

fn start_over(files: &Files) -> String {
    format!("remove {} and any {} to start over", files.ledger.display(), files.partial.display())
}
