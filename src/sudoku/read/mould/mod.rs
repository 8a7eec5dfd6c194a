//! The fast path of every family: a 9×9 record that is written like an earlier one.
//!
//! The family's own reader, and so the library for its grammar, reads one record: the model. The
//! family names the [gaps](Gap) in it, where another record may differ and still be read in the same
//! way. Vector code then compares later text with what is left, and picks the cells out. Whatever
//! does not fit goes to the family's reader.

mod gap;
mod set;
mod stencil;

use std::ops::Range;

use memchr::memmem;

use super::answer::Solution;
use super::cells::Cells;
use super::characters::count_lines;
use super::records::Records;
use crate::simd::{Vector, portable_zero};
use crate::sudoku::Grid;
pub(super) use gap::{Gap, numbers};
pub(super) use set::{Memory, Moulds, RowReader, is_due};
use stencil::{Picker, Stencil};

/// With more, a list of numbers that fits could be what is left of another grid.
const MAX_GAPS: usize = 24;
/// A longer record makes no mould. It bounds memory.
const MAX_MODEL_BYTES: usize = 64 << 10;

/// A record as its family has read it.
#[derive(Clone, Copy)]
pub(super) struct Model<'a> {
    pub text: &'a [u8],
    /// A full grid could be a solution, so what stands beside it matters more.
    pub is_full: bool,
    pub has_solution: bool,
    /// Whether names and solutions are wanted. If not, they may lie in gaps that are ignored.
    pub wants_details: bool,
}

/// A place in a record: a piece, and an offset in its stencil.
#[derive(Clone, Copy)]
struct Spot(usize, usize);

/// Where each piece starts in one record.
type Starts = [usize; MAX_GAPS + 1];

pub(super) struct Mould {
    /// Fixed text and cells, and the gap after them.
    pieces: Vec<(Stencil, Option<Gap>)>,
    puzzle: (Spot, Picker),
    solution: Option<(Spot, Picker)>,
    name: Option<(Spot, Spot)>,
    /// How a blank is written, if not as `0`.
    pub blank: u8,
    /// Full grids and nearly full ones are read in other ways than the rest.
    blanks: Range<usize>,
    /// The lines before the one that a record is said to be on, and all its lines.
    lead_lines: u64,
    lines: u64,
}

impl Mould {
    /// The mould of `text`, if all that was `read` of it, from line 0 and with details, is one plain
    /// puzzle.
    pub fn of(
        text: &[u8],
        read: &Records,
        wants_details: bool,
        gaps_of: &mut dyn FnMut(Model) -> Option<Vec<Gap>>,
    ) -> Option<Self> {
        let is_fit = read.len() == 1 && text.len() <= MAX_MODEL_BYTES && !text.contains(&0);
        let puzzle = is_fit.then(|| read.get(0).ok())??;
        let is_predicted = wants_details && *read.prediction(0) != Solution::Absent;
        (read.plain_from() == 0 && !is_predicted).then_some(())?;
        let solution = match read.solution(0) {
            Solution::Grid(grid) => Some(&grid.0[..]).filter(|cells| !cells.contains(&0)),
            _ => None,
        };
        let (is_full, has_solution) = (puzzle.is_full(), solution.is_some());
        let mut gaps = gaps_of(Model { text, is_full, has_solution, wants_details })?;
        gaps.retain(|gap| gap.end(portable_zero(), text, gap.place.start) == Some(gap.place.end));

        let puzzle_cells = locate(&puzzle.values, text, &gaps)?;
        let mut written = puzzle_cells.iter().map(|&at| text[at]);
        let blank = written.find(|byte| !byte.is_ascii_digit()).unwrap_or(b'.');
        let solution_cells = solution.and_then(|cells| locate(cells, text, &gaps));
        if wants_details && solution_cells.is_none() && *read.solution(0) != Solution::Absent {
            return None;
        }
        let spans: Vec<_> =
            solution_cells.iter().chain([&puzzle_cells]).map(|at| at[0]..at[80] + 1).collect();
        let gaps = apart(gaps, &spans)?;

        let starts = || std::iter::once(0).chain(gaps.iter().map(|gap| gap.place.end));
        let ends = gaps.iter().map(|gap| gap.place.start).chain([text.len()]);
        let fixed: Vec<_> = starts().zip(ends).map(|(start, end)| start..end).collect();
        let place = |at: usize| {
            let piece = fixed.iter().position(|own| (own.start..=own.end).contains(&at))?;
            Some(Spot(piece, at - fixed[piece].start))
        };
        let name = match read.name(0).filter(|_| wants_details) {
            None => None,
            Some(name) => {
                let ignored = gaps.iter().filter(|gap| gap.is_ignored).map(|gap| &gap.place);
                let found = memmem::find_iter(text, name).map(|at| at..at + name.len());
                let free = found
                    .filter(|own| !ignored.clone().chain(&spans).any(|taken| overlap(own, taken)));
                Some(sole(free.filter_map(|own| Some((place(own.start)?, place(own.end)?))))?)
            }
        };
        let stencil = |own: &Range<usize>| {
            Stencil::of(text, own, &puzzle_cells, solution_cells.as_deref().unwrap_or_default())
        };
        let picker = |cells: &[usize]| Some((place(cells[0])?, Picker::of(cells)));
        Some(Self {
            pieces: fixed
                .iter()
                .map(stencil)
                .zip(gaps.into_iter().map(Some).chain([None]))
                .collect(),
            puzzle: picker(&puzzle_cells)?,
            solution: solution_cells.as_deref().and_then(picker),
            blank,
            blanks: blanks_like(&puzzle),
            lead_lines: read.line(0),
            lines: count_lines(text),
            name,
        })
    }

    /// For a job whose records do not wait for the solutions that follow them.
    pub fn pass_over_solution(&mut self) {
        self.solution = None;
    }

    /// Whether all of `text` is a record that fits.
    pub fn takes(&self, text: &[u8]) -> bool {
        self.fit(portable_zero(), text, &mut Starts::default()) == Some(text.len())
    }

    /// The length of the record at the start of `text`, if it fits.
    #[inline(always)]
    fn fit<V: Vector>(&self, any: V, text: &[u8], starts: &mut Starts) -> Option<usize> {
        let (mut at, mut blanks) = (0, 0);
        for ((stencil, gap), start) in self.pieces.iter().zip(starts) {
            *start = at;
            blanks += stencil.blanks(any, text, at, self.blank)?;
            at += stencil.len;
            if let Some(gap) = gap {
                at = gap.end(any, text, at)?;
            }
        }
        self.blanks.contains(&blanks).then_some(at)
    }

    /// Adds the record at the start of `text`, which fits, and starts on `line`.
    #[inline(always)]
    fn add<V: Vector>(&self, any: V, text: &[u8], starts: &Starts, line: u64, to: &mut Records) {
        let at = |Spot(piece, offset)| starts[piece] + offset;
        let (place, picker) = &self.puzzle;
        picker.pick(any, &text[at(*place)..], to.push_empty(line + self.lead_lines));
        if to.request.details {
            let mut solution = Solution::Absent;
            if let Some((place, picker)) = &self.solution {
                let mut grid = Grid::EMPTY;
                picker.pick(any, &text[at(*place)..], &mut grid);
                solution = Solution::Grid(grid);
            }
            let name = self.name.map(|(start, end)| &text[at(start)..at(end)]);
            to.describe(|| (name.unwrap_or_default(), solution));
        }
    }
}

/// The offsets of a grid's `cells`, if they are in `text` just once, with no other cell among them.
fn locate(cells: &[u8], text: &[u8], gaps: &[Gap]) -> Option<Vec<usize>> {
    let mut text = text.to_vec();
    gaps.iter().filter(|gap| gap.is_ignored).for_each(|gap| text[gap.place.clone()].fill(b' '));
    // One blank at a time, as others may be drawn between the rows. A `?` could start a link's query.
    b"0.-_*xX".iter().copied().find_map(|blank| {
        let is_cell = |&at: &usize| text[at].is_ascii_digit() || text[at] == blank;
        let places: Vec<_> = (0..text.len()).filter(is_cell).collect();
        let values: Vec<_> =
            places.iter().map(|&at| if text[at] == blank { 0 } else { text[at] - b'0' }).collect();
        let first = sole(values.windows(cells.len()).zip(0..).filter(|(own, _)| *own == cells))?.1;
        Some(places[first..][..cells.len()].to_vec())
    })
}

/// The gaps that keep clear of the grids and of earlier gaps, in order, unless they are too many.
fn apart(gaps: Vec<Gap>, grids: &[Range<usize>]) -> Option<Vec<Gap>> {
    let mut kept: Vec<Gap> = Vec::new();
    for gap in gaps {
        let mut taken = grids.iter().chain(kept.iter().map(|gap| &gap.place));
        if !taken.any(|own| overlap(own, &gap.place)) {
            (kept.len() < MAX_GAPS).then(|| kept.push(gap))?;
        }
    }
    crate::sort::by_key(&mut kept, |gap| gap.place.start);
    Some(kept)
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end || a.start == b.start
}

fn sole<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn blanks_like(puzzle: &Cells) -> Range<usize> {
    let (len, side) = (puzzle.len(), puzzle.len().isqrt());
    match puzzle.blanks() {
        0 => 0..1,
        _ if puzzle.is_nearly_full() => 1..side,
        _ => side..len + 1,
    }
}
