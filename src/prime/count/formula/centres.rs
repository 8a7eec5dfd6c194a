//! Shares the formula's centres out to shards and workers.
//!
//! The formula is quick only from one centre to the next, so each worker gets one long run of them.

use std::ops::Range;

use super::{Formula, Scratch};
use crate::prime::Problem;
use crate::prime::count::{Query, Tally, Watcher, impossible_place};
use crate::prime::mask::{self, ANY};
use crate::prime::partners::Partners;
use crate::run::{Job, Outlet, Shard};
use crate::{Isa, Result, Runner};

pub(in crate::prime::count) fn count(
    query: Query,
    runner: &Runner,
    tally: &mut Tally,
    watcher: Watcher,
) -> Result<()> {
    let Problem { max, .. } = *query.problem;
    let costs = Costs::new(query.problem);
    let all = costs.part(1..max + 1, query.shard);
    let left = tally.centres.clone().unwrap_or_else(|| vec![all.clone()]);
    if !left.iter().all(|run| [all.start, run.start, run.end, all.end].is_sorted()) {
        return Err(impossible_place());
    }
    let mut left = costs.share_out(&left, runner.threads());
    let job = Centres { formula: Formula::new(max)?, isa: runner.isa() };
    let weight = query.problem.fillings_per_kept();
    runner.progress.begin("centres", Some(all.len() as u128));
    runner.run_unordered(&job, left.clone().into_iter().map(Ok), |(centre, count)| {
        tally.fillings += count / weight;
        if query.by.is_some() {
            tally.by[centre as usize - 1] = count / weight;
        }
        left.iter_mut().filter(|run| run.start == centre).for_each(|run| run.start += 1);
        left.retain(|run| !run.is_empty());
        let done = all.len().saturating_sub(left.iter().map(Range::len).sum());
        (tally.centres, tally.share) = (Some(left.clone()), done as f64 / all.len() as f64);
        runner.progress.update(|status| status.done = done as u128);
        watcher(tally)
    })
}

/// The work before each centre, and before the end. One costs about the square of its sides.
struct Costs(Vec<u128>);

impl Costs {
    fn new(problem @ &Problem { max, .. }: &Problem) -> Self {
        let (partners, numbers) = (Partners::new(problem), mask::full(max));
        let cost =
            |centre| u128::from(mask::common(partners.of::<ANY>(centre), &numbers) + 1).pow(2);
        let mut before = vec![0];
        (1..=max).for_each(|centre| before.push(before[before.len() - 1] + cost(centre)));
        Self(before)
    }

    fn of(&self, run: &Range<u32>) -> u128 {
        self.0[run.end as usize - 1] - self.0[run.start as usize - 1]
    }

    fn part(&self, run: Range<u32>, shard: Shard) -> Range<u32> {
        let (start, share) = (self.0[run.start as usize - 1], shard.of(self.of(&run)));
        let centre_at = |cut| self.0.partition_point(|&before| before < start + cut) as u32 + 1;
        centre_at(share.start)..centre_at(share.end)
    }

    /// Cuts `runs` into about one of equal work for each worker.
    fn share_out(&self, runs: &[Range<u32>], workers: usize) -> Vec<Range<u32>> {
        let total: u128 = runs.iter().map(|run| self.of(run)).sum();
        let cut = |run: &Range<u32>| {
            let count = ((self.of(run) * workers as u128 + total / 2) / total.max(1)).max(1) as u32;
            let run = run.clone();
            (1..=count).map(move |index| self.part(run.clone(), Shard { index, count }))
        };
        runs.iter().flat_map(cut).filter(|run| !run.is_empty()).collect()
    }
}

struct Centres {
    formula: Formula,
    isa: Isa,
}

impl Job for Centres {
    type Task = Range<u32>;
    /// A centre, and its count.
    type Note = (u32, u128);
    type Worker = Scratch;

    /// Saving a checkpoint should not hold the worker up.
    const BLOCKS_AHEAD: usize = 64;

    fn worker(&self) -> Scratch {
        Scratch::default()
    }

    fn work(
        &self,
        scratch: &mut Scratch,
        mut run: Range<u32>,
        outlet: &mut Outlet<Self::Note>,
    ) -> Result<()> {
        run.try_for_each(|centre| {
            let count = self.formula.count_centre(centre, scratch, self.isa, outlet.cancel())?;
            outlet.send((centre, count))
        })
    }
}
