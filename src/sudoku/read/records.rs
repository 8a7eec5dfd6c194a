//! The records of one batch.

use std::ops::Range;

use super::notation::{Cells, Notation};
use super::settings::Request;
use crate::io::source::decode;
use crate::io::text::printable;
use crate::sudoku::grid::Grid;

/// Longer names are cut: they are for people, and each is written out again.
const MAX_NAME_CHARS: usize = 200;

/// The solution that a file gives for a puzzle. Its cells may be wrong or blank.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Solution {
    #[default]
    Absent,
    Grid(Grid),
    /// In a size other than 9×9.
    Cells(Vec<u8>),
    /// What is wrong with it, as in "the solution has 80 cells; …".
    Damaged(String),
}

impl Solution {
    /// From cells, or from what is wrong with them, as in "has 80 cells".
    pub fn of(cells: Result<&[u8], &str>) -> Self {
        match cells {
            Ok(cells) => cells
                .try_into()
                .map_or_else(|_| Self::Cells(cells.into()), |nine| Self::Grid(Grid(nine))),
            Err(cause) => Self::Damaged(printable(&format!("the solution {cause}")).into_owned()),
        }
    }
}

/// What [`Batch::parse`](super::Batch::parse) found. A worker keeps one, and so its memory.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub(super) request: Request,
    /// The cells of a grid.
    width: usize,
    has_marks: bool,
    grids: Vec<Grid>,
    cells: Vec<u8>,
    marks: Vec<u32>,
    lines: Vec<u64>,
    unreadable: Vec<(usize, String)>,
    /// These two end with the last record that has one, so records without cost nothing.
    names: Vec<Range<usize>>,
    solutions: Vec<Solution>,
    name_text: String,
    /// Each record's places in `parts`: its raw text, and then its fields.
    rows: Vec<Range<usize>>,
    parts: Vec<Range<usize>>,
    text: Vec<u8>,
}

impl Records {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// One for each record of a 9×9 file, and else none. An unreadable one has [`Grid::EMPTY`].
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// The record's cells, in any size. Those of an unreadable one are blank.
    pub fn cells(&self, index: usize) -> &[u8] {
        match self.grids.get(index) {
            Some(grid) => &grid.0,
            None => &self.cells[index * self.width..][..self.width],
        }
    }

    /// The candidates of each cell, in a file of pencil marks.
    pub fn marks(&self, index: usize) -> Option<&[u32]> {
        self.marks.get(index * self.width..(index + 1) * self.width)
    }

    /// The index and the cause of each unreadable record, in order. A cause is safe to print.
    pub fn unreadable(&self) -> &[(usize, String)] {
        &self.unreadable
    }

    /// The record's first line, from 1, or the line that makes it unreadable.
    pub fn line(&self, index: usize) -> u64 {
        self.lines[index]
    }

    /// The record's title or id, as the file has it. Needs [`Request::details`].
    pub fn name(&self, index: usize) -> Option<&str> {
        Some(&self.name_text[self.names.get(index)?.clone()]).filter(|name| !name.is_empty())
    }

    /// Needs [`Request::details`].
    pub fn solution(&self, index: usize) -> &Solution {
        self.solutions.get(index).unwrap_or(&Solution::Absent)
    }

    /// The line or the table row, without its line end. Needs [`Request::fields`].
    pub fn raw(&self, index: usize) -> Option<&[u8]> {
        self.parts(index).next().filter(|raw| !raw.is_empty())
    }

    /// The fields of a table's row, without their quotes. Needs [`Request::fields`].
    pub fn fields(&self, index: usize) -> impl Iterator<Item = &[u8]> {
        self.parts(index).skip(1)
    }

    fn parts(&self, index: usize) -> impl Iterator<Item = &[u8]> {
        let own = self.rows.get(index).cloned().unwrap_or_default();
        self.parts[own].iter().map(|part| &self.text[part.clone()])
    }

    pub(super) fn new(notation: &Notation, request: Request) -> Self {
        Self { request, width: notation.len, has_marks: notation.has_marks, ..Self::default() }
    }

    pub(super) fn reset(&mut self, notation: &Notation, request: Request) {
        (self.request, self.width, self.has_marks) = (request, notation.len, notation.has_marks);
        self.grids.clear();
        self.cells.clear();
        self.marks.clear();
        self.lines.clear();
        self.unreadable.clear();
        self.names.clear();
        self.solutions.clear();
        self.name_text.clear();
        self.rows.clear();
        self.parts.clear();
        self.text.clear();
    }

    /// The memory that the cells of one record take.
    pub(super) fn grid_bytes(&self) -> usize {
        self.width * if self.has_marks { 1 + size_of::<u32>() } else { 1 }
    }

    /// The record's cells, or why it has none.
    pub(super) fn get(&self, index: usize) -> Result<Cells, &str> {
        if let Ok(at) = self.unreadable.binary_search_by_key(&index, |(index, _)| *index) {
            return Err(&self.unreadable[at].1);
        }
        let marks = self.marks(index).unwrap_or_default().into();
        Ok(Cells { marks, ..Cells::of(self.cells(index)) })
    }

    /// Whether any record has a grid for its solution.
    pub(super) fn are_paired(&self) -> bool {
        self.solutions.iter().any(|own| matches!(own, Solution::Grid(_) | Solution::Cells(_)))
    }

    /// The records that are not unreadable.
    pub(super) fn readable(&self) -> impl Iterator<Item = Cells> {
        (0..self.len()).filter_map(|index| self.get(index).ok())
    }

    /// Adds a record, or why it is unreadable. [`describe`](Self::describe) must follow.
    #[inline(always)]
    pub(super) fn push(&mut self, line: u64, record: Result<&Cells, &str>) {
        match record {
            Ok(cells) => self.push_values(line, &cells.values, &cells.marks),
            Err(cause) => self.push_fault(line, cause),
        }
    }

    #[cold]
    fn push_fault(&mut self, line: u64, cause: &str) {
        self.unreadable.push((self.len(), printable(cause).into_owned()));
        let marks = vec![0; if self.has_marks { self.width } else { 0 }];
        self.push_values(line, &vec![0; self.width], &marks);
    }

    #[inline(always)]
    fn push_values(&mut self, line: u64, values: &[u8], marks: &[u32]) {
        match values.try_into() {
            Ok(nine) => self.grids.push(Grid(nine)),
            Err(_) => self.cells.extend_from_slice(values),
        }
        if self.has_marks {
            self.marks.extend_from_slice(marks);
        }
        self.lines.push(line);
    }

    /// Adds a 9×9 record whose grid is then filled in its place, which saves a copy.
    #[inline(always)]
    pub(super) fn push_empty(&mut self, line: u64) -> &mut Grid {
        let index = self.len();
        self.grids.push(Grid::EMPTY);
        self.lines.push(line);
        &mut self.grids[index]
    }

    /// Gives the last record its name and its solution, if they are wanted.
    #[inline(always)]
    pub(super) fn describe<'a>(&mut self, details: impl FnOnce() -> (&'a [u8], Solution)) {
        if self.request.details {
            let (name, solution) = details();
            if !name.is_empty() {
                self.set_name(name);
            }
            if !matches!(solution, Solution::Absent) {
                set_last(&mut self.solutions, self.lines.len(), solution);
            } else if self.request.requires_answers {
                set_last(&mut self.solutions, self.lines.len(), Solution::of(Err("is missing")));
            }
        }
    }

    fn set_name(&mut self, name: &[u8]) {
        let start = self.name_text.len();
        match name.len() {
            ..=MAX_NAME_CHARS => self.name_text.push_str(&decode(name)),
            _ => self.name_text.extend(decode(name).chars().take(MAX_NAME_CHARS)),
        }
        set_last(&mut self.names, self.lines.len(), start..self.name_text.len());
    }

    /// Keeps the text of the last record, and its fields if it has any, if they are wanted.
    #[inline(always)]
    pub(super) fn keep_text<'a>(
        &mut self,
        raw: &'a [u8],
        fields: impl IntoIterator<Item = &'a [u8]>,
    ) {
        if self.request.fields {
            let first = self.parts.len();
            for part in std::iter::once(raw).chain(fields) {
                self.parts.push(self.text.len()..self.text.len() + part.len());
                self.text.extend_from_slice(part);
            }
            set_last(&mut self.rows, self.lines.len(), first..self.parts.len());
        }
    }

    /// Adds some records of `other`.
    pub(super) fn append(&mut self, other: &Self, range: Range<usize>) {
        let first = other.unreadable.partition_point(|(index, _)| *index < range.start);
        let faults = other.unreadable[first..].iter().take_while(|(index, _)| *index < range.end);
        let offset = self.len();
        self.unreadable.extend(faults.map(|(at, why)| (offset + at - range.start, why.clone())));
        let cells = range.start * self.width..range.end * self.width;
        self.grids.extend_from_slice(other.grids.get(range.clone()).unwrap_or_default());
        self.cells.extend_from_slice(other.cells.get(cells.clone()).unwrap_or_default());
        self.marks.extend_from_slice(other.marks.get(cells).unwrap_or_default());
        for index in range {
            self.lines.push(other.line(index));
            let name = || other.name(index).unwrap_or_default().as_bytes();
            self.describe(|| (name(), other.solution(index).clone()));
            other.raw(index).inspect(|raw| self.keep_text(raw, other.fields(index)));
        }
    }
}

/// Sets the item of the last of `count` records.
#[inline(always)]
fn set_last<T: Default>(items: &mut Vec<T>, count: usize, item: T) {
    if items.len() + 1 < count {
        items.resize_with(count - 1, T::default);
    }
    items.push(item);
}
