//! What makes two records alike, and the form that alike records share.

use strum::{IntoStaticStr, VariantArray};

use crate::names::names;
use crate::sudoku::jobs::equivalence::{Need, admit};
use crate::sudoku::jobs::reduce::Reduction;
use crate::sudoku::minlex::{Form, Minlex};
use crate::sudoku::pipeline::{AnyBench, Page, Reply, Slot};
use crate::sudoku::verdict::{Ruling, Verdict, VerdictKind};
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
pub(in crate::sudoku::jobs) struct Class {
    pub form: Form,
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

    /// Tallies each record, reports its fault if it has one, and gives `take` its class or its verdict.
    pub fn classify<X: Default>(
        &mut self,
        likeness: Likeness,
        page: &Page,
        reply: &mut Reply<X>,
        mut take: impl FnMut(Slot, Result<Class, Verdict>, &mut Reply<X>),
    ) -> Result<()> {
        let (obstacle, size) = (Need::Form.obstacle(page), page.kind().size);
        let mut classify = |slot: Slot, ruling: Option<&Ruling>, reply: &mut Reply<X>| {
            reply.cancel().check()?;
            let class = admit(page, slot, obstacle.as_deref(), reply).map(|puzzle| {
                let unsolved = ruling.filter(|ruling| ruling.kind != VerdictKind::Unique);
                reply.note.faults.extend(unsolved.map(|ruling| page.fault(slot, ruling.cause())));
                let solution =
                    ruling.filter(|_| unsolved.is_none()).and_then(|ruling| ruling.solution);
                Class { form: self.minlex.form(size, solution.unwrap_or(puzzle)) }
            });
            take(slot, class, reply);
            Ok(())
        };
        if likeness == Likeness::Puzzle || obstacle.is_some() {
            return page.slots().try_for_each(|slot| classify(slot, None, reply));
        }
        Reduction::None.judge(&mut self.bench, page, reply, |slot, ruling, _, reply| {
            classify(slot, Some(ruling), reply)
        })
    }
}
