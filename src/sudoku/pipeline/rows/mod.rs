//! A job's results as typed rows, in any format.
//!
//! A job declares its [`Columns`], and opens a [`RowWriter`] on its output. On a worker it puts a
//! [`Value`] for each column into the [`PageRows`] of each page. That gives it lines, every table,
//! and the input's other columns. It hands its blocks to the output as any job does.

mod kept;
mod page;
mod table;

pub(crate) use page::{PageRows, Value};
pub use table::Table;

use super::page::Page;
use crate::io::table::Column;
use crate::io::table::ColumnKind::{Integer, Text};
use crate::run::long::Work;
use crate::run::table::{Plan, Sheet};
use crate::sudoku::Size;
use crate::sudoku::puzzle::Kind;
use crate::sudoku::read::{Input, Request};
use crate::{Error, Format, Output, Result};

/// Which record a row is of.
const PLACE: [Column; 3] =
    [Column::new("file", Text), Column::new("line", Integer), Column::new("name", Text)];

/// Why a row could not be written in full. It is its record's fault.
type Shortfall = Option<String>;

/// What a job writes.
pub(crate) struct Columns {
    /// Its formats beside the tables. It spells all of them itself, but for [`Format::Line`].
    pub formats: &'static [Format],
    /// Whether its rows are of records. They then start with `file`, `line` and `name`.
    pub of_records: bool,
    /// The others. The input's column of puzzles is not kept beside these.
    pub own: &'static [Column<'static>],
    /// The one that a line or `.npy` holds. In the array, a second one may go beside it.
    pub main: &'static [&'static str],
    /// Whether its `solution` stands for the one that the input gives, which is then not kept.
    pub has_given_solution: bool,
}

impl Columns {
    /// A row for each record, and a line with its `main` column.
    pub const fn new(own: &'static [Column<'static>], main: &'static [&'static str]) -> Self {
        Self { formats: &[Format::Line], of_records: true, own, main, has_given_solution: false }
    }
}

/// Writes the rows of one run. The workers share it.
pub(crate) struct RowWriter {
    columns: &'static Columns,
    table: Table,
    /// Unless the format is no table.
    sheet: Option<Sheet>,
    /// Whether the rows start with their [`PLACE`].
    has_place: bool,
    /// For each of the job's own columns, its place in the table or on the line, if it has one.
    places: Vec<Option<usize>>,
    /// Which of them a line holds.
    main: usize,
    /// Whether a table's rows have just the input's columns.
    is_copy: bool,
}

impl RowWriter {
    /// Refuses a `table` that the job or the `output` cannot take.
    pub fn open(
        columns: &'static Columns,
        table: Table,
        input: Option<&Input>,
        output: &mut Output,
    ) -> Result<Self> {
        Self::begin(columns, table, input, table.keeps_columns(), output)
    }

    /// Like [`open`](Self::open), for a job that [repeats](PageRows::put_again) its rows.
    pub fn open_for_copies(
        columns: &'static Columns,
        table: Table,
        input: &Input,
        output: &mut Output,
    ) -> Result<Self> {
        Self::begin(columns, table, Some(input), true, output)
    }

    /// For a job that writes some records again, with all their columns.
    pub(super) fn open_for_records(
        columns: &'static Columns,
        table: Table,
        input: &Input,
        output: &mut Output,
    ) -> Result<Self> {
        let table = table.with_kept_columns(table.format() != Format::Npy);
        Ok(Self { is_copy: true, ..Self::open_for_copies(columns, table, input, output)? })
    }

    fn begin(
        columns: &'static Columns,
        table: Table,
        input: Option<&Input>,
        gathers: bool,
        output: &mut Output,
    ) -> Result<Self> {
        let format = table.format();
        format.check(&[columns.formats, Format::TABLES])?;
        refuse_options(table, columns)?;
        let has_all = format.is_table() && format != Format::Npy;
        let has_place = has_all && columns.of_records;
        let (mut all, mut places) =
            (PLACE[..if has_place { PLACE.len() } else { 0 }].to_vec(), Vec::new());
        for column in columns.own {
            let main = if format == Format::Npy { columns.main } else { &columns.main[..1] };
            let is_there = has_all || main.contains(&column.name);
            places.push(is_there.then_some(all.len()));
            all.extend(is_there.then_some(column));
        }
        let plan = Plan {
            numbering: table.numbering,
            cells: input.and_then(Input::size).unwrap_or(Size::NINE).cells(),
            gathers,
            has_several_files: input.is_some_and(|input| input.names().count() > 1),
            ..Plan::new(format, &all, columns.main)
        };
        let sheet = format.is_table().then(|| Sheet::begin(plan, output)).transpose()?;
        let main = columns.own.iter().position(|it| it.name == columns.main[0]).unwrap_or(0);
        Ok(Self { columns, table, sheet, has_place, places, main, is_copy: false })
    }

    pub fn format(&self) -> Format {
        self.table.format()
    }

    /// What the job needs of its records, and what these rows do.
    pub fn request(&self, own: Request) -> Request {
        let fields = own.fields || self.table.keeps_columns();
        Request { details: own.details || self.has_place, fields, ..own }
    }

    /// Adds to a long run's `work` what its output depends on.
    pub fn describe(&self, work: Work, input: &Input) -> Work {
        let names = serde_json::json!(input.names().collect::<Vec<_>>());
        work.with("--format", self.format())
            .with_some("the file names", self.has_place.then_some(names))
    }

    /// For the rows of a page's records. It refuses a file whose columns cannot be kept.
    pub fn rows<'a>(&'a self, page: &Page<'a>) -> Result<PageRows<'a>> {
        PageRows::of_page(self, page)
    }

    /// For rows with grids of this kind, without their records.
    pub fn rows_of<'a>(&'a self, kind: &'a Kind) -> PageRows<'a> {
        PageRows::of_kind(self, kind)
    }
}

fn refuse_options(table: Table, columns: &Columns) -> Result<()> {
    let (format, numbering) = (table.format(), table.numbering);
    let has_no_room = !format.is_table() || format == Format::Npy;
    Err(Error::refused(if table.keeps_columns() && !columns.of_records {
        "these rows are of no records; drop `keep_columns`".to_owned()
    } else if table.keeps_columns() && has_no_room {
        format!("{format} has no room for `keep_columns`; write Parquet or CSV")
    } else if numbering.one_hot && !format.is_array() {
        "`one_hot` is for arrays; write .npy or .npz".to_owned()
    } else {
        return Ok(());
    }))
}
