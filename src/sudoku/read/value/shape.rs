//! Tells whether a value is a grid: a string, a list of cells, or a list of rows.

use super::tree::{Kind, Value, unescape};
use crate::sudoku::read::characters::{plain, words};
use crate::sudoku::read::damage::{
    not_a_cell, stranger, wrong_count, wrong_height, wrong_row_length,
};
use crate::sudoku::read::find::{grid_in, is_grid_like};
use crate::sudoku::read::notation::{Cells, Notation};
use crate::sudoku::read::prose;
use crate::sudoku::read::shares::{Share, is_half, is_most};

/// A list of cells that is off a grid's length by no more than this was a grid: about a row.
const LOST_CELLS: Share = Share(1, 7);
/// And a list that is off a row's length by no more than this was a row.
const LOST_IN_ROW: Share = Share(1, 4);
/// So few rows, some of them damaged, may be any other table.
const FEW_ROWS: Share = Share(1, 3);
/// A piece of a puzzle has more blanks than this, which a list of ratings has not.
const FEW_BLANKS: Share = Share(1, 3);
/// It also has all symbols but this many.
const MAX_UNUSED_SYMBOLS: usize = 2;
/// A list with the cells of more rows than this is no row, however damaged.
const MAX_JOINED_ROWS: usize = 3;
/// Shorter text is no row of any size.
const MIN_ROW_BYTES: usize = 4;

pub(super) enum Shape {
    Grid(Cells),
    /// It was a grid, as far as one can tell.
    Damaged,
    Other,
}

impl Shape {
    pub fn of(value: Value, notation: &Notation) -> Self {
        let (len, side) = (notation.len, notation.side);
        if let Some(grid) = tidy_grid(value, notation) {
            return Self::Grid(grid);
        }
        let was_grid = match Form::of(value, notation) {
            Form::Text if value.text().len() < notation.min_grid_like() => {
                value.text().contains(&b'.') && prose::is_remnant(value.text(), notation)
                    || prose::has_scientific_number(value.text())
            }
            Form::Text => {
                let text = unescape(value.text());
                match grid_in(&text, notation) {
                    Ok(grid) => return Self::Grid(grid),
                    Err(_) => is_grid_like(&text, notation),
                }
            }
            Form::Cells(count) => {
                if let Some(grid) = read_cells(value, len, notation) {
                    return Self::Grid(grid);
                }
                let cells = || value.children().filter_map(|item| notation.field_cell(cell(item)?));
                let is_piece = || {
                    let kinds = cells().fold(0u32, |kinds, cell| kinds | 1 << cell).count_ones();
                    kinds as usize + MAX_UNUSED_SYMBOLS >= side
                        && cells().filter(|&cell| cell == 0).count() > FEW_BLANKS.of(count)
                };
                let (leeway, two_grids) = (LOST_CELLS.of(len), 2 * len + side);
                match count {
                    _ if count.abs_diff(len) <= leeway => cells().count() >= len - leeway,
                    _ => (MAX_JOINED_ROWS * side + 1..=two_grids).contains(&count) && is_piece(),
                }
            }
            Form::Rows(count) => {
                let (mut grid, mut intact) = (Cells::default(), 0);
                for row in value.children().filter_map(|row| read_row(row, notation)).take(side + 1)
                {
                    grid.append(&row);
                    intact += 1;
                }
                if count == side && intact == side {
                    return Self::Grid(grid);
                }
                let is_near =
                    |row: &Value| row_length(*row, notation).abs_diff(side) <= LOST_IN_ROW.of(side);
                count > 1 && intact == count
                    || intact > 0
                        && count > FEW_ROWS.of(side)
                        && is_most(value.children().filter(is_near).count(), count)
            }
            Form::Container => false,
        };
        if was_grid { Self::Damaged } else { Self::Other }
    }

    pub fn grid(&self) -> Option<&Cells> {
        if let Self::Grid(grid) = self { Some(grid) } else { None }
    }

    pub fn is_other(&self) -> bool {
        matches!(self, Self::Other)
    }
}

/// The grid that is just a word, or lists of nothing but cells. Most are, and need no survey.
#[inline(always)]
fn tidy_grid(value: Value, notation: &Notation) -> Option<Cells> {
    let (len, side) = (notation.len, notation.side);
    let is_row = |row: Value| row.kind() == Kind::List && row.size() == side;
    match value.kind() {
        Kind::Scalar => notation.packed(value.text()),
        Kind::List if value.is_cut() => None,
        Kind::List
            if value.size() == len
                || value.size() == len + side && value.children().all(is_row) =>
        {
            notation.fields(value.scalars(), len)
        }
        _ => None,
    }
}

/// Whether the key of `value` is a grid or was one. A time stamp is shorter.
pub(super) fn has_grid_key(value: Value, notation: &Notation) -> bool {
    is_most(value.key().len(), notation.len) && notation.is_grid_like(value.key())
}

/// Whether `value` or anything in it is a grid or plainly was.
pub(super) fn holds_grid(value: Value, notation: &Notation) -> bool {
    !Shape::of(value, notation).is_other()
        || has_grid_key(value, notation)
        || value.children().any(|item| holds_grid(item, notation))
}

/// The way in which a value could be a grid, going by most of its children.
enum Form {
    Text,
    Cells(usize),
    Rows(usize),
    Container,
}

impl Form {
    fn of(value: Value, notation: &Notation) -> Self {
        match value.kind() {
            Kind::Scalar => return Self::Text,
            Kind::List | Kind::Group if !value.is_cut() => {}
            _ => return Self::Container,
        }
        let (mut count, mut cells, mut rows) = (0, 0, 0);
        for item in value.children() {
            count += 1;
            match cell(item) {
                Some(text) if is_cell_like(text, notation) => cells += 1,
                _ if exceeds_row(item, notation) => return Self::Container,
                Some(text) => {
                    let cells = notation.count_cells(plain(text, &mut Vec::new()));
                    rows += usize::from(is_most(cells, notation.side));
                }
                None => rows += usize::from(item.kind() != Kind::Object),
            }
        }
        match count {
            _ if is_most(cells, count) => Self::Cells(count),
            _ if is_most(rows, count) => Self::Rows(count),
            _ => Self::Container,
        }
    }
}

/// Whether `text` is a cell, or is too short to be a row.
fn is_cell_like(text: &[u8], notation: &Notation) -> bool {
    text.len() < MIN_ROW_BYTES || notation.entry(text).is_some()
}

/// Whether `value` is too much for a row, and so may be or hold a grid of its own.
fn exceeds_row(value: Value, notation: &Notation) -> bool {
    let (side, text) = (notation.side, value.text());
    let is_row = |item: &Value| match cell(*item) {
        Some(text) => !is_cell_like(text, notation),
        None => true,
    };
    value.size() >= (MAX_JOINED_ROWS * side).min(notation.len - 1)
        || text.len() >= notation.min_grid_like() && !is_half(side, notation.count_cells(text))
        || value.children().filter(is_row).any(|item| exceeds_row(item, notation))
        || is_half(value.children().filter(is_row).count(), side)
}

/// The text of an item that could be a cell, also inside a call such as `Some(5)`.
#[inline]
fn cell(item: Value<'_>) -> Option<&[u8]> {
    match item.kind() {
        // NumPy prints a float as `5.`.
        Kind::Scalar => Some(match item.text() {
            float @ [b'0'..=b'9', b'.'] => &float[..1],
            text => text,
        }),
        Kind::Group if item.size() == 1 => item.children().next().and_then(cell),
        _ => None,
    }
}

fn read_cells(list: Value, count: usize, notation: &Notation) -> Option<Cells> {
    notation.fields(list.children().map(|item| cell(item).unwrap_or(b"[]")), count)
}

fn read_row(row: Value, notation: &Notation) -> Option<Cells> {
    match cell(row) {
        Some(text) => notation.groups(words(plain(text, &mut Vec::new())), notation.side),
        None => read_cells(row, notation.side, notation),
    }
}

fn row_length(row: Value, notation: &Notation) -> usize {
    match cell(row) {
        Some(text) if notation.can_pack() => words(text).flatten().count(),
        Some(text) => words(text).count(),
        None => row.children().count(),
    }
}

/// Why `value` is no grid, and the offset of the fault.
#[cold]
pub(super) fn diagnose(value: Value, notation: &Notation) -> (usize, String) {
    let strange_item = |list: Value| {
        let is_cell = |text| notation.entry(text).is_some();
        let item = list.children().find(|&item| !cell(item).is_some_and(is_cell))?;
        Some((item.start(), not_a_cell(item.text(), notation)))
    };
    let here = |cause| (value.start(), cause);
    match Form::of(value, notation) {
        Form::Text => here(grid_in(&unescape(value.text()), notation).err().unwrap_or_default()),
        Form::Cells(count) => strange_item(value)
            .filter(|_| count == notation.len)
            .unwrap_or_else(|| here(wrong_count(count, notation))),
        Form::Rows(count) => {
            match value.children().find(|&row| read_row(row, notation).is_none()) {
                None => here(format!("starts a grid that {}", wrong_height(count, notation))),
                Some(row) => match row_length(row, notation) {
                    length if length != notation.side => {
                        (row.start(), wrong_row_length(length, notation))
                    }
                    _ => strange_item(row).unwrap_or_else(|| {
                        (row.start(), stranger(row.text(), notation).unwrap_or_default())
                    }),
                },
            }
        }
        Form::Container => here("starts a value that holds no puzzle".into()),
    }
}
