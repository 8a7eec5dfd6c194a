//! Puts the rows of one page into a block.

use std::borrow::Cow;

use super::kept::Kept;
use super::{PLACE, RowWriter, Shortfall};
use crate::io::table::array::{ArrayColumn, no_room};
use crate::io::table::{self, Cells, ColumnKind, Piece};
use crate::io::{Block, Buffer};
use crate::run::table::{KEY_BYTES, Sheet};
use crate::sudoku::pipeline::job::Reply;
use crate::sudoku::pipeline::page::{Page, Slot};
use crate::sudoku::pipeline::spell::{DIGITS_BYTES, Speller, places_of};
use crate::sudoku::puzzle::Kind;
use crate::sudoku::verdict::VerdictRef;
use crate::{Format, Result};

/// The room for a short value or a 9×9 grid, with its key.
const FIELD_BYTES: usize = KEY_BYTES + DIGITS_BYTES;
/// Room for the usual name of a file.
const SHORT_OPENING: usize = 96;
const _: () = assert!(table::text::SHORT_BYTES <= DIGITS_BYTES);

/// One field of a row. It must be missing, or of its column's kind. Grids are of the page's kind.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    /// Null in a table. A line has this verdict instead.
    Missing(&'a VerdictRef<'a>),
    /// Text of our own that no format needs to escape, such as a verdict.
    Word(&'a str),
    /// Any other text.
    Text(&'a str),
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Json(&'a str),
    /// Cells alone, as those of a solution.
    Grid(&'a [u8]),
    /// Clues, and pencil marks if it has them. It is written with the rules that its record states.
    Puzzle(&'a [u8], Option<&'a [u32]>),
    /// The candidates of each cell, in a column of [`ColumnKind::Marks`].
    Marks(&'a [u32]),
}

impl<'a> Value<'a> {
    /// A record's puzzle, unless it is unreadable.
    #[inline(always)]
    pub fn puzzle(page: &Page<'a>, slot: Slot) -> Self {
        page.cells(slot).map_or(Self::Null, |cells| Self::Puzzle(cells, page.marks(slot)))
    }

    /// The solution that a record gives, if it is whole. A prediction is none: it may be wrong.
    pub fn given_solution(page: &Page<'a>, slot: Slot) -> Self {
        page.solution(slot).and_then(Result::ok).map_or(Self::Null, Self::Grid)
    }

    /// As a table that knows no puzzle has it, unless it is a grid.
    #[inline(always)]
    fn plain(self) -> Option<table::Value<'a>> {
        Some(match self {
            Self::Null | Self::Missing(_) => table::Value::Null,
            Self::Word(word) => table::Value::Word(word),
            Self::Text(text) => table::Value::Text(text),
            Self::Integer(number) => table::Value::Integer(number),
            Self::Real(number) => table::Value::Real(number),
            Self::Boolean(truth) => table::Value::Boolean(truth),
            Self::Json(text) => table::Value::Json(text),
            Self::Grid(_) | Self::Puzzle(..) | Self::Marks(_) => return None,
        })
    }
}

pub(crate) struct PageRows<'a> {
    writer: &'a RowWriter,
    kind: &'a Kind,
    speller: Speller<'a>,
    /// The sheet, if rows go straight into its text.
    text: Option<&'a Sheet>,
    page: Option<Page<'a>>,
    /// In text: what every row starts with, up to its line number.
    opening: Buffer,
    /// The same, padded to a length that is copied without a call.
    short_opening: Option<[u8; SHORT_OPENING]>,
    /// Else, in a table: its columns, and the input's among them.
    empty: Piece,
    kept: Option<Kept<'a>>,
}

impl<'a> PageRows<'a> {
    pub(super) fn of_kind(writer: &'a RowWriter, kind: &'a Kind) -> Self {
        let (text, speller) =
            (writer.sheet.as_ref().filter(|sheet| !sheet.gathers()), Speller::new(kind));
        let speller = match (text, writer.format()) {
            (None, _) => speller,
            (_, Format::Jsonl) => speller.for_json(),
            _ => speller.for_csv(),
        };
        let gathering = writer.sheet.as_ref().filter(|sheet| sheet.gathers());
        let mut empty = gathering.map(|sheet| sheet.empty().clone()).unwrap_or_default();
        empty.cells = kind.size.cells();
        Self {
            writer,
            kind,
            speller,
            text,
            page: None,
            opening: Buffer::default(),
            short_opening: None,
            empty,
            kept: None,
        }
    }

    pub(super) fn of_page(writer: &'a RowWriter, page: &Page<'a>) -> Result<Self> {
        let mut rows = Self { page: Some(page.clone()), ..Self::of_kind(writer, page.kind()) };
        rows.empty.file = page.file();
        if let Some(sheet) = rows.text.filter(|_| writer.has_place) {
            sheet.key(0, &mut rows.opening);
            sheet.value(table::Value::Text(&page.file()), &mut rows.opening);
            sheet.key(1, &mut rows.opening);
            let (opening, mut padded) = (rows.opening.as_slice(), [0; SHORT_OPENING]);
            let copied = padded.get_mut(..opening.len()).map(|it| it.copy_from_slice(opening));
            rows.short_opening = copied.map(|()| padded);
        }
        if writer.table.keeps_columns() {
            rows.kept = Kept::of(page, writer, &mut rows.empty)?;
        }
        Ok(rows)
    }

    /// Writes a record's row, with a value for each of the job's own columns.
    #[inline(always)]
    pub fn put<const N: usize, X: Default>(
        &self,
        slot: Slot,
        values: [Value; N],
        reply: &mut Reply<X>,
    ) {
        self.put_unless_bare(slot, values, None, reply);
    }

    /// Like [`put`](Self::put). With a `caveat`, such as "a bound on a rating", the main value
    /// would mislead without the others. So an array of it alone lacks it, and the record is at fault.
    #[inline(always)]
    pub fn put_unless_bare<const N: usize, X: Default>(
        &self,
        slot: Slot,
        values: [Value; N],
        caveat: Option<&str>,
        reply: &mut Reply<X>,
    ) {
        let opened = self.open(slot, reply.block());
        if let Some(cause) = self.close(values, caveat, reply.block()).or(opened) {
            reply.note.faults.extend(self.page.as_ref().map(|page| page.fault(slot, cause)));
        }
    }

    /// Starts a record's row, for a job that has its values only later. It must [`close`](Self::close) it.
    #[inline(always)]
    pub fn open(&self, slot: Slot, block: &mut Block) -> Shortfall {
        match (self.text, &self.page) {
            (Some(sheet), Some(page)) if self.writer.has_place => {
                let out = &mut block.text;
                let (opening, name) = (self.opening.as_slice(), page.name(slot));
                let room = out.spare(opening.len() + 2 * FIELD_BYTES);
                match self.short_opening {
                    Some(ref padded) => room[..SHORT_OPENING].copy_from_slice(padded),
                    None => room[..opening.len()].copy_from_slice(opening),
                }
                let (line, mut end) =
                    (table::Value::Integer(page.line(slot) as i64), opening.len());
                end += sheet.put_short(line, &mut room[end..]).unwrap_or(0);
                end += sheet.put_key(2, &mut room[end..]);
                if name.is_none() {
                    end += sheet.put_short(table::Value::Null, &mut room[end..]).unwrap_or(0);
                }
                out.advance(end);
                name.inspect(|name| sheet.value(table::Value::Text(name), out));
                None
            }
            (None, Some(page)) => match &self.writer.sheet {
                Some(sheet) if sheet.array_column(block).is_none() => {
                    self.open_piece(page, slot, block)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Ends a row. For a job whose rows are of no records, this is all that it takes.
    #[inline(always)]
    pub fn close<const N: usize>(
        &self,
        values: [Value; N],
        caveat: Option<&str>,
        block: &mut Block,
    ) -> Shortfall {
        match self.text {
            Some(sheet) if self.close_short(sheet, &values, &mut block.text).is_some() => None,
            // Only the copy has to be in memory.
            Some(sheet) => self.close_text(sheet, &{ values }, &mut block.text),
            None => self.close_other(&{ values }, caveat, block),
        }
    }

    /// In text: ends a row with one look for room, if all its values are short or 9×9 grids.
    #[inline(always)]
    fn close_short<const N: usize>(
        &self,
        sheet: &Sheet,
        values: &[Value; N],
        out: &mut Buffer,
    ) -> Option<()> {
        let (room, mut end) = (out.spare(N * FIELD_BYTES + 2), 0);
        // The compiler will not unroll a loop, and only so is each value's kind known beforehand.
        end += self.put_short(sheet, values, 0, room)?;
        end += self.put_short(sheet, values, 1, &mut room[end..])?;
        end += self.put_short(sheet, values, 2, &mut room[end..])?;
        for at in 3..N.max(3) {
            end += self.put_short(sheet, values, at, &mut room[end..])?;
        }
        end += sheet.put_end(&mut room[end..]);
        out.advance(end);
        Some(())
    }

    /// Puts the field that is `at` that place, if there is one, into `room`. Gives its length.
    #[inline(always)]
    fn put_short(
        &self,
        sheet: &Sheet,
        values: &[Value],
        at: usize,
        room: &mut [u8],
    ) -> Option<usize> {
        let Some(&value) = values.get(at) else { return Some(0) };
        let key = sheet.put_key(self.column_of(at), room);
        let length = match value {
            Value::Puzzle(..) if !self.speller.has_no_rules() => None,
            Value::Grid(cells) | Value::Puzzle(cells, None) => {
                self.speller.put_digits(cells, &mut room[key..])
            }
            _ => sheet.put_short(value.plain()?, &mut room[key..]),
        };
        Some(key + length?)
    }

    /// In text: the column of the value that is `at` that place among the job's own.
    #[inline(always)]
    fn column_of(&self, at: usize) -> usize {
        PLACE.len() * usize::from(self.writer.has_place) + at
    }

    fn close_text(&self, sheet: &Sheet, values: &[Value], out: &mut Buffer) -> Shortfall {
        let mut shortfall = None;
        for (at, &value) in values.iter().enumerate() {
            sheet.key(self.column_of(at), out);
            if let Some(plain) = value.plain() {
                sheet.value(plain, out);
            } else if let Err(cause) = self.spell(value, out) {
                sheet.value(table::Value::Null, out);
                shortfall = Some(cause);
            }
        }
        sheet.end_row(out);
        shortfall
    }

    /// Writes the row of `records` that is at this `index` again, with other values of the job's own.
    pub fn put_again(&self, records: &Piece, index: usize, values: &[Value], block: &mut Block) {
        let (piece, scratch) = block.piece_and_scratch(|| records.emptied());
        for (at, (copy, original)) in piece.columns.iter_mut().zip(&records.columns).enumerate() {
            if !self.writer.places.contains(&Some(at)) {
                copy.push_bytes(original.get(index));
            }
        }
        piece.line = records.line(index);
        self.fill(values, piece, scratch);
    }

    fn spell(&self, value: Value, out: &mut Buffer) -> Result<(), String> {
        match value {
            Value::Grid(cells) => self.speller.line(cells, out),
            Value::Marks(marks) => self.speller.marks(marks, out),
            Value::Puzzle(cells, marks) => self.speller.puzzle(cells, marks, out)?,
            Value::Missing(verdict) => out.push(verdict.remark().trim_start().as_bytes()),
            Value::Word(text) | Value::Text(text) | Value::Json(text) => {
                out.push(crate::io::text::printable(text).as_bytes());
            }
            other => table::text::push_value(
                other.plain().unwrap_or(table::Value::Null),
                Some(b' '),
                out,
            ),
        }
        Ok(())
    }

    fn open_piece(&self, page: &Page, slot: Slot, block: &mut Block) -> Shortfall {
        let piece = block.piece_or(|| {
            let (mut piece, rows) = (self.empty.clone(), page.puzzles.len());
            let bytes =
                |column: &Cells| if column.kind == ColumnKind::Grid { self.empty.cells } else { 8 };
            piece.columns.iter_mut().for_each(|column| column.reserve(rows, bytes(column)));
            piece
        });
        piece.line = page.line(slot);
        let is_whole = self.kept.as_ref().is_some_and(|kept| kept.is_whole);
        if let [file, line, name, ..] = &mut piece.columns[..]
            && self.writer.has_place
            && !is_whole
        {
            file.push_bytes(Some(piece.file.as_bytes()));
            line.push(table::Value::Integer(piece.line as i64));
            if self.kept.as_ref().is_none_or(|kept| !kept.has_name) {
                name.push_bytes(page.name(slot).map(str::as_bytes));
            }
        }
        self.kept.as_ref()?.push(page, slot, piece)
    }

    fn close_other(&self, values: &[Value], caveat: Option<&str>, block: &mut Block) -> Shortfall {
        let main = values[self.writer.main];
        let Some(sheet) = &self.writer.sheet else {
            let spelled = self.spell(main, &mut block.text);
            block.text.push(if spelled.is_ok() { b"\n" } else { b"unwritable\n" });
            return spelled.err();
        };
        let misleading = caveat.filter(|_| self.writer.format() == Format::Npy);
        let misleading =
            misleading.map(|it| format!(".npy has no room for {it}; write Parquet, .npz or CSV"));
        if let Some(array) = sheet.array_column(block) {
            let value = if misleading.is_some() { Value::Null } else { main };
            return self.push_numbers(array, value, &mut block.text).or(misleading);
        }
        let (piece, scratch) = block.piece_and_scratch(|| self.empty.clone());
        match misleading {
            Some(cause) => {
                self.fill(&vec![Value::Null; values.len()], piece, scratch).or(Some(cause))
            }
            None if self.kept.as_ref().is_some_and(|kept| kept.is_whole) => {
                self.fill(&[], piece, scratch)
            }
            None => self.fill(values, piece, scratch),
        }
    }

    /// Adds the job's own values to a piece, and ends their row.
    fn fill(&self, values: &[Value], piece: &mut Piece, scratch: &mut Buffer) -> Shortfall {
        let (is_array, mut shortfall) = (self.writer.format().is_array(), None);
        for (&value, place) in values.iter().zip(&self.writer.places) {
            let Some(column) = place.map(|at| &mut piece.columns[at]) else { continue };
            let added = match value.plain() {
                Some(plain) => {
                    column.push(plain);
                    continue;
                }
                None if is_array => self.as_numbers(value).map(|it| column.push_bytes(Some(&it))),
                None => {
                    self.spell(value, scratch).map(|()| column.push_bytes(Some(scratch.as_slice())))
                }
            };
            scratch.clear();
            if let Err(cause) = added {
                column.push_bytes(None);
                shortfall.get_or_insert(cause);
            }
        }
        piece.end_row();
        shortfall
    }

    /// Adds a row of an array that has one column.
    #[inline]
    fn push_numbers(&self, array: &ArrayColumn, value: Value, out: &mut Buffer) -> Shortfall {
        match value {
            Value::Integer(number) => array.push(Some(&number.to_le_bytes()), out),
            Value::Real(number) => array.push(Some(&number.to_le_bytes()), out),
            Value::Boolean(truth) => array.push(Some(&[truth.into()]), out),
            Value::Grid(_) | Value::Puzzle(..) | Value::Marks(_) => {
                let numbers = self.as_numbers(value);
                array.push(numbers.as_deref().ok(), out);
                return numbers.map_or_else(Some, |numbers| array.misfit(&numbers));
            }
            _ => array.push(None, out),
        }
        None
    }

    #[inline]
    fn as_numbers<'v>(&self, grid: Value<'v>) -> Result<Cow<'v, [u8]>, String> {
        match grid {
            Value::Puzzle(..) if !self.speller.has_no_rules() => Err(no_room("rules")),
            Value::Puzzle(_, Some(_)) => Err(no_room("pencil marks")),
            Value::Grid(cells) | Value::Puzzle(cells, _) => Ok(cells.into()),
            Value::Marks(marks) => {
                Ok(places_of(marks, self.kind.size).map(|it| it.min(1)).collect())
            }
            _ => Ok(Cow::default()),
        }
    }
}
