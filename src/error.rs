//! Why a run could not be done or finished.

use std::io;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run could not be done or finished. A faulty record is not an error: it gets a verdict.
///
/// Where a setting would mend it, the text names that in backticks, as in "choose one with `column`".
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The run was stopped through its [`Cancel`](crate::Cancel).
    #[error("interrupted")]
    Cancelled,
    /// The request is malformed, past a limit, or not possible. The text says what to do instead.
    #[error("{0}")]
    Refused(String),
    /// A file could not be opened or read.
    #[error("cannot read {name}: {cause}")]
    #[non_exhaustive]
    Read {
        /// The file, as the user named it.
        name: String,
        /// What the system reported.
        cause: io::Error,
    },
    /// A file does not hold what it should.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The file, as the user named it.
        name: String,
        /// What is wrong, where, and how to mend it.
        cause: String,
    },
    /// The output could not be written.
    #[error("cannot write {name}: {cause}")]
    #[non_exhaustive]
    Write {
        /// The file, as the user named it.
        name: String,
        /// What the system reported.
        cause: io::Error,
    },
    /// A callback failed, with an error of the caller's own.
    #[error(transparent)]
    Callback(Box<dyn std::error::Error + Send + Sync>),
}

/// What an [`Error`] comes to for a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The run was stopped through its [`Cancel`](crate::Cancel).
    Cancelled,
    /// The request is malformed, past a limit, or not possible.
    Refused,
    /// An input file is not there.
    NotFound,
    /// An input could not be read for another reason.
    Read,
    /// An input does not hold what it should.
    BadInput,
    /// The reader of the output has gone, as `| head` does.
    ClosedPipe,
    /// The disk, the quota or the limit on a file's size has no room for the output.
    NoRoom,
    /// The output could not be written for another reason.
    Write,
    /// A callback failed.
    Callback,
}

impl Error {
    /// What a callback returns to fail the run with an error of its own.
    pub fn callback(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Callback(cause.into())
    }

    /// What it comes to for a program.
    pub fn kind(&self) -> ErrorKind {
        use io::ErrorKind::{BrokenPipe, FileTooLarge, NotFound, QuotaExceeded, StorageFull};
        match self {
            Self::Cancelled => ErrorKind::Cancelled,
            Self::Refused(_) => ErrorKind::Refused,
            Self::Read { cause, .. } if cause.kind() == NotFound => ErrorKind::NotFound,
            Self::Read { .. } => ErrorKind::Read,
            Self::Input { .. } => ErrorKind::BadInput,
            Self::Write { cause, .. } => match cause.kind() {
                BrokenPipe => ErrorKind::ClosedPipe,
                StorageFull | QuotaExceeded | FileTooLarge => ErrorKind::NoRoom,
                _ => ErrorKind::Write,
            },
            Self::Callback(_) => ErrorKind::Callback,
        }
    }

    pub(crate) fn refused(why: impl Into<String>) -> Self {
        Self::Refused(why.into())
    }

    pub(crate) fn read(name: impl ToString, cause: io::Error) -> Self {
        Self::Read { name: name.to_string(), cause }
    }

    pub(crate) fn input(name: impl ToString, cause: impl Into<String>) -> Self {
        Self::Input { name: name.to_string(), cause: cause.into() }
    }

    pub(crate) fn write(name: impl ToString, cause: io::Error) -> Self {
        Self::Write { name: name.to_string(), cause }
    }
}
