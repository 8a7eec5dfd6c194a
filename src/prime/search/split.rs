//! Cuts the search tree into tasks: by the first cell's number, and further by the next cells.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{Branch, Plan, Walk};
use crate::prime::mask::{self, ANY};

/// Steps that making one task may take. Workers wait meanwhile, and nothing can be cancelled.
const MAX_STEPS: usize = 4096;

/// The fillings from one bound up to another. A bound is the first numbers of a filling, by level,
/// and is compared as words are. It need not be part of any filling.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::prime) struct Span {
    pub from: Vec<u32>,
    /// Not included.
    pub until: Option<Vec<u32>>,
}

/// The branches of a span, in order.
pub(super) struct Branches<'a> {
    walk: Walk<'a, ANY>,
    until: Option<&'a [u32]>,
    /// The length of a prefix.
    depth: usize,
    /// The numbers of the next level that one branch takes.
    group: usize,
}

impl<'a> Branches<'a> {
    /// `costs` has the tasks' worth of work under one number of each level.
    pub fn new(plan: &'a Plan, span: &'a Span, costs: &[f64]) -> Self {
        let depth = costs.iter().position(|&cost| cost <= 1.0).unwrap_or(costs.len() - 1);
        let group = if depth == 0 { 1 } else { (costs[depth].recip() as usize).max(1) };
        let mut walk = Walk::new(plan);
        walk.seek(&span.from);
        Self { walk, until: span.until.as_deref(), depth, group }
    }

    /// The least number that the next level may not take whole, and whether it may take a part.
    fn limit(&self) -> (u32, bool) {
        let placed = self.walk.placed();
        match self.until.map(|until| (until, until.strip_prefix(placed))) {
            Some((_, Some([number, deeper @ ..]))) => (*number, !deeper.is_empty()),
            Some((until, _)) if placed >= until => (0, false),
            _ => (u32::MAX, false),
        }
    }
}

impl Iterator for Branches<'_> {
    type Item = Branch;

    fn next(&mut self) -> Option<Branch> {
        let mut steps = 0;
        loop {
            let (limit, limit_is_inside) = self.limit();
            let Some(first) = mask::numbers(self.walk.untried()).next() else {
                self.walk.ascend().then_some(())?;
                continue;
            };
            if first > limit || (first == limit && !limit_is_inside) {
                return None;
            }
            let level = self.walk.placed().len();
            if first == limit || (level < self.depth && steps < MAX_STEPS) {
                steps += 1;
                mask::pop(self.walk.untried());
                self.walk.descend(first);
                continue;
            }
            let group = match level.cmp(&self.depth) {
                // Out of steps. An empty branch still tells how far the search has come.
                Ordering::Less => 0,
                Ordering::Equal => self.group,
                Ordering::Greater => usize::MAX,
            };
            let numbers = mask::numbers(self.walk.untried()).take(group);
            let last = numbers.take_while(|&number| number < limit).last().unwrap_or(first - 1);
            self.walk.keep_untried(last + 1..=u32::MAX);
            return Some(Branch { prefix: self.walk.placed().to_vec(), next: first..=last });
        }
    }
}
