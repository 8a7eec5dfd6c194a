//! A run of whole records from one file.

use std::ops::Range;
use std::sync::Arc;

use super::family::{Columns, LayoutKind};
use super::learnt::Learnt;
use super::notation::Notation;
use super::records::{ExtraKeys, Records};
use super::settings::{FIRST_BATCH_RECORDS, Request};
use crate::Result;
use crate::io::table::Rows;
use crate::sudoku::puzzle::Kind;

/// How a file's records are written. Two layouts are equal if their rows can go into one file.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub kind: LayoutKind,
    /// How the file's first line ends.
    pub line_end: &'static str,
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// What the batches of one file share.
pub(super) struct About {
    pub name: Arc<str>,
    pub layout: Layout,
    pub columns: Option<Columns>,
    pub notation: Arc<Notation>,
    pub request: Request,
    pub learnt: Learnt,
}

impl About {
    /// Whether a puzzle takes microseconds, as far as the file's head shows.
    pub fn is_quick(&self) -> bool {
        let Notation { kind, has_marks, side, .. } = &*self.notation;
        *side <= 9 && !has_marks && kind.rules.has_only_units() && !self.learnt.has_own_rules
    }

    /// The records of a batch that would have `usual` if they were quick. Others take milliseconds
    /// or more, so their batches start with one record and stay small.
    pub fn batch_records(&self, usual: usize) -> usize {
        /// Enough to make the hand-over negligible, up to 16×16 and above it.
        const MOST: [usize; 2] = [64, 16];
        let grown = (usual + 1).saturating_sub(FIRST_BATCH_RECORDS);
        if self.is_quick() {
            usual
        } else {
            grown.clamp(1, MOST[usize::from(self.notation.side > 16)])
        }
    }
}

/// The records of a batch, in whatever form they reach a worker.
pub(super) trait Content: Send + Sync {
    fn parse(&self, records: &mut Records);

    /// The records' fields with their types, if the file has types.
    fn rows(&self) -> Option<&Rows> {
        None
    }
}

/// Some of the records that were finished before they were cut into batches.
pub(super) struct Finished(pub Arc<Records>, pub Range<usize>);

impl Content for Finished {
    fn parse(&self, records: &mut Records) {
        records.append(&self.0, self.1.clone());
    }
}

/// An open file.
pub(super) trait Batcher: Send {
    /// The next batch, of about `records` records.
    fn next(&mut self, records: usize) -> Result<Option<Batch>>;

    /// Whether its first record is known to be readable.
    fn starts_readable(&self) -> bool {
        false
    }
}

/// One worker's task: whole records from one file, possibly none.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(super) about: Arc<About>,
    pub(super) content: Arc<dyn Content>,
    /// The size of its text.
    pub(super) bytes: usize,
    pub(super) bytes_as_lines: usize,
    /// About how much of the stored file lies before the end of this batch.
    pub(super) stored_end: f64,
    pub(super) fraction: Option<f64>,
    pub(super) file_fault: Option<String>,
}

impl Batch {
    /// A batch of about so many `records`.
    pub(super) fn new(
        about: Arc<About>,
        content: Arc<dyn Content>,
        records: usize,
        stored_end: f64,
    ) -> Self {
        let bytes_as_lines = records * crate::sudoku::grid::LINE_BYTES;
        Self {
            about,
            content,
            bytes: bytes_as_lines,
            bytes_as_lines,
            stored_end,
            fraction: None,
            file_fault: None,
        }
    }

    /// The file as it was named, or `-` for standard input.
    pub fn file(&self) -> &Arc<str> {
        &self.about.name
    }

    /// The size, the symbols and the rules of the file's puzzles, unless a record has its own.
    pub fn kind(&self) -> &Kind {
        &self.about.notation.kind
    }

    pub fn has_marks(&self) -> bool {
        self.about.notation.has_marks
    }

    /// The kind of one of its `records`, and whether that has pencil marks.
    #[inline]
    pub fn kind_of<'a>(&'a self, records: &'a Records, index: usize) -> (&'a Kind, bool) {
        let own = records.own(index).map(|own| &own.notation.kind);
        (own.unwrap_or(self.kind()), records.marks(index).is_some())
    }

    /// The label of the file's predictions, if its first records have any.
    pub fn prediction_label(&self) -> Option<&str> {
        self.about.learnt.prediction_label.as_deref()
    }

    /// The most that the file's first records have.
    pub fn extra_keys(&self) -> ExtraKeys {
        self.about.learnt.extra_keys
    }

    /// Its size if its puzzles were plain lines of 9×9, by which it was cut.
    pub fn bytes_as_lines(&self) -> usize {
        self.bytes_as_lines
    }

    /// The share of the run's input up to its end, unless some input is a stream. It never falls.
    pub fn fraction(&self) -> Option<f64> {
        self.fraction
    }

    /// On a file's last batch: why the count on top of the file is wrong.
    pub fn file_fault(&self) -> Option<&str> {
        self.file_fault.as_deref()
    }

    pub fn layout(&self) -> &Layout {
        &self.about.layout
    }

    /// The file's columns, if it is a table; or the keys of the first record of JSON Lines.
    pub fn columns(&self) -> Option<&Columns> {
        self.about.columns.as_ref()
    }

    /// A row for each record, if the file is Parquet or `.npy`.
    pub fn rows(&self) -> Option<&Rows> {
        self.content.rows()
    }

    /// Replaces `records` with this batch's.
    pub fn parse(&self, records: &mut Records) {
        self.parse_as_written(records);
        let About { notation, learnt, .. } = &*self.about;
        learnt.apply(records, notation);
        records.reject_refused(notation);
    }

    /// The same, but a record is readable whatever its rules are.
    pub(super) fn parse_as_written(&self, records: &mut Records) {
        records.reset(&self.about.notation, self.about.request);
        self.content.parse(records);
    }
}
