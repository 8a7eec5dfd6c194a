//! The bitmask search, for every board. It walks down to the last cells, and takes those together.

use super::finish::Finish;
use super::last_three::{LastThree, Scratch};
use super::report::Report;
use super::tail::CountTail;
use super::{Branch, Plan, Walk};
use crate::prime::format::Style;
use crate::prime::mask::{self, ANY};
use crate::simd::{Kernel, Simd};
use crate::{Isa, Result};

pub(super) fn search(
    plan: &Plan,
    branch: &Branch,
    isa: Isa,
    scratch: &mut Scratch,
    report: &mut Report,
) -> Result<()> {
    let key = report.key;
    let task = Task { plan, branch, isa, report };
    match task.report.style {
        None => match plan.tail {
            1 => task.run(CountTail::<1>::new(plan, key)),
            2 => task.run(CountTail::<2>::new(plan, key)),
            _ => task.run(CountTail::<3>::new(plan, key)),
        },
        Some(style) => match LastThree::new(plan, style, scratch) {
            // With more numbers a node has so many lines that its own cost does not show.
            Some(last) if plan.words == 1 => isa.run(Descent::<_, 1>(task, last)),
            Some(last) => isa.run(Descent::<_, ANY>(task, last)),
            None => task.run(WriteLast(style)),
        },
    }
}

struct Task<'a, 'b, 'c> {
    plan: &'a Plan,
    branch: &'a Branch,
    isa: Isa,
    report: &'a mut Report<'b, 'c>,
}

impl Task<'_, '_, '_> {
    fn run<F: Finish>(self, last: F) -> Result<()> {
        match self.plan.words {
            1 => self.isa.run(Descent::<F, 1>(self, last)),
            2 => self.isa.run(Descent::<F, 2>(self, last)),
            _ => self.isa.run(Descent::<F, ANY>(self, last)),
        }
    }
}

struct Descent<'a, 'b, 'c, F, const WORDS: usize>(Task<'a, 'b, 'c>, F);

impl<F: Finish, const WORDS: usize> Kernel for Descent<'_, '_, '_, F, WORDS> {
    type Output = Result<()>;

    const GAINS_FROM_AVX512: bool = F::USES_VECTORS;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Result<()> {
        let Self(Task { plan, branch, report, .. }, mut last) = self;
        let mut walk = Walk::<WORDS>::within(plan, branch);
        let goal = plan.depth() - last.cells();
        loop {
            if walk.placed().len() == goal {
                last.finish(simd, &mut walk, report)?;
                if !walk.ascend() {
                    return Ok(());
                }
            }
            if !walk.step() {
                return Ok(());
            }
            report.visit(walk.placed())?;
        }
    }
}

/// Writes a filling for each candidate of the last cell.
struct WriteLast<'a>(&'a Style);

impl Finish for WriteLast<'_> {
    fn cells(&self) -> usize {
        1
    }

    #[inline(always)]
    fn finish<S: Simd, const WORDS: usize>(
        &mut self,
        _: S,
        walk: &mut Walk<'_, WORDS>,
        report: &mut Report,
    ) -> Result<()> {
        let (style, count) = (self.0, mask::len(walk.untried()));
        if count == 0 {
            return Ok(());
        }
        let text = report.buffer().spare(count as usize * style.room());
        let (head, mut at) = (style.put(walk.placed(), text), 0);
        let pieces = style.pieces(walk.placed().len());
        for number in mask::numbers(walk.untried()) {
            if at > 0 {
                text.copy_within(..head, at);
            }
            at = pieces[number as usize - 1].put(text, at + head);
        }
        report.buffer().advance(at);
        report.count(&[], count);
        Ok(())
    }
}
