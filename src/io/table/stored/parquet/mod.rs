//! Parquet files, through the parquet crate's Arrow reader and writer.

mod levels;
mod limits;
mod pages;
mod read;
mod write;

pub(crate) use pages::Chunk;
pub(crate) use read::ParquetReader;
pub(super) use write::{ParquetWriter, encode, storable};
