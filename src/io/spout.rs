//! An open file that any thread may write to.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::patient::Patient;
use crate::{Error, Result};

/// A regular file of our own takes blocks at their offsets, from several threads at once. Anything
/// else takes them in turn, since a reader or another writer may share it.
pub(crate) struct Spout {
    file: File,
    name: String,
    /// Where the next bytes go, if they go to offsets.
    end: Option<AtomicU64>,
    has_bytes: AtomicBool,
    /// What is to stand before the next block, and its offset.
    header: Mutex<(Vec<u8>, Option<u64>)>,
}

impl Spout {
    pub fn in_turn(file: File, name: String) -> Arc<Self> {
        Arc::new(Self { file, name, end: None, has_bytes: false.into(), header: Mutex::default() })
    }

    /// For an empty regular file that no one else writes to.
    pub fn at_offsets(file: File, name: String) -> Arc<Self> {
        // Elsewhere a write at an offset also moves the file's own position, or is not offered.
        let end = cfg!(unix).then(AtomicU64::default);
        Arc::new(Self { file, name, end, has_bytes: false.into(), header: Mutex::default() })
    }

    /// Has `header` written with the next block, even an empty one.
    pub fn hold_header(&self, header: Vec<u8>) {
        let offset = self.reserve(header.len());
        *self.header.lock().unwrap_or_else(PoisonError::into_inner) = (header, offset);
    }

    pub fn has_bytes(&self) -> bool {
        self.has_bytes.load(Ordering::Relaxed)
    }

    /// The offset of the next `length` bytes, if they go to an offset.
    pub fn reserve(&self, length: usize) -> Option<u64> {
        self.has_bytes.fetch_or(length > 0, Ordering::Relaxed);
        self.end.as_ref().map(|end| end.fetch_add(length as u64, Ordering::Relaxed))
    }

    /// Writes bytes for which [`reserve`](Self::reserve) gave `offset`.
    pub fn put(&self, bytes: &[u8], offset: Option<u64>) -> Result<()> {
        self.put_after_header(bytes, offset).map_err(|cause| Error::write(&self.name, cause))
    }

    fn put_after_header(&self, bytes: &[u8], offset: Option<u64>) -> io::Result<()> {
        let (header, header_offset) =
            std::mem::take(&mut *self.header.lock().unwrap_or_else(PoisonError::into_inner));
        self.put_at(&header, header_offset)?;
        self.put_at(bytes, offset)
    }

    fn put_at(&self, bytes: &[u8], offset: Option<u64>) -> io::Result<()> {
        match offset {
            #[cfg(unix)]
            Some(offset) => std::os::unix::fs::FileExt::write_all_at(&self.file, bytes, offset),
            _ => Patient(&self.file).write_all(bytes),
        }
    }
}

/// The calling thread's way into a spout.
pub(super) struct Tap(pub Arc<Spout>);

impl Write for Tap {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.put_after_header(bytes, self.0.reserve(bytes.len())).map(|()| bytes.len())
    }

    /// Writes a header that nothing has followed.
    fn flush(&mut self) -> io::Result<()> {
        self.write(&[]).map(drop)
    }
}
