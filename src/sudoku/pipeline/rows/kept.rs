//! The input's own columns, on their way into a table of results.

use std::collections::HashSet;

use super::{PLACE, RowWriter, Shortfall};
use crate::io::source::decode;
use crate::io::table::json::{MOST_KEYS, members};
use crate::io::table::{Cells, ColumnKind, Piece, Rows, Value};
use crate::io::text::{json_string, printable};
use crate::sudoku::pipeline::page::{Page, Slot};
use crate::sudoku::read::LayoutKind;
use crate::{Error, Format, Result};

/// The place of the column `name`, which gives way to the input's own of that name.
const NAME: usize = PLACE.len() - 1;

/// What is kept of the records of one page.
pub(super) struct Kept<'a> {
    source: Source<'a>,
    /// Whether these are all the table's columns.
    pub is_whole: bool,
    /// Whether it fills the column `name`.
    pub has_name: bool,
}

enum Source<'a> {
    /// A table's fields: for each, its place among the columns if it is kept. A stored table has `Rows`.
    Fields(Vec<Option<usize>>, Option<&'a Rows>),
    /// The keys of JSON Lines, but for these. So many columns are the job's.
    Keys { dropped: Vec<&'a str>, own: usize },
    /// What else stands on a line, beside so many grids.
    Notes { grids: usize },
}

impl<'a> Kept<'a> {
    /// Adds to the `empty` piece those columns that are known before any record is looked at.
    pub fn of(page: &Page<'a>, writer: &RowWriter, empty: &mut Piece) -> Result<Option<Self>> {
        let Some(batch) = page.batch() else { return Ok(None) };
        let (layout, rows) = (&batch.layout().kind, batch.rows());
        if let Some(name) = rows.and_then(Rows::left_out) {
            let cause = format!(
                "\"{name}\" has no value for each puzzle, so it cannot be kept; save it apart"
            );
            return Err(Error::input(batch.file(), printable(&cause)));
        }
        let names = batch.columns().map_or(&[][..], |columns| &columns.names);
        let is_grid = |at: usize, with_solution: bool| {
            batch.columns().is_some_and(|columns| {
                let solution = columns.solution.as_ref().filter(|_| with_solution);
                columns.puzzle.contains(&at) && !columns.has_prose
                    || solution.is_some_and(|place| place.contains(&at))
            })
        };
        let is_whole = writer.is_copy && names.iter().any(|name| !name.is_empty());
        let is_dropped = |at: usize| !is_whole && is_grid(at, writer.columns.has_given_solution);
        if is_whole {
            empty.columns.clear();
        }
        let mut has_name = false;
        let source = match layout {
            LayoutKind::Lines => {
                Source::Notes { grids: 1 + usize::from(writer.columns.has_given_solution) }
            }
            LayoutKind::JsonLines => {
                has_name = !is_whole;
                empty
                    .columns
                    .iter_mut()
                    .skip(NAME)
                    .take(1)
                    .for_each(|it| it.kind = ColumnKind::Json);
                let dropped = (0..names.len()).filter(|&at| is_dropped(at)).map(|at| &*names[at]);
                Source::Keys { dropped: dropped.collect(), own: empty.columns.len() }
            }
            LayoutKind::Other if rows.is_none() && writer.is_copy => return Ok(None),
            LayoutKind::Other if rows.is_none() => {
                let cause = "it is no table, so it has no columns for `keep_columns`; give CSV, Parquet or JSON Lines";
                return Err(Error::input(batch.file(), cause));
            }
            _ => {
                let has_text = !writer.format().is_binary() || writer.format() == Format::Npz;
                let mut places = Vec::new();
                let mut taken =
                    HashSet::from_iter(empty.columns.iter().map(|it| it.name.to_string()));
                for (at, name) in names.iter().enumerate() {
                    let column = |name: &str| match rows {
                        Some(rows) => {
                            Cells::of_stored(name, rows.column(at, has_text && is_grid(at, true)))
                        }
                        None => Cells::new(name, ColumnKind::Field),
                    };
                    places.push(if is_dropped(at) {
                        None
                    } else if name == "name" && !is_whole && !std::mem::replace(&mut has_name, true)
                    {
                        empty.columns[NAME] = column(name);
                        Some(NAME)
                    } else {
                        empty.columns.push(column(&take_name(name, at, &mut taken)));
                        Some(empty.columns.len() - 1)
                    });
                }
                Source::Fields(places, rows)
            }
        };
        empty.is_open = !matches!(source, Source::Fields(..));
        Ok(Some(Self { source, is_whole, has_name }))
    }

    /// Adds a record's values to the row that `piece` is at.
    pub fn push(&self, page: &Page, slot: Slot, piece: &mut Piece) -> Shortfall {
        let records = page.records()?;
        let raw = || decode(records.raw(slot.index).unwrap_or_default());
        match &self.source {
            Source::Fields(places, Some(rows)) => {
                let index = Value::Integer(rows.index_of(page.line(slot)) as i64);
                places.iter().flatten().for_each(|&at| piece.columns[at].push(index));
                None
            }
            Source::Fields(places, None) => {
                let mut fields = records.fields(slot.index);
                for place in places {
                    let field = fields.next().filter(|field| !field.is_empty()).map(decode);
                    place.inspect(|&at| {
                        piece.columns[at].push_bytes(field.as_deref().map(str::as_bytes))
                    });
                }
                fields.any(|field| !field.trim_ascii().is_empty()).then(|| {
                    "it has more fields than the table has columns, and those cannot be kept; \
                     quote the field that holds the separator"
                        .to_owned()
                })
            }
            Source::Keys { dropped, own } => {
                self.push_keys(&raw(), dropped, *own, page, slot, piece)
            }
            Source::Notes { grids } => {
                let own = piece.columns.iter().take_while(|it| it.kind != ColumnKind::Json).count();
                note(&raw(), page, slot, *grids)
                    .inspect(|note| set("note", &json_string(note), own, piece));
                None
            }
        }
    }

    fn push_keys(
        &self,
        raw: &str,
        dropped: &[&str],
        own: usize,
        page: &Page,
        slot: Slot,
        piece: &mut Piece,
    ) -> Shortfall {
        let (found, mut has_name) = (members(raw), !self.has_name);
        for (key, value) in found.iter().flatten().filter(|(key, _)| !dropped.contains(&&**key)) {
            let is_json = value.starts_with('"')
                || value.contains("NaN")
                || value.contains("Infinity")
                || serde_json::from_str::<serde::de::IgnoredAny>(value).is_ok();
            let quoted = (!is_json).then(|| json_string(value));
            match quoted.as_deref().unwrap_or(value) {
                value if key == "name" && !std::mem::replace(&mut has_name, true) => {
                    piece.columns[NAME].push(Value::Json(value));
                }
                value => set(key, value, own, piece),
            }
        }
        if !has_name {
            piece.columns[NAME]
                .push(Value::Json(&page.name(slot).map_or("null".to_owned(), json_string)));
        }
        let is_bare_grid = !raw.is_empty() && !raw.contains('{') && !self.is_whole;
        (found.is_none() && !is_bare_grid && page.cells(slot).is_some())
            .then(|| "its line is not one JSON object, so its keys cannot be kept".to_owned())
    }
}

/// Gives the present row a `value` in the column of this name, which is none of the first so many.
fn set(key: &str, value: &str, own: usize, piece: &mut Piece) {
    let row = piece.len();
    let at = match piece.columns.iter().position(|column| *column.name == *key) {
        Some(at) if at < own || piece.columns[at].len() > row => {
            return set(&format!("input_{key}"), value, own, piece);
        }
        Some(at) => at,
        // The table is going to be refused.
        None if piece.columns.len() > MOST_KEYS => return,
        None => {
            piece.columns.push(Cells::new(key, ColumnKind::Json));
            piece.columns.len() - 1
        }
    };
    piece.columns[at].skip_to(row);
    piece.columns[at].push(Value::Json(value));
}

/// A name like this one, for the column `at` that place, that no other has `taken`.
fn take_name(name: &str, at: usize, taken: &mut HashSet<String>) -> String {
    let mut name = if name.is_empty() { format!("column_{}", at + 1) } else { name.to_owned() };
    while !taken.insert(name.clone()) {
        name.insert_str(0, "input_");
    }
    name
}

/// A line without its name and up to so many `grids`. If no word of it is a grid, it is all of it,
/// unless that is no more than the cells.
fn note(line: &str, page: &Page, slot: Slot, grids: usize) -> Option<String> {
    let is_gap = |c: char| c.is_whitespace() || ",;|:#".contains(c);
    let (size, name) = (page.kind().size, page.name(slot).unwrap_or_default());
    let length = size.cells() * if page.marks(slot).is_some() { size.side() } else { 1 };
    let grids = grids.min(1 + usize::from(matches!(page.given_solution(slot), Some(Ok(_)))));
    let (mut rest, mut found) = (line.to_owned(), 0);
    for word in line.split(is_gap).filter(|word| word.len() == length).take(grids) {
        (rest, found) = (rest.replacen(word, "", 1), found + 1);
    }
    let signs = |text: &str| text.chars().filter(|&c| c.is_alphanumeric() || c == '.').count();
    if found == 0
        && page.cells(slot).is_some()
        && signs(line) <= length * page.kind().symbols.width() + signs(name)
    {
        return None;
    }
    let rest = rest.trim_matches(is_gap);
    let rest =
        rest.strip_prefix(name).or(rest.strip_suffix(name)).unwrap_or(rest).trim_matches(is_gap);
    (!rest.is_empty()).then(|| rest.to_owned())
}
