//! Reads fillings back from the lines of any of a listing's text formats.
//!
//! A line is numbers, with any of the formats' punctuation between them. A line with a row's worth
//! joins the next ones, as in `grid`.

use super::wrong_length;
use crate::io::source::decode;
use crate::io::text::printable;
use crate::prime::{Cell, Problem};

/// The most characters of a word that a fault quotes.
const QUOTED: usize = 20;

/// The line where a filling starts, and its numbers or why they cannot be read.
pub(super) type Record<'a> = (u64, Result<&'a [u32], String>);

pub(super) struct Reader {
    problem: Problem,
    line: u64,
    words: Vec<u32>,
    /// The rows of a grid so far, from the line `first_line`.
    rows: Vec<u32>,
    first_line: u64,
    /// What is wrong with one of them.
    flaw: Option<String>,
    /// The cell of each column, by the last header.
    columns: Option<Vec<usize>>,
}

impl Reader {
    pub fn new(problem: &Problem) -> Self {
        let (words, rows, flaw, columns) = Default::default();
        Self { problem: problem.clone(), line: 0, words, rows, first_line: 0, flaw, columns }
    }

    /// Takes the next line, and calls `record` with each that it ends.
    pub fn take<E>(
        &mut self,
        line: &[u8],
        record: &mut impl FnMut(Record) -> Result<(), E>,
    ) -> Result<(), E> {
        self.line += 1;
        let (shape, flaw) = (self.problem.shape, self.split(line));
        let len = self.words.len();
        if len == 0 || (flaw.is_some() && self.take_header(line)) {
            return self.finish(record);
        }
        let is_row = len != shape.cells() && (len == shape.columns || !self.rows.is_empty());
        if !is_row {
            self.finish(record)?;
            if let Some(columns) = self.columns.as_ref().filter(|columns| columns.len() == len) {
                let words = self.words.clone();
                columns.iter().zip(words).for_each(|(&cell, word)| self.words[cell] = word);
            }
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
        let short = (len < self.problem.shape.cells()).then(|| wrong_length(len, &self.problem));
        record((self.first_line, self.flaw.take().or(short).map_or(Ok(&self.rows), Err)))?;
        self.rows.clear();
        Ok(())
    }

    /// Reads the line's words, and tells of the first that is no number.
    fn split(&mut self, line: &[u8]) -> Option<String> {
        self.words.clear();
        let mut flaw = None;
        for word in words(line) {
            // Tables of floats write 7 as 7.0.
            let digits = word.strip_suffix(b".0").unwrap_or(word);
            let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
            self.words.push(number.unwrap_or_else(|| {
                flaw.get_or_insert_with(|| {
                    let word: String = decode(word).chars().take(QUOTED).collect();
                    format!("\"{}\" is no number from 1 to {}", printable(&word), self.problem.max)
                });
                0
            }));
        }
        flaw
    }

    /// Whether the line names every cell once, as the header of `csv` does in row order.
    fn take_header(&mut self, line: &[u8]) -> bool {
        let shape = self.problem.shape;
        let cell = |word| shape.index(decode(word).parse::<Cell>().ok()?).ok();
        let Some(columns) = words(line).map(cell).collect::<Option<Vec<_>>>() else { return false };
        let mut sorted = columns.clone();
        sorted.sort_unstable();
        let is_header = sorted.into_iter().eq(0..shape.cells());
        if is_header {
            self.columns = Some(columns).filter(|columns| !columns.is_sorted());
        }
        is_header
    }
}

/// The words of a line, up to a `#`.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let line = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
    let is_gap = |byte: &u8| byte.is_ascii_whitespace() || b",;|[](){}\"'".contains(byte);
    line.split(is_gap).filter(|word| !word.is_empty())
}
