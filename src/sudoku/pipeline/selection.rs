//! Which records a shard, or a resumed run, has to answer.
//!
//! The input is a row of *items*: its records, and after the last of a file, that file's wrong count
//! if it has one. Shards and checkpoints speak of items, so they do not depend on how the reader
//! cuts batches. The price is one more reading of the input, to count them.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::Tally;
use super::grid::LINE_BYTES;
use super::read::{Batch, Input, Plan, Records};
use crate::io::Sink;
use crate::run::{Flow, Job, Outlet, Pace, Shard};
use crate::{Isa, Result, Runner};

#[derive(Default)]
pub(crate) struct Stretch {
    /// The items to answer, and the number of items in each batch up to there. `None` is all.
    selection: Option<(Range<u64>, Vec<u32>)>,
    /// What earlier runs have answered.
    pub(super) done: Tally,
    pub(super) total: Option<u128>,
    /// Cuts batches further.
    pace: Option<Pace>,
}

impl Stretch {
    /// What is left of `shard` after `done`. `runner` and `plan` must be those of the job, so that
    /// both readings cut the same batches.
    pub(super) fn find(
        runner: &Runner,
        input: Input,
        plan: Plan,
        shard: Shard,
        done: Tally,
    ) -> Result<Self> {
        let skipped = done.records + done.miscounted_files;
        let whole = shard == Shard::WHOLE;
        if whole && skipped == 0 {
            return Ok(Self::default());
        }
        let (mut sizes, mut items) = (Vec::new(), 0);
        runner.progress.begin("records read", None);
        runner.run(
            &Sizing(runner.isa()),
            input.batches(plan, &runner.cancel)?.for_workers(runner.threads()),
            None,
            |_, (size, fraction)| {
                sizes.push(size);
                items += u64::from(size);
                runner
                    .progress
                    .update(|status| (status.done, status.fraction) = (items.into(), fraction));
                Ok(if whole && items >= skipped { Flow::Enough } else { Flow::More })
            },
        )?;
        let own = if whole { 0..u128::from(u64::MAX) } else { shard.of(items.into()) };
        let selection = Some((own.start as u64 + skipped..own.end as u64, sizes));
        Ok(Self { selection, done, total: (!whole).then(|| own.end - own.start), pace: None })
    }

    /// For a long run, keeps tasks short. The reader sizes them for a whole file of quick records.
    pub(super) fn paced(self, runner: &Runner, sink: &dyn Sink) -> Self {
        Self {
            pace: sink.is_long_run().then(|| Pace::new(runner.threads(), Instant::now())),
            ..self
        }
    }

    /// The batches that hold this stretch, each with its items that belong to it.
    pub(super) fn select(
        self,
        batches: impl Iterator<Item = Result<Batch>>,
    ) -> impl Iterator<Item = Result<(Arc<Batch>, Range<usize>)>> {
        let (wanted, sizes) = self.selection.unwrap_or((0..u64::MAX, Vec::new()));
        let mut start = 0;
        let ranges = sizes.into_iter().map(move |size| {
            let within = |item: u64| item.saturating_sub(start).min(size.into()) as usize;
            let range = (start < wanted.end).then(|| within(wanted.start)..within(wanted.end));
            start += u64::from(size);
            range
        });
        let uncounted = std::iter::repeat((wanted.end == u64::MAX).then_some(0..usize::MAX));
        let tasks = ranges.chain(uncounted).map_while(|range| range).zip(batches);
        let mut tasks = tasks
            .map(|(range, batch)| Ok((Arc::new(batch?), range)))
            .filter(|task| !matches!(task, Ok((_, range)) if range.is_empty()));
        let (mut pace, mut rest) = (self.pace, None);
        std::iter::from_fn(move || {
            let task = rest.take().map(Ok).or_else(|| tasks.next())?;
            let (Ok((batch, items)), Some(pace)) = (&task, &mut pace) else { return Some(task) };
            // Only a guess, as the batch is not parsed yet. Its last task takes all that is left.
            let left =
                items.end.min(batch.bytes_as_lines() / LINE_BYTES).saturating_sub(items.start);
            let taken = pace.take(left, Instant::now());
            if taken == left {
                return Some(task);
            }
            rest = Some((Arc::clone(batch), items.start + taken..items.end));
            Some(Ok((Arc::clone(batch), items.start..items.start + taken)))
        })
    }
}

/// Counts the items of each batch.
struct Sizing(Isa);

impl Job for Sizing {
    type Task = Batch;
    type Note = (u32, Option<f64>);
    type Worker = Records;

    fn worker(&self) -> Records {
        Records::default()
    }

    fn work(
        &self,
        records: &mut Records,
        batch: Batch,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()> {
        batch.parse(self.0, records);
        outlet.send((
            records.len() as u32 + u32::from(batch.file_fault().is_some()),
            batch.fraction(),
        ))
    }
}
