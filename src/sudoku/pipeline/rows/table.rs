//! What a caller asks of a job's output.

use crate::Format;
use crate::io::table::array::Numbering;

/// A [`Format`], and what else goes into a table of that format. Every job's `write_to` takes one,
/// or just a format.
///
/// Most tables start with the columns `file`, `line`, `name` and `puzzle`. Grids are strings, and
/// what a record lacks is null. In an array a grid is a row of `uint8`, all blank if there is none.
///
/// ```
/// use gridmill::sudoku::{Input, Solver, Table};
/// use gridmill::{Format, Output, Runner};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("solved.parquet");
/// let (runner, table) = (Runner::new(), Table::new(Format::Parquet).with_kept_columns(true));
/// let mut output = Output::file(&runner, &path)?;
/// Solver::new().write_to(&runner, Input::files(["data/train.csv"]), table, &mut output)?;
/// output.finish()?;
/// assert_eq!(Solver::new().stream(&runner, Input::files([path]), drop)?.unique, 8);
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Table {
    format: Format,
    keeps_columns: bool,
    pub(super) numbering: Numbering,
}

impl Table {
    /// A table of the results alone.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Whether the input's other columns follow the results, with their types where the format has
    /// types. One whose name is taken gets `input_` before it.
    pub fn with_kept_columns(self, keeps_columns: bool) -> Self {
        Self { keeps_columns, ..self }
    }

    /// Sets what is added to each cell of a grid in an array, a blank's 0 included.
    pub fn with_offset(self, offset: i8) -> Self {
        Self { numbering: Numbering { offset, ..self.numbering }, ..self }
    }

    /// Whether a grid in an array has a flag for each value of each cell: (9, 9, 9) for (81).
    pub fn with_one_hot(self, one_hot: bool) -> Self {
        Self { numbering: Numbering { one_hot, ..self.numbering }, ..self }
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether the input's other columns follow the results.
    pub fn keeps_columns(&self) -> bool {
        self.keeps_columns
    }
}

impl From<Format> for Table {
    fn from(format: Format) -> Self {
        Self::new(format)
    }
}
