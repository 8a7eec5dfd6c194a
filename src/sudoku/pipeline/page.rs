//! The records that one task answers, whether they come from a file or from a slice.

use std::ops::Range;
use std::sync::Arc;

use crate::sudoku::puzzle::{Kind, PLAIN, Puzzle};
use crate::sudoku::read::{Batch, Records, Solution};
use crate::sudoku::search::Solutions;
use crate::sudoku::verdict::Ruling;
use crate::sudoku::{Grid, Size};
use crate::{Error, Fault, Result};

#[derive(Clone)]
pub(crate) struct Page<'a> {
    /// The grids of the readable records, in order. It is empty unless a file's side is 9.
    pub puzzles: &'a [Grid],
    origin: Origin<'a>,
    /// Its records, as indices into the origin.
    indices: Range<usize>,
    /// The index and the cause of each of them that is unreadable.
    unreadable: &'a [(usize, String)],
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    File {
        batch: &'a Batch,
        records: &'a Records,
    },
    Slice {
        puzzles: &'a [Grid],
        solutions: Option<&'a [Grid]>,
    },
    /// The page's own are all of one kind, and all or none have pencil marks.
    Puzzles(&'a [Puzzle]),
}

/// The puzzles that a job can answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Takes {
    /// Classic 9×9 puzzles, given by their clues.
    Grids,
    /// Those, and the same with pencil marks.
    Marks,
    /// Every size and variant. Unless a page [is plain](Page::is_plain), an
    /// [`AnyBench`](super::AnyBench) searches it.
    All,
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
        let puzzles = records.grids().get(indices.clone()).unwrap_or_default();
        let page = Self { puzzles, origin, indices, unreadable };
        if unreadable.is_empty() || puzzles.is_empty() {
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
        let (puzzles, origin) = (&puzzles[indices.clone()], Origin::Slice { puzzles, solutions });
        Self { puzzles, origin, indices, unreadable: &[] }
    }

    pub(super) fn of_puzzles(puzzles: &'a [Puzzle], indices: Range<usize>) -> Self {
        Self { puzzles: &[], origin: Origin::Puzzles(puzzles), indices, unreadable: &[] }
    }

    /// The size, the symbols and the rules of its puzzles.
    pub fn kind(&self) -> &'a Kind {
        match self.origin {
            Origin::File { batch, .. } => batch.kind(),
            Origin::Slice { .. } => &PLAIN,
            Origin::Puzzles(puzzles) => &puzzles[self.indices.start].kind,
        }
    }

    pub fn has_marks(&self) -> bool {
        match self.origin {
            Origin::File { batch, .. } => batch.has_marks(),
            Origin::Slice { .. } => false,
            Origin::Puzzles(puzzles) => puzzles[self.indices.start].marks.is_some(),
        }
    }

    /// Whether [`puzzles`](Self::puzzles) says all there is to say of its puzzles.
    pub fn is_plain(&self) -> bool {
        let has_grids = !matches!(self.origin, Origin::Puzzles(_));
        has_grids && self.kind().is_classic_nine() && !self.has_marks()
    }

    pub fn refuse_beyond(&self, takes: Takes) -> Result<()> {
        let Kind { size, rules, .. } = self.kind();
        let puzzles = if takes == Takes::All {
            return Ok(());
        } else if *size != Size::NINE {
            format!("its puzzles are {size}")
        } else if !rules.is_classic() {
            return Err(Error::refused(
                "this works only on classic 9×9 sudoku; drop `variant` and `regions`",
            ));
        } else if self.has_marks() && takes < Takes::Marks {
            "it holds pencil marks".to_owned()
        } else {
            return Ok(());
        };
        let marks = if takes < Takes::Marks { " without pencil marks" } else { "" };
        let cause = format!("{puzzles}, but this works only on classic 9×9 sudoku{marks}");
        Err(match self.batch() {
            Some(batch) => Error::input(batch.file(), cause),
            None => Error::input("the slice", cause),
        })
    }

    /// The record's clues, at any size, unless it is unreadable.
    #[inline(always)]
    pub fn cells(&self, slot: Slot) -> Option<&'a [u8]> {
        matches!(slot.content, Content::Puzzle(_)).then(|| match self.origin {
            Origin::File { records, .. } => records.cells(slot.index),
            Origin::Slice { puzzles, .. } => puzzles[slot.index].cells(),
            Origin::Puzzles(puzzles) => puzzles[slot.index].cells(),
        })
    }

    /// The record's pencil marks, if it is readable and has them.
    #[inline(always)]
    pub fn marks(&self, slot: Slot) -> Option<&'a [u32]> {
        match (self.origin, slot.content) {
            (_, Content::Unreadable(_)) | (Origin::Slice { .. }, _) => None,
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

    /// The record's verdict, from what a search of [`puzzles`](Self::puzzles) found; see [`Ruling::of`].
    #[inline(always)]
    pub fn ruling<'f>(&self, slot: Slot<'f>, found: &'f Solutions, first: bool) -> Ruling<'f> {
        match slot.content {
            Content::Puzzle(at) => {
                Ruling::of(&self.puzzles[at], found.counts[at], &found.solutions[at], first)
            }
            Content::Unreadable(cause) => Ruling::unreadable(cause),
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
    pub fn given_solution(&self, slot: Slot) -> Option<Result<&'a [u8], &'a str>> {
        match self.origin {
            Origin::File { records, .. } => match records.solution(slot.index) {
                Solution::Absent => None,
                Solution::Grid(grid) => Some(Ok(grid.cells())),
                Solution::Cells(cells) => Some(Ok(cells)),
                Solution::Damaged(cause) => Some(Err(cause)),
            },
            Origin::Slice { solutions, .. } => Some(Ok(solutions?[slot.index].cells())),
            Origin::Puzzles(_) => None,
        }
    }

    /// The same, in a page of 9×9 puzzles.
    #[inline]
    pub fn given_grid(&self, slot: Slot) -> Option<Result<Grid, &'a str>> {
        self.given_solution(slot)?.map(|cells| cells.try_into().ok().map(Grid)).transpose()
    }

    pub fn fault(&self, slot: Slot, cause: String) -> Fault {
        Fault { file: self.file(), line: Some(self.line(slot)), cause }
    }
}

fn within<'a>(unreadable: &'a [(usize, String)], indices: &Range<usize>) -> &'a [(usize, String)] {
    let before = |bound| unreadable.partition_point(|(index, _)| *index < bound);
    &unreadable[before(indices.start)..before(indices.end)]
}
