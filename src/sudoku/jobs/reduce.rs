//! Judges the records of a page, and takes from the unique ones the clues that can go.

use crate::Result;
use crate::sudoku::Grid;
use crate::sudoku::pipeline::{AnyBench, Content, Goal, Judged, Page, Reply, Slot};
use crate::sudoku::puzzle::marks_of;
use crate::sudoku::search::Workbench;
use crate::sudoku::search::remove_clues::{AnyClues, GridClues, Proof, Removal, single_cells};
use crate::sudoku::verdict::VerdictRef;

/// Steps of about this share of the cells, the golden ratio, spread a row of them best.
const STRIDE_SHARE: f64 = 0.618;

/// Which clues are to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reduction {
    None,
    /// The first that can, in reading order.
    First,
    /// All that can, in a scattered order. In reading order, those that stay would crowd into the
    /// last rows.
    Whole,
}

/// What is left of a puzzle.
#[derive(Clone, Copy)]
pub(super) struct Reduced<'a> {
    pub cells: &'a [u8],
    /// If it had pencil marks. A cell whose clue has gone has all of them.
    pub marks: Option<&'a [u32]>,
}

impl Reduction {
    /// Gives `take` each record in order, with its verdict and, if it is unique and clues were to
    /// go, what is left. It tallies the nodes, and leaves the verdicts to `take`.
    #[inline]
    pub fn judge<X: Default>(
        self,
        bench: &mut AnyBench,
        page: &Page,
        reply: &mut Reply<X>,
        mut take: impl FnMut(Slot, &VerdictRef, Option<Reduced>, &mut Reply<X>) -> Result<()>,
    ) -> Result<()> {
        let size = page.kind().size;
        let (order, allowance) = self.plan(size.cells());
        let orbits = single_cells(order.len());
        if page.is_plain() {
            let Workbench { searcher, found } = &mut bench.plain;
            searcher.count(page.puzzles, 2, found, reply.cancel())?;
            let is_reduced = |at: usize| self != Self::None && found.counts[at] == 1;
            let start =
                |puzzle: Grid| Removal::new(GridClues::new(puzzle), order.clone(), allowance);
            let unique = (0..page.puzzles.len()).filter(|&at| is_reduced(at));
            let mut removals = Vec::from_iter(unique.map(|at| start(page.puzzles[at])));
            Removal::finish_all(&mut removals, &orbits, searcher, reply.cancel())?;
            reply.note.tally.nodes += searcher.take_nodes();
            let mut left = removals.iter().map(|removal| &removal.clues.puzzle.0[..]);
            for slot in page.slots() {
                let cells = match slot.content {
                    Content::Puzzle(at) if is_reduced(at) => left.next(),
                    _ => None,
                };
                let reduced = cells.map(|cells| Reduced { cells, marks: None });
                take(slot, &page.verdict(slot, found, false), reduced, reply)?;
            }
            return Ok(());
        }
        bench.judge(
            page,
            Goal::Count(2),
            reply,
            |Judged { slot, count, verdict, solver }, reply| {
                let is_reduced = self != Self::None && count == 1;
                let (Some(cells), Some(solution), true) =
                    (page.cells(slot), verdict.solution, is_reduced)
                else {
                    return take(slot, &verdict, None, reply);
                };
                let marks = page.marks(slot);
                let of_clues = || cells.iter().map(|&value| marks_of(size, value)).collect();
                let clues = AnyClues::new(size, marks.map_or_else(of_clues, Vec::from), solution);
                let mut removal = Removal::new(clues, order.clone(), allowance);
                removal.finish(&orbits, Proof::Search, solver, reply.cancel())?;
                let (cells, marks) =
                    (removal.clues.cells(), marks.map(|_| removal.clues.candidates()));
                take(slot, &verdict, Some(Reduced { cells: &cells, marks }), reply)
            },
        )
    }

    /// The cells to try, in order, and how many clues may go.
    fn plan(self, cells: usize) -> (Vec<u16>, usize) {
        let in_steps =
            |stride: usize| (0..cells).map(|nth| (nth * stride % cells) as u16).collect();
        match self {
            Self::None => (Vec::new(), 0),
            Self::First => (in_steps(1), 1),
            Self::Whole => {
                let meets_every_cell =
                    |stride: &usize| (1..cells).all(|nth| !(nth * stride).is_multiple_of(cells));
                let least = (cells as f64 * STRIDE_SHARE) as usize;
                (in_steps((least..cells).find(meets_every_cell).unwrap_or(1)), cells)
            }
        }
    }
}
