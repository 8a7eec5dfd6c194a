//! Splits a table into rows and fields, with csv-core wherever a line has a quote.
//!
//! To a CSV parser, one stray quote makes a single field of the rows after it. So a field that
//! spans lines is checked, and if its quote proves stray, the field ends with its line.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use memchr::{memchr, memchr_iter};

use crate::sudoku::read::characters::{count_lines, first_line, lines};
use crate::sudoku::read::notation::Notation;

/// The longest quoted field that spans lines. A quote that is open for longer is a stray one.
const MAX_SPANNING_BYTES: usize = 256 << 10;
/// The fields of a row that are looked at: four times what a spreadsheet holds. It bounds memory.
const MAX_FIELDS: usize = 1 << 16;

pub(super) struct RawRow<'a> {
    /// Without its line end.
    pub raw: &'a [u8],
    /// With its line end.
    pub length: usize,
    pub lines: u64,
    /// Text that is yet to come could make it another row.
    pub is_open: bool,
}

pub(super) struct Splitter<'n> {
    /// Built for the first row with a quote, as that takes a while.
    reader: Option<Reader>,
    separator: u8,
    notation: &'n Notation,
    /// The fields of the last row, and where each of them ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl<'n> Splitter<'n> {
    pub fn new(separator: u8, notation: &'n Notation) -> Self {
        Self { reader: None, separator, notation, bytes: Vec::new(), ends: Vec::new() }
    }

    /// The fields of the last row, without their quotes and padding.
    pub fn fields(&self) -> Vec<&[u8]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts
            .zip(&self.ends)
            .map(|(&start, &end)| self.bytes[start..end].trim_ascii())
            .take(MAX_FIELDS)
            .collect()
    }

    /// Reads the first row of `text`.
    pub fn row<'a>(&mut self, text: &'a [u8]) -> RawRow<'a> {
        self.ends.clear();
        let (raw, length) = first_line(text);
        if memchr(b'"', raw).is_some() {
            return self.quoted_row(text);
        }
        self.bytes.clear();
        for field in raw.split(|&byte| byte == self.separator) {
            if self.separator != b' ' || !field.is_empty() {
                self.bytes.extend_from_slice(field);
                self.ends.push(self.bytes.len());
            }
        }
        RawRow { raw, length, lines: 1, is_open: false }
    }

    fn quoted_row<'a>(&mut self, text: &'a [u8]) -> RawRow<'a> {
        let (mut at, mut is_open, mut line_end) = (0, false, 0);
        loop {
            at += text[at..].iter().take_while(|&&byte| byte == b' ').count();
            if line_end <= at {
                line_end = at + first_line(&text[at..]).1;
            }
            let is_quoted = text.get(at) == Some(&b'"');
            let reach = if is_quoted { line_end.max(at + MAX_SPANNING_BYTES) } else { line_end };
            let (mut length, mut written, is_ended) = self.field(&text[at..reach.min(text.len())]);
            if at + length >= line_end && is_quoted && self.is_stray(text, at, length, written) {
                is_open |= !is_ended && reach > text.len();
                (length, written, _) = self.field(&text[at + 1..line_end]);
                length += 1;
            }
            self.ends.push(self.ends.last().unwrap_or(&0) + written);
            at += length;
            if text.get(at) != Some(&self.separator) {
                break;
            }
            at += 1;
        }
        if self.separator == b' ' && self.fields().last().is_some_and(|last| last.is_empty()) {
            self.ends.pop();
        }
        let raw = text[..at].strip_suffix(b"\r").unwrap_or(&text[..at]);
        RawRow { raw, length: text.len().min(at + 1), lines: count_lines(raw) + 1, is_open }
    }

    /// Reads the field at the start of `text`. Gives its length before the separator or the line
    /// feed, the length of its content, and whether it ends within `text`.
    fn field(&mut self, text: &[u8]) -> (usize, usize, bool) {
        // The library would pass over an empty line.
        if matches!(text, [] | [b'\n', ..]) {
            return (0, 0, true);
        }
        let start = *self.ends.last().unwrap_or(&0);
        self.bytes.resize(self.bytes.len().max(start + text.len()), 0);
        let reader = self.reader.get_or_insert_with(|| {
            ReaderBuilder::new()
                .delimiter(self.separator)
                .terminator(Terminator::Any(b'\n'))
                .build()
        });
        reader.reset();
        let (outcome, read, written) = reader.read_field(text, &mut self.bytes[start..]);
        let is_ended = matches!(outcome, ReadFieldResult::Field { .. });
        (read - usize::from(is_ended), written, is_ended)
    }

    /// Whether the quote at `at`, whose field has taken in a line end, opens no field after all:
    /// it does not close where the field ends, or every line that it spans is a row with a grid.
    fn is_stray(&self, text: &[u8], at: usize, length: usize, written: usize) -> bool {
        let field = &text[at..at + length];
        let content = &self.bytes[*self.ends.last().unwrap_or(&0)..][..written];
        let quotes = |text| memchr_iter(b'"', text).count();
        if quotes(field) != 2 + 2 * quotes(content) || !field.trim_ascii_end().ends_with(b"\"") {
            return true;
        }
        let end = memchr(b'\n', &text[at + length..]).map_or(text.len(), |end| at + length + end);
        let separators = |line| memchr_iter(self.separator, line).count();
        let usual = separators(first_line(text).0);
        let is_row = |line| {
            separators(line) == usual
                && (self.notation.has_grid_like(line) || usual + 1 >= self.notation.len)
        };
        usual > 0 && field.contains(&b'\n') && lines(&text[..end]).all(|(line, _)| is_row(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sudoku::puzzle::Kind;

    fn rows(mut text: &[u8]) -> Vec<String> {
        let notation = Notation::new(Kind::plain(), false, true);
        let (mut rows, mut splitter) = (Vec::new(), Splitter::new(b',', &notation));
        while !text.is_empty() {
            text = &text[splitter.row(text).length..];
            rows.push(String::from_utf8(splitter.fields().join(&b'|')).unwrap());
        }
        rows
    }

    #[test]
    fn quotes_hold_separators_quotes_and_line_ends() {
        assert_eq!(rows(b"a, \"b,\"\"c\nd\" ,,e\r\n\"\"\r\nf"), ["a|b,\"c\nd||e", "", "f"]);
    }

    #[test]
    fn plain_rows_are_split_as_the_library_splits_them() {
        for line in ["a,b", ",", " a , b ,,c\r", "a b,\tc,", "x"] {
            let by_library = rows(format!("\"\",{line}\n").as_bytes());
            assert_eq!(rows(format!(",{line}\n").as_bytes()), by_library);
        }
    }

    #[test]
    fn a_stray_quote_costs_only_its_own_row() {
        assert_eq!(rows(b"\"a,b\n\"c\",d\n"), ["a|b", "c|d"]);
    }
}
