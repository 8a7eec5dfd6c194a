//! What the paths in arguments stand for.

use std::fs;
use std::path::{self, Path, PathBuf};

/// Whether `path` is `-`, which stands for standard input or output.
pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether two paths lead to one regular file, existing or to be made.
pub(super) fn same_file(a: &Path, b: &Path) -> bool {
    match (fs::metadata(a), fs::metadata(b)) {
        (Ok(found), _) if !found.is_file() => false,
        #[cfg(unix)]
        (Ok(a), Ok(b)) => {
            use std::os::unix::fs::MetadataExt;
            (a.dev(), a.ino()) == (b.dev(), b.ino())
        }
        _ => place(a).is_some_and(|a| Some(a) == place(b)),
    }
}

/// Where `path` leads, even if nothing is there yet.
fn place(path: &Path) -> Option<PathBuf> {
    /// As many as Linux follows before it calls the chain a loop.
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let path = std::iter::successors(path::absolute(path).ok(), follow).take(MAX_LINKS).last()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
