//! Tables in Parquet, NumPy's `.npy`, CSV and JSON Lines, a batch at a time. They know no puzzle.

mod column;
pub(crate) mod npy;
mod parquet;
mod text;

use std::path::Path;

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
pub(crate) use column::{Column, Field, FieldKind, Value};
pub(crate) use parquet::{Metadata, ParquetReader, ParquetWriter};
pub(crate) use text::{push_csv, push_json};

/// A format for results in rows and columns.
///
/// ```
/// use gridmill::TableFormat;
///
/// assert_eq!(TableFormat::of_binary_file("train.parquet"), Some(TableFormat::Parquet));
/// assert_eq!(TableFormat::of_binary_file("train.csv"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum TableFormat {
    /// Apache Parquet, compressed with zstd.
    Parquet,
    /// One NumPy array, of the results' main column. It must go to a regular file.
    Npy,
    /// CSV under a header.
    Csv,
    /// A JSON object for each row.
    Jsonl,
}

names!(TableFormat, "table format");

impl TableFormat {
    /// The format of a file that ends in `.parquet` or `.npy`.
    pub fn of_binary_file(path: impl AsRef<Path>) -> Option<Self> {
        let ending = path.as_ref().extension()?;
        [Self::Parquet, Self::Npy]
            .into_iter()
            .find(|format| ending.eq_ignore_ascii_case(format.name()))
    }
}

/// Some rows of a stored table.
#[derive(Default)]
pub(crate) struct Rows {
    pub columns: Vec<Column>,
    pub len: usize,
    /// What the file says of its columns beside their types.
    pub metadata: Metadata,
}

/// A binary file of rows. Errors say what is wrong with the file.
pub(crate) trait RowSource: Send {
    /// At most `most` further rows, and at least one unless the file has ended.
    fn next(&mut self, most: usize) -> Result<Rows, String>;

    /// The share of its rows that were read.
    fn fraction(&self) -> f64;
}
