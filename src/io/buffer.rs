//! Bytes that are being written.

use std::fmt;

/// A byte buffer whose spare room can be written as a slice, and is not zeroed between uses.
#[derive(Debug, Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// The next `room` bytes, holding anything. [`advance`](Self::advance) keeps what was written.
    #[inline(always)]
    pub fn spare(&mut self, room: usize) -> &mut [u8] {
        let end = self.len + room;
        if self.bytes.len() < end {
            self.grow(end);
        }
        &mut self.bytes[self.len..end]
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.bytes.resize(size.next_multiple_of(4096), 0);
    }

    #[inline]
    pub fn advance(&mut self, written: usize) {
        self.len += written;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.spare(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl fmt::Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}
