//! The records that a job has read, met again in order as its lines come.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, channel};

use serde_json::value::RawValue;

use crate::io::Buffer;
use crate::io::table::Value;
use crate::io::text::printable;
use crate::sudoku::read::{Batch, Input, LayoutKind, Records, Solution};
use crate::{Error, Result};

pub(super) struct Tapped {
    batches: Receiver<Batch>,
    batch: Option<Batch>,
    records: Records,
    /// The present record, in `records`.
    index: usize,
    /// Its grids as text: the puzzle up to this length, and then the solution.
    grids: (Buffer, usize),
    /// In JSON Lines: its value under each key of the first record, or nothing.
    members: Vec<String>,
}

impl Tapped {
    /// `input` is to be given to the job.
    pub fn of(input: Input, with_fields: bool) -> (Input, Self) {
        let (tap, batches) = channel();
        let (records, grids, members) = Default::default();
        (
            input.tapped(tap, with_fields),
            Self { batches, batch: None, records, index: 0, grids, members },
        )
    }

    /// Goes on to the next record that the job has taken. If it starts a batch, gives that.
    pub fn advance(&mut self) -> Option<&Batch> {
        self.index += 1;
        let mut is_new = false;
        while self.index >= self.records.len() {
            let batch = self.batch.insert(self.batches.try_recv().ok()?);
            batch.parse(&mut self.records);
            (self.index, is_new) = (0, true);
        }
        self.batch.as_ref().filter(|_| is_new)
    }

    /// The puzzle's cells, which are blank if it is unreadable.
    pub fn cells(&self) -> &[u8] {
        self.records.cells(self.index)
    }

    /// Must come before [`own`](Self::own).
    pub fn spell_grids(&mut self) {
        let Some(batch) = &self.batch else { return };
        let (symbols, (text, split), index) = (batch.kind().symbols, &mut self.grids, self.index);
        text.clear();
        match self.records.marks(index) {
            _ if self.records.unreadable().binary_search_by_key(&index, |(at, _)| *at).is_ok() => {}
            Some(marks) => {
                let values = |marks: &u32| {
                    let marks = *marks;
                    (1..=symbols.side() as u8)
                        .map(move |value| value * (marks >> (value - 1) & 1) as u8)
                };
                symbols.spell(&Vec::from_iter(marks.iter().flat_map(values)), b'.', text);
            }
            None => symbols.spell(self.records.cells(index), b'.', text),
        }
        *split = text.len();
        match self.records.solution(index) {
            Solution::Grid(grid) => symbols.spell(grid.cells(), b'.', text),
            Solution::Cells(cells) => symbols.spell(cells, b'.', text),
            _ => {}
        }
    }

    /// The record's `file`, `line`, `name`, `puzzle` and `solution`.
    pub fn own(&self) -> [Value<'_>; 5] {
        let Some(batch) = &self.batch else { return [Value::Null; 5] };
        let (puzzle, solution) = self.grids.0.as_slice().split_at(self.grids.1);
        let name = self.records.name(self.index).unwrap_or_default().as_bytes();
        let [name, puzzle, solution] = [name, puzzle, solution]
            .map(|text| if text.is_empty() { Value::Null } else { Value::Text(text) });
        let line = Value::Integer(self.records.line(self.index) as i64);
        [Value::Text(batch.file().as_bytes()), line, name, puzzle, solution]
    }

    /// Must come before [`push_fields`](Self::push_fields).
    pub fn split_json(&mut self) -> Result<()> {
        self.members.clear();
        let batch =
            self.batch.as_ref().filter(|batch| batch.layout().kind == LayoutKind::JsonLines);
        let Some((batch, columns)) = batch.zip(batch.and_then(Batch::columns)) else {
            return Ok(());
        };
        self.members.resize(columns.names.len(), String::new());
        let raw = self.records.raw(self.index).unwrap_or_default();
        // A line that is no object has been reported as unreadable.
        let members: BTreeMap<String, &RawValue> = serde_json::from_slice(raw).unwrap_or_default();
        for (key, value) in members {
            let Some(at) = columns.names.iter().position(|name| *name == key) else {
                let (line, key) = (self.records.line(self.index), printable(&key));
                let cause = format!(
                    "line {line} has the key \"{key}\", which the first record lacks; give all records the same keys, or drop `keep_columns`"
                );
                return Err(Error::input(batch.file(), cause));
            };
            let text = serde_json::from_str::<Option<String>>(value.get());
            self.members[at] =
                text.map_or_else(|_| value.get().to_owned(), Option::unwrap_or_default);
        }
        Ok(())
    }

    /// Adds the record's fields in these `columns`, which are in order.
    pub fn push_fields<'a>(&'a self, columns: &[usize], row: &mut Vec<Value<'a>>) {
        if let Some(rows) = self.batch.as_ref().and_then(Batch::rows) {
            return row
                .extend(columns.iter().map(|&at| Value::Stored(&rows.columns[at], self.index)));
        }
        let members = self.members.iter().map(String::as_bytes);
        let mut fields = self.records.fields(self.index).chain(members).enumerate();
        row.extend(columns.iter().map(|&column| match fields.find(|(at, _)| *at == column) {
            Some((_, field)) if !field.is_empty() => Value::Text(field),
            _ => Value::Null,
        }));
    }
}
