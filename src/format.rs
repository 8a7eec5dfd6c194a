//! The formats in which results are written, and the file names that ask for them.

use std::path::Path;

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
use crate::{Error, Result};

/// How results are written. Each job takes some of these, and refuses the others by name.
///
/// ```
/// use gridmill::Format;
///
/// assert_eq!(Format::of_file("solved.csv.gz"), Some(Format::Csv));
/// assert_eq!(Format::of_file("solved.txt"), None);
/// assert_eq!("parquet".parse::<Format>()?, Format::Parquet);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A line for each result.
    #[default]
    Line,
    /// Rows of cells, for people.
    Grid,
    /// Sentences, for people.
    Text,
    /// The number of records, then `puzzle,solution` with blanks as `0`.
    Golf,
    /// `puzzle:count`, and `:solution` if that is unique.
    Tdoku,
    /// `Grid 01`, then the rows with `0` for a blank.
    Euler,
    /// A puzzle and its three ratings, as in `ED=11.9/11.9/11.3`.
    Forum,
    /// One byte for each cell of a filling if the numbers end at 255 or below; else two,
    /// little-endian.
    Packed,
    /// A picture.
    Svg,
    /// A booklet to print. It needs no other file.
    Html,
    /// Fields with commas between them, under a header.
    Csv,
    /// The same with tabs.
    Tsv,
    /// A JSON value on each line.
    Jsonl,
    /// Apache Parquet, compressed with zstd. It needs the feature `tables`.
    Parquet,
    /// An Arrow IPC file, also known as Feather. It needs the feature `tables`.
    Arrow,
    /// An Arrow IPC stream. It needs the feature `tables`.
    Arrows,
    /// One NumPy array, of the results' main column. It must go to a regular file.
    Npy,
    /// A NumPy array for each column. It needs the feature `tables`.
    Npz,
}

names!(Format, "format");

impl Format {
    /// The formats that hold rows and columns.
    pub const TABLES: &'static [Self] = {
        use Format::*;
        &[Csv, Tsv, Jsonl, Parquet, Arrow, Arrows, Npy, Npz]
    };

    /// The format that a file's ending names, before any `.gz` or `.zst`.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        let bare = [".gz", ".zst"].iter().find_map(|packed| name.strip_suffix(packed));
        match bare.unwrap_or(&name).rsplit_once('.')?.1 {
            "feather" => Some(Self::Arrow),
            "ndjson" => Some(Self::Jsonl),
            ending => (ending.parse().ok()).filter(|&format: &Self| {
                format.is_table() || matches!(format, Self::Svg | Self::Html)
            }),
        }
    }

    /// Like [`of_file`](Self::of_file), if that is a [binary](Self::is_binary) table.
    ///
    /// ```
    /// use gridmill::TableFormat;
    ///
    /// assert_eq!(TableFormat::of_binary_file("train.parquet"), Some(TableFormat::Parquet));
    /// assert_eq!(TableFormat::of_binary_file("train.csv"), None);
    /// ```
    pub fn of_binary_file(path: impl AsRef<Path>) -> Option<Self> {
        Self::of_file(path).filter(|format| format.is_binary())
    }

    /// Whether it is one of the [`TABLES`](Self::TABLES).
    pub fn is_table(self) -> bool {
        Self::TABLES.contains(&self)
    }

    /// Whether it is a table that is not text. Such a table is written whole, and not compressed.
    pub fn is_binary(self) -> bool {
        self.is_table() && self.separator().is_none() && self != Self::Jsonl
    }

    /// What stands between the fields of a row.
    pub(crate) fn separator(self) -> Option<u8> {
        match self {
            Self::Csv => Some(b','),
            Self::Tsv => Some(b'\t'),
            _ => None,
        }
    }

    /// Whether a grid is numbers there, and not a string.
    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::Npy | Self::Npz)
    }

    /// Refuses it, unless it is one of those that a job can write.
    pub(crate) fn check(self, known: &[&[Self]]) -> Result<()> {
        let known = known.concat();
        if known.contains(&self) {
            return Ok(());
        }
        let names = Vec::from_iter(known.iter().map(|format| format.name())).join(", ");
        Err(Error::refused(format!("this job cannot write {self}; give `format` one of {names}")))
    }
}
