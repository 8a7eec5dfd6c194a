//! Removes clues until none can go.

use std::fmt::Write;

use super::reduce::{Reduced, Reduction};
use crate::sudoku::pipeline::{
    AnyBench, Page, RecordJob, Reply, Speller, Takes, collect, collect_puzzles, stream_to,
};
use crate::sudoku::read::Input;
use crate::sudoku::verdict::{Tally, VerdictKind};
use crate::sudoku::{Grid, Puzzle};
use crate::{Isa, Output, Result, Runner};

/// Each puzzle with clues removed until none can go without a second solution; or, if it has not
/// exactly one, its verdict. The cells are tried in a fixed order, so a puzzle always gives the same.
///
/// ```
/// use gridmill::sudoku::{self, Generator, Grid, VerdictKind};
///
/// let runner = gridmill::Runner::new();
/// let full = Generator::new(1).generate(&runner, 1)?[0].solution;
/// let minimal = sudoku::minimize(&runner, &[full, Grid::EMPTY])?;
/// assert!(minimal[0].is_ok_and(|puzzle| puzzle.clues() < 35));
/// assert_eq!(minimal[1], Err(VerdictKind::Several));
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn minimize(runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Result<Grid, VerdictKind>>> {
    collect(runner, puzzles, &Minimizing(Some(|_, minimal| Grid::of(minimal.cells))))
}

/// Like [`minimize`], at any size and under any rules. Only clues go: cages, lines and the pencil
/// marks of other cells stay. Past 16×16, one puzzle can take hours.
pub fn minimize_puzzles(
    runner: &Runner,
    puzzles: &[Puzzle],
) -> Result<Vec<Result<Puzzle, VerdictKind>>> {
    let job = Minimizing(Some(|page, minimal| Puzzle {
        marks: minimal.marks.map(Vec::from),
        ..page.kind().puzzle(minimal.cells)
    }));
    collect_puzzles(runner, puzzles, &job)
}

/// Writes what `gridmill sudoku minimize` prints. A record without exactly one solution is a fault.
pub fn write_minimal(runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
    stream_to(runner, input, &Minimizing::<()>(None), output, drop)
}

/// It has what the puzzles come back as, unless they go into the output.
struct Minimizing<G>(Option<fn(&Page, Reduced) -> G>);

impl<G: Send> RecordJob for Minimizing<G> {
    type Worker = AnyBench;
    type Extra = Vec<Result<G, VerdictKind>>;

    const TAKES: Takes = Takes::All;
    const LEAST_SHARE: usize = super::solve::PUZZLES_WORTH_A_TASK;

    fn worker(&self, isa: Isa) -> AnyBench {
        AnyBench::new(isa)
    }

    fn work(
        &self,
        bench: &mut AnyBench,
        page: &Page,
        reply: &mut Reply<Self::Extra>,
    ) -> Result<()> {
        let speller = Speller::new(page.kind());
        Reduction::Whole.judge(bench, page, reply, |slot, ruling, minimal, reply| {
            reply.note.tally.count_many(ruling.kind, 1);
            if minimal.is_none() {
                reply.note.faults.push(page.fault(slot, ruling.cause()));
            }
            if let Some(hand_over) = self.0 {
                let minimal = minimal.map(|minimal| hand_over(page, minimal));
                reply.note.extra.push(minimal.ok_or(ruling.kind));
                return Ok(());
            }
            let out = reply.out();
            match minimal {
                Some(Reduced { marks: Some(marks), .. }) => speller.marks(marks, out),
                Some(Reduced { cells, .. }) => speller.line(cells, out),
                // The line of `several` elsewhere starts with a solution, which would pass for a puzzle.
                None => _ = write!(out, "{}", ruling.remark().trim_start()),
            }
            out.push(b"\n");
            Ok(())
        })
    }
}
