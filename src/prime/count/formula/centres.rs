//! Shares the formula's centres out to shards and workers.
//!
//! The formula is quick only from one centre to the next, so each worker has a long stretch of its
//! own. They report to one ledger, which lets a checkpoint hold the work of all.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Query, Tally, Watcher};
use crate::prime::formula::{Formula, Scratch};
use crate::prime::mask::{self, ANY};
use crate::prime::sums::Partners;
use crate::prime::{Problem, Sums};
use crate::run::{Job, Outlet, Shard};
use crate::{Isa, Result, Runner};

/// An idle worker takes half of a stretch that holds over one in so many of all centres. With a
/// shorter one, starting anew costs it more than the other worker saves.
const STEAL_SHARE: usize = 10;

pub(super) fn count(
    query: Query,
    runner: &Runner,
    tally: &mut Tally,
    watcher: Watcher,
) -> Result<()> {
    let Problem { max, .. } = *query.problem;
    let all = centres_of(query.shard, max);
    let left = tally.centres.clone().unwrap_or_else(|| vec![all.clone()]);
    let workers = runner.threads();
    let pieces = workers.div_ceil(left.len().max(1));
    let ledger = Ledger {
        open: left.into_iter().flat_map(|stretch| Formula::stretches(stretch, pieces)).collect(),
        held: vec![Some(0..0); workers],
        counted: Vec::new(),
        worth_stealing: (max as usize / STEAL_SHARE).max(2),
    };
    let job = Centres { formula: Formula::new(max)?, isa: runner.isa(), ledger: ledger.into() };
    let weight = query.problem.fillings_per_kept();
    runner.progress.begin("centres", Some(all.len() as u128));
    runner.run(&job, (0..workers).map(Ok), None, |_, ()| {
        let mut ledger = job.ledger();
        for (centre, count) in ledger.counted.drain(..) {
            tally.fillings += count / weight;
            if query.by.is_some() {
                tally.by[centre as usize - 1] = count / weight;
            }
        }
        let left = tally.centres.insert(ledger.left());
        drop(ledger);
        let done = all.len().saturating_sub(left.iter().map(Range::len).sum());
        tally.share = done as f64 / all.len().max(1) as f64;
        runner.progress.update(|status| status.done = done as u128);
        watcher(tally)
    })
}

/// The centres of a shard. One costs about the square of its number of sides.
fn centres_of(shard: Shard, max: u32) -> Range<u32> {
    if shard == Shard::WHOLE {
        return 1..max + 1;
    }
    let (partners, numbers) = (Partners::new(&Sums::Prime, max), mask::full(max));
    let (mut work_before, mut work) = (Vec::new(), 0);
    for centre in 1..=max {
        work_before.push(work);
        work += u128::from(mask::common(partners.of::<ANY>(centre), &numbers) + 1).pow(2);
    }
    let centre_at = |cut: u128| work_before.partition_point(|&before| before < cut) as u32 + 1;
    let share = shard.of(work);
    centre_at(share.start)..centre_at(share.end)
}

struct Ledger {
    /// Stretches that no worker has.
    open: Vec<Range<u32>>,
    /// Each worker's stretch, from the centre that it is counting. `None` once it has finished.
    held: Vec<Option<Range<u32>>>,
    /// Centres and their counts, not yet in the tally.
    counted: Vec<(u32, u128)>,
    worth_stealing: usize,
}

impl Ledger {
    fn next_centre(&mut self, worker: usize) -> Option<u32> {
        let own = self.held[worker].take().filter(|stretch| !stretch.is_empty());
        self.held[worker] = own.or_else(|| self.open.pop()).or_else(|| self.steal());
        self.held[worker].as_ref().map(|stretch| stretch.start)
    }

    fn steal(&mut self) -> Option<Range<u32>> {
        let longest = self.held.iter_mut().flatten().max_by_key(|stretch| stretch.len())?;
        (longest.len() > self.worth_stealing).then(|| {
            // The thief must start anew, so it takes the smaller part.
            let cut = longest.end - (longest.len() - self.worth_stealing / 2) as u32 / 2;
            cut..std::mem::replace(&mut longest.end, cut)
        })
    }

    fn finish_centre(&mut self, worker: usize, count: u128) {
        let centre = self.held[worker].as_mut().and_then(Range::next);
        self.counted.extend(centre.map(|centre| (centre, count)));
    }

    /// Whether the engine is passing on this worker's notes. The others' would only pile up.
    fn is_heard(&self, worker: usize) -> bool {
        self.held[..worker].iter().all(Option::is_none)
    }

    fn left(&self) -> Vec<Range<u32>> {
        let all = self.held.iter().flatten().chain(&self.open);
        all.filter(|stretch| !stretch.is_empty()).cloned().collect()
    }
}

struct Centres {
    formula: Formula,
    isa: Isa,
    ledger: Mutex<Ledger>,
}

impl Centres {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Job for Centres {
    /// A place in the ledger.
    type Task = usize;
    /// The ledger has news.
    type Note = ();
    type Worker = Scratch;

    /// Saving a checkpoint should not hold the worker up.
    const BLOCKS_AHEAD: usize = 64;

    fn worker(&self) -> Scratch {
        Scratch::default()
    }

    fn work(&self, scratch: &mut Scratch, worker: usize, outlet: &mut Outlet<()>) -> Result<()> {
        loop {
            let next = self.ledger().next_centre(worker);
            let Some(centre) = next else { return outlet.send(()) };
            let count = self.formula.count_centre(centre, scratch, self.isa, outlet.cancel())?;
            self.ledger().finish_centre(worker, count);
            if self.ledger().is_heard(worker) {
                outlet.send(())?;
            }
        }
    }
}
