//! Holds output back until what must stand before it is written.

use std::io::{Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::{Error, Output, Result, Runner};

/// So much waits in memory, and more in a temporary file.
const MEMORY_BYTES: usize = 16 << 20;
const NAME: &str = "a temporary file";

pub(crate) struct Spool(SpooledTempFile);

impl Spool {
    pub fn new() -> Self {
        Self(tempfile::spooled_tempfile(MEMORY_BYTES))
    }

    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        self.0.write_all(text).map_err(|cause| Error::write(NAME, cause))
    }

    pub fn copy_to(mut self, runner: &Runner, output: &mut Output) -> Result<()> {
        let (unreadable, mut block) = (|cause| Error::read(NAME, cause), vec![0; 1 << 20]);
        self.0.rewind().map_err(unreadable)?;
        while let length @ 1.. = self.0.read(&mut block).map_err(unreadable)? {
            runner.cancel.check()?;
            output.write(&block[..length])?;
        }
        Ok(())
    }
}
