//! Waits for a stream that another program has left non-blocking, as Node and ssh may.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

/// How long to wait where the system cannot tell when a stream is ready.
const PAUSE: Duration = Duration::from_millis(1);

/// A reader, or a file to write to, that never fails because it would block.
pub(super) struct Patient<T>(pub T);

impl<R: Read> Read for Patient<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(PAUSE),
                outcome => return outcome,
            }
        }
    }
}

impl Write for Patient<&std::fs::File> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.0.write(bytes) {
                #[cfg(target_os = "linux")]
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    use rustix::event::{PollFd, PollFlags, poll};
                    poll(&mut [PollFd::new(self.0, PollFlags::OUT)], None)?;
                }
                #[cfg(not(target_os = "linux"))]
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(PAUSE),
                outcome => return outcome,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
