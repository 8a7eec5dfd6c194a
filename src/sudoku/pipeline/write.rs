//! Writes answers in each output format.

use std::fmt::Write;

use super::stream::Page;
use super::{Grid, Verdict};
use crate::io::Buffer;
use crate::io::text::{csv_field, json_string, printable};

/// How answers are written. `docs/sudoku.md` shows each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A line per record, as [`Verdict`] prints.
    #[default]
    Line,
    /// Nine ruled rows per record, for people.
    Grid,
    /// CSV with the header `file,line,name,puzzle,solution,verdict`.
    Csv,
    /// JSON Lines with those keys.
    Jsonl,
    /// The number of records, then `puzzle,solution` with blanks as `0`.
    Golf,
}

impl Format {
    pub(super) fn header(self) -> &'static str {
        if self == Self::Csv { "file,line,name,puzzle,solution,verdict\n" } else { "" }
    }

    pub(super) fn shows_names(self) -> bool {
        matches!(self, Self::Grid | Self::Csv | Self::Jsonl)
    }
}

/// Writes the answers to one page.
pub(super) struct PageWriter<'a> {
    format: Format,
    page: &'a Page<'a>,
    /// The file's name as this format spells it.
    file: String,
}

impl<'a> PageWriter<'a> {
    pub fn new(format: Format, page: &'a Page<'a>) -> Self {
        let file = match format {
            Format::Csv => csv_field(page.batch.file()).into_owned(),
            Format::Jsonl => json_string(page.batch.file()),
            _ => String::new(),
        };
        Self { format, page, file }
    }

    #[inline]
    pub fn write(&self, i: usize, verdict: &Verdict, out: &mut Buffer) {
        let puzzle = (!matches!(verdict, Verdict::Unreadable(_))).then(|| &self.page.puzzles[i]);
        match self.format {
            Format::Line => line(verdict, out),
            Format::Grid => ruled(self.page.name(i), puzzle, verdict, out),
            Format::Csv => self.csv(i, puzzle, verdict, out),
            Format::Jsonl => self.jsonl(i, puzzle, verdict, out),
            Format::Golf => golf(puzzle, verdict, out),
        }
    }

    fn csv(&self, i: usize, puzzle: Option<&Grid>, verdict: &Verdict, out: &mut Buffer) {
        let (mut digits, name) = (itoa::Buffer::new(), csv_field(self.page.name(i).unwrap_or("")));
        push_all(out, [&self.file, ",", digits.format(self.page.line(i)), ",", &name, ","]);
        for grid in [puzzle, verdict.solution()] {
            grid.inspect(|grid| out.push(&grid.text(b'.')));
            out.push(b",");
        }
        push_all(out, [verdict.name(), "\n"]);
    }

    fn jsonl(&self, i: usize, puzzle: Option<&Grid>, verdict: &Verdict, out: &mut Buffer) {
        let (mut digits, name) = (itoa::Buffer::new(), self.page.name(i).map(json_string));
        push_all(out, ["{\"file\":", &self.file, ",\"line\":", digits.format(self.page.line(i))]);
        push_all(out, [",\"name\":", name.as_deref().unwrap_or("null")]);
        for (key, grid) in [(",\"puzzle\":", puzzle), (",\"solution\":", verdict.solution())] {
            push_all(out, [key, if grid.is_some() { "\"" } else { "null" }]);
            grid.inspect(|grid| push_grid(out, grid, b'"'));
        }
        push_all(out, [",\"verdict\":\"", verdict.name(), "\"}\n"]);
    }
}

fn push_all<const N: usize>(out: &mut Buffer, parts: [&str; N]) {
    parts.into_iter().for_each(|part| out.push(part.as_bytes()));
}

/// Writes the 81 cells, blanks as `.`, and one more byte.
#[inline]
pub(crate) fn push_grid(out: &mut Buffer, grid: &Grid, end: u8) {
    let line = out.spare(82);
    for (byte, &cell) in line.iter_mut().zip(&grid.0) {
        *byte = if cell == 0 { b'.' } else { cell | b'0' };
    }
    line[81] = end;
    out.advance(82);
}

#[inline]
pub(crate) fn line(verdict: &Verdict, out: &mut Buffer) {
    match verdict {
        Verdict::Unique(grid) | Verdict::Solved(grid) => push_grid(out, grid, b'\n'),
        Verdict::Several(grid) => {
            push_grid(out, grid, b' ');
            out.push(b"several\n");
        }
        fault => _ = writeln!(out, "{fault}"),
    }
}

fn golf(puzzle: Option<&Grid>, verdict: &Verdict, out: &mut Buffer) {
    puzzle.inspect(|puzzle| out.push(&puzzle.text(b'0')));
    out.push(b",");
    match verdict.solution() {
        Some(solution) => push_grid(out, solution, b'\n'),
        None => push_all(out, [verdict.name(), "\n"]),
    }
}

fn ruled(name: Option<&str>, puzzle: Option<&Grid>, verdict: &Verdict, out: &mut Buffer) {
    if let Some(name) = name {
        push_all(out, [&printable(name), "\n"]);
    }
    if let Some(grid) = verdict.solution().or(puzzle) {
        for (row, &[a, b, c, d, e, f, g, h, i]) in grid.text(b'.').as_chunks().0.iter().enumerate()
        {
            if row == 3 || row == 6 {
                out.push(b"------+-------+------\n");
            }
            let mut spaced = [a, b, c, b'|', d, e, f, b'|', g, h, i].map(|byte| [byte, b' ']);
            spaced[10][1] = b'\n';
            out.push(spaced.as_flattened());
        }
    }
    match verdict {
        Verdict::Unique(_) => {}
        Verdict::Several(_) | Verdict::Solved(_) => push_all(out, [verdict.name(), "\n"]),
        fault => line(fault, out),
    }
    out.push(b"\n");
}
