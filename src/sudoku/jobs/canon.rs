//! Canonical forms.

use crate::sudoku::minlex::Minlex;
use crate::sudoku::pipeline::write;
use crate::sudoku::pipeline::{Content, Page, RecordJob, Reply, Slot, collect, stream_to};
use crate::sudoku::read::Input;
use crate::sudoku::{Grid, Tally, Verdict};
use crate::{Isa, Output, Result, Runner};

/// The minlex form of each grid, which equivalent grids share: the smallest, blanks lowest, that
/// comes of reordering bands, stacks and the lines in them, transposing, and relabelling digits.
pub fn canon(runner: &Runner, puzzles: &[Grid]) -> Result<Vec<Grid>> {
    collect(runner, puzzles, &Canon { writes: false })
}

/// Writes what `gridmill sudoku canon` prints. Of the tally's verdicts, only `unreadable` is counted.
pub fn write_canon(runner: &Runner, input: Input, output: &mut Output) -> Result<Tally> {
    stream_to(runner, input, &Canon { writes: true }, output, drop)
}

/// Tallies a record, and gives its minlex form, or else reports and gives its verdict.
pub(super) fn form_of<X: Default>(
    minlex: &mut Minlex,
    page: &Page<'_>,
    slot: Slot,
    reply: &mut Reply<'_, '_, X>,
) -> Result<Result<Grid, Verdict>> {
    reply.cancel().check()?;
    Ok(match slot.content {
        Content::Puzzle(at) => {
            reply.note.tally.records += 1;
            Ok(minlex.of(&page.puzzles[at]))
        }
        Content::Unreadable(cause) => {
            let verdict = Verdict::Unreadable(cause.to_owned());
            reply.note.tally.count(&verdict);
            reply.note.faults.push(page.fault(slot, verdict.cause()));
            Err(verdict)
        }
    })
}

/// The fewest forms that outweigh waking a worker.
pub(super) const FORMS_WORTH_A_TASK: usize = 64;

struct Canon {
    /// Whether the forms go into the output, or come back as grids.
    writes: bool,
}

impl RecordJob for Canon {
    type Worker = Minlex;
    type Extra = Vec<Grid>;

    const LEAST_SHARE: usize = FORMS_WORTH_A_TASK;

    fn worker(&self, _: Isa) -> Minlex {
        Minlex::default()
    }

    fn work(&self, minlex: &mut Minlex, page: &Page, reply: &mut Reply<Vec<Grid>>) -> Result<()> {
        for slot in page.slots() {
            match form_of(minlex, page, slot, reply)? {
                Ok(form) if self.writes => form.push_to(reply.out(), b'\n'),
                Ok(form) => reply.note.extra.push(form),
                Err(unreadable) => write::line(&unreadable, reply.out()),
            }
        }
        Ok(())
    }
}
