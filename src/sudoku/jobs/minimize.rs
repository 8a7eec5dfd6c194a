//! Removes clues until none can go.

use super::reduce::{Reduced, Reduction};
use crate::io::table::{Column, ColumnKind};
use crate::sudoku::pipeline::{
    AnyBench, Columns, Page, RecordJob, Reply, RowWriter, Table, Takes, Value, collect,
    collect_puzzles, stream_to,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::verdict::{Tally, VerdictKind};
use crate::sudoku::{Grid, Puzzle};
use crate::{Isa, Output, Result, Runner};

const COLUMNS: Columns = Columns::new(
    &[Column::new("puzzle", ColumnKind::Grid), Column::new("verdict", ColumnKind::Text)],
    &["puzzle"],
);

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
    collect(runner, puzzles, &Minimizing::Values(|_, minimal| Grid::of(minimal.cells)))
}

/// Like [`minimize`], at any size and under any rules. Only clues go: cages, lines and the pencil
/// marks of other cells stay. Past 16×16, one puzzle can take hours.
pub fn minimize_puzzles(
    runner: &Runner,
    puzzles: &[Puzzle],
) -> Result<Vec<Result<Puzzle, VerdictKind>>> {
    let job = Minimizing::Values(|page, minimal| Puzzle {
        marks: minimal.marks.map(Vec::from),
        ..page.kind().puzzle(minimal.cells)
    });
    collect_puzzles(runner, puzzles, &job)
}

/// Writes what `gridmill sudoku minimize` prints. A record without exactly one solution is a fault.
pub fn write_minimal(
    runner: &Runner,
    input: Input,
    table: impl Into<Table>,
    output: &mut Output,
) -> Result<Tally> {
    let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
    stream_to(runner, input, &Minimizing::<()>::Rows(writer.into()), output, drop)
}

/// Where the puzzles go.
enum Minimizing<G> {
    Values(fn(&Page, Reduced) -> G),
    Rows(Box<RowWriter>),
}

impl<G: Send> RecordJob for Minimizing<G> {
    type Worker = AnyBench;
    type Extra = Vec<Result<G, VerdictKind>>;

    const TAKES: Takes = Takes::All;
    const LEAST_SHARE: usize = super::solve::PUZZLES_WORTH_A_TASK;

    fn request(&self) -> Request {
        let own = Request::default();
        if let Self::Rows(writer) = self { writer.request(own) } else { own }
    }

    fn worker(&self, isa: Isa) -> AnyBench {
        AnyBench::new(isa)
    }

    fn work(
        &self,
        bench: &mut AnyBench,
        page: &Page,
        reply: &mut Reply<Self::Extra>,
    ) -> Result<()> {
        let rows = if let Self::Rows(writer) = self { Some(writer.rows(page)?) } else { None };
        Reduction::Whole.judge(bench, page, reply, |slot, verdict, minimal, reply| {
            reply.note.tally.count_many(verdict.kind, 1);
            if minimal.is_none() {
                reply.note.faults.push(page.fault(slot, verdict.cause()));
            }
            if let Some(rows) = &rows {
                let puzzle =
                    minimal.map_or(Value::Missing(verdict), |it| Value::Puzzle(it.cells, it.marks));
                rows.put(slot, [puzzle, Value::Word(verdict.kind.name())], reply);
            } else if let Self::Values(of) = self {
                reply.note.extra.push(minimal.map(|minimal| of(page, minimal)).ok_or(verdict.kind));
            }
            Ok(())
        })
    }
}
