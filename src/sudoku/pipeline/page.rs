//! The records that one task answers, whether they come from a file or from a slice.

use std::ops::Range;
use std::sync::Arc;

use crate::Fault;
use crate::sudoku::Grid;
use crate::sudoku::puzzle::{Kind, PLAIN, Puzzle};
use crate::sudoku::read::{Batch, Records};
use crate::sudoku::search::Solutions;
use crate::sudoku::verdict::VerdictRef;

/// Its puzzles are all of one kind, and all or none have pencil marks.
#[derive(Clone)]
pub(crate) struct Page<'a> {
    /// The grids of the readable records, in order. It is empty unless their side is 9.
    pub puzzles: &'a [Grid],
    origin: Origin<'a>,
    /// Its records, as indices into the origin.
    indices: Range<usize>,
    /// The index and the cause of each of them that is unreadable.
    unreadable: &'a [(usize, String)],
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    File { batch: &'a Batch, records: &'a Records, kind: &'a Kind, has_marks: bool },
    Slice(&'a [Grid]),
    Puzzles(&'a [Puzzle]),
}

/// One record of a page.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    /// Its place in its batch's [`Records`], or in the slice.
    pub index: usize,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    /// Its place in [`Page::puzzles`].
    Puzzle(usize),
    /// Why it is none.
    Unreadable(&'a str),
}

impl<'a> Page<'a> {
    /// Cuts some `indices` of a parsed batch where the kind changes. There is at least one run.
    pub(super) fn runs(
        batch: &Batch,
        records: &Records,
        indices: Range<usize>,
    ) -> Vec<Range<usize>> {
        // One plain record stands for all that follow it.
        let plain = (records.plain_from().max(indices.start)..indices.end)
            .find(|&at| records.is_readable(at));
        let odd = (indices.start..indices.end.min(records.plain_from()))
            .filter(|&at| records.is_readable(at));
        runs_of_one_kind(indices, odd.chain(plain).map(|at| (at, batch.kind_of(records, at))))
    }

    /// One of those runs. If a record is unreadable, the others' grids go to `scratch`.
    pub(super) fn of_batch(
        batch: &'a Batch,
        records: &'a Records,
        indices: Range<usize>,
        scratch: &'a mut Vec<Grid>,
    ) -> Self {
        let first = indices.clone().find(|&index| records.is_readable(index));
        let (kind, has_marks) =
            first.map_or((batch.kind(), false), |at| batch.kind_of(records, at));
        let origin = Origin::File { batch, records, kind, has_marks };
        let unreadable = within(records.unreadable(), &indices);
        let puzzles = if kind.size.side() == 9 { &records.grids()[indices.clone()] } else { &[] };
        let page = Self { puzzles, origin, indices, unreadable };
        if unreadable.is_empty() || puzzles.is_empty() {
            return page;
        }
        let readable = page.slots().filter(|slot| matches!(slot.content, Content::Puzzle(_)));
        scratch.clear();
        scratch.extend(readable.map(|slot| records.grids()[slot.index]));
        Self { puzzles: scratch, ..page }
    }

    pub(super) fn of_slice(puzzles: &'a [Grid], indices: Range<usize>) -> Self {
        let (puzzles, origin) = (&puzzles[indices.clone()], Origin::Slice(puzzles));
        Self { puzzles, origin, indices, unreadable: &[] }
    }

    pub(super) fn of_puzzles(puzzles: &'a [Puzzle], indices: Range<usize>) -> Self {
        Self { puzzles: &[], origin: Origin::Puzzles(puzzles), indices, unreadable: &[] }
    }

    /// The size, the symbols and the rules of its puzzles.
    pub fn kind(&self) -> &'a Kind {
        match self.origin {
            Origin::File { kind, .. } => kind,
            Origin::Slice(_) => &PLAIN,
            Origin::Puzzles(puzzles) => &puzzles[self.indices.start].kind,
        }
    }

    pub fn has_marks(&self) -> bool {
        match self.origin {
            Origin::File { has_marks, .. } => has_marks,
            Origin::Slice(_) => false,
            Origin::Puzzles(puzzles) => puzzles[self.indices.start].marks.is_some(),
        }
    }

    /// Whether [`puzzles`](Self::puzzles) says all there is to say of its puzzles.
    pub fn is_plain(&self) -> bool {
        let has_grids = !matches!(self.origin, Origin::Puzzles(_));
        has_grids && self.kind().is_classic_nine() && !self.has_marks()
    }

    /// The record's clues, at any size, unless it is unreadable.
    #[inline(always)]
    pub fn cells(&self, slot: Slot) -> Option<&'a [u8]> {
        matches!(slot.content, Content::Puzzle(_)).then(|| match self.origin {
            Origin::File { records, .. } => records.cells(slot.index),
            Origin::Slice(puzzles) => puzzles[slot.index].cells(),
            Origin::Puzzles(puzzles) => puzzles[slot.index].cells(),
        })
    }

    /// The record's pencil marks, if it is readable and has them.
    #[inline(always)]
    pub fn marks(&self, slot: Slot) -> Option<&'a [u32]> {
        match (self.origin, slot.content) {
            (_, Content::Unreadable(_)) | (Origin::Slice(_), _) => None,
            (Origin::File { records, .. }, _) => records.marks(slot.index),
            (Origin::Puzzles(puzzles), _) => puzzles[slot.index].marks(),
        }
    }

    /// The record as a puzzle of its own, unless it is unreadable.
    pub fn to_puzzle(&self, slot: Slot) -> Option<Puzzle> {
        let (cells, marks) = (self.cells(slot)?.to_vec(), self.marks(slot).map(<[u32]>::to_vec));
        Some(Puzzle { kind: self.kind().clone(), cells, marks })
    }

    /// Every record, in order.
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> + use<'a> {
        let (mut unreadable, mut readable) = (self.unreadable, 0);
        self.indices.clone().map(move |index| {
            let content = match unreadable {
                [(at, cause), later @ ..] if *at == index => {
                    unreadable = later;
                    Content::Unreadable(cause)
                }
                _ => {
                    readable += 1;
                    Content::Puzzle(readable - 1)
                }
            };
            Slot { index, content }
        })
    }

    /// This plain page, cut into pages of at most so many records.
    pub fn chunks(&self, records: usize) -> impl Iterator<Item = Self> {
        let mut puzzles = self.puzzles;
        self.indices.clone().step_by(records).map(move |start| {
            let indices = start..self.indices.end.min(start.saturating_add(records));
            let (unreadable, own);
            unreadable = within(self.unreadable, &indices);
            (own, puzzles) = puzzles.split_at(indices.len() - unreadable.len());
            Self { puzzles: own, origin: self.origin, indices, unreadable }
        })
    }

    /// The record's grid, unless it is unreadable.
    #[inline]
    pub fn puzzle(&self, slot: Slot) -> Option<&'a Grid> {
        match slot.content {
            Content::Puzzle(at) => Some(&self.puzzles[at]),
            Content::Unreadable(_) => None,
        }
    }

    /// The record's verdict, from what a search of [`puzzles`](Self::puzzles) found; see [`VerdictRef::of`].
    #[inline(always)]
    pub fn verdict<'f>(&self, slot: Slot<'f>, found: &'f Solutions, first: bool) -> VerdictRef<'f> {
        match slot.content {
            Content::Puzzle(at) => {
                VerdictRef::of(&self.puzzles[at], found.counts[at], &found.solutions[at], first)
            }
            Content::Unreadable(cause) => VerdictRef::unreadable(cause),
        }
    }

    /// The batch that it is of. A slice has none.
    pub fn batch(&self) -> Option<&'a Batch> {
        match self.origin {
            Origin::File { batch, .. } => Some(batch),
            _ => None,
        }
    }

    /// All the records of that batch.
    pub fn records(&self) -> Option<&'a Records> {
        match self.origin {
            Origin::File { records, .. } => Some(records),
            _ => None,
        }
    }

    /// The file as it was named. It is empty for a slice.
    pub fn file(&self) -> Arc<str> {
        self.batch().map(|batch| batch.file().clone()).unwrap_or_default()
    }

    /// The record's line, or its place in the slice, from 1.
    #[inline]
    pub fn line(&self, slot: Slot) -> u64 {
        self.records().map_or(slot.index as u64 + 1, |records| records.line(slot.index))
    }

    #[inline]
    pub fn name(&self, slot: Slot) -> Option<&'a str> {
        self.records()?.name(slot.index)
    }

    /// The solution that is given beside the record's puzzle, or what is wrong with it.
    #[inline(always)]
    pub fn solution(&self, slot: Slot) -> Option<Result<&'a [u8], &'a str>> {
        self.records()?.solution(slot.index).given()
    }

    /// The same for a model's answer. In a file that has predictions, every record has one.
    #[inline]
    pub fn prediction(&self, slot: Slot) -> Option<Result<&'a [u8], &'a str>> {
        let missing = || self.batch()?.prediction_label().map(|_| Err("the prediction is missing"));
        self.records()?.prediction(slot.index).given().or_else(missing)
    }

    /// The column or the key of the predictions.
    pub fn prediction_label(&self) -> Option<&'a str> {
        self.batch()?.prediction_label().or(self.records()?.prediction_label())
    }

    /// The record's solution, or else its prediction.
    #[inline(always)]
    pub fn given_solution(&self, slot: Slot) -> Option<Result<&'a [u8], &'a str>> {
        self.solution(slot).or_else(|| self.prediction(slot))
    }

    pub fn fault(&self, slot: Slot, cause: String) -> Fault {
        Fault { file: self.file(), line: Some(self.line(slot)), cause }
    }
}

/// Cuts `indices` before each of these `records` that differs from the last in its kind, or in
/// whether it has pencil marks.
pub(super) fn runs_of_one_kind<'a>(
    indices: Range<usize>,
    records: impl Iterator<Item = (usize, (&'a Kind, bool))>,
) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut last) = (Vec::new(), indices.start, None);
    for (index, kind) in records {
        if last.replace(kind).is_some_and(|last| last != kind) {
            runs.push(std::mem::replace(&mut start, index)..index);
        }
    }
    runs.push(start..indices.end);
    runs
}

fn within<'a>(unreadable: &'a [(usize, String)], indices: &Range<usize>) -> &'a [(usize, String)] {
    let before = |bound| unreadable.partition_point(|(index, _)| *index < bound);
    &unreadable[before(indices.start)..before(indices.end)]
}
