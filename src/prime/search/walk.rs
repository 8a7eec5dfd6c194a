//! A position in the search tree, and the steps that move it.

use std::ops::RangeInclusive;

use super::foresight::Foresight;
use super::{Branch, Plan};
use crate::prime::mask;

/// The numbers placed so far, and those still to try at each level. `WORDS` is the length of a
/// mask, or [`mask::ANY`].
pub(in crate::prime) struct Walk<'a, const WORDS: usize> {
    pub plan: &'a Plan,
    numbers: Vec<u32>,
    depth: usize,
    unused: Vec<u64>,
    domains: Vec<u64>,
    untried: Vec<u64>,
    foresight: Option<Box<Foresight>>,
}

impl<'a, const WORDS: usize> Walk<'a, WORDS> {
    /// At the root of the whole tree.
    pub fn new(plan: &'a Plan) -> Self {
        Self::rooted(plan, plan.domains.clone())
    }

    /// At the root of a tree that holds only `branch`.
    pub(super) fn within(plan: &'a Plan, branch: &Branch) -> Self {
        let mut domains = plan.domains.clone();
        for (domain, range) in domains.chunks_mut(plan.words).zip(branch.ranges()) {
            mask::keep(domain, range);
        }
        Self::rooted(plan, domains)
    }

    fn rooted(plan: &'a Plan, domains: Vec<u64>) -> Self {
        let (numbers, unused) = (vec![0; plan.depth()], mask::full(plan.problem.max));
        let (untried, foresight) = (domains.clone(), plan.foresight.clone());
        Self { plan, numbers, depth: 0, unused, untried, domains, foresight }
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        mask::known::<WORDS>(self.plan.words)
    }

    #[inline(always)]
    pub fn placed(&self) -> &[u32] {
        &self.numbers[..self.depth]
    }

    /// The numbers still to try at the next level.
    #[inline(always)]
    pub fn untried(&mut self) -> &mut [u64] {
        let words = self.words();
        &mut self.untried[self.depth * words..][..words]
    }

    /// What the numbers placed so far leave for `level`, which may lie further ahead.
    #[inline(always)]
    pub fn candidates(&self, level: usize, candidates: &mut [u64]) {
        let words = self.words();
        let candidates = &mut candidates[..words];
        candidates.copy_from_slice(&self.domains[level * words..][..words]);
        mask::intersect(candidates, &self.unused[..words]);
        self.plan.constrain::<WORDS>(level, self.placed(), candidates);
    }

    /// Places `number`, and finds the candidates of the level after it, which must exist.
    #[inline(always)]
    pub fn descend(&mut self, number: u32) {
        let (plan, words, level) = (self.plan, self.words(), self.depth + 1);
        self.numbers[self.depth] = number;
        self.depth = level;
        let unused = &mut self.unused[..words];
        mask::remove(unused, number);
        let untried = &mut self.untried[level * words..][..words];
        let mut ahead = plan.levels[level].watched.iter();
        loop {
            let watched = ahead.next();
            let target = *watched.unwrap_or(&level);
            untried.copy_from_slice(&self.domains[target * words..][..words]);
            mask::intersect(untried, unused);
            plan.constrain::<WORDS>(target, &self.numbers[..level], untried);
            if watched.is_none() || mask::is_empty(untried) {
                break;
            }
        }
        if let Some(foresight) = &mut self.foresight {
            foresight.narrow(&plan.levels, &self.numbers[..level], untried);
        }
    }

    /// Takes the last number back. False at the root.
    #[inline(always)]
    pub fn ascend(&mut self) -> bool {
        let Some(depth) = self.depth.checked_sub(1) else { return false };
        let words = self.words();
        self.depth = depth;
        mask::insert(&mut self.unused[..words], self.numbers[depth]);
        true
    }

    /// Moves to the next node in depth-first order. False once there is none.
    #[inline(always)]
    pub fn step(&mut self) -> bool {
        loop {
            if let Some(number) = mask::pop(self.untried()) {
                self.descend(number);
                return true;
            }
            if !self.ascend() {
                return false;
            }
        }
    }

    /// From the root, passes over all that comes before `bound`.
    pub fn seek(&mut self, bound: &[u32]) {
        for (level, &number) in bound.iter().enumerate().take(self.plan.depth()) {
            self.keep_untried(number..=u32::MAX);
            let goes_on = level + 1 < bound.len().min(self.plan.depth());
            if !goes_on || mask::numbers(self.untried()).next() != Some(number) {
                break;
            }
            mask::pop(self.untried());
            self.descend(number);
        }
    }

    /// Goes straight to the node `placed`, and gives its candidates. Not to be mixed with steps.
    pub fn jump(&mut self, placed: &[u32]) -> &[u64] {
        let shared = self.placed().iter().zip(placed).take_while(|(a, b)| a == b).count();
        while self.depth > shared {
            self.ascend();
        }
        placed[shared..].iter().for_each(|&number| self.descend(number));
        self.untried()
    }

    pub fn keep_untried(&mut self, range: RangeInclusive<u32>) {
        mask::keep(self.untried(), range);
    }
}
