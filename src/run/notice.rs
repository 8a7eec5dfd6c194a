//! What a job has to say beside its result.

use std::path::Path;

/// Word from a running job, for the listener of [`Runner::with_listener`](super::Runner::with_listener).
/// Texts name settings as those of an [`Error`](crate::Error) do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// Something that a user should see: one of the first faults, a hopeless request, a risk.
    Warning(&'a str),
    /// Something that a user may like to know.
    Remark(&'a str),
    /// Some record is at fault. This comes before the output that shows it.
    Faulty,
    /// A temporary file was made. It goes with its [`Output`](super::Output), unless the process
    /// ends abruptly.
    Draft(&'a Path),
}
