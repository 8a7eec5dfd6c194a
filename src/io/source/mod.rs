//! Opens input, and turns its bytes into text.
//!
//! ```text
//! Origin ──▶ unpack (gzip, zstd, UTF-16) ──▶ [pump thread, for streams] ──▶ Source (a window of text)
//! ```
//!
//! On Linux, plain text in a pipe on standard input needs neither step, and is read straight into
//! the window. Plain text in a regular file can also be read past the window, by any thread.

mod chunk;
mod line_ends;
#[cfg(target_os = "linux")]
mod pipe;
mod plain;
mod pump;
mod unpack;
mod window;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use {chunk::Chunk, plain::PlainFile, window::Source};

use super::checksum::RunningSum;
use super::disk::regular_length;
use crate::{Cancel, Error, Result};

type Reader = Box<dyn Read + Send>;

/// Where input comes from.
pub(crate) enum Origin {
    Stdin,
    Path(PathBuf),
    Reader(String, Reader),
    Bytes(String, Cow<'static, [u8]>),
}

impl Origin {
    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Stdin => "-".into(),
            Self::Path(path) => path.to_string_lossy(),
            Self::Reader(name, _) | Self::Bytes(name, _) => name.into(),
        }
    }

    /// Checks that it can be read, and gives its size unless it is a stream.
    pub fn check(&self) -> Result<Option<u64>> {
        let size = match self {
            Self::Stdin => Ok(redirected_stdin().map(|(_, left)| left.end - left.start)),
            Self::Reader(..) => Ok(None),
            Self::Bytes(_, bytes) => Ok(Some(bytes.len() as u64)),
            Self::Path(path) => fs::metadata(path).and_then(|about| {
                if about.is_dir() {
                    let why = "it is a folder; name the files in it";
                    return Err(io::Error::new(io::ErrorKind::IsADirectory, why));
                }
                // Opening a named pipe would wait for its writer, and closing it would end that.
                about.is_file().then(|| File::open(path).map(|_| about.len())).transpose()
            }),
        };
        size.map_err(|cause| Error::read(self.name(), cause))
    }

    /// A handle on it, if it is a regular file.
    #[cfg(feature = "tables")]
    pub fn regular_file(&self) -> Option<File> {
        match self {
            Self::Stdin => redirected_stdin().map(|(file, _)| file),
            Self::Path(path) if path.is_file() => File::open(path).ok(),
            _ => None,
        }
    }

    pub fn open(self, cancel: &Cancel) -> io::Result<Source> {
        self.open_summing(None, cancel)
    }

    /// If it names a regular file, all that is read of that goes through `sum`.
    pub fn open_summing(self, sum: Option<Arc<RunningSum>>, cancel: &Cancel) -> io::Result<Source> {
        match self {
            Self::Stdin => {
                if let Some((file, left)) = redirected_stdin() {
                    return Source::regular(file, left, None, cancel);
                }
                #[cfg(target_os = "linux")]
                if let Some(pipe) = pipe::Pipe::stdin() {
                    return Source::piped(pipe, cancel);
                }
                Source::pumped(|| Ok(Box::new(io::stdin())), cancel)
            }
            Self::Path(path) if path.is_file() => {
                let file = File::open(path)?;
                let length = file.metadata()?.len();
                Source::regular(file, 0..length, sum, cancel)
            }
            Self::Path(path) => Source::pumped(|| Ok(Box::new(File::open(path)?)), cancel),
            Self::Reader(_, reader) => Source::pumped(|| Ok(reader), cancel),
            Self::Bytes(_, bytes) => Ok(Source::direct(Cursor::new(bytes), None, cancel)?.0),
        }
    }
}

/// Standard input and the offsets that are left in it, if it is a regular file.
fn redirected_stdin() -> Option<(File, Range<u64>)> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    let mut file = File::from(handle.ok()?);
    let size = regular_length(&file)?;
    let start = file.stream_position().ok()?;
    Some((file, start..size.max(start)))
}

/// `bytes` as UTF-8 if they are that, and else as Windows-1252, which includes Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}
