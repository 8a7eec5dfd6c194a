//! Blocks of output on their way from a worker to the output.

use std::cell::RefCell;

use super::table::Piece;
use super::{Buffer, Compressor};
use crate::Result;

/// Some output, and its compressed form if the output compresses.
#[derive(Debug, Default)]
pub(crate) struct Block {
    pub(crate) text: Buffer,
    frame: Vec<u8>,
    /// Rows of a table that are not text yet. A block that has them has no text.
    piece: RefCell<Option<Piece>>,
    /// If it only stands for a block that the workers write: the offset at which that ends.
    pub(crate) written_to: Option<u64>,
}

impl Block {
    /// What the caller gets in place of a block that the workers write, up to the offset `end`.
    pub fn written(end: u64) -> Self {
        Self { written_to: Some(end), ..Self::default() }
    }

    #[inline]
    pub fn has_piece(&self) -> bool {
        self.piece.borrow().is_some()
    }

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
