//! Blocks of output on their way from a worker to the output.

use std::cell::RefCell;
use std::fmt;

use super::Compressor;
use super::table::Piece;
use crate::Result;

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

/// Some output, and its compressed form if the output compresses.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) text: Buffer,
    frame: Vec<u8>,
    /// Rows of a table that are not text yet. A block that has them has no text.
    piece: RefCell<Option<Piece>>,
}

impl Block {
    /// Its rows, which start as `empty` gives them.
    #[inline]
    pub fn piece_or(&mut self, empty: impl FnOnce() -> Piece) -> &mut Piece {
        self.piece_and_scratch(empty).0
    }

    /// The same, and room in which to spell a value. That must be left empty.
    #[inline]
    pub fn piece_and_scratch(
        &mut self,
        empty: impl FnOnce() -> Piece,
    ) -> (&mut Piece, &mut Buffer) {
        (self.piece.get_mut().get_or_insert_with(empty), &mut self.text)
    }

    pub fn take_piece(&self) -> Option<Piece> {
        self.piece.take()
    }

    pub fn text(&self) -> &[u8] {
        self.text.as_slice()
    }

    /// The text as a whole gzip member or zstd frame, if a worker made one.
    pub fn frame(&self) -> Option<&[u8]> {
        (!self.frame.is_empty()).then_some(&self.frame)
    }

    /// What goes into the output: the frame if there is one, else the text.
    pub fn stored(&self) -> &[u8] {
        self.frame().unwrap_or(self.text())
    }

    pub fn compress(&mut self, compressor: &mut Compressor) -> Result<()> {
        if self.text.len() == 0 {
            return Ok(());
        }
        compressor.frame(self.text.as_slice(), &mut self.frame)
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.frame.clear();
        self.piece.take();
    }
}
