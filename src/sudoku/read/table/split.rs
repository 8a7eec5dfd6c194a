//! Splits a table into rows and fields, with csv-core for every field that is not plain.
//!
//! To a CSV parser, one stray quote makes a single field of the rows after it. So a field that
//! spans lines is checked, and if its quote proves stray, the field ends with its line.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use memchr::{memchr, memchr_iter, memchr2};

use crate::sudoku::read::characters::{count, count_lines, first_line, lines, place_in};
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
    /// Built for the first field that needs it, as that takes a while.
    reader: Option<Reader>,
    separator: u8,
    notation: &'n Notation,
    /// The content of the last row's fields, and where each of them is in it.
    bytes: Vec<u8>,
    contents: Vec<Range<usize>>,
    /// Where each is in the row, with its quotes.
    pub places: Vec<Range<usize>>,
}

impl<'n> Splitter<'n> {
    pub fn new(separator: u8, notation: &'n Notation) -> Self {
        let (reader, bytes, contents, places) = Default::default();
        Self { reader, separator, notation, bytes, contents, places }
    }

    /// The fields of the last row, without their quotes and padding.
    pub fn fields(&self) -> Vec<&[u8]> {
        self.contents.iter().map(|own| &self.bytes[own.clone()]).collect()
    }

    /// Reads the first row of `text`.
    pub fn row<'a>(&mut self, text: &'a [u8]) -> RawRow<'a> {
        self.contents.clear();
        self.places.clear();
        let (mut at, mut is_open, mut line_end) = (0, false, 0);
        if let Some(row) = self.plain_row(text) {
            return row;
        }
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
            if self.contents.len() < MAX_FIELDS {
                self.contents.push(self.used()..self.used() + written);
                self.places.push(at..at + length);
            }
            at += length;
            if text.get(at) != Some(&self.separator) {
                break;
            }
            at += 1;
        }
        for own in &mut self.contents {
            *own = place_in(&self.bytes, self.bytes[own.clone()].trim_ascii());
        }
        if self.separator == b' ' && self.contents.last().is_some_and(Range::is_empty) {
            self.contents.pop();
        }
        let raw = text[..at].strip_suffix(b"\r").unwrap_or(&text[..at]);
        RawRow { raw, length: text.len().min(at + 1), lines: count_lines(raw) + 1, is_open }
    }

    /// Reads a row that has no quotes and no padding. Its fields may be many, and most of them empty.
    fn plain_row<'a>(&mut self, text: &'a [u8]) -> Option<RawRow<'a>> {
        let (raw, length) = first_line(text);
        let is_odd = |byte: u8| byte <= b'"' && (byte != self.separator || byte == b' ');
        let has_odd = raw.iter().fold(false, |has_odd, &byte| has_odd | is_odd(byte));
        (raw.len() < MAX_FIELDS && !has_odd).then_some(())?;
        raw.clone_into(&mut self.bytes);
        // Each byte is written as the end of its field, which saves a branch that cannot be foreseen.
        self.contents.resize(count(raw, self.separator) + 1, 0..0);
        let mut field = 0;
        for (at, &byte) in raw.iter().chain([&self.separator]).enumerate() {
            self.contents[field].end = at;
            field += usize::from(byte == self.separator);
        }
        (1..field).for_each(|at| self.contents[at].start = self.contents[at - 1].end + 1);
        self.places.clone_from(&self.contents);
        Some(RawRow { raw, length, lines: 1, is_open: false })
    }

    fn used(&self) -> usize {
        self.contents.last().map_or(0, |last| last.end)
    }

    /// Reads the field at the start of `text`. Gives its length before the separator or the line
    /// feed, the length of its content, and whether it ends within `text`.
    fn field(&mut self, text: &[u8]) -> (usize, usize, bool) {
        let start = self.used();
        let Some((content, length)) = self.plain_field(text) else {
            return self.any_field(text, start);
        };
        self.bytes.truncate(start);
        self.bytes.extend_from_slice(content);
        (length, content.len(), length < text.len())
    }

    /// The content and the length of a field with no quotes, or with just one at each end.
    fn plain_field<'a>(&self, text: &'a [u8]) -> Option<(&'a [u8], usize)> {
        let is_end = |&byte: &u8| byte == self.separator || byte == b'\n';
        let Some(quoted) = text.strip_prefix(b"\"") else {
            let length = memchr2(self.separator, b'\n', text).unwrap_or(text.len());
            return Some((&text[..length], length));
        };
        let (content, rest) = quoted.split_at(memchr(b'"', quoted)?);
        let length = 1 + usize::from(rest.starts_with(b"\"\r\n"));
        rest.get(length).is_some_and(is_end).then_some((content, 1 + content.len() + length))
    }

    fn any_field(&mut self, text: &[u8], start: usize) -> (usize, usize, bool) {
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
        let content = &self.bytes[self.used()..][..written];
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
        let notation = Notation::usual(Kind::plain(), &Default::default());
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
    fn plain_fields_are_cut_as_the_library_cuts_them() {
        let notation = Notation::usual(Kind::plain(), &Default::default());
        let mut splitter = Splitter::new(b',', &notation);
        for number in 0..5usize.pow(6) {
            let text = [0, 1, 2, 3, 4, 5].map(|at| b"a,\"\r\n"[number / 5usize.pow(at) % 5]);
            // The library would pass over an empty line.
            if let Some((content, length)) =
                splitter.plain_field(&text).filter(|_| text[0] != b'\n')
            {
                let (by_library, written, _) = splitter.any_field(&text, 0);
                let found = (splitter.bytes[..written].trim_ascii(), by_library);
                assert_eq!((content.trim_ascii(), length), found, "{text:?}");
            }
        }
    }

    #[test]
    fn plain_rows_are_cut_as_the_library_cuts_them() {
        for number in 0..3usize.pow(6) {
            let text = [0, 1, 2, 3, 4, 5].map(|at| b"ab,"[number / 3usize.pow(at) % 3]);
            let (mut bytes, mut ends) = ([0; 8], [0; 8]);
            let line = [&text[..], b"\n"].concat();
            let (.., count) = Reader::new().read_record(&line, &mut bytes, &mut ends);
            let starts = std::iter::once(0).chain(ends);
            let fields: Vec<_> = starts.zip(&ends[..count]).map(|(a, &b)| &bytes[a..b]).collect();
            assert_eq!(rows(&line)[0].as_bytes(), fields.join(&b'|'));
        }
    }

    #[test]
    fn a_stray_quote_costs_only_its_own_row() {
        assert_eq!(rows(b"\"a,b\n\"c\",d\n"), ["a|b", "c|d"]);
    }
}
