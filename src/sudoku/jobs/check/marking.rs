//! Holds one answer against its puzzle.

use std::borrow::Cow;

use crate::sudoku::grid::count_clues;
use crate::sudoku::puzzle::{Kind, PLAIN, marks_of};
use crate::sudoku::read;

/// An answer to a puzzle: a label of a data set, or a model's prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attempt<'a> {
    /// A value for each cell, row by row, with 0 for one that is left blank.
    Cells(&'a [u8]),
    /// A grid in text, or a reply in prose. Nothing in `<think>` counts. The grid is that in the
    /// last `<answer>` tag or `\boxed{}`, or without either the last one.
    Text(&'a [u8]),
    /// There is no grid, for this reason.
    Missing(&'a str),
}

impl<'a> Attempt<'a> {
    /// Its cells as an answer to a puzzle of this kind, or why it has none.
    #[inline]
    pub(super) fn cells(self, kind: &Kind) -> Result<Cow<'a, [u8]>, String> {
        let size = kind.size;
        match self {
            Self::Cells(cells) if cells.len() != size.cells() => {
                Err(format!("it has {} cells; a {size} sudoku has {}", cells.len(), size.cells()))
            }
            Self::Cells(cells) => {
                match usize::from(cells.iter().fold(0, |most, &cell| cell.max(most))) {
                    most if most > size.side() => {
                        Err(format!("it has {most}, which is no digit at {size}"))
                    }
                    _ => Ok(cells.into()),
                }
            }
            // A column of labels is millions of these.
            Self::Text(text)
                if *kind == *PLAIN && text.len() == 81 && text.iter().all(u8::is_ascii_digit) =>
            {
                Ok(text.iter().map(|digit| digit - b'0').collect())
            }
            Self::Text(text) => {
                read::reply(text, kind).map(Cow::from).map_err(|why| format!("it {why}"))
            }
            Self::Missing(why) => Err(why.to_owned()),
        }
    }
}

/// A readable record's puzzle, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub kind: &'a Kind,
    pub clues: &'a [u8],
    pub marks: Option<&'a [u32]>,
    /// Its solution, if it has exactly one.
    pub solution: Option<&'a [u8]>,
}

/// What is wrong with an answer.
pub(super) struct Wrong {
    pub cause: String,
    pub blanks_right: u64,
}

impl Question<'_> {
    pub fn blanks(&self) -> u64 {
        (self.clues.len() - count_clues(self.clues)) as u64
    }

    #[inline(always)]
    pub fn mark(&self, attempt: Attempt, peers: &mut Peers) -> Result<(), Wrong> {
        match attempt {
            Attempt::Cells(cells) if Some(cells) == self.solution => Ok(()),
            _ => self.examine(attempt, peers),
        }
    }

    fn examine(&self, attempt: Attempt, peers: &mut Peers) -> Result<(), Wrong> {
        let given = attempt.cells(self.kind).map_err(|cause| Wrong { cause, blanks_right: 0 })?;
        let Some(right) = self.solution else {
            let cause = self.broken_rule(&given, peers.of(self.kind));
            return cause.map_or(Ok(()), |cause| Err(Wrong { cause, blanks_right: 0 }));
        };
        let Some(cell) = first_difference(&given, right) else { return Ok(()) };
        let cells = self.clues.iter().zip(&*given).zip(right);
        let blanks_right =
            cells.filter(|&((&clue, given), right)| clue == 0 && given == right).count() as u64;
        let must = self.kind.symbols.text_of(right[cell]);
        Err(Wrong {
            cause: format!("{}, but must be {must}", self.holds(&given, cell)),
            blanks_right,
        })
    }

    /// Without one right answer to compare with, the first rule that an answer breaks.
    fn broken_rule(&self, given: &[u8], peers: &[Vec<usize>]) -> Option<String> {
        let of_cells = (0..given.len()).find_map(|cell| self.wrong_cell(given, cell, &peers[cell]));
        of_cells.or_else(|| self.kind.rules.breach(self.kind.size, given))
    }

    /// A cell is wrong if it is blank, changes a clue, is not marked, or repeats a clue or an
    /// earlier cell.
    fn wrong_cell(&self, given: &[u8], cell: usize, peers: &[usize]) -> Option<String> {
        let (Kind { size, symbols, .. }, clue, value) = (self.kind, self.clues[cell], given[cell]);
        let is_settled = |peer: usize| peer < cell || (clue == 0 && self.clues[peer] == value);
        let objection = if value == 0 {
            String::new()
        } else if clue != 0 && clue != value {
            format!(", but the clue is {}", symbols.text_of(clue))
        } else if self.marks.is_some_and(|marks| marks[cell] & marks_of(*size, value) == 0) {
            ", but that is not marked".to_owned()
        } else {
            let peer = peers.iter().find(|&&peer| given[peer] == value && is_settled(peer))?;
            format!(", and so is {}", size.cell_name(*peer))
        };
        Some(self.holds(given, cell) + &objection)
    }

    fn holds(&self, cells: &[u8], cell: usize) -> String {
        let Kind { size, symbols, .. } = self.kind;
        let value =
            if cells[cell] == 0 { "blank".to_owned() } else { symbols.text_of(cells[cell]) };
        format!("{} is {value}", size.cell_name(cell))
    }
}

/// For each cell of the last kind that was asked about, the others that share a unit with it.
#[derive(Default)]
pub(super) struct Peers(Option<(Kind, Vec<Vec<usize>>)>);

impl Peers {
    fn of(&mut self, kind: &Kind) -> &[Vec<usize>] {
        self.0.take_if(|(known, _)| known != kind);
        &self.0.get_or_insert_with(|| (kind.clone(), kind.rules.peers(kind.size))).1
    }
}

#[inline]
pub(super) fn first_difference(a: &[u8], b: &[u8]) -> Option<usize> {
    if a == b { None } else { a.iter().zip(b).position(|(a, b)| a != b) }
}
