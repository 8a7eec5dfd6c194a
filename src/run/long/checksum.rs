//! The CRC-32 of gzip. It can be taken up from its value alone, and worked out in pieces.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::io::disk::read_at;
use crate::run::{Flow, Job, Outlet};
use crate::{Error, Result, Runner};

/// What a worker reads in a row. Less would make a disk seek; more would delay an interrupt.
const TASK_BYTES: u64 = 8 << 20;
/// One read or write. It is still in the L2 cache when it is summed.
pub(in crate::run) const STEP_BYTES: usize = 256 << 10;

/// The length and checksum of the start of a file, or of all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::run) struct Checksum {
    pub bytes: u64,
    pub crc32: u32,
}

impl Checksum {
    pub fn add(&mut self, bytes: &[u8]) {
        let mut hasher = Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }

    /// Carries this on through the file at `path` up to `end`, or up to the file's end if that
    /// comes first. The run's progress advances by the bytes read.
    pub fn read_on(self, runner: &Runner, path: &Path, end: u64) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::read(path.display(), cause))?;
        self.read_on_in(runner, &file, path, end)
    }

    /// Like [`read_on`](Self::read_on), for a `file` that is open already.
    pub fn read_on_in(
        mut self,
        runner: &Runner,
        file: &File,
        path: &Path,
        end: u64,
    ) -> Result<Self> {
        let starts = (self.bytes..end).step_by(TASK_BYTES as usize);
        let tasks = starts.map(|start| Ok(start..end.min(start + TASK_BYTES)));
        runner.run(&Summing { file, path }, tasks, None, |_, piece| {
            let mut hasher = self.hasher();
            hasher.combine(&piece.hasher());
            self = Self { bytes: self.bytes + piece.bytes, crc32: hasher.finalize() };
            runner.progress.advance(piece.bytes.into());
            Ok(if piece.bytes < TASK_BYTES { Flow::Enough } else { Flow::More })
        })?;
        Ok(self)
    }

    fn hasher(self) -> Hasher {
        Hasher::new_with_initial_len(self.crc32, self.bytes)
    }
}

/// A reader or writer that sums what passes through it.
pub(in crate::run) struct Summed<T> {
    pub inner: T,
    pub sum: Checksum,
}

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&length| self.sum.add(&buffer[..length]))
    }
}

impl<W: io::Write> io::Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(STEP_BYTES)];
        self.inner.write(bytes).inspect(|&length| self.sum.add(&bytes[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

struct Summing<'a> {
    file: &'a File,
    path: &'a Path,
}

impl Summing<'_> {
    fn sum(&self, range: Range<u64>, buffer: &mut [u8]) -> io::Result<Checksum> {
        let mut sum = Checksum::default();
        loop {
            let offset = range.start + sum.bytes;
            let wanted = buffer.len().min((range.end - offset) as usize);
            match read_at(self.file, &mut buffer[..wanted], offset)? {
                0 => return Ok(sum),
                length => sum.add(&buffer[..length]),
            }
        }
    }
}

impl Job for Summing<'_> {
    type Task = Range<u64>;
    type Note = Checksum;
    type Worker = Vec<u8>;

    fn worker(&self) -> Vec<u8> {
        vec![0; STEP_BYTES]
    }

    fn work(
        &self,
        buffer: &mut Vec<u8>,
        range: Range<u64>,
        outlet: &mut Outlet<'_, Checksum>,
    ) -> Result<()> {
        outlet
            .send(self.sum(range, buffer).map_err(|cause| Error::read(self.path.display(), cause))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(bytes: &[u8]) -> Checksum {
        let mut sum = Checksum::default();
        sum.add(bytes);
        sum
    }

    #[test]
    fn it_is_the_standard_crc() {
        assert_eq!(of(b"123456789"), Checksum { bytes: 9, crc32: 0xcbf4_3926 });
    }

    #[test]
    fn pieces_on_workers_add_up_to_the_whole() {
        let task = TASK_BYTES as usize;
        let bytes: Vec<_> = (0..2 * task + 9).map(|i| (i % 251) as u8).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &bytes).unwrap();
        let runner = Runner::new().with_threads(3).unwrap();
        for (start, end) in [(0, 0), (0, task), (5, task + 6), (9, 2 * task + 9), (0, 5 * task)] {
            let sum = of(&bytes[..start]).read_on(&runner, file.path(), end as u64).unwrap();
            assert_eq!(sum, of(&bytes[..end.min(bytes.len())]), "{start}..{end}");
        }
    }
}
