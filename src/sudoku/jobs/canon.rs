//! Canonical forms.

use crate::io::table::{Column, ColumnKind};
use crate::sudoku::minlex::{Form, Minlex};
use crate::sudoku::pipeline::{
    Columns, Page, RecordJob, Reply, RowWriter, Table, Takes, Value, collect, collect_puzzles,
    stream_to,
};
use crate::sudoku::read::{Input, Request};
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Isa, Output, Result, Runner};

const COLUMNS: Columns = Columns::new(
    &[Column::new("puzzle", ColumnKind::Grid), Column::new("canon", ColumnKind::Grid)],
    &["canon"],
);

/// The minlex form of each grid, which equivalent grids share: the smallest, blanks lowest, that
/// comes of reordering bands, stacks and the lines in them, transposing, and relabelling digits.
pub fn canon(runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Grid>> {
    collect(runner, puzzles, &Canon::Values(|_, form| Grid::of(form.cells())))
}

/// Like [`canon`], for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
pub fn canon_puzzles(runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<Puzzle>> {
    collect_puzzles(runner, puzzles, &Canon::Values(|page, form| page.kind().puzzle(form.cells())))
}

/// Writes what `gridmill sudoku canon` prints. Of the tally's verdicts, only `unreadable` is counted.
pub fn write_canon(
    runner: &Runner,
    input: Input,
    table: impl Into<Table>,
    output: &mut Output,
) -> Result<Tally> {
    let writer = RowWriter::open(&COLUMNS, table.into(), Some(&input), output)?;
    stream_to(runner, input, &Canon::<()>::Rows(writer.into()), output, drop)
}

/// The fewest forms that outweigh waking a worker.
pub(super) const FORMS_WORTH_A_TASK: usize = 64;

/// Where the forms go.
enum Canon<G> {
    Values(fn(&Page, &Form) -> G),
    Rows(Box<RowWriter>),
}

impl<G: Send> RecordJob for Canon<G> {
    type Worker = Minlex;
    type Extra = Vec<G>;

    const TAKES: Takes = Takes::Forms;
    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn request(&self) -> Request {
        let own = Request::default();
        if let Self::Rows(writer) = self { writer.request(own) } else { own }
    }

    fn worker(&self, _: Isa) -> Minlex {
        Minlex::default()
    }

    fn work(&self, minlex: &mut Minlex, page: &Page, reply: &mut Reply<Vec<G>>) -> Result<()> {
        let rows = if let Self::Rows(writer) = self { Some(writer.rows(page)?) } else { None };
        for slot in page.slots() {
            reply.cancel().check()?;
            let (cells, puzzle) = (reply.cells_of(page, slot), Value::puzzle(page, slot));
            match (cells.map(|cells| minlex.form(page.kind().size, cells)), self, &rows) {
                (Ok(form), Self::Values(of), _) => reply.note.extra.push(of(page, &form)),
                (Ok(form), _, Some(rows)) => {
                    rows.put(slot, [puzzle, Value::Grid(form.cells())], reply)
                }
                (Err(fault), _, Some(rows)) => {
                    rows.put(slot, [puzzle, Value::Missing(&fault)], reply)
                }
                _ => {}
            }
        }
        Ok(())
    }
}
