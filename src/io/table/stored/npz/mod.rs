//! NumPy's `.npz` files: a zip archive with a `.npy` file for each column.

mod read;
mod write;

pub(crate) use read::NpzReader;
pub(crate) use write::Chunk;
pub(super) use write::{NpzWriter, encode};
