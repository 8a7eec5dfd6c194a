//! What differs between systems, and between file systems.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// As many links as Linux follows before it calls the chain a loop.
const MAX_LINKS: usize = 40;
/// How long a rename waits for a passing reader of the file, such as a virus scanner.
const RENAME_PATIENCE: Duration = Duration::from_secs(3);
const RENAME_RETRY: Duration = Duration::from_millis(20);

/// Has the file's bytes written to its disk, as far as the file system can promise that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    // On macOS that was `F_FULLFSYNC`, which network shares lack though they have `fsync`.
    #[cfg(unix)]
    let synced = synced.or_else(|error| match is_unsupported(&error) {
        true => Ok(rustix::fs::fsync(file)?),
        false => Err(error),
    });
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

#[cfg(unix)]
fn is_unsupported(error: &io::Error) -> bool {
    use rustix::io::Errno;
    let codes = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::INVAL, Errno::NOTTY];
    Errno::from_io_error(error).is_some_and(|code| codes.contains(&code))
}

#[cfg(windows)]
fn is_unsupported(error: &io::Error) -> bool {
    const INVALID_FUNCTION: i32 = 1;
    const NOT_SUPPORTED: i32 = 50;
    matches!(error.raw_os_error(), Some(INVALID_FUNCTION | NOT_SUPPORTED))
}

/// Gives `file` the mode of the `older` one that it is to replace, if there is one.
pub(crate) fn inherit_mode(file: &File, older: &Path) -> io::Result<()> {
    // Opening it keeps us from replacing one that is write-protected.
    let mode = match OpenOptions::new().write(true).open(older) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        older => older?.metadata()?.permissions(),
    };
    // A file system with one mode for all files refuses to set any.
    if file.metadata()?.permissions() == mode { Ok(()) } else { file.set_permissions(mode) }
}

/// Renames a file, over any other of that name.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if may_be_in_use(&error) && started.elapsed() < RENAME_PATIENCE => {
                std::thread::sleep(RENAME_RETRY)
            }
            outcome => return outcome,
        }
    }
}

/// Windows may refuse to move or replace a file that another program has open.
fn may_be_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// The length of an open `file`, if it is a regular one.
pub(super) fn regular_length(file: &File) -> Option<u64> {
    // There a pipe has the metadata of a file, and may pretend to seek.
    #[cfg(windows)]
    winapi_util::file::typ(file).ok().filter(|kind| kind.is_disk())?;
    file.metadata().ok().filter(fs::Metadata::is_file).map(|about| about.len())
}

/// Whether `path` is a name of the open `file`.
#[cfg(unix)]
pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let open = file.metadata()?;
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        named => named.map(|named| (named.dev(), named.ino()) == (open.dev(), open.ino())),
    }
}

#[cfg(windows)]
pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match same_file::Handle::from_path(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        named => Ok(named? == same_file::Handle::from_file(file.try_clone()?)?),
    }
}

/// Reads from `offset`, so that several threads can share one handle.
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
}

/// Writes at `offset`, likewise.
pub(super) fn write_all_at(file: &File, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        #[cfg(unix)]
        let written = std::os::unix::fs::FileExt::write_at(file, bytes, offset);
        #[cfg(windows)]
        let written = std::os::windows::fs::FileExt::seek_write(file, bytes, offset);
        match written {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(length) => (bytes, offset) = (&bytes[length..], offset + length as u64),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// `path`, and each path that its links lead to.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1)
}

/// Where `path` leads, even if nothing is there yet. A loop is reported by whoever opens that.
pub(crate) fn follow_links(path: &Path) -> PathBuf {
    links_from(path).last().unwrap_or_default()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether `path` is something that cannot be replaced: a device, a pipe, or an open stream such as
/// `/dev/stdout`. A file behind a stream is the shell's, perhaps a log that is appended to.
pub(crate) fn is_stream(path: &Path) -> bool {
    // Windows makes every name of a device, such as `NUL`, into this form.
    let is_device = |path: PathBuf| path.to_string_lossy().starts_with(r"\\.\");
    (cfg!(windows) && std::path::absolute(path).is_ok_and(is_device))
        || descriptor(path).is_some()
        || path.metadata().is_ok_and(|about| !about.is_file())
}

/// Opens a path for which [`is_stream`] holds.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    let descriptor = descriptor(path);
    // Opened anew, these would have a position of their own, and a socket cannot be opened at all.
    #[cfg(unix)]
    if let Some(Descriptor { number: number @ (1 | 2), is_ours: true }) = descriptor {
        use std::os::fd::AsFd;
        let (out, err) = (io::stdout(), io::stderr());
        let stream = if number == 1 { out.as_fd() } else { err.as_fd() };
        return stream.try_clone_to_owned().map(File::from);
    }
    OpenOptions::new().write(true).append(descriptor.is_some()).open(path)
}

#[cfg_attr(windows, allow(dead_code))]
struct Descriptor {
    number: u32,
    is_ours: bool,
}

/// The open stream of some process that `path` leads to.
fn descriptor(path: &Path) -> Option<Descriptor> {
    links_from(path).find_map(|path| {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        let folder = folder_of(&path).canonicalize().ok()?;
        let is_ours = Path::new("/dev/fd").canonicalize().is_ok_and(|ours| ours == folder);
        let is_table = is_ours || (folder.starts_with("/proc") && folder.ends_with("fd"));
        is_table.then_some(Descriptor { number, is_ours })
    })
}

/// The room on the disk that holds `file`.
#[cfg(unix)]
pub(crate) fn free_bytes(file: &File) -> Option<u64> {
    let disk = rustix::fs::fstatvfs(file).ok()?;
    // Some virtual file systems report no size at all.
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(windows)]
pub(crate) fn free_bytes(_: &File) -> Option<u64> {
    None
}

/// A file in `folder` that has no name, and so goes with the process however that ends.
#[cfg(target_os = "linux")]
pub(super) fn create_nameless(folder: &Path) -> Option<File> {
    use rustix::fs::{Mode, OFlags, open};
    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    open(folder, flags, Mode::from_raw_mode(0o666)).ok().map(File::from)
}

#[cfg(target_os = "linux")]
pub(super) fn name_nameless(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn create_nameless(_: &Path) -> Option<File> {
    None
}

#[cfg(not(target_os = "linux"))]
pub(super) fn name_nameless(_: &File, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
