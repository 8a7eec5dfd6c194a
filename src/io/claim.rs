//! A file that only one process may hold, on its way to becoming an output.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::disk::is_at;
use crate::{Cancel, Error, Result};

/// A process that was killed keeps its lock until its last sync returns, so a lock is waited for
/// this long.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);
const LOCK_RETRY: Duration = Duration::from_millis(10);
/// A holder whose file grows by more is alive and far from done, so it is not waited for.
const SIGN_OF_LIFE_BYTES: u64 = 4096;

/// A file that is open and locked. The system frees the lock however the process ends.
///
/// Windows and SMB let no other handle read a locked file, so all access goes through `file`.
pub(crate) struct Claim {
    pub file: File,
    pub path: PathBuf,
    /// Whether dropping this removes the file. At first, that is if it was just made.
    pub disposable: bool,
    /// The file system has no locks.
    pub unguarded: bool,
}

impl Claim {
    /// Opens or makes the file at `path`, which stands for `output`.
    pub fn take(path: &Path, output: &Path, cancel: &Cancel) -> Result<Self> {
        let failed = |cause| Error::write(path.display(), cause);
        let length = |file: &File| file.metadata().map(|about| about.len()).map_err(failed);
        let started = Instant::now();
        loop {
            let (file, made) = open(path).map_err(failed)?;
            let first_length = length(&file)?;
            let unguarded = loop {
                match file.try_lock() {
                    Ok(()) => break false,
                    Err(TryLockError::Error(_)) => break true,
                    Err(TryLockError::WouldBlock) => cancel.check()?,
                }
                if length(&file)? > first_length + SIGN_OF_LIFE_BYTES
                    || started.elapsed() > LOCK_PATIENCE
                {
                    return Err(Error::refused(format!(
                        "another process is writing {}; wait for it to end, or stop it",
                        output.display()
                    )));
                }
                std::thread::sleep(LOCK_RETRY);
            };
            // The last holder may have renamed or removed it just before letting go.
            if is_at(&file, path).map_err(failed)? {
                let disposable = made && length(&file)? == 0;
                return Ok(Self { file, path: path.to_owned(), disposable, unguarded });
            }
        }
    }

    /// Like [`take`](Self::take), for a run that only has to know that no one holds the file. It
    /// gets nothing if there is no file that it could open.
    pub fn take_if_there(path: &Path, output: &Path, cancel: &Cancel) -> Result<Option<Self>> {
        match path.is_file().then(|| Self::take(path, output, cancel)) {
            None | Some(Err(Error::Write { .. })) => Ok(None),
            Some(taken) => taken.map(Some),
        }
    }

    /// Fails if the name has passed to another file, as it can where locks do not hold.
    pub fn confirm(&self) -> io::Result<()> {
        let why = || format!("another process has removed or replaced {}", self.path.display());
        if is_at(&self.file, &self.path)? { Ok(()) } else { Err(io::Error::other(why())) }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.disposable && self.confirm().is_ok() {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// The file at `path`, and whether it had to be made.
fn open(path: &Path) -> io::Result<(File, bool)> {
    loop {
        match File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            made => return made.map(|file| (file, true)),
        }
        if fs::symlink_metadata(path).is_ok_and(|about| !about.is_file()) {
            return Err(io::Error::other("it is there and is no regular file; move it away"));
        }
        match OpenOptions::new().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => return opened.map(|file| (file, false)),
        }
    }
}
