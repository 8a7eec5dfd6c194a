//! What makes two records alike, and the form that alike records share.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
use crate::sudoku::jobs::reduce::Reduction;
use crate::sudoku::minlex::{Form, Minlex};
use crate::sudoku::pipeline::{AnyBench, Page, Reply, Slot};
use crate::sudoku::verdict::{VerdictKind, VerdictRef};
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

/// What a record is compared by.
pub(in crate::sudoku::jobs) enum Class<'a> {
    Of(Form),
    /// The form of the puzzle, since it has not exactly one solution to compare.
    Unsolved(Form, &'a VerdictRef<'a>),
    Unreadable(&'a VerdictRef<'a>),
}

/// One worker's means to find forms.
pub(in crate::sudoku::jobs) struct Classifier {
    minlex: Minlex,
    bench: AnyBench,
}

impl Classifier {
    pub fn new(isa: Isa) -> Self {
        Self { minlex: Minlex::default(), bench: AnyBench::new(isa) }
    }

    /// Tallies each record, reports its fault if it has one, and gives `take` its class.
    pub fn classify<X: Default>(
        &mut self,
        likeness: Likeness,
        page: &Page,
        reply: &mut Reply<X>,
        mut take: impl FnMut(Slot, Class, &mut Reply<X>),
    ) -> Result<()> {
        let size = page.kind().size;
        let mut classify = |slot: Slot, verdict: Option<&VerdictRef>, reply: &mut Reply<X>| {
            reply.cancel().check()?;
            let mut form = |cells| self.minlex.form(size, cells);
            match (reply.cells_of(page, slot), verdict) {
                (Err(verdict), _) => take(slot, Class::Unreadable(&verdict), reply),
                (Ok(puzzle), Some(verdict)) if verdict.kind != VerdictKind::Unique => {
                    reply.note.faults.push(page.fault(slot, verdict.cause()));
                    take(slot, Class::Unsolved(form(puzzle), verdict), reply);
                }
                (Ok(puzzle), verdict) => {
                    let solution = verdict.and_then(|verdict| verdict.solution);
                    take(slot, Class::Of(form(solution.unwrap_or(puzzle))), reply);
                }
            }
            Ok(())
        };
        if likeness == Likeness::Puzzle {
            return page.slots().try_for_each(|slot| classify(slot, None, reply));
        }
        Reduction::None.judge(&mut self.bench, page, reply, |slot, verdict, _, reply| {
            classify(slot, Some(verdict), reply)
        })
    }
}
