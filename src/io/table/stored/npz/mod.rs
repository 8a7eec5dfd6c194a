//! NumPy's `.npz` files: a zip archive with a `.npy` file for each column.

mod read;
mod write;

pub(crate) use read::NpzReader;
pub(crate) use write::ArrayPart;
pub(super) use write::{NpzWriter, encode};
