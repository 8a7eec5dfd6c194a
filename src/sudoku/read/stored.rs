//! Parquet, Arrow and NumPy files. Their fields are spelled out and then read as those of any table, so
//! the same rule chooses the puzzles' column. A record's line is its row, from 1.

mod fields;
mod lists;

use std::collections::VecDeque;
use std::sync::Arc;

use self::fields::Texts;
use self::lists::{Lists, one_hot_shape};
use super::batch::{About, Batch, Batcher, Content, Finished, Layout};
use super::family::LayoutKind;
use super::learnt::Learnt;
use super::notation::Notation;
use super::records::Records;
use super::settings::{self, Request, Settings};
use super::sizes::{self, Attempt};
use super::table::{Sample, Schema};
use crate::io::source::Origin;
use crate::io::table::stored::{
    Axes, ByteRange, IpcReader, NpyReader, NpzReader, ParquetReader, Slicer,
};
use crate::io::table::{Rows, text};
use crate::io::text::printable;
use crate::sudoku::puzzle::Kind;
use crate::sudoku::size::Size;
use crate::{Error, Result};

/// The bytes at the start that tell these formats.
const MAGIC_BYTES: u64 = 8;
/// Rows from which the columns are learnt, as for a table of text.
const SAMPLE_ROWS: usize = 32;
/// Without a puzzle in so many rows, a file has none.
const MAX_SAMPLE_ROWS: usize = 1024;

/// The file's batches, if it is in one of these formats and can be read at any place.
pub(super) fn open(
    origin: &Origin,
    settings: &Settings,
    request: Request,
) -> Result<Option<StoredFile>> {
    let name: Arc<str> = origin.name().into();
    let unreadable = |cause| Error::read(&name, cause);
    let file = match (origin, origin.regular_file()) {
        (Origin::Bytes(_, bytes), _) if Storage::of(bytes).is_some() => {
            ByteRange::of_bytes(bytes.to_vec())
        }
        (_, Some(file)) => ByteRange::of_file(file).map_err(unreadable)?,
        _ => return Ok(None),
    };
    let Some(kind) = Storage::of(&file.start(MAGIC_BYTES).map_err(unreadable)?) else {
        return Ok(None);
    };
    let size = file.len();
    let open = |source| StoredFile::new(source, size, name.clone(), settings, request);
    let file = kind.open(file, settings).and_then(|source| source.map(open).transpose());
    file.map_err(|cause| Error::input(&name, printable(&cause)))
}

#[derive(Clone, Copy)]
enum Storage {
    Parquet,
    ArrowFile,
    ArrowStream,
    Npy,
    Zip,
}

impl Storage {
    fn of(start: &[u8]) -> Option<Self> {
        Some(match start {
            // A page header follows, or the footer of an empty file; never a letter or a space.
            [b'P', b'A', b'R', b'1', 0x15, ..] => Self::Parquet,
            [0xff, 0xff, 0xff, 0xff, ..] => Self::ArrowStream,
            _ if start.starts_with(b"ARROW1\0") => Self::ArrowFile,
            _ if start.starts_with(b"\x93NUMPY") => Self::Npy,
            _ if start.starts_with(b"PK\x03\x04") => Self::Zip,
            _ => return None,
        })
    }

    /// Gives nothing for an archive of other files than arrays.
    fn open(self, file: ByteRange, settings: &Settings) -> Result<Option<Slicer>, String> {
        let axes = |shape: &[u64], are_strings| axes(shape, are_strings, settings);
        let is_asked = |name: &str| {
            settings.column.as_ref().is_some_and(|asked| settings::is_asked(asked, name.as_bytes()))
        };
        Ok(Some(match self {
            Self::Parquet => Slicer::new(ParquetReader::new(file)?),
            Self::ArrowFile => Slicer::new(IpcReader::of_file(file)?),
            Self::ArrowStream => Slicer::new(IpcReader::of_stream(file)?),
            Self::Npy => Slicer::new(NpyReader::new(file, axes)?),
            Self::Zip => return Ok(NpzReader::new(file, axes, is_asked)?.map(Slicer::new)),
        }))
    }
}

/// What the axes of an array of puzzles are. A square is one grid, unless `size` says otherwise.
fn axes(shape: &[u64], are_strings: bool, settings: &Settings) -> Result<Axes, String> {
    let is_grid = |cells: u64| {
        let size = usize::try_from(cells).ok().and_then(Size::of_cells);
        size.is_some_and(|size| settings.size.is_none_or(|asked| asked.side() == size.side()))
    };
    let lengths = Vec::from_iter(shape.iter().map(|&length| length.min(u32::MAX.into()) as usize));
    // The first axis is never a grid's here, since nine grids of 9×9 would pass for a cube.
    let before_flags =
        (1..=2).find(|&outer| lengths.get(outer..).and_then(one_hot_shape).is_some());
    let outer = match *shape {
        _ if are_strings => Some(shape),
        _ if before_flags.is_some() => before_flags.map(|outer| &shape[..outer]),
        [.., rows, columns] if rows == columns && is_grid(rows.saturating_mul(rows)) => {
            Some(&shape[..shape.len() - 2])
        }
        [.., cells] if is_grid(cells) => Some(&shape[..shape.len() - 1]),
        _ => None,
    };
    match outer {
        Some([]) => Ok(Axes { has_rows: false, columns: 1 }),
        Some([_] | [_, 1]) => Ok(Axes { has_rows: true, columns: 1 }),
        Some([_, 2]) => Ok(Axes { has_rows: true, columns: 2 }),
        _ => Err(format!(
            "its array has the shape {shape:?}; save one of [n, 81] or [n, 9, 9], or one-hot as [n, 9, 9, 9]"
        )),
    }
}

pub(super) struct StoredFile {
    source: Slicer,
    size: u64,
    about: Arc<About>,
    /// Unless it has no rows.
    reading: Option<(Arc<Schema>, Lists)>,
    /// Rows that were read for the sample.
    held: VecDeque<Rows>,
    has_begun: bool,
}

impl StoredFile {
    fn new(
        mut source: Slicer,
        size: u64,
        name: Arc<str>,
        settings: &Settings,
        request: Request,
    ) -> Result<Self, String> {
        let (mut held, mut lists) =
            (VecDeque::new(), Lists { offset: settings.offset.into(), has_planes: false });
        let found = loop {
            let wanted = (held.len() * 2).max(SAMPLE_ROWS);
            // One row to a batch keeps all workers busy on a few large puzzles.
            while held.len() < wanted
                && let Some(row) = source.next(1)?
            {
                held.push_back(row);
            }
            let Some(first) = held.front() else { break None };
            let (fields, width) = (first.batch.schema_ref().fields(), first.batch.num_columns());
            let names = Vec::from_iter(fields.iter().map(|field| field.name().as_bytes()));
            lists.learn(held.iter().flat_map(|row| (0..width).map(|at| row.column(at, false))));
            let learn_with = |offset: i8| {
                let lists = Lists { offset: offset.into(), ..lists };
                let texts = |row| {
                    fields_of(row, &lists, &|_| true).iter().map(|it| it.get(0).to_vec()).collect()
                };
                let settings = Settings { offset, ..settings.clone() };
                learn(&names, &Vec::from_iter(held.iter().map(texts)), &settings)
            };
            match learn_with(settings.offset)? {
                None if held.len() < wanted || wanted >= MAX_SAMPLE_ROWS => {
                    let fitting = [1, -1]
                        .into_iter()
                        .find(|&offset| matches!(learn_with(offset), Ok(Some(_))));
                    let advice = fitting.map(|offset| format!("; if each number is its cell's value plus {offset}, give `offset` {offset}"));
                    return Err(NO_PUZZLES.to_owned() + &advice.unwrap_or_default());
                }
                None => {}
                found => break found,
            }
        };
        let (schema, learnt) = found.unzip();
        let columns = schema.as_ref().map(|schema| schema.columns.clone());
        let kind = match columns.as_ref().map(|columns| &columns.names) {
            Some(names) if names.iter().any(|name| !name.is_empty()) => {
                let header = text::header(names.iter().map(String::as_str), b',');
                LayoutKind::Table { header: Some(header), separator: b',' }
            }
            _ => LayoutKind::Other,
        };
        let plain = || Arc::new(Notation::usual(Kind::plain(), &Arc::new(settings.clone())));
        let notation = schema.as_ref().map_or_else(plain, |it| it.notation.clone());
        // Its fields are there with their types, in the rows.
        let (layout, request) =
            (Layout { kind, line_end: "\n" }, Request { fields: false, ..request });
        let about =
            About { name, layout, columns, notation, request, learnt: learnt.unwrap_or_default() }
                .into();
        let reading = schema.map(|schema| (schema.into(), lists));
        Ok(Self { source, size, about, reading, held, has_begun: false })
    }
}

const NO_PUZZLES: &str =
    "no column holds puzzles, as strings, as lists, or with a column for each cell";

/// How to read rows like these, if they hold puzzles.
fn learn(
    names: &[&[u8]],
    sample: &[Vec<Vec<u8>>],
    settings: &Settings,
) -> Result<Option<(Schema, Learnt)>, String> {
    let rows: Vec<Vec<_>> =
        sample.iter().map(|row| row.iter().map(Vec::as_slice).collect()).collect();
    let text = sample.concat().join(&b'\n');
    let best = sizes::choose(&text, settings, |notation, _| {
        let sample = Sample { names, rows: &rows, width: names.len(), notation };
        Ok(sample.schema(settings)?.map(|schema| {
            let mut records = Records::new(notation, Request::trial());
            rows.iter().zip(1..).for_each(|(row, line)| schema.add(row, &[], line, &mut records));
            (schema, records)
        }))
    })?;
    Ok(best.map(|Attempt { reading, records, .. }| (reading, Learnt::of_records(&records))))
}

/// A column that is not read, and whose type holds no grid, is not worth spelling.
fn fields_of(rows: &Rows, lists: &Lists, is_read: &dyn Fn(usize) -> bool) -> Vec<Texts> {
    let texts = |at: usize| {
        let (column, kind) = (rows.column(at, false), rows.batch.column(at).data_type());
        let holds_no_grid = kind.is_temporal() || kind.is_floating();
        if holds_no_grid && !is_read(at) { Texts::empty() } else { Texts::of(&column, lists) }
    };
    (0..rows.batch.num_columns()).map(texts).collect()
}

impl Batcher for StoredFile {
    /// A shard without rows has no record, readable or not.
    fn starts_readable(&self) -> bool {
        self.reading.is_none()
    }

    fn next(&mut self, records: usize) -> Result<Option<Batch>> {
        let (about, has_begun) = (self.about.clone(), std::mem::replace(&mut self.has_begun, true));
        let Some((schema, lists)) = self.reading.clone() else {
            let nothing = Arc::new(Finished(Arc::default(), 0..0));
            return Ok((!has_begun).then(|| Batch::new(about, nothing, 0, self.size as f64)));
        };
        let most = about.batch_records(records);
        let rows =
            self.held.pop_front().map_or_else(|| self.source.next(most), |row| Ok(Some(row)));
        let rows = rows.map_err(|cause| Error::input(&about.name, printable(&cause)))?;
        let end = self.size as f64 * self.source.fraction();
        Ok(rows.map(|rows| {
            let count = rows.batch.num_rows();
            Batch::new(about, Arc::new(StoredRows { rows, schema, lists }), count, end)
        }))
    }
}

struct StoredRows {
    rows: Rows,
    schema: Arc<Schema>,
    lists: Lists,
}

impl Content for StoredRows {
    fn parse(&self, records: &mut Records) {
        let columns = fields_of(&self.rows, &self.lists, &|at| self.schema.reads(at));
        let mut fields = Vec::new();
        for (row, line) in (0..self.rows.batch.num_rows()).zip(self.rows.first..) {
            fields.clear();
            fields.extend(columns.iter().map(|column| column.get(row)));
            self.schema.add(&fields, &[], line, records);
        }
    }

    fn rows(&self) -> Option<&Rows> {
        Some(&self.rows)
    }
}
