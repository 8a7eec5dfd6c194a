//! Runs any job over records, from an input or a slice: batches, shards, faults and output formats.

mod job;
pub(super) mod long;
mod page;
mod selection;
mod slice;
mod stream;
pub(super) mod write;

pub(super) use job::{RecordJob, Reply};
pub(super) use page::{Content, Page, Slot};
pub(super) use selection::Selection;
pub(super) use slice::{collect, over_slice, task_size};
pub(super) use stream::{stream, stream_to};

/// A slow page is sent in many small parts, and its worker should not wait for its turn.
const PARTS_AHEAD: usize = 256;
