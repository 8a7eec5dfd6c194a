//! What to read, and how.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use strum::{IntoStaticStr, VariantArray};

use super::sniff::Hints;
use super::{Batches, Plan};
use crate::io::is_dash;
use crate::io::source::Origin;
use crate::names::names;
use crate::{Cancel, Error, Result};

/// Puzzles to read, from files, a stream or memory.
///
/// Each file's format, compression and encoding are found from its content.
///
/// ```
/// use gridmill::sudoku::{Input, InputFormat};
///
/// let files = Input::files(["train.csv.gz", "more.txt"]);
/// let table = Input::files(["pairs.csv"]).with_format(InputFormat::Table).with_column("left");
/// let memory = Input::bytes("empty grid", ".".repeat(81).into_bytes());
/// let stream = Input::reader("socket", std::io::empty());
/// ```
pub struct Input {
    origins: Vec<Origin>,
    hints: Hints,
}

impl Input {
    /// These files, in order. `-`, or no file at all, is standard input.
    pub fn files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let origin =
            |path: &Path| if is_dash(path) { Origin::Stdin } else { Origin::Path(path.into()) };
        let origins: Vec<_> = paths.into_iter().map(|path| origin(path.as_ref())).collect();
        Self::of(if origins.is_empty() { vec![Origin::Stdin] } else { origins })
    }

    /// Just these files, in order. It never reads standard input: `-` is a file's name, and no
    /// files are no puzzles.
    pub fn paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::of(paths.into_iter().map(|path| Origin::Path(path.as_ref().into())).collect())
    }

    /// A stream, called `name` in results and errors. It is read on a thread of its own.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self::of(vec![Origin::Reader(name.into(), Box::new(reader))])
    }

    /// The content of a file, called `name` in results and errors.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self::of(vec![Origin::Bytes(name.into(), bytes.into())])
    }

    fn of(origins: Vec<Origin>) -> Self {
        Self { origins, hints: Hints::default() }
    }

    /// Sets the format of every file.
    pub fn with_format(mut self, format: InputFormat) -> Self {
        self.hints.format = format;
        self
    }

    /// Says where the puzzles are: a column's name or its number from 1, or a JSON key.
    pub fn with_column(mut self, column: &str) -> Self {
        self.hints.column = Some(column.into());
        self
    }

    /// The format of every file.
    pub fn format(&self) -> InputFormat {
        self.hints.format
    }

    /// Where the puzzles are, if that was set.
    pub fn column(&self) -> Option<&str> {
        self.hints.column.as_deref()
    }

    /// What results and errors call each file.
    pub fn names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.origins.iter().map(Origin::name)
    }

    /// The files, with `-` for standard input. It refuses input that has no file.
    pub(crate) fn paths_to_reread(&self) -> Result<Vec<PathBuf>> {
        let path = |origin: &Origin| match origin {
            Origin::Path(path) => Ok(path.clone()),
            Origin::Stdin => Ok("-".into()),
            other => Err(Error::refused(format!(
                "{} cannot be resumed or sharded, since it is no file; save it to one and name that",
                other.name()
            ))),
        };
        self.origins.iter().map(path).collect()
    }

    /// The same files, to be read in the same way once more.
    pub(crate) fn reopened(&self) -> Result<Self> {
        Ok(Self { hints: self.hints.clone(), ..Self::paths(self.paths_to_reread()?) })
    }

    /// Each of the first files that can be read twice, as an input of its own. Refuses if any file
    /// cannot be opened.
    pub(crate) fn previews(&self) -> Result<Vec<Self>> {
        self.origins.iter().try_for_each(|origin| origin.check().map(drop))?;
        let preview = |origin: &Origin| match origin {
            Origin::Path(path) if path.is_file() && !path.starts_with("/dev") => {
                Some(Self { hints: self.hints.clone(), ..Self::paths([path]) })
            }
            _ => None,
        };
        Ok(self.origins.iter().map_while(preview).collect())
    }

    /// Checks that every file can be read, and then reads them batch by batch.
    pub(crate) fn batches(self, plan: Plan, cancel: &Cancel) -> Result<Batches> {
        Batches::new(self.origins, self.hints, plan, cancel)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.origins.iter().map(Origin::name).collect();
        f.debug_struct("Input").field("names", &names).field("hints", &self.hints).finish()
    }
}

/// A family of file formats.
///
/// ```
/// use gridmill::sudoku::InputFormat;
///
/// assert_eq!("blocks".parse::<InputFormat>()?, InputFormat::Blocks);
/// assert_eq!(InputFormat::default().to_string(), "auto");
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum InputFormat {
    /// Found from each file's content.
    #[default]
    Auto,
    /// A puzzle on each line.
    Lines,
    /// CSV, TSV and the like, with a puzzle in each row.
    Table,
    /// Nine rows for each puzzle. A row of empty cells is part of a puzzle.
    Blocks,
    /// Nine rows for each puzzle, then a row of empty cells that only separates.
    SeparatedBlocks,
    /// JSON, JSON Lines or Python lists.
    Json,
    /// OpenSudoku XML.
    Xml,
}

names!(InputFormat, "input format");
