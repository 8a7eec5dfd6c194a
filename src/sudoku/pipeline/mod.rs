//! Runs any job over records, from an input or a slice: batches, shards, faults and output formats.

mod any;
mod job;
pub(super) mod long;
mod page;
mod selection;
mod slice;
mod spell;
mod spool;
mod stream;
pub(super) mod write;

pub(super) use any::{AnyBench, Goal, Judged};
pub(super) use job::{Note, RecordJob, Reply};
pub(super) use page::{Content, Page, Slot, Takes};
pub(super) use selection::Selection;
pub(super) use slice::{collect, collect_puzzles, over_puzzles, over_slice, task_size};
pub(super) use spell::Speller;
pub(super) use spool::Spool;
pub(super) use stream::{stream, stream_to};

/// A slow page is sent in many small parts, and its worker should not wait for its turn.
const PARTS_AHEAD: usize = 256;
