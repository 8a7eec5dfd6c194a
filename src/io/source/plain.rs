//! A regular file whose bytes are its text, so that any thread can read any part of it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::Arc;

use super::chunk::{Chunk, Spares};
use super::line_ends::LineEnds;
use crate::io::checksum::RunningSum;
use crate::io::disk::read_at;

pub(crate) struct PlainFile {
    pub(super) file: Arc<File>,
    /// Where its reading began, and how long it was then.
    pub(super) start: u64,
    pub length: u64,
    pub(super) sum: Option<Arc<RunningSum>>,
    pub(super) spares: Spares,
}

impl PlainFile {
    /// The text at these `offsets`, as a [`Source`](super::Source) would show it, unless the file
    /// ends there or before. Bytes before `new_from` are another reading's to sum.
    pub fn read(&self, offsets: Range<u64>, new_from: u64) -> io::Result<Option<Chunk>> {
        // One more byte tells whether a carriage return at the end stands alone.
        let length = (offsets.end - offsets.start) as usize;
        let (mut buffer, mut filled) = (self.spares.take(length + 1), 0);
        while filled <= length {
            match read_at(&self.file, &mut buffer[filled..=length], offsets.start + filled as u64) {
                Ok(0) => return Ok(None),
                Ok(count) => filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        if let Some(sum) = &self.sum {
            sum.put_new(new_from, &buffer[(new_from - offsets.start) as usize..length]);
        }
        LineEnds::default().mend(&mut buffer[..=length]);
        Ok(Some(self.spares.chunk(buffer, 0..length)))
    }
}
