//! The CRC-32 of gzip. It can be taken up from its value alone, and worked out in pieces.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::disk::read_at;
use crate::{Cancel, Error, Result};

/// One read or write. It is still in the L2 cache when it is summed.
pub(crate) const STEP_BYTES: usize = 256 << 10;

/// The length and checksum of the start of a file, or of all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checksum {
    pub bytes: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Self { bytes: bytes.len() as u64, crc32: crc32fast::hash(bytes) }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let mut hasher = Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }

    /// Adds the bytes of which `next` is the checksum.
    pub fn append(&mut self, next: Self) {
        let mut hasher = Hasher::new_with_initial_len(self.crc32, self.bytes);
        hasher.combine(&Hasher::new_with_initial_len(next.crc32, next.bytes));
        *self = Self { bytes: self.bytes + next.bytes, crc32: hasher.finalize() };
    }
}

/// The checksum of a file whose pieces pass through several threads, not quite in order.
pub(crate) struct RunningSum {
    /// Bytes from this offset on are left out.
    end: u64,
    pieces: Mutex<Pieces>,
}

struct Pieces {
    start: Checksum,
    /// Those that are not joined to the start yet, by their offsets.
    later: BTreeMap<u64, Checksum>,
}

impl RunningSum {
    /// Goes on from the `start` of a file, as far as the offset `end`.
    pub fn new(start: Checksum, end: u64) -> Self {
        Self { end, pieces: Mutex::new(Pieces { start, later: BTreeMap::new() }) }
    }

    fn pieces(&self) -> MutexGuard<'_, Pieces> {
        self.pieces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sums the `bytes` at `offset`, which come only once.
    pub fn put(&self, offset: u64, bytes: &[u8]) {
        let room = usize::try_from(self.end.saturating_sub(offset)).unwrap_or(usize::MAX);
        if let bytes @ [_, ..] = &bytes[..bytes.len().min(room)] {
            let piece = Checksum::of(bytes);
            self.pieces().later.insert(offset, piece);
        }
    }

    /// Sums those of the `bytes` at `offset` that an earlier reading has not.
    pub fn put_new(&self, offset: u64, bytes: &[u8]) {
        let known = self.so_far().bytes.saturating_sub(offset).min(bytes.len() as u64);
        self.put(offset + known, &bytes[known as usize..]);
    }

    /// The checksum up to the first gap.
    pub fn so_far(&self) -> Checksum {
        self.up_to(u64::MAX)
    }

    /// The same, but no further than `end`. That is where a piece ends, and never falls.
    pub fn up_to(&self, end: u64) -> Checksum {
        let Pieces { start, later } = &mut *self.pieces();
        while start.bytes < end
            && let Some(next) = later.first_entry().filter(|next| *next.key() <= start.bytes)
        {
            let (offset, piece) = next.remove_entry();
            if offset == start.bytes {
                start.append(piece);
            }
        }
        *start
    }

    /// Reads from the file at `path` whatever has not passed.
    pub fn complete(&self, path: &Path, cancel: &Cancel) -> Result<Checksum> {
        if self.so_far().bytes < self.end {
            let unreadable = |cause| Error::read(path.display(), cause);
            let (file, mut step) = (File::open(path).map_err(unreadable)?, vec![0; STEP_BYTES]);
            while let offset = self.so_far().bytes
                && offset < self.end
                && let length @ 1.. = read_at(&file, &mut step, offset).map_err(unreadable)?
            {
                cancel.check()?;
                self.put(offset, &step[..length]);
            }
        }
        Ok(self.so_far())
    }
}

/// A reader that sums what passes through it.
pub(crate) struct Summed<R> {
    pub inner: R,
    pub sum: Checksum,
}

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&length| self.sum.add(&buffer[..length]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &[u8] = b"123456789";

    #[test]
    fn it_is_the_standard_crc() {
        assert_eq!(Checksum::of(TEXT), Checksum { bytes: 9, crc32: 0xcbf4_3926 });
    }

    #[test]
    fn pieces_count_once_those_before_them_have_come() {
        let sum = RunningSum::new(Checksum::of(&TEXT[..1]), 8);
        sum.put(6, &TEXT[6..]);
        sum.put(4, &TEXT[4..6]);
        assert_eq!(sum.so_far(), Checksum::of(&TEXT[..1]));
        sum.put_new(0, &TEXT[..4]);
        assert_eq!(sum.up_to(6), Checksum::of(&TEXT[..6]));
        assert_eq!(sum.so_far(), Checksum::of(&TEXT[..8]));
    }

    #[test]
    fn what_has_not_passed_is_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, TEXT).unwrap();
        for end in [7, 9, 12] {
            let sum = RunningSum::new(Checksum::of(&TEXT[..2]), end);
            sum.put(4, &TEXT[4..6]);
            let whole = sum.complete(file.path(), &Cancel::default()).unwrap();
            assert_eq!(whole, Checksum::of(&TEXT[..9.min(end as usize)]));
        }
    }
}
