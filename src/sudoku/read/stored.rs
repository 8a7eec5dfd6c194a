//! Parquet and `.npy` files. Their fields are spelled out and then read as those of any table, so
//! the same rule chooses the puzzles' column. A record's line is its row, from 1.

use std::collections::VecDeque;
use std::io::{Cursor, Read, Seek};
use std::sync::Arc;

use bytes::Bytes;
use smallvec::SmallVec;

use super::batch::{About, Batch, Batcher, Content, Layout};
use super::family::LayoutKind;
use super::records::Records;
use super::settings::{Request, Settings};
use super::sizes::{self, Attempt};
use super::table::{Sample, Schema};
use crate::io::source::Origin;
use crate::io::table::npy::{Axes, NpyReader};
use crate::io::table::{ParquetReader, RowSource, Rows, Value, push_csv};
use crate::io::text::printable;
use crate::sudoku::size::Size;
use crate::{Error, Result};

const PARQUET: &[u8] = b"PAR1";
const NPY: &[u8] = b"\x93NUMPY";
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
    let axes = |shape: &[u64], are_strings| axes(shape, are_strings, settings);
    let source = match (origin, origin.regular_file()) {
        (Origin::Bytes(_, bytes), _) if bytes.starts_with(PARQUET) => {
            boxed(ParquetReader::new(Bytes::copy_from_slice(bytes)))
        }
        (Origin::Bytes(_, bytes), _) if bytes.starts_with(NPY) => {
            boxed(NpyReader::new(Cursor::new(bytes.to_vec()), axes))
        }
        (_, Some(mut file)) => {
            let (mut start, unreadable) = (Vec::new(), |cause| Error::read(&name, cause));
            (&file).take(NPY.len() as u64).read_to_end(&mut start).map_err(unreadable)?;
            file.seek_relative(-(start.len() as i64)).map_err(unreadable)?;
            match &start[..] {
                NPY => boxed(NpyReader::new(file, axes)),
                // A page header follows, or the footer of an empty file; never a letter or a space.
                [_, _, _, _, 0x15, _] if start.starts_with(PARQUET) => {
                    boxed(ParquetReader::new(file))
                }
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    let size = origin.check()?.unwrap_or(0);
    let file =
        source.and_then(|source| StoredFile::new(source, size, name.clone(), settings, request));
    file.map(Some).map_err(|cause| Error::input(&name, printable(&cause)))
}

fn boxed(source: Result<impl RowSource + 'static, String>) -> Result<Box<dyn RowSource>, String> {
    Ok(Box::new(source?))
}

/// What the axes of an array of puzzles are. A square is one grid, unless `size` says otherwise.
fn axes(shape: &[u64], are_strings: bool, settings: &Settings) -> Result<Axes, String> {
    let is_grid = |cells: u64| {
        let size = usize::try_from(cells).ok().and_then(Size::of_cells);
        size.is_some_and(|size| settings.size.is_none_or(|asked| asked.side() == size.side()))
    };
    let outer = match *shape {
        _ if are_strings => Some(shape),
        [.., rows, columns] if rows == columns && is_grid(rows.saturating_mul(rows)) => {
            Some(&shape[..shape.len() - 2])
        }
        [.., cells] if is_grid(cells) => Some(&shape[..shape.len() - 1]),
        _ => None,
    };
    match outer {
        Some([]) => Ok(Axes { has_rows: false, names: vec![""] }),
        Some([_] | [_, 1]) => Ok(Axes { has_rows: true, names: vec![""] }),
        Some([_, 2]) => Ok(Axes { has_rows: true, names: vec!["", ""] }),
        _ => Err(format!("its array has the shape {shape:?}; save one of [n, 81] or [n, 9, 9]")),
    }
}

pub(super) struct StoredFile {
    source: Box<dyn RowSource>,
    size: u64,
    about: Arc<About>,
    schema: Arc<Schema>,
    /// Rows that were read for the sample.
    held: VecDeque<Rows>,
    line: u64,
}

impl StoredFile {
    fn new(
        mut source: Box<dyn RowSource>,
        size: u64,
        name: Arc<str>,
        settings: &Settings,
        request: Request,
    ) -> Result<Self, String> {
        let (mut held, mut sample) = (VecDeque::new(), Vec::new());
        let schema = loop {
            let (wanted, mut has_ended) = ((sample.len() * 2).max(SAMPLE_ROWS), false);
            while sample.len() < wanted && !has_ended {
                // One row to a batch keeps all workers busy on a few large puzzles.
                let rows = source.next(1)?;
                has_ended = rows.len == 0;
                sample.extend(
                    (!has_ended).then(|| Fields::default().of(&rows, 0).map(Vec::from).collect()),
                );
                held.extend((!has_ended).then_some(rows));
            }
            let Some(first) = held.front() else { return Err("it has no rows".into()) };
            let names = Vec::from_iter(first.columns.iter().map(|column| column.name().as_bytes()));
            match learn(&names, &sample, settings)? {
                Some(schema) => break schema,
                None if has_ended || wanted >= MAX_SAMPLE_ROWS => return Err(NO_PUZZLES.into()),
                None => {}
            }
        };
        let names = schema.columns.names.iter().map(|name| Value::Text(name.as_bytes()));
        let kind = match schema.columns.names.iter().all(String::is_empty) {
            true => LayoutKind::Other,
            false => {
                LayoutKind::Table { header: Some(csv_row(names, Vec::new())), separator: b',' }
            }
        };
        let (layout, notation) = (Layout { kind, line_end: "\n" }, schema.notation.clone());
        let about =
            About { name, layout, columns: Some(schema.columns.clone()), notation, request };
        Ok(Self { source, size, about: about.into(), schema: schema.into(), held, line: 1 })
    }
}

const NO_PUZZLES: &str =
    "no column holds puzzles, as strings, as lists, or with a column for each cell";

/// How to read rows like these, if they hold puzzles.
fn learn(
    names: &[&[u8]],
    sample: &[Vec<Vec<u8>>],
    settings: &Settings,
) -> Result<Option<Schema>, String> {
    let rows: Vec<Vec<_>> =
        sample.iter().map(|row| row.iter().map(Vec::as_slice).collect()).collect();
    let text = sample.concat().join(&b'\n');
    let best = sizes::choose(&text, settings, |notation, _| {
        let sample = Sample { names, rows: &rows, width: names.len(), notation };
        Ok(sample.schema(settings)?.map(|schema| {
            let mut records = Records::new(notation, Request::default());
            rows.iter().zip(1..).for_each(|(row, line)| schema.add(row, &[], line, &mut records));
            (schema, records)
        }))
    })?;
    Ok(best.map(|Attempt { reading, .. }| reading))
}

fn csv_row<'a>(values: impl Iterator<Item = Value<'a>>, mut row: Vec<u8>) -> Vec<u8> {
    row.clear();
    for (nth, value) in values.enumerate() {
        row.extend((nth > 0).then_some(b','));
        push_csv(value, &mut row);
    }
    row
}

impl Batcher for StoredFile {
    fn next(&mut self, records: usize) -> Result<Option<Batch>> {
        let most = self.about.notation.batch_records(records);
        let rows = self.held.pop_front().map_or_else(|| self.source.next(most), Ok);
        let rows = rows.map_err(|cause| Error::input(&self.about.name, printable(&cause)))?;
        let (count, line) = (rows.len, self.line);
        self.line += count as u64;
        let spells_rows = self.about.request.fields && self.about.layout.kind != LayoutKind::Other;
        let content = Arc::new(StoredRows { rows, line, schema: self.schema.clone(), spells_rows });
        let end = self.size as f64 * self.source.fraction();
        Ok((count > 0).then(|| Batch::new(self.about.clone(), content, count, end)))
    }
}

struct StoredRows {
    rows: Rows,
    line: u64,
    schema: Arc<Schema>,
    /// Whether each record gets its row in CSV as its text.
    spells_rows: bool,
}

impl Content for StoredRows {
    fn parse(&self, records: &mut Records) {
        let (mut fields, mut raw) = (Fields::default(), Vec::new());
        for (row, line) in (0..self.rows.len).zip(self.line..) {
            if self.spells_rows {
                raw =
                    csv_row(self.rows.columns.iter().map(|column| Value::Stored(column, row)), raw);
            }
            let fields = SmallVec::<[_; 8]>::from_iter(fields.of(&self.rows, row));
            self.schema.add(&fields, &raw, line, records);
        }
    }

    fn rows(&self) -> Option<&Rows> {
        Some(&self.rows)
    }
}

/// Room for the text of a row.
#[derive(Default)]
struct Fields {
    text: Vec<u8>,
    bounds: Vec<usize>,
}

impl Fields {
    fn of(&mut self, rows: &Rows, row: usize) -> impl Iterator<Item = &[u8]> {
        self.text.clear();
        self.bounds.clear();
        self.bounds.push(0);
        for column in &rows.columns {
            column.push_plain(row, &mut self.text);
            self.bounds.push(self.text.len());
        }
        self.bounds.windows(2).map(|pair| &self.text[pair[0]..pair[1]])
    }
}
