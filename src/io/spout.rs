//! An open file that any thread may write to.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::checksum::{Checksum, RunningSum, STEP_BYTES};
use super::disk::write_all_at;
use super::patient::Patient;
use crate::{Error, Result};

/// The time between two looks at a write that another thread has under way.
const WRITE_POLL: Duration = Duration::from_micros(200);

/// A regular file of our own takes blocks at their offsets, from several threads at once. Anything
/// else takes them in turn, since a reader or another writer may share it.
pub(crate) struct Spout {
    file: File,
    name: String,
    has_offsets: bool,
    /// Where the next bytes go.
    end: AtomicU64,
    /// What is to stand before the next block, and its offset.
    header: Mutex<(Vec<u8>, u64)>,
    /// Of what has been written, if that is kept.
    sum: Option<RunningSum>,
    /// The least offset at which a write has failed.
    failed_at: AtomicU64,
}

impl Spout {
    pub fn in_turn(file: File, name: String) -> Self {
        let (has_offsets, end, header, sum) = Default::default();
        Self { file, name, has_offsets, end, header, sum, failed_at: u64::MAX.into() }
    }

    /// For an empty regular file that no one else writes to.
    pub fn at_offsets(file: File, name: String) -> Self {
        Self { has_offsets: true, ..Self::in_turn(file, name) }
    }

    /// For such a file that has a `start` already. It keeps the [checksum](Self::sum_up_to).
    pub fn summing(file: File, name: String, start: Checksum) -> Self {
        let sum = Some(RunningSum::new(start, u64::MAX));
        Self { end: start.bytes.into(), sum, ..Self::at_offsets(file, name) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// If so, no one sees the file before the run has ended.
    pub fn has_offsets(&self) -> bool {
        self.has_offsets
    }

    /// Has `header` written with the next block, even an empty one.
    pub fn hold_header(&self, header: Vec<u8>) {
        let offset = self.reserve(header.len());
        *self.header.lock().unwrap_or_else(PoisonError::into_inner) = (header, offset);
    }

    /// The offset after all that is written or reserved.
    pub fn end(&self) -> u64 {
        self.end.load(Ordering::Relaxed)
    }

    /// The offset of the next `length` bytes.
    pub fn reserve(&self, length: usize) -> u64 {
        self.end.fetch_add(length as u64, Ordering::Relaxed)
    }

    /// Writes bytes for which [`reserve`](Self::reserve) gave `offset`.
    pub fn put(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.put_after_header(bytes, offset).map_err(|cause| Error::write(&self.name, cause))
    }

    /// Waits until all before `end` is written, and gives its checksum, unless a write has failed.
    pub fn sum_up_to(&self, end: u64) -> Option<Checksum> {
        loop {
            match self.sum.as_ref()?.up_to(end) {
                sum if sum.bytes >= end => return Some(sum),
                _ if self.failed_at.load(Ordering::Relaxed) < end => return None,
                _ => std::thread::sleep(WRITE_POLL),
            }
        }
    }

    fn put_after_header(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let (header, header_offset) =
            std::mem::take(&mut *self.header.lock().unwrap_or_else(PoisonError::into_inner));
        let written = self.put_at(&header, header_offset).and_then(|()| self.put_at(bytes, offset));
        written.inspect_err(|_| _ = self.failed_at.fetch_min(offset, Ordering::Relaxed))
    }

    fn put_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        match &self.sum {
            None if self.has_offsets => write_all_at(&self.file, bytes, offset),
            None => Patient(&self.file).write_all(bytes),
            Some(sum) => (bytes.chunks(STEP_BYTES).zip((offset..).step_by(STEP_BYTES)))
                .try_for_each(|(step, at)| {
                    write_all_at(&self.file, step, at).map(|()| sum.put(at, step))
                }),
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
