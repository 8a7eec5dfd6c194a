//! The few moulds of one file, and the reading of rows with them.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Gap, Model, Mould, Starts};
use crate::Isa;
use crate::simd::{Kernel, Simd, Vector};
use crate::sudoku::read::characters::first_line;
use crate::sudoku::read::notation::Notation;
use crate::sudoku::read::records::Records;
use crate::sudoku::read::settings::Request;

/// Records differ in more than their gaps, as by a word for the level, so there are several moulds.
#[derive(Clone, Default)]
pub(crate) struct Moulds(Vec<Arc<Mould>>);

impl Moulds {
    /// With more, trying each would take longer than reading without.
    pub const MOST: usize = 8;

    /// Adds a mould. The oldest may have to go.
    pub fn add(&mut self, mould: Mould) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(Self::MOST));
        self.0.push(mould.into());
    }

    /// The records at the start of `text` that fit, but for the last: their number and their length.
    pub fn all_but_last(&self, text: &[u8], isa: Isa) -> (usize, usize) {
        isa.run(Measure(self, text))
    }

    /// Adds the records at the start of `text` that fit, and gives the text and the line that are next.
    pub fn read<'a>(&self, text: &'a [u8], line: u64, records: &mut Records) -> (&'a [u8], u64) {
        self.read_with(text, line, records, &mut |_, _| {})
    }

    fn read_with<'a>(
        &self,
        text: &'a [u8],
        line: u64,
        records: &mut Records,
        keep: &mut dyn FnMut(&[u8], &mut Records),
    ) -> (&'a [u8], u64) {
        records.request.isa.run(Read { moulds: self, text, line, records, keep })
    }

    #[inline(always)]
    fn fit<V: Vector>(&self, any: V, text: &[u8], starts: &mut Starts) -> Option<(&Mould, usize)> {
        for mould in &self.0 {
            if let Some(length) = mould.fit(any, text, starts) {
                return Some((mould, length));
            }
        }
        None
    }
}

struct Measure<'a>(&'a Moulds, &'a [u8]);

impl Kernel for Measure<'_> {
    type Output = (usize, usize);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (mut starts, mut count, mut last, mut end) = (Starts::default(), 0usize, 0, 0);
        while let Some((_, length)) = self.0.fit(simd.splat(0), &self.1[end..], &mut starts) {
            (count, last, end) = (count + 1, end, end + length);
        }
        (count.saturating_sub(1), last)
    }
}

struct Read<'a, 'r> {
    moulds: &'r Moulds,
    text: &'a [u8],
    line: u64,
    records: &'r mut Records,
    /// Keeps the text of a record, where that is wanted.
    keep: &'r mut dyn FnMut(&[u8], &mut Records),
}

impl<'a> Kernel for Read<'a, '_> {
    type Output = (&'a [u8], u64);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { moulds, mut text, mut line, records, keep } = self;
        let (any, mut starts) = (simd.splat(0), Starts::default());
        while let Some((mould, length)) = moulds.fit(any, text, &mut starts) {
            mould.add(any, text, &starts, line, records);
            if records.request.fields {
                keep(&text[..length], records);
            }
            (text, line) = (&text[length..], line + mould.lines);
        }
        (text, line)
    }
}

/// A family in which each row is read alone, whatever stands around it.
pub(crate) trait RowReader {
    /// Adds the records of the first row of `text`, and gives its length and its lines.
    fn read(&mut self, text: &[u8], line: u64, records: &mut Records) -> (usize, u64);

    /// The gaps of a row, unless others like it may be read in other ways.
    fn gaps(&mut self, model: Model) -> Option<Vec<Gap>>;

    /// Keeps the text of the last record, which is this `row`.
    fn keep(&mut self, row: &[u8], records: &mut Records) {
        records.keep_text(first_line(row).0, []);
    }
}

/// What the batches of a file have learnt, without details and with them. It changes no record.
#[derive(Default)]
pub(crate) struct Memory([Mutex<(Moulds, u64)>; 2]);

impl Memory {
    /// Adds the records of `text`, which starts on `line`.
    pub fn read(
        &self,
        reader: &mut dyn RowReader,
        notation: &Notation,
        (mut text, mut line): (&[u8], u64),
        records: &mut Records,
    ) {
        /// Making a mould takes as long as reading so many rows without one.
        const MIN_ROWS: usize = 16;
        let details = records.request.details;
        let uses_moulds = notation.is_plain && records.request.uses_moulds;
        let lock = || self.0[usize::from(details)].lock().unwrap_or_else(PoisonError::into_inner);
        let ((mut moulds, mut misses), mut streak) = (lock().clone(), 0u32);
        let known_misses = misses;
        while !text.is_empty() {
            // Where nothing fits, trying soon becomes rare.
            if uses_moulds && !moulds.0.is_empty() && (streak == 0 || streak.is_power_of_two()) {
                let before = line;
                (text, line) =
                    moulds.read_with(text, line, records, &mut |row, to| reader.keep(row, to));
                if line > before {
                    streak = 0;
                }
            }
            if text.is_empty() {
                break;
            }
            let (length, lines) = reader.read(text, line, records);
            let (row, rest) = text.split_at(length);
            let could_repay = uses_moulds && rest.len() >= MIN_ROWS * length;
            misses += u64::from(could_repay);
            if could_repay && is_due(misses) && !moulds.0.iter().any(|mould| mould.takes(row)) {
                let request = Request { details: true, uses_moulds: false, ..records.request };
                let mut read = Records::new(notation, request);
                reader.read(row, 0, &mut read);
                if let Some(mould) = Mould::of(row, &read, details, &mut |model| reader.gaps(model))
                {
                    moulds.add(mould);
                    streak = 0;
                }
            }
            (text, line, streak) = (rest, line + lines, streak + 1);
        }
        if misses != known_misses {
            *lock() = (moulds, misses);
        }
    }
}

/// Whether to make a mould after so many records that none fitted. If none helps, that becomes rare.
pub(crate) fn is_due(misses: u64) -> bool {
    /// A file that changes its manner is back on the fast path after so many records.
    const LONGEST_WAIT: u64 = 1024;
    /// Enough tries to fill the set, though every second record is an odd one.
    const FIRST_TRIES: u64 = 2 * Moulds::MOST as u64;
    misses <= FIRST_TRIES || misses.is_power_of_two() || misses.is_multiple_of(LONGEST_WAIT)
}
