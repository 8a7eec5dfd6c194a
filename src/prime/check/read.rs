//! Reads fillings back from the lines of any of a listing's text formats.
//!
//! A line is numbers, with any of the formats' punctuation between them. A line with a row's worth
//! joins the next ones, as in `grid`.

use super::wrong_length;
use crate::io::source::decode;
use crate::prime::words::{is_title, number, quoted, words};
use crate::prime::{Cell, Problem};

/// The line where a filling starts, and its numbers or why they cannot be read.
pub(super) type Record<'a> = (u64, Result<&'a [u32], String>);

pub(super) struct Reader {
    problem: Problem,
    line: u64,
    /// Whether a record has begun, after which no line is a title.
    has_begun: bool,
    words: Vec<u32>,
    /// The rows of a grid so far, from the line `first_line`.
    rows: Vec<u32>,
    first_line: u64,
    /// What is wrong with one of them.
    flaw: Option<String>,
    /// The last header, unless it had just the cells in row order.
    header: Option<Header>,
}

struct Header {
    /// By cell.
    column_of: Vec<usize>,
    /// How many columns have a name.
    columns: usize,
    /// Whether one with no name may come before them, as the index of a data frame does.
    starts_empty: bool,
}

impl Reader {
    pub fn new(problem: &Problem) -> Self {
        let (words, rows, flaw, header) = Default::default();
        Self {
            problem: problem.clone(),
            line: 0,
            has_begun: false,
            words,
            rows,
            first_line: 0,
            flaw,
            header,
        }
    }

    /// Takes the next line, and calls `record` with each that it ends.
    pub fn take<E>(
        &mut self,
        line: &[u8],
        record: &mut impl FnMut(Record) -> Result<(), E>,
    ) -> Result<(), E> {
        self.line += 1;
        let (shape, flaw) = (self.problem.shape(), self.split(line));
        let len = self.words.len();
        if len == 0 || (flaw.is_some() && (self.take_header(line) || self.is_title(line))) {
            return self.finish(record);
        }
        self.has_begun = true;
        let is_row = len != shape.cells() && (len == shape.columns || !self.rows.is_empty());
        if !is_row {
            self.finish(record)?;
            return record((self.line, flaw.map_or(Ok(&self.words), Err)));
        }
        if self.rows.is_empty() {
            self.first_line = self.line;
        }
        let (row, columns) = (self.rows.len() / shape.columns + 1, shape.columns);
        let ragged =
            (len != columns).then(|| format!("row {row} has {len} numbers, not {columns}"));
        self.flaw = self.flaw.take().or(flaw).or(ragged);
        self.words.resize(columns, 0);
        self.rows.append(&mut self.words);
        if self.rows.len() == shape.cells() { self.finish(record) } else { Ok(()) }
    }

    /// Ends the grid that is being read, if there is one.
    pub fn finish<E>(&mut self, record: &mut impl FnMut(Record) -> Result<(), E>) -> Result<(), E> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let len = self.rows.len();
        let short = (len < self.problem.shape().cells()).then(|| wrong_length(len, &self.problem));
        record((self.first_line, self.flaw.take().or(short).map_or(Ok(&self.rows), Err)))?;
        self.rows.clear();
        Ok(())
    }

    /// Reads the line's numbers in the order of the cells, and tells of the first word that is none.
    fn split(&mut self, line: &[u8]) -> Option<String> {
        let mut flaw = None;
        let mut read = |word| {
            number(word).unwrap_or_else(|| {
                flaw.get_or_insert_with(|| {
                    let (smallest, largest) = (self.problem.numbers.smallest(), self.problem.max());
                    format!("{} is no number from {smallest} to {largest}", quoted(word))
                });
                0
            })
        };
        self.words.clear();
        let named = self.header.as_ref().and_then(|header| {
            let words: Vec<_> = words(line).collect();
            let unnamed = words.len().checked_sub(header.columns)?;
            (unnamed <= usize::from(header.starts_empty)).then_some((header, words, unnamed))
        });
        match named {
            Some((header, words, unnamed)) => {
                self.words.extend(header.column_of.iter().map(|at| read(words[unnamed + at])));
            }
            None => self.words.extend(words(line).map(read)),
        }
        flaw
    }

    /// A line that starts with a cell is a header, and one that does not fit is a fault.
    fn is_title(&self, line: &[u8]) -> bool {
        let shape = self.problem.shape();
        let starts_with_cell =
            words(line).next().is_some_and(|it| decode(it).parse::<Cell>().is_ok());
        !self.has_begun && !starts_with_cell && is_title(line, &[shape.cells(), shape.columns])
    }

    /// Whether the line names every cell once, as the header of `csv` does.
    fn take_header(&mut self, line: &[u8]) -> bool {
        let shape = self.problem.shape();
        let mut named = Vec::new();
        for (column, word) in words(line).enumerate() {
            if let Ok(cell) = decode(word).parse::<Cell>() {
                named.push((shape.index(cell).ok(), column));
            }
        }
        crate::sort::ascending(&mut named);
        if !named.iter().map(|&(cell, _)| cell).eq((0..shape.cells()).map(Some)) {
            return false;
        }
        let column_of: Vec<_> = named.into_iter().map(|(_, column)| column).collect();
        let (columns, starts_empty) = (words(line).count(), b",;\t".contains(&line[0]));
        let is_plain = columns == shape.cells() && column_of.is_sorted() && !starts_empty;
        self.header = (!is_plain).then_some(Header { column_of, columns, starts_empty });
        true
    }
}
