//! Runs any job over records, from an input or a slice: batches, shards, faults and output formats.

mod admit;
mod any;
mod copies;
mod job;
pub(super) mod long;
mod page;
mod rows;
mod selection;
mod sieve;
mod slice;
mod spell;
mod spool;
mod stream;
mod takes;

pub(super) use any::{AnyBench, Goal, Judged};
pub(super) use job::{Note, RecordJob, Reply};
pub(super) use page::{Content, Page, Slot};
pub use rows::Table;
pub(super) use rows::{Columns, PageRows, RowWriter, Value};
pub(super) use selection::Selection;
pub(super) use sieve::{RECORDS, Sieve, sieve};
pub(super) use slice::{collect, collect_puzzles, over_puzzles, over_slice, task_size};
pub(super) use spell::{Speller, push_all};
pub(super) use spool::Spool;
pub(super) use stream::{stream, stream_to};
pub(super) use takes::Takes;

/// A slow page is sent in many small parts, and its worker should not wait for its turn.
const PARTS_AHEAD: usize = 256;
