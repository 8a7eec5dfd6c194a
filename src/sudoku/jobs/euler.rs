//! Project Euler's problem 96: the sum of the three-digit numbers in the solutions' top left corners.

use super::read::Input;
use super::solver::{Bench, bench};
use super::stream::{Fault, Page, RecordJob, Reply, stream};
use super::stretch::Stretch;
use super::{Solver, Tally, Verdict};
use crate::{Isa, Result, Runner};

/// The sum, unless some record has no unique solution.
pub(crate) fn sum(
    runner: &Runner,
    input: Input,
    on_fault: &mut dyn FnMut(&Fault),
) -> Result<(Option<u64>, Tally)> {
    let mut sum = 0;
    let tally =
        stream(runner, (input, Stretch::default()), &Corners, None, on_fault, |_, part, _| {
            sum += part;
            Ok(())
        })?;
    Ok(((tally.unique == tally.records).then_some(sum), tally))
}

struct Corners;

impl RecordJob for Corners {
    type Worker = Bench;
    type Extra = u64;

    fn worker(&self, isa: Isa) -> Bench {
        bench(isa)
    }

    fn work(
        &self,
        bench: &mut Bench,
        page: &Page<'_>,
        reply: &mut Reply<'_, '_, u64>,
    ) -> Result<()> {
        Solver::new().judge(bench, page, reply, |i, verdict, reply| match verdict {
            Verdict::Unique(grid) => {
                reply.note.extra +=
                    grid.0[..3].iter().fold(0, |number, &digit| 10 * number + u64::from(digit));
            }
            other => reply.note.faults.push(page.fault(i, other.cause())),
        })
    }
}
