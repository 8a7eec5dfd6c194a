//! Reads a packed listing back, for a caller that wants numbers.

use std::io::{self, Write};

use crate::prime::Problem;
use crate::prime::format::packed_width;
use crate::{Flow, Result};

/// A writer that takes whole fillings.
pub(in crate::prime) struct Visitor<F> {
    visit: F,
    width: usize,
    numbers: Vec<u32>,
    visited: u128,
    /// Why `visit` wants no more. The listing sees that as a write that fails.
    stopped: Option<Result<()>>,
}

impl<F: FnMut(&[u32]) -> Result<Flow>> Visitor<F> {
    pub fn new(problem: &Problem, visit: F) -> Self {
        let (width, numbers) = (packed_width(problem.max()), vec![0; problem.cells()]);
        Self { visit, width, numbers, visited: 0, stopped: None }
    }

    /// The number of fillings visited, given how the listing ended.
    pub fn conclude(self, listing: Result<u128>) -> Result<u128> {
        self.stopped.map_or(listing, |stopped| stopped.map(|()| self.visited))
    }
}

impl<F: FnMut(&[u32]) -> Result<Flow>> Write for Visitor<F> {
    fn write(&mut self, packed: &[u8]) -> io::Result<usize> {
        for filling in packed.chunks_exact(self.width * self.numbers.len()) {
            for (number, bytes) in self.numbers.iter_mut().zip(filling.chunks_exact(self.width)) {
                *number = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u32::from(byte));
            }
            self.visited += 1;
            match (self.visit)(&self.numbers) {
                Ok(Flow::More) => {}
                stopped => {
                    self.stopped = Some(stopped.map(drop));
                    return Err(io::ErrorKind::Other.into());
                }
            }
        }
        Ok(packed.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
