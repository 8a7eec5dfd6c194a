//! What the paths in arguments stand for.

use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gridmill::Output;
use same_file::Handle;

/// The files that options have been read from.
static READ: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Protects a file that an option's value is read from, as the inputs are, from being written.
pub(super) fn note_read(path: impl Into<PathBuf>) {
    READ.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
}

pub(super) fn files_of_options() -> Vec<PathBuf> {
    READ.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Whether `path` is `-`, which stands for standard input or output.
pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether two paths lead to one regular file, existing or to be made.
pub(super) fn same_file(a: &Path, b: &Path) -> bool {
    match (regular(a), regular(b)) {
        (Some(a), Some(b)) => a == b,
        _ => place(a).is_some_and(|a| Some(a) == place(b)),
    }
}

/// Whether standard input is the regular file at `path`.
pub(super) fn is_stdin(path: &Path) -> bool {
    if_regular(Handle::stdin()).is_some_and(|stdin| Some(stdin) == regular(path))
}

/// Whether standard output goes to the regular file that the input `path` names.
pub(super) fn is_stdout(path: &Path) -> bool {
    let input = || if is_dash(path) { if_regular(Handle::stdin()) } else { regular(path) };
    if_regular(Handle::stdout()).is_some_and(|stdout| Some(stdout) == input())
}

/// Whether writing to `path` makes a file anew, as it does not for a pipe or `/dev/stderr`.
pub(super) fn is_replaced(path: &Path) -> bool {
    !is_dash(path) && Output::replaced_file(path).is_some()
}

/// Opening anything else could wait, or end a pipe's writer.
fn regular(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn if_regular(stream: io::Result<Handle>) -> Option<Handle> {
    let stream = stream.ok()?;
    // There a pipe has the metadata of a file, and two pipes may pass for the same one.
    #[cfg(windows)]
    winapi_util::file::typ(stream.as_file()).ok().filter(|kind| kind.is_disk())?;
    stream.as_file().metadata().ok()?.is_file().then_some(stream)
}

/// The one full name of the file that writing to `path` would make.
fn place(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(Output::replaced_file(path)?).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
