//! Which records have equivalents, and which have a canonical form.
//!
//! Reordering lines and relabelling digits keeps a classic puzzle the same, but would break a
//! diagonal or a cage. So a record with other rules is at fault, and never taken for a classic one.

use crate::sudoku::minlex::Minlex;
use crate::sudoku::pipeline::{Content, Page, Reply, Slot};
use crate::sudoku::puzzle::{Kind, Puzzle};
use crate::sudoku::read::Input;
use crate::sudoku::verdict::Verdict;
use crate::{Error, Result};

/// What a job asks of its puzzles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Equivalents,
    Form,
}

impl Need {
    /// Refuses settings under which no record could meet it.
    pub fn check(self, input: &Input) -> Result<()> {
        Err(Error::refused(if !input.rules().is_classic() {
            "this works only on classic sudoku; drop `variant` and `regions`"
        } else if self == Self::Form && input.size().is_some_and(|size| !Minlex::takes(size)) {
            "only 4×4, 6×6 and 9×9 have canonical forms; change `size`"
        } else {
            return Ok(());
        }))
    }

    /// Why puzzles of this kind do not meet it, as the rest of a sentence about one.
    fn unmet_by(self, kind: &Kind, has_marks: bool) -> Option<String> {
        if !kind.rules.is_classic() {
            Some("has other rules, but this works only on classic sudoku".to_owned())
        } else if has_marks {
            Some("has pencil marks, but this works only on clues".to_owned())
        } else if self == Self::Form && !Minlex::takes(kind.size) {
            Some(format!("is {}, but only 4×4, 6×6 and 9×9 have canonical forms", kind.size))
        } else {
            None
        }
    }

    /// Refuses a slice with a puzzle that does not meet it.
    pub fn check_all(self, puzzles: &[Puzzle]) -> Result<()> {
        puzzles.iter().enumerate().try_for_each(|(index, puzzle)| {
            let obstacle = self.unmet_by(&puzzle.kind, puzzle.marks.is_some());
            obstacle.map_or(Ok(()), |why| {
                Err(Error::refused(format!("the puzzle at index {index} {why}")))
            })
        })
    }

    /// Why the puzzles of a page do not meet it. It refuses a file whose usual puzzles do not.
    pub fn obstacle(self, page: &Page) -> Result<Option<String>> {
        if let Some(batch) = page.batch()
            && let Some(why) = self.unmet_by(batch.kind(), batch.has_marks())
        {
            return Err(Error::input(batch.file(), format!("each of its puzzles {why}")));
        }
        Ok(self.unmet_by(page.kind(), page.has_marks()))
    }
}

/// Tallies a record and gives its cells. If it is unreadable, or its page has an `obstacle`, it
/// reports and gives the verdict.
#[inline]
pub(super) fn admit<'a, X>(
    page: &Page<'a>,
    slot: Slot,
    obstacle: Option<&str>,
    reply: &mut Reply<X>,
) -> Result<&'a [u8], Verdict> {
    let cause = match (slot.content, obstacle, page.cells(slot)) {
        (_, None, Some(cells)) => {
            reply.note.tally.records += 1;
            return Ok(cells);
        }
        (Content::Unreadable(cause), ..) => cause.to_owned(),
        _ => format!("line {} {}", page.line(slot), obstacle.unwrap_or_default()),
    };
    let verdict = Verdict::Unreadable(cause);
    reply.note.tally.count(&verdict);
    reply.note.faults.push(page.fault(slot, verdict.cause()));
    Err(verdict)
}
