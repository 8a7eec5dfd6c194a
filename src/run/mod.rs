//! The one parallel engine, with progress, outputs, shards and checkpoints. It knows no puzzle.

mod engine;
mod fault;
mod limits;
pub(crate) mod long;
pub(crate) mod memory;
mod merge;
mod notice;
mod output;
mod pace;
mod part;
mod pool;
mod progress;
mod runner;
pub(crate) mod table;

pub use engine::Flow;
pub(crate) use engine::{Job, Outlet, Route};
pub use fault::Fault;
pub use merge::Merge;
pub use notice::Notice;
pub(crate) use output::Outcome;
pub use output::Output;
#[cfg(test)]
pub(crate) use output::Rehearsal;
pub(crate) use pace::Pace;
pub(crate) use part::Part;
pub use part::Shard;
pub(crate) use pool::is_on_a_pool;
pub use progress::{Progress, Status};
pub use runner::Runner;
