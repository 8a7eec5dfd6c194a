//! Follows a diagram forwards and backwards, in all lanes.

use super::program::{Paths, Program, Work};
use crate::simd::Vector;

/// Room for any diagram of a program.
pub(super) struct Passes<V> {
    /// For each label, the lanes where it is allowed, and those where it lies on a path.
    pub allowed: Vec<V>,
    pub supported: Vec<V>,
    /// For each state, the lanes where the start leads to it, and where it leads to the end.
    reach: Vec<V>,
    lead: Vec<V>,
}

impl<V: Vector> Passes<V> {
    pub fn new(program: &Program, none: V) -> Self {
        let (mut labels, mut states) = (0, 0);
        for revision in &program.revisions {
            if let Work::Sum(.., paths) | Work::Path(.., paths) = &revision.work {
                (labels, states) = (labels.max(paths.labels), states.max(paths.states));
            }
        }
        let [allowed, supported, reach, lead] =
            [labels, labels, states, states].map(|length| vec![none; length]);
        Self { allowed, supported, reach, lead }
    }

    /// Finds the labels that lie on a path of allowed ones. Returns the lanes that have a path.
    #[inline(always)]
    pub fn follow(&mut self, paths: &Paths, alive: V) -> V {
        let (Self { allowed, supported, reach, lead }, none) = (self, alive.splat(0));
        let (reach, lead) = (&mut reach[..paths.states], &mut lead[..paths.states]);
        reach.fill(none);
        lead.fill(none);
        supported[..paths.labels].fill(none);
        reach[0] = alive;
        let mut start = 0;
        for &(label, end) in &paths.runs {
            let open = allowed[usize::from(label)];
            for &[from, to] in &paths.edges[start..end as usize] {
                reach[usize::from(to)] = reach[usize::from(to)] | reach[usize::from(from)] & open;
            }
            start = end as usize;
        }
        lead[1] = alive;
        for index in (0..paths.runs.len()).rev() {
            let ((label, end), start) =
                (paths.runs[index], if index > 0 { paths.runs[index - 1].1 } else { 0 });
            let (open, mut support) = (allowed[usize::from(label)], none);
            for &[from, to] in &paths.edges[start as usize..end as usize] {
                let leads = lead[usize::from(to)] & open;
                lead[usize::from(from)] = lead[usize::from(from)] | leads;
                support = support | leads & reach[usize::from(from)];
            }
            supported[usize::from(label)] = support;
        }
        reach[1]
    }
}
