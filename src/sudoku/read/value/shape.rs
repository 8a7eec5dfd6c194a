//! Tells whether a value is a grid: a string, a list of cells, or a list of rows.

use super::tree::{Syntax, Value, unescape};
use crate::sudoku::read::cells::Cells;
use crate::sudoku::read::characters::{plain, words};
use crate::sudoku::read::damage::{of_fields, of_row, wrong_height};
use crate::sudoku::read::field::{self, grid_in, is_convincing};
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::shares::{Share, is_half, is_most};
use crate::sudoku::read::{announced, prose, sizes};
use crate::sudoku::size::Size;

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

/// A longer link carries a puzzle, or did.
const MAX_SHORT_LINK_BYTES: usize = 100;

pub(super) enum Shape {
    Grid(Cells),
    /// It was a grid, as far as one can tell.
    Damaged,
    Other,
}

impl Shape {
    /// In the file's notation, or in one that the value itself plainly shows.
    pub fn of(value: Value, notation: &Notation) -> Self {
        let known = &value.nodes[0].is_grid;
        let shape =
            if known.get() == Some(false) { Self::Other } else { Self::read(value, notation) };
        known.set(Some(!shape.is_other()));
        shape
    }

    #[inline(always)]
    fn read(value: Value, notation: &Notation) -> Self {
        if let Some(grid) = tidy_grid(value, notation) {
            return Self::Grid(grid);
        }
        let own = || own_grid(value, notation).filter(|grid| is_convincing(grid, notation));
        match Self::in_notation(value, notation) {
            shape if shape.grid().is_some() || value.kind() == Syntax::Scalar => shape,
            shape => own().map_or(shape, Self::Grid),
        }
    }

    pub fn in_notation(value: Value, notation: &Notation) -> Self {
        let (len, side) = (notation.len, notation.side);
        let was_grid = match Form::of(value, notation) {
            Form::Text if value.text().len() < notation.min_grid_like() => {
                value.text().contains(&b'.') && prose::is_remnant(value.text(), notation)
                    || prose::has_scientific_number(value.text())
            }
            Form::Text => {
                let text = unescape(value.text());
                // A link that holds no puzzle may just say where one is from.
                let is_short_link = text.len() < MAX_SHORT_LINK_BYTES && text.starts_with(b"http");
                match grid_in(&text, notation) {
                    Ok(grid) if grid.is_void() && is_short_link => false,
                    Ok(grid) if is_convincing(&grid, notation) => return Self::Grid(grid),
                    _ => field::was_grid(&text, notation),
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

/// The grid that `value` is at a size or in a format of its own, however odd its cells are.
pub(super) fn own_grid(value: Value, notation: &Notation) -> Option<Cells> {
    let count = value.children().count();
    let size = match value.kind() {
        _ if value.is_cut() => None,
        Syntax::Scalar => return grid_in(&unescape(value.text()), notation).ok(),
        Syntax::Object => {
            let has_cells =
                |item: Value| item.key() == b"grid" && item.size() >= Size::MIN_SIDE.pow(2);
            let text = Some(value.source_text()).filter(|_| value.children().any(has_cells))?;
            return announced::is_variant(text).then(|| announced::variant(text, notation));
        }
        _ if value.size() == count * (count + 1) => Size::new(count).ok(),
        _ if value.size() != count => None,
        _ if value.scalars().all(|text| is_cell_like(text, notation)) => Size::of_cells(count),
        _ => Size::new(count)
            .ok()
            .filter(|_| value.scalars().all(|row| (count..=4 * count).contains(&row.len()))),
    };
    let read = |own: &Notation| Shape::in_notation(value, own).grid().cloned();
    sizes::read_at(size?.side(), value.source_text(), notation, &read)
        .filter(|grid| grid.len() != notation.len || !grid.has_clash(notation))
}

/// The grid that is just a word, or lists of nothing but cells. Most are, and need no survey.
#[inline(always)]
fn tidy_grid(value: Value, notation: &Notation) -> Option<Cells> {
    let (len, side) = (notation.len, notation.side);
    let is_row = |row: Value| row.kind() == Syntax::List && row.size() == side;
    match value.kind() {
        Syntax::Scalar => notation.packed(value.text()),
        Syntax::List if value.is_cut() => None,
        Syntax::List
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

/// Whether `value` is a grid or plainly was.
pub(super) fn is_grid(value: Value, notation: &Notation) -> bool {
    value.nodes[0].is_grid.get().unwrap_or_else(|| !Shape::of(value, notation).is_other())
}

/// The same for `value` or anything in it.
pub(super) fn holds_grid(value: Value, notation: &Notation) -> bool {
    let known = &value.nodes[0].holds_grid;
    let holds = known.get().unwrap_or_else(|| {
        is_grid(value, notation)
            || has_grid_key(value, notation)
            || value.children().any(|item| holds_grid(item, notation))
    });
    known.set(Some(holds));
    holds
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
            Syntax::Scalar => return Self::Text,
            Syntax::List | Syntax::Group if !value.is_cut() => {}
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
                None => rows += usize::from(item.kind() != Syntax::Object),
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
        Syntax::Scalar => Some(match item.text() {
            float @ [b'0'..=b'9', b'.'] => &float[..1],
            text => text,
        }),
        Syntax::Group if item.size() == 1 => item.children().next().and_then(cell),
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
    // The place is that of the first item that is no cell, if there is one.
    let of_list = |list: Value, wanted: usize| {
        let is_cell = |item: &Value| cell(*item).is_some_and(|text| notation.entry(text).is_some());
        let stranger = list
            .children()
            .find(|item| !is_cell(item))
            .filter(|_| list.children().count() == wanted);
        let texts = list.children().map(|item| cell(item).unwrap_or(item.text()));
        (stranger.unwrap_or(list).start(), of_fields(texts, wanted, notation))
    };
    let here = |cause| (value.start(), cause);
    match Form::of(value, notation) {
        Form::Text => here(grid_in(&unescape(value.text()), notation).err().unwrap_or_default()),
        Form::Cells(_) => of_list(value, notation.len),
        Form::Rows(count) => {
            match value.children().find(|&row| read_row(row, notation).is_none()) {
                None => here(format!("starts a grid that {}", wrong_height(count, notation))),
                Some(row) => match cell(row) {
                    Some(text) => (row.start(), of_row(plain(text, &mut Vec::new()), 1, notation)),
                    None => of_list(row, notation.side),
                },
            }
        }
        Form::Container => here("starts a value that holds no puzzle".into()),
    }
}
