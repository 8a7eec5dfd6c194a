//! Canonical forms.

use super::equivalence::{Need, admit};
use crate::sudoku::minlex::{Form, Minlex};
use crate::sudoku::pipeline::{
    Page, RecordJob, Reply, Speller, Takes, collect, collect_puzzles, stream_to, write,
};
use crate::sudoku::read::Input;
use crate::sudoku::{Grid, Puzzle, Tally};
use crate::{Isa, Output, Result, Runner};

/// The minlex form of each grid, which equivalent grids share: the smallest, blanks lowest, that
/// comes of reordering bands, stacks and the lines in them, transposing, and relabelling digits.
pub fn canon(runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Grid>> {
    collect(runner, puzzles, &Canon(Some(|_, form| Grid::of(form.cells()))))
}

/// Like [`canon`], for classic 4×4, 6×6 and 9×9 puzzles. Any other is refused.
pub fn canon_puzzles(runner: &Runner, puzzles: &[Puzzle]) -> Result<Vec<Puzzle>> {
    Need::Form.check_all(puzzles)?;
    collect_puzzles(runner, puzzles, &Canon(Some(|page, form| page.kind().puzzle(form.cells()))))
}

/// Writes what `gridmill sudoku canon` prints. Of the tally's verdicts, only `unreadable` is counted.
pub fn write_canon(runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
    Need::Form.check(&input)?;
    stream_to(runner, input, &Canon::<()>(None), output, drop)
}

/// The fewest forms that outweigh waking a worker.
pub(super) const FORMS_WORTH_A_TASK: usize = 64;

/// It has what the forms come back as, unless they go into the output.
struct Canon<G>(Option<fn(&Page, &Form) -> G>);

impl<G: Send> RecordJob for Canon<G> {
    type Worker = Minlex;
    type Extra = Vec<G>;

    const TAKES: Takes = Takes::All;
    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn worker(&self, _: Isa) -> Minlex {
        Minlex::default()
    }

    fn work(&self, minlex: &mut Minlex, page: &Page, reply: &mut Reply<Vec<G>>) -> Result<()> {
        let (obstacle, speller) = (Need::Form.obstacle(page), Speller::new(page.kind()));
        for slot in page.slots() {
            reply.cancel().check()?;
            let cells = admit(page, slot, obstacle.as_deref(), reply);
            match (cells.map(|cells| minlex.form(page.kind().size, cells)), self.0) {
                (Ok(form), Some(hand_over)) => reply.note.extra.push(hand_over(page, &form)),
                (Ok(form), None) => {
                    speller.line(form.cells(), reply.out());
                    reply.out().push(b"\n");
                }
                (Err(unreadable), _) => write::line(&unreadable, reply.out()),
            }
        }
        Ok(())
    }
}
