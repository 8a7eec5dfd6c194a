//! Writes answers in each output format.

use std::fmt::Write;

use strum::{IntoStaticStr, VariantArray};

use super::page::{Page, Slot};
use crate::io::Buffer;
use crate::io::text::{csv_field, json_string, printable};
use crate::names::names;
use crate::sudoku::{Grid, Verdict};

/// How answers are written. `docs/sudoku.md` shows each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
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

names!(Format, "format");

impl Format {
    pub(crate) fn header(self) -> &'static str {
        if self == Self::Csv { "file,line,name,puzzle,solution,verdict\n" } else { "" }
    }

    pub(crate) fn shows_files(self) -> bool {
        matches!(self, Self::Csv | Self::Jsonl)
    }

    pub(crate) fn shows_names(self) -> bool {
        matches!(self, Self::Grid | Self::Csv | Self::Jsonl)
    }
}

/// Writes the answers to one page.
pub(crate) struct PageWriter {
    format: Format,
    /// The file's name as this format spells it.
    file: String,
}

impl PageWriter {
    pub fn new(format: Format, page: &Page) -> Self {
        let file = match format {
            Format::Csv => csv_field(&page.file()).into_owned(),
            Format::Jsonl => json_string(&page.file()),
            _ => String::new(),
        };
        Self { format, file }
    }

    #[inline]
    pub fn write(&self, page: &Page, slot: Slot, verdict: &Verdict, out: &mut Buffer) {
        let puzzle = page.puzzle(slot);
        match self.format {
            Format::Line => line(verdict, out),
            Format::Grid => ruled(page.name(slot), puzzle, verdict, out),
            Format::Csv => self.csv(page, slot, puzzle, verdict, out),
            Format::Jsonl => self.jsonl(page, slot, puzzle, verdict, out),
            Format::Golf => golf(puzzle, verdict, out),
        }
    }

    fn csv(
        &self,
        page: &Page,
        slot: Slot,
        puzzle: Option<&Grid>,
        verdict: &Verdict,
        out: &mut Buffer,
    ) {
        let (mut digits, name) = (itoa::Buffer::new(), csv_field(page.name(slot).unwrap_or("")));
        push_all(out, [&self.file, ",", digits.format(page.line(slot)), ",", &name, ","]);
        for grid in [puzzle, verdict.solution()] {
            grid.inspect(|grid| out.push(&grid.text(b'.')));
            out.push(b",");
        }
        push_all(out, [verdict.name(), "\n"]);
    }

    fn jsonl(
        &self,
        page: &Page,
        slot: Slot,
        puzzle: Option<&Grid>,
        verdict: &Verdict,
        out: &mut Buffer,
    ) {
        let (mut digits, name) = (itoa::Buffer::new(), page.name(slot).map(json_string));
        push_all(out, ["{\"file\":", &self.file, ",\"line\":", digits.format(page.line(slot))]);
        push_all(out, [",\"name\":", name.as_deref().unwrap_or("null")]);
        for (key, grid) in [(",\"puzzle\":", puzzle), (",\"solution\":", verdict.solution())] {
            push_all(out, [key, if grid.is_some() { "\"" } else { "null" }]);
            grid.inspect(|grid| grid.push_to(out, b'"'));
        }
        push_all(out, [",\"verdict\":\"", verdict.name(), "\"}\n"]);
    }
}

fn push_all<const N: usize>(out: &mut Buffer, parts: [&str; N]) {
    parts.into_iter().for_each(|part| out.push(part.as_bytes()));
}

#[inline]
pub(crate) fn line(verdict: &Verdict, out: &mut Buffer) {
    match verdict {
        Verdict::Unique(grid) | Verdict::Solved(grid) => grid.push_to(out, b'\n'),
        Verdict::Several(grid) => {
            grid.push_to(out, b' ');
            out.push(b"several\n");
        }
        fault => _ = writeln!(out, "{fault}"),
    }
}

fn golf(puzzle: Option<&Grid>, verdict: &Verdict, out: &mut Buffer) {
    puzzle.inspect(|puzzle| out.push(&puzzle.text(b'0')));
    out.push(b",");
    match verdict.solution() {
        Some(solution) => solution.push_to(out, b'\n'),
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
