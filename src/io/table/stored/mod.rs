//! The binary tables: Parquet, Arrow IPC, `.npy` and `.npz`. In memory they are Arrow arrays.
//!
//! Errors are sentences about the file or the column, to which the caller adds the file's name.

mod bytes;
mod categories;
mod encoder;
mod group;
mod guard;
mod ipc;
mod metadata;
mod npy;
mod npz;
mod parquet;
mod rows;
mod sink;
mod spell;

pub(crate) use self::bytes::ByteRange;
pub(crate) use encoder::{Encoded, Encoder};
pub(crate) use group::Group;
pub use guard::note_panic;
pub(crate) use ipc::IpcReader;
pub(crate) use npy::{Axes, NpyReader};
pub(crate) use npz::NpzReader;
pub(crate) use parquet::ParquetReader;
pub(crate) use rows::{Rows, Slicer};
pub(crate) use sink::{Sink, open};

pub(crate) const IS_BUILT: bool = true;
