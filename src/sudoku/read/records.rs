//! The records of one batch.

use std::ops::Range;

use super::answer::Solution;
use super::cells::{Cells, Own};
use super::characters::shortened;
use super::notation::Notation;
use super::settings::Request;
use crate::io::source::decode;
use crate::io::text::printable;
use crate::sudoku::grid::Grid;

/// A longer name is cut, and ends in `…`. It is no id, and each is written out again.
const MAX_NAME_CHARS: usize = 1000;

/// What [`Batch::parse`](super::Batch::parse) found. A worker keeps one, and so its memory.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub(super) request: Request,
    /// The cells of one of the file's usual grids, and the memory that they take.
    width: usize,
    grid_bytes: usize,
    /// One for each record. A smaller grid of the file's size takes up its start.
    grids: Vec<Grid>,
    lines: Vec<u64>,
    unreadable: Vec<(usize, String)>,
    /// These end with the last record that has one, so records without cost nothing. The first
    /// are the records of which a grid does not say all.
    others: Vec<Option<Cells>>,
    predictions: Vec<Solution>,
    names: Vec<Range<usize>>,
    solutions: Vec<Solution>,
    name_text: String,
    prediction_label: Option<String>,
    /// The most that any record so far has.
    pub(super) extra_keys: ExtraKeys,
    /// Each record's places in `parts`: its raw text, and then its fields.
    rows: Vec<Range<usize>>,
    parts: Vec<Range<usize>>,
    text: Vec<u8>,
}

/// What a record of JSON has beside the keys of its puzzle, its rules and its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ExtraKeys {
    #[default]
    None,
    Name,
    /// Keys that no part of a record keeps.
    Others,
}

impl Records {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// One for each record. It means nothing unless that is a readable 9×9.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// The cells of a readable record, in any size.
    #[inline]
    pub fn cells(&self, index: usize) -> &[u8] {
        self.other(index).map_or(&self.grids[index].0[..self.width.min(81)], |other| &other.values)
    }

    /// The candidates of each cell, if the record has pencil marks.
    #[inline]
    pub fn marks(&self, index: usize) -> Option<&[u32]> {
        Some(&self.other(index)?.marks[..]).filter(|marks| !marks.is_empty())
    }

    #[inline(always)]
    fn other(&self, index: usize) -> Option<&Cells> {
        self.others.get(index)?.as_ref()
    }

    /// What the record says of itself, beyond what its file does.
    pub fn own(&self, index: usize) -> Option<&Own> {
        self.other(index)?.own.as_deref()
    }

    /// The records from this one on have the file's kind and no pencil marks, or are unreadable.
    pub fn plain_from(&self) -> usize {
        self.others.len()
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = &Own> {
        (0..self.plain_from()).filter_map(|index| self.own(index))
    }

    pub fn is_readable(&self, index: usize) -> bool {
        self.unreadable.binary_search_by_key(&index, |(index, _)| *index).is_err()
    }

    /// Makes a readable record unreadable, for a `cause` that is to follow "line 2".
    pub fn reject(&mut self, index: usize, cause: &str) {
        let at = self.unreadable.partition_point(|(own, _)| *own < index);
        let cause = printable(&format!("line {}{cause}", self.line(index))).into_owned();
        self.unreadable.insert(at, (index, cause));
        self.grids[index] = Grid::EMPTY;
        self.others.get_mut(index).map(Option::take);
    }

    /// Changes what a record says of itself, if it is readable.
    pub(super) fn amend(&mut self, index: usize, change: impl FnOnce(&mut Cells)) {
        if self.is_readable(index) {
            let plain = Cells::of(self.cells(index));
            self.others.resize(self.others.len().max(index + 1), None);
            change(self.others[index].get_or_insert(plain));
        }
    }

    /// Makes the records unreadable that must not be answered.
    pub(super) fn reject_refused(&mut self, file: &Notation) {
        for index in 0..self.plain_from() {
            if let Some(cause) = self.other(index).and_then(|grid| grid.refusal(file)) {
                self.reject(index, &format!(": {cause}"));
            }
        }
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

    /// Needs [`Request::details`].
    pub fn prediction(&self, index: usize) -> &Solution {
        self.predictions.get(index).unwrap_or(&Solution::Absent)
    }

    /// The label of the first prediction.
    pub fn prediction_label(&self) -> Option<&str> {
        self.prediction_label.as_deref()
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
        let mut records = Self::default();
        records.reset(notation, request);
        records
    }

    pub(super) fn reset(&mut self, notation: &Notation, request: Request) {
        (self.request, self.width, self.prediction_label) = (request, notation.len, None);
        self.grid_bytes = notation.len * if notation.has_marks { 1 + size_of::<u32>() } else { 1 };
        self.grids.clear();
        self.others.clear();
        self.predictions.clear();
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
        self.grid_bytes
    }

    /// The record's cells, or why it has none.
    pub(super) fn get(&self, index: usize) -> Result<Cells, &str> {
        if let Ok(at) = self.unreadable.binary_search_by_key(&index, |(index, _)| *index) {
            return Err(&self.unreadable[at].1);
        }
        Ok(self.other(index).cloned().unwrap_or_else(|| Cells::of(self.cells(index))))
    }

    /// Whether any record has a grid for its answer.
    pub(super) fn are_paired(&self) -> bool {
        self.answers().next().is_some()
    }

    /// The cells of the answers that are grids.
    pub(super) fn answers(&self) -> impl Iterator<Item = &[u8]> {
        self.solutions.iter().chain(&self.predictions).filter_map(|own| own.given()?.ok())
    }

    /// The records that are not unreadable.
    pub(super) fn readable(&self) -> impl Iterator<Item = Cells> {
        (0..self.len()).filter_map(|index| self.get(index).ok())
    }

    /// Adds a record, or why it is unreadable. [`describe`](Self::describe) must follow.
    #[inline(always)]
    pub(super) fn push(&mut self, line: u64, record: Result<&Cells, &str>) {
        let (width, grid) = (self.width, self.push_empty(line));
        match record {
            Ok(cells) => {
                match cells.values[..].try_into() {
                    Ok(nine) => *grid = Grid(nine),
                    _ if cells.len() < 81 => grid.0[..cells.len()].copy_from_slice(&cells.values),
                    _ => {}
                }
                let is_bare = cells.own.is_none() && cells.marks.is_empty();
                if !is_bare || cells.len() != width || width > 81 {
                    set_last(&mut self.others, self.lines.len(), Some(cells.clone()));
                }
            }
            Err(cause) => self.unreadable.push((self.len() - 1, printable(cause).into_owned())),
        }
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
            match details() {
                (name, solution) if !self.others.is_empty() => self.set_details(name, solution),
                (name, Solution::Absent) if !self.request.requires_answers => self.set_name(name),
                (name, solution @ Solution::Grid(_)) if self.width == 81 => {
                    self.set_name(name);
                    set_last(&mut self.solutions, self.lines.len(), solution);
                }
                (name, solution) => self.set_details(name, solution),
            }
        }
    }

    fn set_details(&mut self, name: &[u8], mut solution: Solution) {
        let own = self.other(self.len() - 1).and_then(|grid| grid.own.clone());
        let own_name = own.as_ref().and_then(|own| own.name.as_deref()).filter(|_| name.is_empty());
        self.set_name(own_name.map_or(name, str::as_bytes));
        if solution == Solution::Absent {
            let missing = || self.request.requires_answers.then(|| Solution::damaged("is missing"));
            let stated = own.and_then(|own| own.solution.as_deref().map(Solution::of_cells));
            solution = stated.or_else(missing).unwrap_or_default();
        }
        if !matches!(solution, Solution::Absent) {
            let solution = solution.fitted(self.last_width(), "solution");
            set_last(&mut self.solutions, self.lines.len(), solution);
        }
    }

    /// Gives the last record its prediction, if that is wanted.
    pub(super) fn predict(&mut self, label: &str, answer: impl FnOnce() -> Solution) {
        if self.request.details {
            self.expect_predictions(label);
            let answer = answer().fitted(self.last_width(), "prediction");
            set_last(&mut self.predictions, self.lines.len(), answer);
        }
    }

    pub(super) fn expect_predictions(&mut self, label: &str) {
        self.prediction_label.get_or_insert_with(|| label.into());
    }

    fn last_width(&self) -> usize {
        let last = self.len() - 1;
        if self.is_readable(last) { self.cells(last).len() } else { self.width }
    }

    #[inline(always)]
    fn set_name(&mut self, name: &[u8]) {
        let start = self.name_text.len();
        match name.len() {
            0 => return,
            1..=MAX_NAME_CHARS => self.name_text.push_str(&decode(name)),
            _ => self.name_text.push_str(&shortened(name, MAX_NAME_CHARS)),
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
        self.grids.extend_from_slice(&other.grids[range.clone()]);
        self.prediction_label =
            self.prediction_label.take().or_else(|| other.prediction_label.clone());
        for index in range {
            self.lines.push(other.line(index));
            let count = self.len();
            other
                .other(index)
                .inspect(|&grid| set_last(&mut self.others, count, Some(grid.clone())));
            self.set_name(other.name(index).unwrap_or_default().as_bytes());
            for (answers, others) in [
                (&mut self.solutions, &other.solutions),
                (&mut self.predictions, &other.predictions),
            ] {
                others.get(index).inspect(|&answer| set_last(answers, count, answer.clone()));
            }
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
