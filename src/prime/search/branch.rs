//! The part of the search tree that one task goes through.

use std::ops::RangeInclusive;

use super::Plan;

/// A task: the fillings that start with `prefix`, and go on with a number in `next`.
pub(in crate::prime) struct Branch {
    pub(super) prefix: Vec<u32>,
    pub(super) next: RangeInclusive<u32>,
}

impl Branch {
    /// The numbers that each of the first levels may hold.
    pub(super) fn ranges(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        self.prefix.iter().map(|&number| number..=number).chain([self.next.clone()])
    }

    /// The same for all levels, within the pins, for searches that go in row order without masks.
    pub(super) fn pinned_ranges(&self, plan: &Plan) -> Vec<RangeInclusive<u32>> {
        let mut ranges = vec![1..=plan.problem.max; plan.depth()];
        for (&cell, &number) in &plan.problem.pins {
            ranges[cell] = number..=number;
        }
        ranges.iter_mut().zip(self.ranges()).for_each(|(all, ours)| *all = ours);
        ranges
    }

    /// The bound just past this branch.
    pub(super) fn end(&self) -> Vec<u32> {
        [&self.prefix[..], &[self.next.end() + 1]].concat()
    }
}
