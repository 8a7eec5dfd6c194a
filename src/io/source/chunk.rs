//! Pieces of text whose memory is used again.

use std::ops::{Deref, Range};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The buffers of the chunks that have been dropped.
#[derive(Clone, Default)]
pub(super) struct Spares(Arc<Mutex<Vec<Vec<u8>>>>);

impl Spares {
    fn all(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One of at least this `length`. It is the latest, which is likely in this thread's cache.
    pub fn take(&self, length: usize) -> Vec<u8> {
        let mut buffer = self.all().pop().unwrap_or_default();
        buffer.resize(length.max(buffer.len()), 0);
        buffer
    }

    pub fn chunk(&self, buffer: Vec<u8>, text: Range<usize>) -> Chunk {
        Chunk { buffer, text, home: self.clone() }
    }
}

/// Text from a [`Source`](super::Source), which gets the memory back.
pub(crate) struct Chunk {
    buffer: Vec<u8>,
    text: Range<usize>,
    home: Spares,
}

impl Chunk {
    /// Keeps only this `part` of its text.
    pub fn narrow(&mut self, part: Range<usize>) {
        self.text = self.text.start + part.start..self.text.start + part.end;
    }
}

impl Deref for Chunk {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.text.clone()]
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        self.home.all().push(std::mem::take(&mut self.buffer));
    }
}
