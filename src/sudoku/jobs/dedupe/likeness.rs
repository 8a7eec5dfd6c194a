//! What makes two records alike, and the form that alike records share.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
use crate::sudoku::grid::Grid;
use crate::sudoku::jobs::canon::form_of;
use crate::sudoku::minlex::Minlex;
use crate::sudoku::pipeline::{Content, Page, Reply, Slot};
use crate::sudoku::search::Workbench;
use crate::sudoku::verdict::Verdict;
use crate::{Isa, Result};

/// What must be equivalent for two records to be alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Likeness {
    /// Their puzzles.
    #[default]
    Puzzle,
    /// Their solutions, which are found and not read, since labels may be wrong. A puzzle without
    /// exactly one is at fault, and is compared as a puzzle.
    Solution,
}

names!(Likeness, "likeness");

/// One worker's means to find forms.
pub(super) struct Classifier {
    minlex: Minlex,
    /// Only if solutions are compared.
    solver: Option<Workbench>,
}

impl Classifier {
    pub fn new(likeness: Likeness, isa: Isa) -> Self {
        let solver = (likeness == Likeness::Solution).then(|| Workbench::new(isa));
        Self { minlex: Minlex::default(), solver }
    }

    /// Must come before [`form_of`](Self::form_of) is asked about the page's records.
    pub fn prepare<X: Default>(&mut self, page: &Page, reply: &mut Reply<X>) -> Result<()> {
        if let Some(Workbench { searcher, found }) = &mut self.solver {
            searcher.count(page.puzzles, 2, found, reply.cancel())?;
            reply.note.tally.nodes += searcher.take_nodes();
        }
        Ok(())
    }

    /// Tallies a record, and gives the form of its class, or else reports and gives its verdict.
    pub fn form_of<X: Default>(
        &mut self,
        page: &Page,
        slot: Slot,
        reply: &mut Reply<X>,
    ) -> Result<Result<Grid, Verdict>> {
        if let (Some(solver), Content::Puzzle(_)) = (&self.solver, slot.content) {
            match page.verdict(slot, &solver.found, false) {
                Verdict::Unique(solution) => {
                    reply.cancel().check()?;
                    reply.note.tally.records += 1;
                    return Ok(Ok(self.minlex.of(&solution)));
                }
                other => reply.note.faults.push(page.fault(slot, other.cause())),
            }
        }
        form_of(&mut self.minlex, page, slot, reply)
    }
}
