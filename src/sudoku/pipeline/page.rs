//! The records that one task answers, whether they come from a file or from a slice.

use std::ops::Range;
use std::sync::Arc;

use crate::Fault;
use crate::sudoku::read::{Batch, Records, Solution};
use crate::sudoku::search::Solutions;
use crate::sudoku::{Grid, Verdict};

#[derive(Clone)]
pub(crate) struct Page<'a> {
    /// The grids of the readable records, in order.
    pub puzzles: &'a [Grid],
    origin: Origin<'a>,
    /// Its records, as indices into the origin.
    indices: Range<usize>,
    /// The index and the cause of each of them that is unreadable.
    unreadable: &'a [(usize, String)],
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    File { batch: &'a Batch, records: &'a Records },
    Slice { solutions: Option<&'a [Grid]> },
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
    /// Some `indices` of a parsed batch. If one is unreadable, the others' grids go to `scratch`.
    pub(super) fn of_batch(
        batch: &'a Batch,
        records: &'a Records,
        indices: Range<usize>,
        scratch: &'a mut Vec<Grid>,
    ) -> Self {
        let (origin, unreadable) =
            (Origin::File { batch, records }, within(records.unreadable(), &indices));
        let page = Self { puzzles: &records.grids()[indices.clone()], origin, indices, unreadable };
        if unreadable.is_empty() {
            return page;
        }
        let readable = page.slots().filter(|slot| matches!(slot.content, Content::Puzzle(_)));
        scratch.clear();
        scratch.extend(readable.map(|slot| records.grids()[slot.index]));
        Self { puzzles: scratch, ..page }
    }

    pub(super) fn of_slice(
        puzzles: &'a [Grid],
        solutions: Option<&'a [Grid]>,
        indices: Range<usize>,
    ) -> Self {
        let (puzzles, origin) = (&puzzles[indices.clone()], Origin::Slice { solutions });
        Self { puzzles, origin, indices, unreadable: &[] }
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

    /// This page, cut into pages of at most so many records.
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

    /// The record's verdict, from what a search of [`puzzles`](Self::puzzles) found; see [`Verdict::of`].
    #[inline]
    pub fn verdict(&self, slot: Slot, found: &Solutions, first: bool) -> Verdict {
        match slot.content {
            Content::Puzzle(at) => {
                Verdict::of(&self.puzzles[at], found.counts[at], &found.solutions[at], first)
            }
            Content::Unreadable(cause) => Verdict::Unreadable(cause.to_owned()),
        }
    }

    /// The batch that it is of. A slice has none.
    pub fn batch(&self) -> Option<&'a Batch> {
        match self.origin {
            Origin::File { batch, .. } => Some(batch),
            Origin::Slice { .. } => None,
        }
    }

    /// All the records of that batch.
    pub fn records(&self) -> Option<&'a Records> {
        match self.origin {
            Origin::File { records, .. } => Some(records),
            Origin::Slice { .. } => None,
        }
    }

    /// The file as it was named. It is empty for a slice.
    pub fn file(&self) -> Arc<str> {
        self.batch().map(|batch| batch.file().clone()).unwrap_or_default()
    }

    /// The record's line, or its place in the slice, from 1.
    pub fn line(&self, slot: Slot) -> u64 {
        self.records().map_or(slot.index as u64 + 1, |records| records.line(slot.index))
    }

    pub fn name(&self, slot: Slot) -> Option<&'a str> {
        self.records()?.name(slot.index)
    }

    /// The solution that is given beside the record's puzzle.
    #[inline]
    pub fn solution(&self, slot: Slot) -> Solution {
        match self.origin {
            Origin::File { records, .. } => records.solution(slot.index).clone(),
            Origin::Slice { solutions: Some(given) } => Solution::Grid(given[slot.index]),
            Origin::Slice { solutions: None } => Solution::Absent,
        }
    }

    pub fn fault(&self, slot: Slot, cause: String) -> Fault {
        Fault { file: self.file(), line: Some(self.line(slot)), cause }
    }
}

fn within<'a>(unreadable: &'a [(usize, String)], indices: &Range<usize>) -> &'a [(usize, String)] {
    let before = |bound| unreadable.partition_point(|(index, _)| *index < bound);
    &unreadable[before(indices.start)..before(indices.end)]
}
