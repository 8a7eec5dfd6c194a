//! Project Euler's problem 96.

use super::solve::Solver;
use crate::sudoku::pipeline::{Page, RecordJob, Reply, stream};
use crate::sudoku::read::Input;
use crate::sudoku::search::Workbench;
use crate::sudoku::{Tally, VerdictKind};
use crate::{Fault, Flow, Isa, Result, Runner};

/// What [`euler`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CornerSum {
    /// The sum, unless some record has no unique solution.
    pub sum: Option<u64>,
    /// The records' verdicts.
    pub tally: Tally,
}

/// Adds up the three-digit numbers in the solutions' top left corners, as Project Euler's problem
/// 96 asks. `on_fault` is told of each record without a unique solution, and may fail the run.
pub fn euler(
    runner: &Runner,
    input: Input,
    mut on_fault: impl FnMut(&Fault) -> Result<()>,
) -> Result<CornerSum> {
    let mut sum = 0;
    let tally = stream(runner, input, &Corners, None, |_, note, _| {
        sum += note.extra;
        note.faults.iter().try_for_each(&mut on_fault).map(|()| Flow::More)
    })?;
    Ok(CornerSum { sum: (tally.unique == tally.records).then_some(sum), tally })
}

struct Corners;

impl RecordJob for Corners {
    type Worker = Workbench;
    type Extra = u64;

    fn is_quick(&self) -> bool {
        true
    }

    fn worker(&self, isa: Isa) -> Workbench {
        Workbench::new(isa)
    }

    fn work(&self, bench: &mut Workbench, page: &Page, reply: &mut Reply<u64>) -> Result<()> {
        Solver::new().judge(bench, page, reply, |page, slot, verdict, reply| {
            match verdict.solution.filter(|_| verdict.kind == VerdictKind::Unique) {
                Some(cells) => {
                    let corner = cells[..3].iter();
                    reply.note.extra +=
                        corner.fold(0, |number, &digit| 10 * number + u64::from(digit));
                }
                None => reply.note.faults.push(page.fault(slot, verdict.cause())),
            }
        })
    }
}
