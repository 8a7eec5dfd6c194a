//! The job behind `sudoku canon`.

use crate::io::Sink;
use crate::sudoku::minlex::Minlex;
use crate::sudoku::read::Input;
use crate::sudoku::stream::{Fault, Page, RecordJob, Reply, stream};
use crate::sudoku::stretch::Stretch;
use crate::sudoku::write::{self, push_grid};
use crate::sudoku::{Grid, Tally, Verdict};
use crate::{Isa, Result, Runner};

/// Writes each record's minlex form. Of the tally's verdicts, only `unreadable` is counted.
pub(crate) fn canon(
    runner: &Runner,
    input: Input,
    sink: &mut dyn Sink,
    on_fault: &mut dyn FnMut(&Fault),
) -> Result<Tally> {
    let source = (input, Stretch::default());
    stream(runner, source, &Canon, sink.codec(), on_fault, |block, (), _| sink.write_block(block))
}

/// Tallies record `i`, and gives its minlex form, or else reports and gives its verdict.
pub(super) fn form_of<X: Default>(
    minlex: &mut Minlex,
    page: &Page<'_>,
    i: usize,
    reply: &mut Reply<'_, '_, X>,
) -> Result<Result<Grid, Verdict>> {
    reply.cancel().check()?;
    let Some(cause) = page.unreadable(i) else {
        reply.note.tally.records += 1;
        return Ok(Ok(minlex.of(&page.puzzles[i])));
    };
    let verdict = Verdict::Unreadable(cause.to_owned());
    reply.note.tally.count(&verdict);
    reply.note.faults.push(page.fault(i, verdict.cause()));
    Ok(Err(verdict))
}

struct Canon;

impl RecordJob for Canon {
    type Worker = Minlex;
    type Extra = ();

    fn worker(&self, _: Isa) -> Minlex {
        Minlex::default()
    }

    fn work(
        &self,
        minlex: &mut Minlex,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, ()>,
    ) -> Result<()> {
        for i in 0..page.puzzles.len() {
            match form_of(minlex, page, i, reply)? {
                Ok(form) => push_grid(reply.out(), &form, b'\n'),
                Err(unreadable) => write::line(&unreadable, reply.out()),
            }
        }
        Ok(())
    }
}
