//! How fillings are written.

use super::{Numbers, Problem, Shape};
pub use crate::Format;

/// The formats of fillings, beside the tables.
pub(super) const FORMATS: &[Format] = &[Format::Line, Format::Grid, Format::Packed, Format::Svg];

impl Format {
    /// What starts a filling, and what follows a cell, a row and the filling.
    fn punctuation(self) -> [&'static str; 4] {
        match self {
            Self::Line => ["", " ", " ", "\n"],
            Self::Grid => ["", "", "\n", "\n\n"],
            Self::Csv => ["", ",", ",", "\n"],
            Self::Tsv => ["", "\t", "\t", "\n"],
            Self::Jsonl => ["[[", ",", "],[", "]]\n"],
            _ => [""; 4],
        }
    }

    fn spell(self, number: u32, max: u32) -> Piece {
        if self == Self::Packed {
            return Piece { text: number.into(), len: packed_width(max) };
        }
        let digits = Piece::new(itoa::Buffer::new().format(number));
        let width = if self == Self::Grid { (max.max(1).ilog10() as usize + 2).max(3) } else { 0 };
        Piece::new(&"     "[..width.saturating_sub(digits.len)]).then(digits)
    }
}

pub(super) fn packed_width(max: u32) -> usize {
    if max <= 255 { 1 } else { 2 }
}

/// Up to eight bytes, the first in the low byte: room for any number and what follows it.
#[derive(Clone, Copy, Default)]
pub(super) struct Piece {
    pub text: u64,
    pub len: usize,
}

impl Piece {
    pub const ROOM: usize = 8;

    fn new(text: &str) -> Self {
        let bytes = text.bytes().rev().fold(0, |later, byte| later << 8 | u64::from(byte));
        Self { text: bytes, len: text.len() }
    }

    /// Both in one. They must fit.
    pub fn then(self, next: Self) -> Self {
        let moved = next.text.unbounded_shl(8 * self.len as u32);
        Self { text: self.text | moved, len: self.len + next.len }
    }

    /// Writes all eight bytes at `at`, and returns where the piece ends.
    #[inline(always)]
    pub fn put(self, line: &mut [u8], at: usize) -> usize {
        line[at..at + Self::ROOM].copy_from_slice(&self.text.to_le_bytes());
        at + self.len
    }
}

/// A format's ready-made text for every number in every cell.
pub(super) struct Style {
    format: Format,
    shape: Shape,
    numbers: Numbers,
    opening: Piece,
    /// The numbers by rank: within a row, at the end of a row, and in the last cell. Each is filled
    /// up to whole words of a mask.
    tables: [Vec<Piece>; 3],
    table_of_cell: Vec<usize>,
    /// No filling has fewer bytes.
    pub shortest: usize,
    /// No filling has more bytes.
    pub longest: usize,
}

impl Style {
    pub fn new(problem: &Problem, format: Format) -> Self {
        let (shape, numbers, max) = (problem.shape(), problem.numbers.clone(), problem.max());
        let [opening, endings @ ..] = format.punctuation().map(Piece::new);
        let tables = endings.map(|ending| {
            let spelled = numbers.as_slice().iter().map(|&number| format.spell(number, max));
            let mut table: Vec<_> = spelled.map(|piece| piece.then(ending)).collect();
            table.resize(table.len().next_multiple_of(64), Piece::default());
            table
        });
        let table_of_cell: Vec<_> = (1..=shape.cells())
            .map(|nth| usize::from(nth % shape.columns == 0) + usize::from(nth == shape.cells()))
            .collect();
        let length = |number_in: &dyn Fn(usize) -> usize| {
            let cells = table_of_cell.iter().enumerate();
            opening.len + cells.map(|(cell, &t)| tables[t][number_in(cell)].len).sum::<usize>()
        };
        let last = problem.max as usize - 1;
        let (shortest, longest) = (length(&|cell| cell.min(last)), length(&|_| last));
        Self { format, shape, numbers, opening, tables, table_of_cell, shortest, longest }
    }

    pub fn header(&self) -> Option<String> {
        let names = (0..self.shape.cells()).map(|cell| self.shape.cell(cell).to_string());
        let separator = char::from(self.format.separator()?).to_string();
        Some(names.collect::<Vec<_>>().join(&separator) + "\n")
    }

    /// The text of each number, by rank, in `cell`.
    #[inline(always)]
    pub fn pieces(&self, cell: usize) -> &[Piece] {
        &self.tables[self.table_of_cell[cell]]
    }

    /// No number has more bytes in `cell`.
    pub fn longest_in(&self, cell: usize) -> usize {
        self.pieces(cell)[self.numbers.count() as usize - 1].len
    }

    /// No filling has more bytes up to the end of `cell`.
    pub fn longest_up_to(&self, cell: usize) -> usize {
        self.opening.len + (0..=cell).map(|cell| self.longest_in(cell)).sum::<usize>()
    }

    /// The bytes that [`put`](Self::put) may touch.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.longest + Piece::ROOM
    }

    /// Writes a filling or its first cells, given as ranks, and returns their length.
    #[inline(always)]
    pub fn put(&self, numbers: &[u32], line: &mut [u8]) -> usize {
        let mut at = self.opening.put(line, 0);
        for (cell, &number) in numbers.iter().enumerate() {
            at = self.pieces(cell)[number as usize - 1].put(line, at);
        }
        at
    }

    /// Adds a filling, given as the numbers themselves, to `text`.
    pub fn push(&self, filling: &[u32], text: &mut Vec<u8>) {
        let start = text.len();
        text.resize(start + self.room(), 0);
        let written = self.put(&self.numbers.ranks(filling), &mut text[start..]);
        text.truncate(start + written);
    }

    /// The first `count` fillings of `text`.
    pub fn first<'a>(&self, count: usize, text: &'a [u8]) -> &'a [u8] {
        let lines = match self.format {
            Format::Packed => return &text[..count * self.longest],
            Format::Grid => count * (self.shape.rows + 1),
            _ => count,
        };
        &text[..memchr::memchr_iter(b'\n', text).take(lines).last().map_or(0, |end| end + 1)]
    }
}
