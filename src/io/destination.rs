//! A writer, an open handle, or a file that appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use super::spout::Tap;
use super::{Codec, Spout, Stream};
use crate::{Error, Result};

/// As many links as Linux follows before it calls the chain a loop.
const MAX_LINKS: usize = 40;

/// Dropping it without [`publish`](Self::publish) leaves an older file as it was.
pub(crate) struct Destination<'a> {
    pub stream: Stream<Box<dyn Write + 'a>>,
    /// What the stream writes to, if workers may too.
    spout: Option<Arc<Spout>>,
    draft: Option<Draft>,
}

/// A temporary file beside its target, so that a rename can replace the target in one step.
struct Draft {
    path: TempPath,
    file: File,
    target: PathBuf,
    name: String,
}

impl<'a> Destination<'a> {
    pub fn writer(writer: Box<dyn Write + 'a>, name: &str) -> Self {
        Self { stream: Stream::new(writer, name.to_owned(), None), spout: None, draft: None }
    }

    /// Something that is open already, such as standard output.
    pub fn handle(file: File, name: &str) -> Self {
        Self::shared(Spout::in_turn(file, name.to_owned()), name.to_owned(), None, None)
    }

    /// The file at `path`, compressed if its name says so.
    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let (file, draft) = open(path, &name).map_err(|cause| Error::write(&name, cause))?;
        let spout = if draft.is_some() { Spout::at_offsets } else { Spout::in_turn };
        Ok(Self::shared(spout(file, name.clone()), name, Codec::of(path), draft))
    }

    fn shared(spout: Arc<Spout>, name: String, codec: Option<Codec>, draft: Option<Draft>) -> Self {
        let tap: Box<dyn Write> = Box::new(Tap(Arc::clone(&spout)));
        Self { stream: Stream::new(tap, name, codec), spout: Some(spout), draft }
    }

    /// What workers may write to. If there is such a thing, it takes the `header` over.
    pub fn share(&mut self, header: &mut Option<Vec<u8>>) -> Result<Option<Arc<Spout>>> {
        let Some(spout) = &self.spout else { return Ok(None) };
        if let Some(text) = header.take() {
            let mut stored = Stream::new(Vec::new(), String::new(), self.stream.codec());
            stored.write(&text)?;
            spout.hold_header(stored.finish()?);
        }
        Ok(Some(Arc::clone(spout)))
    }

    /// The free bytes on the disk, if this is a regular file that we opened.
    pub fn room(&self) -> Option<u64> {
        free_bytes(&self.draft.as_ref()?.file)
    }

    /// The temporary file, for whoever must remove it when the process ends abruptly.
    pub fn draft_path(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| &*draft.path)
    }

    /// Finishes the output and puts it in its place.
    pub fn publish(mut self) -> Result<()> {
        if self.spout.is_some_and(|spout| spout.has_bytes()) {
            self.stream.write_stored(&[])?;
        }
        self.stream.finish()?;
        let Some(Draft { path, file, target, name }) = self.draft else { return Ok(()) };
        // Some file systems report a full disk only now.
        file.sync_data()
            .and_then(|()| path.persist(target).map_err(|failed| failed.error))
            .map_err(|cause| Error::write(name, cause))
    }
}

fn open(path: &Path, name: &str) -> io::Result<(File, Option<Draft>)> {
    #[cfg(unix)]
    if let Some(stream) = open_descriptor(path) {
        return Ok((stream?, None));
    }
    let existing = match fs::metadata(path) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    if let Some(metadata) = &existing {
        // Opening a regular file too keeps us from replacing one that is write-protected.
        let file = OpenOptions::new().write(true).open(path)?;
        if !metadata.is_file() {
            return Ok((file, None));
        }
    }
    let target = follow_links(path)?;
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let draft =
        tempfile::Builder::new().prefix(".gridmill-").make_in(folder_of(&target), create)?;
    let (file, path) = draft.into_parts();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    Ok((file.try_clone()?, Some(Draft { path, file, target, name: name.to_owned() })))
}

/// The open stream that `path` names, if it does. A file behind it is the shell's, perhaps a log
/// that is appended to, and must not be replaced.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;
    let is_numbered = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    match path.to_str()? {
        "/dev/stdout" => Some(io::stdout().as_fd().try_clone_to_owned().map(File::from)),
        "/dev/stderr" => Some(io::stderr().as_fd().try_clone_to_owned().map(File::from)),
        _ => is_numbered.then(|| OpenOptions::new().append(true).open(path)),
    }
}

/// Where `path` leads, even if nothing is there yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links form a loop"))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The room on the disk that holds `file`.
#[cfg(unix)]
pub(crate) fn free_bytes(file: &File) -> Option<u64> {
    let disk = rustix::fs::fstatvfs(file).ok()?;
    // Some virtual file systems report no size at all.
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
pub(crate) fn free_bytes(_: &File) -> Option<u64> {
    None
}
