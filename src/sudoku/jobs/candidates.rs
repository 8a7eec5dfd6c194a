//! Finds the digits that each cell has in some solution.

use crate::io::table::{Column, ColumnKind};
use crate::sudoku::pipeline::{
    AnyBench, Columns, Goal, Judged, Page, RecordJob, Reply, RowWriter, Speller, Table, Takes,
    Value, collect_puzzles, push_all, stream_to,
};
use crate::sudoku::puzzle::marks_of;
use crate::sudoku::read::{Input, Request};
use crate::sudoku::{Puzzle, Tally, VerdictKind};
use crate::{Format, Isa, Output, Result, Runner};

const COLUMNS: Columns = Columns {
    formats: &[Format::Line, Format::Grid],
    ..Columns::new(
        &[
            Column::new("puzzle", ColumnKind::Grid),
            Column::new("verdict", ColumnKind::Text),
            Column::new("candidates", ColumnKind::Marks),
        ],
        &["candidates"],
    )
};

/// For each puzzle, the values that each cell has in some solution, as [`Puzzle::from_marks`] takes
/// them; or its verdict, if it has no solution.
///
/// ```
/// use gridmill::sudoku::{self, Puzzle};
///
/// let puzzle: Puzzle = "1..4.4..2..3.3..".parse()?;
/// let marks = sudoku::candidates(&gridmill::Runner::new(), &[puzzle])?.remove(0);
/// assert_eq!(marks.map(|marks| marks[6]), Ok(0b0011));
/// # Ok::<(), gridmill::Error>(())
/// ```
pub fn candidates(
    runner: &Runner,
    puzzles: &[Puzzle],
) -> Result<Vec<Result<Vec<u32>, VerdictKind>>> {
    collect_puzzles(runner, puzzles, &Candidates(None))
}

/// Writes what `gridmill sudoku candidates` prints. A record without a solution is a fault.
pub fn write_candidates(
    runner: &Runner,
    input: Input,
    table: impl Into<Table>,
    output: &mut Output,
) -> Result<Tally> {
    let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
    stream_to(runner, input, &Candidates(Some(writer)), output, drop)
}

/// Without a writer, the candidates come back as values.
struct Candidates(Option<RowWriter>);

impl RecordJob for Candidates {
    type Worker = AnyBench;
    type Extra = Vec<Result<Vec<u32>, VerdictKind>>;

    const TAKES: Takes = Takes::All;

    fn request(&self) -> Request {
        let own = Request { moves: true, ..Request::default() };
        self.0.as_ref().map_or(own, |writer| writer.request(own))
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
        let rows = self.0.as_ref().map(|writer| writer.rows(page)).transpose()?;
        let is_ruled = self.0.as_ref().is_some_and(|writer| writer.format() == Format::Grid);
        bench.judge(
            page,
            Goal::Count(2),
            reply,
            |Judged { slot, count, verdict, solver }, reply| {
                reply.note.tally.count_many(verdict.kind, 1);
                let marks = match (verdict.solution, page.to_puzzle(slot).filter(|_| count > 1)) {
                    (_, Some(puzzle)) => {
                        Some(solver.candidates(puzzle.candidates(), reply.cancel())?)
                    }
                    (only, None) => only.map(|cells| {
                        cells.iter().map(|&value| marks_of(page.kind().size, value)).collect()
                    }),
                };
                if marks.is_none() {
                    reply.note.faults.push(page.fault(slot, verdict.cause()));
                }
                match (&rows, marks) {
                    (None, marks) => reply.note.extra.push(marks.ok_or(verdict.kind)),
                    (_, Some(marks)) if is_ruled => {
                        Speller::new(page.kind()).ruled_marks(&marks, reply.out());
                        reply.out().push(b"\n");
                    }
                    (_, None) if is_ruled => push_all(reply.out(), [&verdict.remark(), "\n\n"]),
                    (Some(rows), marks) => {
                        let marks = marks.as_deref().map_or(Value::Missing(&verdict), Value::Marks);
                        rows.put(
                            slot,
                            [Value::puzzle(page, slot), Value::Word(verdict.kind.name()), marks],
                            reply,
                        );
                    }
                }
                Ok(())
            },
        )
    }
}
