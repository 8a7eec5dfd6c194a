//! Search, for every board and method: one job on the engine, which counts and may write.

mod backtrack;
mod bitmask;
mod branch;
mod domains;
mod endings;
mod estimate;
mod finish;
mod foresight;
mod last_three;
mod level;
mod plan;
mod report;
mod shelf;
mod split;
mod stack;
mod tail;
mod walk;

pub(super) use estimate::Estimate;
pub(super) use plan::Plan;
pub(super) use report::Gathered;
pub(super) use split::Span;
pub(super) use walk::Walk;

use super::format::Style;
use super::{Method, Problem};
use crate::io::Block;
use crate::run::{Flow, Job, Outlet, Route};
use crate::{Cancel, Isa, Result, Runner};
use branch::Branch;
use foresight::Foresight;
use last_three::Scratch;
use report::Report;
use split::Branches;

/// The nodes of an average task, with masks of one word: about a millisecond. Fewer spend more on
/// handing tasks over; more leave cores idle at the end of a short run.
const TASK_NODES: f64 = 200_000.0;
/// About the nanoseconds of such a node.
const NODE_COST: f64 = 8.0;
/// A task that has gone through this many tasks' worth of nodes reports, and can be cancelled.
const PATIENCE: f64 = 2.0;
/// The output of all tasks in flight. More has workers wait for each other less often, which costs
/// about 15 µs a time.
const BYTES_IN_FLIGHT: usize = 32 << 20;
/// The output of an average task with many workers, with only one, or when it is compressed. Less
/// stays in a nearer cache, and compresses worse.
const SMALL_TASK_BYTES: usize = 384 << 10;

/// A search of fewer nanoseconds is over before another way to make it is estimated.
pub(super) const WORTH_A_LOOK: f64 = 1e7;

impl Plan {
    /// Cells in row order, with foresight where that pays.
    pub fn for_listing(problem: &Problem, cancel: &Cancel) -> Result<Self> {
        let plain = Self::in_rows(problem);
        let cost = |plan| -> Result<_> {
            let search = Search { plan, style: None, key: None };
            let estimate = Estimate::rough(plan, cancel)?;
            Ok((search.nanoseconds(&estimate), estimate.fillings() == 0.0))
        };
        if !(Search { plan: &plain, style: None, key: None }).uses_masks()
            || !Foresight::suits(problem)
        {
            return Ok(plain);
        }
        let (nanoseconds, has_died_out) = cost(&plain)?;
        if nanoseconds < WORTH_A_LOOK {
            return Ok(plain);
        }
        let wary = Self::in_rows(problem).with_foresight();
        // Where the whole sample has died out, nearly all the work is on dead ends.
        Ok(if has_died_out || cost(&wary)?.0 < nanoseconds { wary } else { plain })
    }
}

pub(super) struct Search<'a> {
    pub plan: &'a Plan,
    /// How to write the fillings. Without it they are only counted.
    pub style: Option<&'a Style>,
    /// The level whose number the counts are split by.
    pub key: Option<usize>,
}

impl Search<'_> {
    /// Searches `span`, going on at the bound `from`. It delivers the blocks in order, each with
    /// about the share of the span that is then done.
    pub fn run(
        &self,
        runner: &Runner,
        span: &Span,
        from: Vec<u32>,
        route: Route,
        mut deliver: impl FnMut(&Block, Gathered, f64) -> Result<Flow>,
    ) -> Result<()> {
        // Each block is a frame, so compressed bytes must not depend on the number of workers.
        let task_bytes = match (runner.threads(), route.codec) {
            (1, _) | (_, Some(_)) => SMALL_TASK_BYTES,
            (threads, None) => {
                SMALL_TASK_BYTES.max(BYTES_IN_FLIGHT / (threads * SearchJob::TASKS_AHEAD))
            }
        };
        // Most tasks should fit in one block.
        let job = SearchJob { search: self, isa: runner.isa(), block_bytes: task_bytes / 4 * 5 };
        let costs = self.costs(&self.estimate(&runner.cancel)?, task_bytes);
        let rest = Span { from, until: span.until.clone() };
        let tasks = Branches::new(self.plan, &rest, &costs).map(Ok);
        let mut gauge = Walk::new(self.plan);
        let mut share = |bound: &[u32]| estimate::share_before(&mut gauge, bound);
        let (start, end) = (share(&span.from), span.until.as_deref().map_or(1.0, &mut share));
        runner.run_along(&job, tasks, route, |block, gathered| {
            let done = (share(&gathered.next) - start) / (end - start).max(f64::MIN_POSITIVE);
            deliver(block, gathered, done.clamp(0.0, 1.0))
        })
    }

    fn uses_masks(&self) -> bool {
        !matches!(self.plan.problem.method, Method::Backtrack | Method::Stack)
    }

    /// The levels whose nodes are visited one by one.
    pub fn visited_depth(&self) -> usize {
        let counts_tail = self.style.is_none() && self.uses_masks();
        self.plan.depth() - if counts_tail { self.plan.tail } else { 0 }
    }

    /// Of the levels that it visits.
    pub fn estimate(&self, cancel: &Cancel) -> Result<Estimate> {
        Estimate::rough_down_to(self.plan, self.visited_depth().max(1), cancel)
    }

    /// About how long it takes on one core, if it only counts.
    pub fn nanoseconds(&self, estimate: &Estimate) -> f64 {
        let Plan { problem, words, tail, .. } = self.plan;
        let (words, max) = (*words as f64, f64::from(problem.max));
        let (node, leaf) = match self.uses_masks() {
            true => (
                NODE_COST * (1.0 + words) / 2.0 * self.plan.slowness(),
                NODE_COST * words * (*tail - 1) as f64 / 8.0,
            ),
            false => (4.0 * max, 0.0),
        };
        let visited = estimate.branching[..self.visited_depth()].iter();
        visited.rev().fold(leaf, |below, children| children * (node + below)).min(f64::MAX)
    }

    /// The tasks' worth of work under one number of each visited level.
    fn costs(&self, estimate: &Estimate, task_bytes: usize) -> Vec<f64> {
        let Plan { problem, words, .. } = self.plan;
        let node = if self.uses_masks() {
            *words as f64 * self.plan.slowness()
        } else {
            problem.max.into()
        } / TASK_NODES;
        let depth = self.visited_depth().max(1);
        let filling = self.style.map(|style| style.longest as f64 / task_bytes as f64);
        let mut costs = vec![filling.unwrap_or(node); depth];
        for level in (1..depth).rev() {
            costs[level - 1] = node + estimate.branching[level] * costs[level];
        }
        costs
    }
}

struct SearchJob<'a> {
    search: &'a Search<'a>,
    isa: Isa,
    block_bytes: usize,
}

impl Job for SearchJob<'_> {
    type Task = Branch;
    type Note = Gathered;
    type Worker = Scratch;

    const TASKS_AHEAD: usize = 8;
    const BLOCKS_AHEAD: usize = 3;

    fn items(gathered: &Gathered) -> u128 {
        gathered.fillings
    }

    fn worker(&self) -> Scratch {
        Scratch::default()
    }

    fn work(
        &self,
        scratch: &mut Scratch,
        branch: Branch,
        outlet: &mut Outlet<'_, Gathered>,
    ) -> Result<()> {
        let Search { plan, style, key } = *self.search;
        let words = if self.search.uses_masks() { plan.words } else { 1 };
        let patience = (PATIENCE * TASK_NODES / plan.slowness()) as u64 / words as u64;
        let (block_bytes, gathered) = (self.block_bytes, Gathered::default());
        let mut report = Report { outlet, style, key, patience, block_bytes, gathered };
        match plan.problem.method {
            Method::Backtrack => backtrack::search(plan, &branch, &mut report),
            Method::Stack => stack::search(plan, &branch, &mut report),
            _ => bitmask::search(plan, &branch, self.isa, scratch, &mut report),
        }?;
        report.send(branch.end())
    }
}
