//! Works out the checksum of a file on all workers.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use crate::io::checksum::{Checksum, STEP_BYTES};
use crate::io::disk::read_at;
use crate::run::{Flow, Job, Outlet};
use crate::{Error, Result, Runner};

/// What a worker reads in a row. Less would make a disk seek; more would delay an interrupt.
const TASK_BYTES: u64 = 8 << 20;

impl Checksum {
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
            self.append(piece);
            runner.progress.advance(piece.bytes.into());
            Ok(if piece.bytes < TASK_BYTES { Flow::Enough } else { Flow::More })
        })?;
        Ok(self)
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

    #[test]
    fn pieces_on_workers_add_up_to_the_whole() {
        let task = TASK_BYTES as usize;
        let bytes: Vec<_> = (0..2 * task + 9).map(|i| (i % 251) as u8).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &bytes).unwrap();
        let runner = Runner::new().with_threads(3).unwrap();
        for (start, end) in [(0, 0), (0, task), (5, task + 6), (9, 2 * task + 9), (0, 5 * task)] {
            let sum =
                Checksum::of(&bytes[..start]).read_on(&runner, file.path(), end as u64).unwrap();
            assert_eq!(sum, Checksum::of(&bytes[..end.min(bytes.len())]), "{start}..{end}");
        }
    }
}
