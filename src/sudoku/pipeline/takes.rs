//! Which puzzles a job can answer, and the words in which it refuses others.

use crate::sudoku::Size;
use crate::sudoku::minlex::Minlex;
use crate::sudoku::puzzle::{Kind, Puzzle};
use crate::sudoku::read::{Batch, Input};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    /// Classic 9×9 puzzles, given by their clues.
    Grids,
    /// Those, and the same with pencil marks.
    Marks,
    /// Classic puzzles of every size, given by their clues. Reordering lines and relabelling digits
    /// keeps them the same, but would break a diagonal or a cage.
    Classic,
    /// Those of them that have a canonical form.
    Forms,
    /// Every size and variant. Unless a page [is plain](super::Page::is_plain), an
    /// [`AnyBench`](super::AnyBench) searches it.
    All,
}

const FORMS: &str = "only 4×4, 6×6 and 9×9 have canonical forms";

impl Takes {
    /// Why a puzzle of this kind is not taken, as the rest of a sentence about it.
    pub(super) fn obstacle(self, kind: &Kind, has_marks: bool) -> Option<String> {
        let has = match self {
            Self::All => return None,
            Self::Grids | Self::Marks if kind.size != Size::NINE => {
                format!("a size of {}", kind.size)
            }
            _ if !kind.rules.is_classic() => "other rules".to_owned(),
            Self::Grids if has_marks => "pencil marks".to_owned(),
            Self::Classic | Self::Forms if has_marks => {
                return Some("has pencil marks, but this works only on clues".to_owned());
            }
            Self::Forms if !Minlex::takes(kind.size) => {
                return Some(format!("is {}, but {FORMS}", kind.size));
            }
            _ => return None,
        };
        let marks = if self == Self::Grids { " without pencil marks" } else { "" };
        Some(format!("has {has}, but {}{marks}", self.scope()))
    }

    fn scope(self) -> &'static str {
        match self {
            Self::Grids | Self::Marks => "this works only on classic 9×9 sudoku",
            _ => "this works only on classic sudoku",
        }
    }

    /// Refuses settings under which no record could be taken.
    pub fn check_settings(self, input: &Input) -> Result<()> {
        Err(Error::refused(if self != Self::All && !input.rules().is_classic() {
            format!("{}; drop `variant` and `regions`", self.scope())
        } else if self == Self::Forms && input.size().is_some_and(|size| !Minlex::takes(size)) {
            format!("{FORMS}; change `size`")
        } else {
            return Ok(());
        }))
    }

    /// Refuses a file whose usual puzzles are not taken.
    pub(super) fn check_file(self, batch: &Batch) -> Result<()> {
        let Some(why) = self.obstacle(batch.kind(), batch.has_marks()) else { return Ok(()) };
        let cause = match (self, why.strip_prefix("has ")) {
            (Self::Grids | Self::Marks, Some(what)) => format!("its puzzles have {what}"),
            _ => format!("each of its puzzles {why}"),
        };
        Err(Error::input(batch.file(), cause))
    }

    /// Refuses a slice with a puzzle that is not taken.
    pub fn check_slice(self, puzzles: &[Puzzle]) -> Result<()> {
        puzzles.iter().enumerate().try_for_each(|(index, puzzle)| {
            self.obstacle(&puzzle.kind, puzzle.marks.is_some()).map_or(Ok(()), |why| {
                Err(Error::refused(format!("the puzzle at index {index} {why}")))
            })
        })
    }
}
