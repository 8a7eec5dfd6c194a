//! Finds whether a file is a table, and then its separator and its header.

use super::rows::TableFile;
use super::schema::{Sample, is_wide};
use super::split::Splitter;
use crate::sudoku::read::family::{Head, LayoutKind, Reading};
use crate::sudoku::read::field::is_grid_like;
use crate::sudoku::read::labels::{self, Role};
use crate::sudoku::read::mould::Memory;
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::settings::{InputFormat, Settings};
use crate::sudoku::read::shares::is_most;
use crate::sudoku::read::{characters, lines, prose};

/// In order of preference.
const SEPARATORS: [u8; 6] = *b",\t;|: ";
/// These separate only where a file of lines would not do.
const WEAK_SEPARATORS: [u8; 2] = *b": ";
/// Rows from which the columns are learnt. More cost start-up time.
const SAMPLE_ROWS: usize = 32;
/// Titles and rows without a grid that may come before the first grid, if none is a header.
const MAX_ROWS_ABOVE: usize = 50;
/// How much a name counts towards a header: one that can only mean the puzzles, and any other
/// that labels grids. Two of the lesser outweigh one of the greater.
const PUZZLE_WEIGHT: usize = 3;
const LABEL_WEIGHT: usize = 2;

struct SampledRow<'a> {
    start: usize,
    end: usize,
    raw: &'a [u8],
    fields: Vec<Vec<u8>>,
    holds_grid: bool,
    /// How much it looks like a header. A title or a damaged row may have one known name too.
    known_names: usize,
}

/// The head of a file as one separator splits it.
struct Split<'a> {
    separator: u8,
    header: Option<SampledRow<'a>>,
    /// The rows from the first that holds a grid.
    rows: Vec<SampledRow<'a>>,
    /// The number of fields that most of them have.
    width: usize,
}

/// How to read the file as a table, or `None` if it is none, or if it reads as well line by line.
/// If it `could_be_text`, which starts on that offset, it takes a header above that to be a table.
pub(in crate::sudoku::read) fn reading(
    head: &Head,
    could_be_text: Option<usize>,
) -> Result<Option<Reading>, String> {
    let (text, notation, settings) = (head.lines(), head.notation, &**head.settings);
    let has = |signs: &[u8]| signs.iter().any(|&sign| memchr::memchr(sign, text).is_some());
    if could_be_text.is_some() && !has(b",\t;|\"") {
        return Ok(None);
    }
    // The comma also stands for a table of one column.
    let occurs = |&separator: &u8| separator == b',' || has(&[separator]);
    let splits = SEPARATORS.into_iter().filter(occurs).filter_map(|sign| Split::of(head, sign));
    let Some(split) = splits.rev().max_by_key(|split| split.merit(notation)) else {
        return Ok(None);
    };
    let header = split.header.as_ref();
    let has_header = header.is_some() && !WEAK_SEPARATORS.contains(&split.separator);
    let spans_lines = split.rows.iter().any(|row| row.raw.contains(&b'\n'));
    let by_number = |asked: &String| labels::asked_index(asked) > Some(0);
    let asked = || settings.column.iter().chain(&settings.solution_column);
    let is_table = match could_be_text {
        _ if settings.format == InputFormat::Table && split.width > 1 => true,
        Some(start) if header.is_none_or(|header| header.start <= start) => {
            let spans_lines = spans_lines && !WEAK_SEPARATORS.contains(&split.separator);
            let fits = |header: &SampledRow| header.fields.len().abs_diff(split.width) <= 1;
            let is_regular =
                split.rows.iter().filter(|row| row.fields.len() == split.width).count();
            (spans_lines || has_header && split.width > 1 && header.is_some_and(fits))
                && is_most(is_regular, split.rows.len())
        }
        Some(_) => false,
        None => {
            has_header
                || spans_lines
                || split.rows.iter().any(|row| row.spaced_grids(notation) > 1)
                || split.width > notation.len - usize::from(split.separator != b' ')
                || asked().any(|asked| split.width > 1 || by_number(asked))
        }
    };
    if !is_table {
        return Ok(None);
    }
    let rows: Vec<_> = split.rows.iter().map(SampledRow::fields).collect();
    let sample = Sample { names: &split.names(), rows: &rows, width: split.width, notation };
    let Some(schema) = sample.schema(settings)? else { return Ok(None) };
    let mut top = lines::top(&text[..header.unwrap_or(&split.rows[0]).start], notation);
    top.length = header.map_or(top.length, |header| header.end);
    let (header, separator) = (header.map(|header| header.raw.to_vec()), split.separator);
    let (layout, columns) =
        (LayoutKind::Table { header: header.clone(), separator }, Some(schema.columns.clone()));
    let rows = TableFile { separator, header, schema, memory: Memory::default() };
    Ok(Some(Reading { columns, ..Reading::rows(rows, layout, top) }))
}

impl SampledRow<'_> {
    fn fields(&self) -> Vec<&[u8]> {
        self.fields.iter().map(Vec::as_slice).collect()
    }

    /// The fields that are a grid with spaces between its cells.
    fn spaced_grids(&self, notation: &Notation) -> usize {
        let long = self.fields.iter().filter(|field| field.len() > notation.len);
        long.filter(|field| notation.fields(characters::words(field), notation.len).is_some())
            .count()
    }

    /// Whether it could be the header of rows of `width` fields.
    fn is_header(&self, width: usize, notation: &Notation) -> bool {
        let number = |field: &Vec<u8>| str::from_utf8(field).ok()?.parse::<f64>().ok();
        let numbers: Vec<_> = self.fields.iter().filter_map(number).collect();
        let is_numbering = numbers.len() >= width.saturating_sub(1).clamp(2, notation.len)
            && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
        let filled = self.fields.iter().filter(|field| !field.is_empty()).count();
        match self.fields.len() {
            count if is_numbering => count == width,
            _ if !numbers.is_empty() || prose::is_verdict(self.raw) => false,
            // Over single grids, a title with a comma is as likely.
            2.. if width == 1 => self.known_names > LABEL_WEIGHT,
            count if self.known_names > 0 => count > 1 || width == 1,
            count if width >= notation.len => count.abs_diff(width) <= 1 && filled >= notation.len,
            count => count == width && filled > 1 && prose::is_title(self.raw, notation),
        }
    }
}

fn known_names(fields: &[&[u8]], settings: &Settings) -> usize {
    let weight = |field: &&[u8]| match Role::of(field, settings) {
        Role::Puzzle => PUZZLE_WEIGHT,
        Role::Asked | Role::AskedSolution if characters::parse_number(field).is_some() => 0,
        role if role >= Role::Board || role.is_answer() => LABEL_WEIGHT,
        _ => 0,
    };
    fields.iter().map(weight).sum()
}

impl<'a> Split<'a> {
    fn of(head: &Head<'a>, separator: u8) -> Option<Self> {
        let (text, notation) = (head.lines(), &**head.notation);
        let (mut above, mut rows, mut start) = (Vec::<SampledRow>::new(), Vec::new(), 0);
        let mut splitter = Splitter::new(separator, notation);
        while start < text.len() && rows.len() < SAMPLE_ROWS {
            let is_named = |row: &SampledRow| row.fields.len() > 1 && row.known_names > 0;
            if rows.is_empty() && above.len() == MAX_ROWS_ABOVE && !above.iter().any(is_named) {
                return None;
            }
            let split = splitter.row(&text[start..]);
            let (raw, end, fields) = (split.raw, start + split.length, splitter.fields());
            if split.is_open && !head.is_whole && !rows.is_empty() {
                break;
            }
            // A header may start with a column called `#`.
            if raw.starts_with(&[b'#', separator]) && separator != b' '
                || !prose::is_skipped(raw, notation)
            {
                let holds_grid = is_wide(&fields, notation)
                    || fields.iter().any(|field| is_grid_like(field, notation));
                let is_above = rows.is_empty() && !holds_grid;
                let known_names = if is_above { known_names(&fields, head.settings) } else { 0 };
                let fields = fields.into_iter().map(Vec::from).collect();
                let row = SampledRow { start, end, raw, fields, holds_grid, known_names };
                if is_above { above.push(row) } else { rows.push(row) }
            }
            start = end;
        }
        let widths: Vec<_> =
            rows.iter().filter(|row| row.holds_grid).map(|row| row.fields.len()).collect();
        let votes = |width: &&usize| widths.iter().filter(|other| other == width).count();
        let mut width = *widths.iter().rev().max_by_key(votes)?;
        let headers = above.into_iter().filter(|row| row.is_header(width, notation));
        let header =
            headers.max_by_key(|row| (row.fields.len().abs_diff(width) <= 1, row.known_names));
        // Rows that have run together must not outvote the header.
        if let Some(named) =
            header.as_ref().map(|header| header.fields.len()).filter(|&n| n < width)
        {
            let has_puzzle = |fields: &[Vec<u8>]| {
                fields
                    .iter()
                    .any(|field| notation.packed(field).is_some_and(|grid| !grid.is_full()))
            };
            let is_joined = |row: &SampledRow| {
                row.fields
                    .split_at_checked(named)
                    .is_some_and(|(a, b)| has_puzzle(a) && has_puzzle(b))
            };
            if widths.contains(&named) || rows.iter().any(is_joined) {
                width = named;
            }
        }
        Some(Self { separator, header, rows, width })
    }

    /// How well the separator fits. The right one leaves grids alone in their fields.
    fn merit(&self, notation: &Notation) -> impl Ord + use<> {
        let has_bare_grid = |row: &&SampledRow| {
            row.fields.iter().any(|field| notation.packed(field).is_some())
                || is_wide(&row.fields(), notation)
                || row.spaced_grids(notation) > 1
        };
        let is_named = self.width > 1
            && self.header.as_ref().is_some_and(|header| header.known_names > 0)
            && !WEAK_SEPARATORS.contains(&self.separator);
        let bare = self.rows.iter().filter(has_bare_grid).count();
        (is_named, is_most(bare, self.rows.len()), self.width > 1, self.header.is_some())
    }

    /// The header's name for each column.
    fn names(&self) -> Vec<&[u8]> {
        let mut names = self.header.as_ref().map(SampledRow::fields).unwrap_or_default();
        // R writes no name above its row numbers.
        let first = &self.rows[0].fields;
        if !names.is_empty()
            && names.len() + 1 == self.width
            && first.get(names.len()).is_some_and(|last| !last.is_empty())
            && prose::number(&first[0]).is_some()
        {
            names.insert(0, &[]);
        }
        names
    }
}
