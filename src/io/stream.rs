//! Writes text and blocks to a writer, compressed or not.

use std::io::Write;

use super::{Block, Codec, Compressor};
use crate::{Error, Result};

/// Nothing is buffered here, so write whole blocks.
pub(crate) struct Stream<W> {
    writer: W,
    name: String,
    codec: Option<Codec>,
    compressor: Option<Compressor>,
    untouched: bool,
}

impl<W: Write> Stream<W> {
    pub fn new(writer: W, name: String, codec: Option<Codec>) -> Self {
        Self { writer, name, codec, compressor: codec.map(Compressor::new), untouched: true }
    }

    pub fn codec(&self) -> Option<Codec> {
        self.codec
    }

    /// Writes text, and compresses it on this thread if need be.
    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        if text.is_empty() { Ok(()) } else { self.compress_and_put(text) }
    }

    /// Writes a worker's block.
    pub fn write_block(&mut self, block: &Block) -> Result<()> {
        match block.frame() {
            Some(frame) => self.write_stored(frame),
            None => self.write(block.text()),
        }
    }

    /// Writes bytes that are in this stream's compression already.
    pub fn write_stored(&mut self, bytes: &[u8]) -> Result<()> {
        self.untouched = false;
        self.writer.write_all(bytes).map_err(|cause| Error::write(&self.name, cause))
    }

    /// Flushes, and gives the writer back.
    pub fn finish(mut self) -> Result<W> {
        if self.untouched {
            // A file of no bytes is not valid gzip or zstd.
            self.compress_and_put(b"")?;
        }
        self.writer.flush().map_err(|cause| Error::write(&self.name, cause))?;
        Ok(self.writer)
    }

    fn compress_and_put(&mut self, text: &[u8]) -> Result<()> {
        let Some(compressor) = &mut self.compressor else { return self.write_stored(text) };
        let mut frame = Vec::new();
        compressor.frame(text, &mut frame)?;
        self.write_stored(&frame)
    }
}
