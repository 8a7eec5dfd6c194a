//! Opens input, and turns its bytes into text.
//!
//! ```text
//! Origin ──▶ unpack (gzip, zstd, UTF-16) ──▶ [pump thread, for streams] ──▶ Source (a window of text)
//! ```
//!
//! On Linux, plain text in a pipe on standard input needs neither step, and is read straight into
//! the window.

mod line_ends;
#[cfg(target_os = "linux")]
mod pipe;
mod pump;
mod unpack;
mod window;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::PathBuf;

pub(crate) use window::{Chunk, Source};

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
            Self::Stdin => Ok(redirected_stdin().map(|(_, size)| size)),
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
        match self {
            Self::Stdin => {
                if let Some((file, _)) = redirected_stdin() {
                    return Source::direct(file, cancel);
                }
                #[cfg(target_os = "linux")]
                if let Some(pipe) = pipe::Pipe::stdin() {
                    return Source::piped(pipe, cancel);
                }
                Source::pumped(|| Ok(Box::new(io::stdin())), cancel)
            }
            Self::Path(path) if path.is_file() => Source::direct(File::open(path)?, cancel),
            Self::Path(path) => Source::pumped(|| Ok(Box::new(File::open(path)?)), cancel),
            Self::Reader(_, reader) => Source::pumped(|| Ok(reader), cancel),
            Self::Bytes(_, bytes) => Source::direct(Cursor::new(bytes), cancel),
        }
    }
}

/// Standard input and the bytes left in it, if it is a regular file.
fn redirected_stdin() -> Option<(File, u64)> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    let mut file = File::from(handle.ok()?);
    let size = regular_length(&file)?;
    let left = size.saturating_sub(file.stream_position().ok()?);
    Some((file, left))
}

/// `bytes` as UTF-8 if they are that, and else as Windows-1252, which includes Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}
