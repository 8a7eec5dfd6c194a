//! What to read, and how.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::batches::Batches;
use super::detect::is_puzzle;
use super::settings::{InputFormat, Request, Settings};
use crate::io::checksum::RunningSum;
use crate::io::is_dash;
use crate::io::source::Origin;
use crate::sudoku::rules::Rules;
use crate::sudoku::size::Size;
use crate::sudoku::symbols::Symbols;
use crate::{Cancel, Error, Result};

/// Puzzles to read, from files, a stream or memory.
///
/// Each file's format, size, compression and encoding are found from its content.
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
    /// In a long run, one for each.
    sums: Vec<Arc<RunningSum>>,
    settings: Settings,
}

impl Input {
    /// These files, in order. `-`, or no file at all, is standard input.
    pub fn files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let origin =
            |path: &Path| if is_dash(path) { Origin::Stdin } else { Origin::Path(path.into()) };
        let origins: Vec<_> = paths.into_iter().map(|path| origin(path.as_ref())).collect();
        Self::of(if origins.is_empty() { vec![Origin::Stdin] } else { origins })
    }

    /// As [`files`](Self::files), but an argument that names no file and is a puzzle is read as one.
    pub fn arguments(arguments: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut input = Self::files(arguments);
        for (origin, number) in input.origins.iter_mut().zip(1..) {
            if let Origin::Path(path) = origin
                && let Some(text) = path.to_str().filter(|text| !path.exists() && is_puzzle(text))
            {
                *origin = Origin::Bytes(format!("argument {number}"), Vec::from(text).into());
            }
        }
        input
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
        Self { origins, sums: Vec::new(), settings: Settings::default() }
    }

    /// Sets the format of every file.
    pub fn with_format(mut self, format: InputFormat) -> Self {
        self.settings.format = format;
        self
    }

    /// Says where the puzzles are: a column's name or its number from 1, or a JSON key.
    pub fn with_column(mut self, column: &str) -> Self {
        self.settings.column = Some(column.into());
        self
    }

    /// Says where the answers are, in the same way. One that is missing there is a wrong one.
    pub fn with_solution_column(mut self, column: &str) -> Self {
        self.settings.solution_column = Some(column.into());
        self
    }

    /// Sets the size of every puzzle, and the shape of its boxes.
    pub fn with_size(mut self, size: Size) -> Self {
        self.settings.size = Some(size);
        self
    }

    /// Sets how the values of cells are written.
    pub fn with_symbols(mut self, symbols: Symbols) -> Self {
        self.settings.symbols = Some(symbols);
        self
    }

    /// Sets the rules of every puzzle, to which a record may add its own. Regions imply the size.
    pub fn with_rules(mut self, rules: Rules) -> Self {
        self.settings.rules = rules;
        self
    }

    /// Says that each number in a list or an array is its cell's value plus `offset`, blanks included.
    pub fn with_offset(mut self, offset: i8) -> Self {
        self.settings.offset = offset;
        self
    }

    /// Reads no rule from this key or column, such as `rules` or `variant`. It may be called again.
    pub fn ignoring(mut self, key: &str) -> Self {
        self.settings.ignored.push(key.into());
        self
    }

    /// Says that the records answer the puzzles of another input, so that each is read as a reply.
    pub(crate) fn of_answers(mut self) -> Self {
        self.settings.holds_answers = true;
        self
    }

    /// Has all that is read of each file go through its checksum.
    pub(crate) fn summed(self, sums: Vec<Arc<RunningSum>>) -> Self {
        Self { sums, ..self }
    }

    /// What is added to each number in a list or an array.
    pub fn offset(&self) -> i8 {
        self.settings.offset
    }

    /// The keys from which no rule is read.
    pub(crate) fn ignored(&self) -> &[String] {
        &self.settings.ignored
    }

    /// The format of every file.
    pub fn format(&self) -> InputFormat {
        self.settings.format
    }

    /// Where the puzzles are, if that was set.
    pub fn column(&self) -> Option<&str> {
        self.settings.column.as_deref()
    }

    /// Where the answers are, if that was set.
    pub fn solution_column(&self) -> Option<&str> {
        self.settings.solution_column.as_deref()
    }

    /// The size of every puzzle, if that was set.
    pub fn size(&self) -> Option<Size> {
        self.settings.size
    }

    /// How the values of cells are written, if that was set.
    pub fn symbols(&self) -> Option<Symbols> {
        self.settings.symbols
    }

    /// The rules of every puzzle.
    pub fn rules(&self) -> &Rules {
        &self.settings.rules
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
        let (settings, sums) = (self.settings.clone(), self.sums.clone());
        Ok(Self { settings, sums, ..Self::paths(self.paths_to_reread()?) })
    }

    /// Each of the first files that can be read twice, as an input of its own. Refuses if any file
    /// cannot be opened.
    pub(crate) fn previews(&self) -> Result<Vec<Self>> {
        self.origins.iter().try_for_each(|origin| origin.check().map(drop))?;
        let preview = |origin: &Origin| match origin {
            Origin::Path(path) if path.is_file() && !path.starts_with("/dev") => {
                Some(Self { settings: self.settings.clone(), ..Self::paths([path]) })
            }
            _ => None,
        };
        Ok(self.origins.iter().map_while(preview).collect())
    }

    /// Checks that every file can be read, and then reads them batch by batch.
    pub(crate) fn batches(self, request: Request, cancel: &Cancel) -> Result<Batches> {
        Batches::new(self.origins, self.sums, self.settings, request, cancel)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.origins.iter().map(Origin::name).collect();
        f.debug_struct("Input").field("names", &names).field("settings", &self.settings).finish()
    }
}
