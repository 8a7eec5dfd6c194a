//! How a command ends.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Done = 0,
    Faulty = 1,
    Failed = 2,
    Interrupted = 130,
}
