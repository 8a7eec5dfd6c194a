//! A file that replaces its target in one step, once it is whole.
//!
//! A hidden file beside the target, whose name follows from the target's, is the lock. Where the
//! system allows it the bytes are in a nameless file, so a kill leaves none of them. Elsewhere they
//! are in the lock itself, which the next run on that target clears.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use super::Claim;
use super::disk::{
    create_nameless, folder_of, follow_links, inherit_mode, name_nameless, rename, sync,
};
use crate::{Cancel, Error, Result};

/// How much of the target's name is in the names made from it. More could pass a name's 255 bytes.
const NAME_CHARS: usize = 48;

pub(crate) struct Draft {
    lock: Claim,
    nameless: Option<File>,
    target: PathBuf,
    name: String,
}

impl Draft {
    /// Waits a little for another process that is writing `output`, and then refuses.
    pub fn begin(output: &Path, cancel: &Cancel) -> Result<Self> {
        let (target, name) = (follow_links(output), output.display().to_string());
        let failed = |cause| Error::write(&name, cause);
        let lock = loop {
            match Claim::take(&lock_path(&target), output, cancel) {
                Ok(lock) if lock.disposable => break lock,
                Ok(stale) => clear(stale).map_err(failed)?,
                Err(Error::Write { cause, .. }) => return Err(failed(cause)),
                Err(error) => return Err(error),
            }
        };
        let nameless = create_nameless(folder_of(&target));
        for file in nameless.iter().chain([&lock.file]) {
            inherit_mode(file, &target).map_err(failed)?;
        }
        Ok(Self { lock, nameless, target, name })
    }

    /// For another kind of run on `target`: refuses while there is a live draft, and clears a dead one.
    pub fn keep_off(target: &Path, cancel: &Cancel) -> Result<()> {
        Claim::take_if_there(&lock_path(target), target, cancel)?.map(clear);
        Ok(())
    }

    pub fn file(&self) -> &File {
        self.nameless.as_ref().unwrap_or(&self.lock.file)
    }

    /// What an abrupt exit would leave.
    pub fn path(&self) -> &Path {
        &self.lock.path
    }

    /// Puts it in its place. If that cannot be done it is kept, and the error says where.
    pub fn publish(mut self) -> Result<()> {
        let name = self.name.clone();
        let failed = |cause| Error::write(&name, cause);
        let synced = sync_whole(self.file()).map_err(failed)?;
        let path = self.named().map_err(failed)?;
        self.lock.disposable = path != self.lock.path;
        let Err(cause) = synced.and_then(|()| rename(&path, &self.target)) else {
            return Ok(());
        };
        Err(failed(kept(cause, &self.rescue(&path).unwrap_or(path))))
    }

    /// A name of the bytes, from which they can be renamed.
    fn named(&self) -> io::Result<PathBuf> {
        if let Some(mut file) = self.nameless.as_ref() {
            let path = linked_path(&self.lock.path);
            if name_nameless(file, &path).is_ok() {
                return Ok(path);
            }
            // There is no `/proc`.
            file.rewind()?;
            io::copy(&mut file, &mut &self.lock.file)?;
            sync(&self.lock.file)?;
        }
        self.lock.confirm().map(|()| self.lock.path.clone())
    }

    /// Moves the file at `path` into sight, where no later run clears it.
    fn rescue(&self, path: &Path) -> Option<PathBuf> {
        let (folder, ending) = (folder_of(&self.target), short_name(&self.target));
        let mut names = (1..).map(|number| folder.join(format!("kept-{number}-{ending}")));
        let free = names.find(|name| fs::symlink_metadata(name).is_err())?;
        rename(path, &free).ok().map(|()| free)
    }
}

/// Syncs a finished output. The outer error says that it is not whole, since some file systems
/// report a full disk only now. After the inner one it may well be, so it is worth keeping.
pub(crate) fn sync_whole(file: &File) -> io::Result<io::Result<()>> {
    use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match sync(file) {
        Err(cause) if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) => {
            Err(cause)
        }
        synced => Ok(synced.map_err(|cause| {
            io::Error::new(cause.kind(), format!("{cause} while syncing, so it may have gaps"))
        })),
    }
}

/// `cause`, with where the output is that could not be put in its place.
pub(crate) fn kept(cause: io::Error, path: &Path) -> io::Error {
    let path = path.display();
    let text = format!("{cause}; the finished output is kept in {path}, so copy it from there");
    io::Error::new(cause.kind(), text)
}

/// Removes what a killed run left.
fn clear(stale: Claim) -> io::Result<()> {
    fs::remove_file(linked_path(&stale.path)).ok();
    fs::remove_file(&stale.path)
}

fn lock_path(target: &Path) -> PathBuf {
    let sum = crc32fast::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
    folder_of(target).join(format!(".gridmill-{}-{sum:08x}", short_name(target)))
}

/// The name that a nameless file has between its link and its rename.
fn linked_path(lock: &Path) -> PathBuf {
    let mut path = lock.as_os_str().to_owned();
    path.push("-whole");
    path.into()
}

/// The end of the file's name, which tells its format.
fn short_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.chars().skip(name.chars().count().saturating_sub(NAME_CHARS)).collect()
}
