//! Lets code that writes bytes hand them to a function of ours, whose errors stay what they are.

use std::cell::RefCell;
use std::io::{self, Write};

use crate::{Error, Output, Result, Runner};

/// Runs `job` on an output of its own, whose bytes go to `convert` and whose faults to `output`.
pub(crate) fn converted<T>(
    output: &mut Output,
    mut convert: impl FnMut(&[u8], &mut Output) -> Result<()>,
    job: impl FnOnce(&mut Output) -> Result<T>,
) -> Result<T> {
    let output = RefCell::new(output);
    let convert = |bytes: &[u8]| convert(bytes, &mut output.borrow_mut());
    with_writer(convert, |writer| {
        // This runner has no listener, so only `output` names the faults.
        let mut inner = Output::plain(&Runner::new(), writer)
            .with_fault_handler(|fault| output.borrow_mut().report(fault));
        let found = job(&mut inner)?;
        inner.finish().map(|()| found)
    })
}

/// Gives `job` a writer whose bytes go to `take`.
pub(super) fn with_writer<T>(
    take: impl FnMut(&[u8]) -> Result<()>,
    job: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let mut writer = Taking(take, None);
    let outcome = job(&mut writer);
    writer.1.map_or(outcome, Err)
}

/// With the first error. What comes after that is dropped.
struct Taking<F>(F, Option<Error>);

impl<F: FnMut(&[u8]) -> Result<()>> Write for Taking<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_none() {
            self.0(bytes).map_err(|error| {
                self.1 = Some(error);
                io::Error::other("the output failed")
            })?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
