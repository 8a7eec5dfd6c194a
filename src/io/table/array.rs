//! Columns as NumPy arrays: a header, and then the numbers row by row.

use super::piece::{Cells, Part};
use super::value::ColumnKind;
use crate::io::Buffer;

/// The length of the headers that we write. It leaves room for any count, so that a header can be
/// written again once the count is known.
pub(crate) const HEADER_BYTES: usize = 128;

/// What the rows of an array are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RowType {
    /// NumPy's letter for an item, which is little-endian: `u`, `i`, `f`, `b` or `U`.
    pub letter: char,
    /// The bytes of an item, or the characters of a string.
    pub width: usize,
    pub shape: Vec<usize>,
}

/// How the cells of a grid are written as numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Numbering {
    /// What is added to each value, and to the 0 of a blank.
    pub offset: i8,
    /// Whether each cell is a flag for each value instead.
    pub one_hot: bool,
}

impl RowType {
    pub fn bytes(&self) -> usize {
        self.width * self.shape.iter().product::<usize>()
    }

    /// The header of an array of so many `rows`.
    pub fn header(&self, rows: u64) -> Vec<u8> {
        let Self { letter, width, shape } = self;
        let order = if *width == 1 && *letter != 'U' { '|' } else { '<' };
        let inner: String = shape.iter().map(|length| format!(" {length},")).collect();
        let text = format!(
            "{{'descr': '{order}{letter}{width}', 'fortran_order': False, 'shape': ({rows},{inner}), }}"
        );
        let length = (text.len() + 11).next_multiple_of(HEADER_BYTES) - 10;
        let padded = format!("{text:0$}\n", length - 1);
        [&b"\x93NUMPY\x01\x00"[..], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
    }
}

impl Numbering {
    /// The rows of a column of this `kind`, if it holds numbers. A grid has so many `cells`.
    pub fn row_type(self, kind: ColumnKind, cells: usize) -> Option<RowType> {
        let side = cells.isqrt();
        let (letter, width, shape) = match kind {
            ColumnKind::Integer => ('i', 8, vec![]),
            ColumnKind::Real => ('f', 8, vec![]),
            ColumnKind::Boolean => ('b', 1, vec![]),
            ColumnKind::Marks => ('u', 1, vec![side; 3]),
            ColumnKind::Grid if self.one_hot => ('u', 1, vec![side; 3]),
            ColumnKind::Grid => (if self.offset < 0 { 'i' } else { 'u' }, 1, vec![cells]),
            _ => return None,
        };
        Some(RowType { letter, width, shape })
    }

    /// Adds the rows of `parts`, each with its value in all these `columns` of numbers.
    pub fn push_rows(self, columns: &[&Cells], cells: usize, parts: &[Part], out: &mut Buffer) {
        for Part { piece, rows } in parts {
            let own = Vec::from_iter(columns.iter().map(|it| {
                (ArrayColumn { numbering: self, kind: it.kind, cells }, piece.column(&it.name, 0))
            }));
            for row in rows.clone() {
                own.iter()
                    .for_each(|(column, own)| column.push(own.and_then(|it| it.get(row)), out));
            }
        }
    }
}

/// How the values of one column go into an array whose grids have so many `cells`.
#[derive(Clone, Copy)]
pub(crate) struct ArrayColumn {
    pub numbering: Numbering,
    pub kind: ColumnKind,
    pub cells: usize,
}

impl ArrayColumn {
    /// Adds a value, given as [`Cells`] holds it. What is missing is -1, NaN, false, or a grid of
    /// blanks; so is a [misfit](Self::misfit).
    #[inline]
    pub fn push(&self, bytes: Option<&[u8]>, out: &mut Buffer) {
        let Self { numbering, kind, cells } = *self;
        match kind {
            ColumnKind::Integer => out.push(bytes.unwrap_or(&(-1_i64).to_le_bytes())),
            ColumnKind::Real => out.push(bytes.unwrap_or(&f64::NAN.to_le_bytes())),
            ColumnKind::Boolean => out.push(bytes.unwrap_or(&[0])),
            ColumnKind::Marks => push_numbers(bytes, cells * cells.isqrt(), 0, out),
            _ if numbering.one_hot => push_one_hot(bytes, cells.isqrt(), out),
            _ => push_numbers(bytes, cells, numbering.offset, out),
        }
    }

    /// The fault of a value that is a grid of another size.
    #[inline]
    pub fn misfit(&self, bytes: &[u8]) -> Option<String> {
        let fits = match self.kind {
            ColumnKind::Grid => bytes.len() == self.cells,
            ColumnKind::Marks => bytes.len() == self.cells * self.cells.isqrt(),
            _ => true,
        };
        (!fits).then(|| no_room(&format!("size, since the first is {0}×{0}", self.cells.isqrt())))
    }
}

/// The fault of a record, some of which an array cannot hold.
pub(crate) fn no_room(what: &str) -> String {
    format!("the array has no room for its {what}; write Parquet or CSV")
}

#[inline]
fn push_numbers(values: Option<&[u8]>, length: usize, offset: i8, out: &mut Buffer) {
    let room = out.spare(length);
    match values.filter(|values| values.len() == length) {
        Some(values) if offset == 0 => room.copy_from_slice(values),
        Some(values) => (room.iter_mut().zip(values))
            .for_each(|(number, value)| *number = value.wrapping_add_signed(offset)),
        None => room.fill(offset as u8),
    }
    out.advance(length);
}

fn push_one_hot(values: Option<&[u8]>, side: usize, out: &mut Buffer) {
    let room = out.spare(side.pow(3));
    room.fill(0);
    let values = values.filter(|values| values.len() == side * side).unwrap_or_default();
    for (flags, &value) in room.chunks_mut(side).zip(values).filter(|(_, value)| **value > 0) {
        flags[usize::from(value) - 1] = 1;
    }
    out.advance(side.pow(3));
}
