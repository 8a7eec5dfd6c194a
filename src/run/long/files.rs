//! The names of a long run's files, and the lock that keeps a second process off them.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::io::{folder_of, follow_links};
use crate::{Cancel, Error, Result};

pub(in crate::run) const LEDGER: &str = "gridmill";
pub(in crate::run) const PARTIAL: &str = "partial";

/// A process that was killed keeps its lock until its last sync returns, so a lock whose file does
/// not grow is waited for this long.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);
const LOCK_RETRY: Duration = Duration::from_millis(10);

/// An output and the two files beside it. If the output is a link, they are beside its target.
#[derive(Clone, Debug)]
pub(crate) struct Files {
    pub output: PathBuf,
    pub ledger: PathBuf,
    pub partial: PathBuf,
}

impl Files {
    pub fn of(output: &Path) -> Self {
        // A loop of links is reported by whoever opens it.
        let output = follow_links(output).unwrap_or_else(|_| output.to_owned());
        let beside = |extension| {
            let mut name = output.clone().into_os_string();
            name.extend([".", extension].map(OsString::from));
            PathBuf::from(name)
        };
        Self { ledger: beside(LEDGER), partial: beside(PARTIAL), output }
    }

    /// Hidden, so that `part*` does not match it. The next save replaces one that a kill left.
    pub(in crate::run) fn ledger_draft(&self) -> PathBuf {
        let mut name = OsString::from(".");
        name.push(self.ledger.file_name().unwrap_or_default());
        self.ledger.with_file_name(name)
    }

    /// Makes renames last through a power cut, on file systems that can.
    pub(in crate::run) fn sync_folder(&self) {
        File::open(folder_of(&self.output)).and_then(|folder| folder.sync_all()).ok();
    }
}

/// The partial file, open and locked. The system frees the lock however the process ends.
pub(in crate::run) struct Claim {
    pub file: File,
    pub files: Files,
    /// Whether dropping this removes the partial file. At first, that is if it was just made.
    pub disposable: bool,
    /// The file system has no locks.
    pub unguarded: bool,
}

impl Claim {
    pub fn take(files: &Files, cancel: &Cancel) -> Result<Self> {
        let failed = |cause| Error::write(files.partial.display(), cause);
        let (started, mut first_length) = (Instant::now(), None);
        loop {
            let (file, made) = open(&files.partial).map_err(failed)?;
            let unguarded = match file.try_lock() {
                Ok(()) => false,
                Err(TryLockError::Error(_)) => true,
                Err(TryLockError::WouldBlock) => {
                    let length = file.metadata().map_err(failed)?.len();
                    if *first_length.get_or_insert(length) < length
                        || started.elapsed() > LOCK_PATIENCE
                    {
                        return Err(Error::refused(format!(
                            "another process is writing {}; wait for it to end, or stop it",
                            files.output.display()
                        )));
                    }
                    cancel.check()?;
                    std::thread::sleep(LOCK_RETRY);
                    continue;
                }
            };
            // The last holder may have renamed or removed it just before letting go.
            if is_at(&file, &files.partial).map_err(failed)? {
                let disposable = made && file.metadata().map_err(failed)?.len() == 0;
                return Ok(Self { file, files: files.clone(), disposable, unguarded });
            }
        }
    }

    /// Gives the partial file the output's name.
    pub fn publish(mut self) -> Result<()> {
        let Files { output, partial, .. } = &self.files;
        fs::rename(partial, output).map_err(|cause| Error::write(output.display(), cause))?;
        self.disposable = false;
        self.files.sync_folder();
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.disposable {
            fs::remove_file(&self.files.partial).ok();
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
        match OpenOptions::new().write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => return opened.map(|file| (file, false)),
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let open = file.metadata()?;
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        named => named.map(|named| (named.dev(), named.ino()) == (open.dev(), open.ino())),
    }
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> io::Result<bool> {
    path.try_exists()
}
