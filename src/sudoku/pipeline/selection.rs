//! Which records a run has to answer: all, those of a shard, or those that an earlier run left.
//!
//! The input is a row of *items*: its records, and after the last of a file, that file's wrong count
//! if it has one. Shards and checkpoints speak of items, so they do not depend on how the reader
//! cuts batches. The price is one more reading of the input, to count them.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use crate::run::{Flow, Job, Outlet, Pace, Route, Shard};
use crate::sudoku::Tally;
use crate::sudoku::grid::LINE_BYTES;
use crate::sudoku::read::{Batch, Batches, Input, Records, Request};
use crate::{Cancel, Result, Runner};

pub(crate) struct Selection {
    pub(super) input: Input,
    /// The items to answer.
    wanted: Range<u64>,
    /// The number of items in each batch, as far as they were counted.
    sizes: Vec<u32>,
    /// What earlier runs have answered.
    pub(super) done: Tally,
    pub(super) total: Option<u128>,
    /// Cuts batches further.
    pace: Option<Pace>,
    is_numbered: bool,
}

/// A task: some items of a batch.
pub(super) struct Share {
    pub batch: Arc<Batch>,
    pub items: Range<usize>,
    /// The records before the batch, if the selection is numbered.
    pub first_record: u64,
    /// The number of all the batch's items, if an earlier reading counted them.
    counted: Option<u32>,
}

impl Share {
    /// If not, this and all later items would be taken for others.
    pub fn is_as_counted(&self, records: &Records) -> bool {
        self.counted.is_none_or(|counted| counted == items_of(&self.batch, records))
    }
}

fn items_of(batch: &Batch, records: &Records) -> u32 {
    records.len() as u32 + u32::from(batch.file_fault().is_some())
}

/// Both readings come through here, so they cut the same batches.
fn batches(runner: &Runner, input: Input, request: Request, reading: &Cancel) -> Result<Batches> {
    let request = Request { isa: runner.isa(), ..request };
    Ok(input.batches(request, reading)?.for_workers(runner.threads()))
}

impl From<Input> for Selection {
    fn from(input: Input) -> Self {
        let (sizes, done) = Default::default();
        Self {
            input,
            wanted: 0..u64::MAX,
            sizes,
            done,
            total: None,
            pace: None,
            is_numbered: false,
        }
    }
}

impl Selection {
    /// What is left of `shard` after `done`.
    pub(super) fn find(
        runner: &Runner,
        input: Input,
        request: Request,
        shard: Shard,
        done: Tally,
    ) -> Result<Self> {
        let skipped = done.records + done.miscounted_files;
        let whole = shard == Shard::WHOLE;
        if whole && skipped == 0 {
            return Ok(input.into());
        }
        let (mut sizes, mut items) = (Vec::new(), 0);
        runner.progress.begin("records read", None);
        let tasks = batches(runner, input.reopened()?, request, &runner.cancel)?;
        runner.run_along(&Sizing, tasks, Route::default(), |_, size| {
            sizes.push(size.items);
            items += u64::from(size.items);
            runner.progress.update(|now| (now.done, now.fraction) = (items.into(), size.fraction));
            Ok(if whole && items >= skipped { Flow::Enough } else { Flow::More })
        })?;
        let own = if whole { 0..u128::from(u64::MAX) } else { shard.of(items.into()) };
        let wanted = own.start as u64 + skipped..own.end as u64;
        let total = (!whole).then(|| own.end - own.start);
        Ok(Self { input, wanted, sizes, done, total, pace: None, is_numbered: false })
    }

    /// For a long run, keeps tasks short. The reader sizes them for a whole file of quick records.
    pub(super) fn paced(self, runner: &Runner) -> Self {
        Self { pace: Some(Pace::new(runner.threads(), Instant::now())), ..self }
    }

    /// Whether a job is told how many records came before a batch. The reading thread then parses
    /// each batch too.
    pub fn numbered(self, is_numbered: bool) -> Self {
        Self { is_numbered, ..self }
    }

    /// The tasks that hold this selection. Setting `reading` ends a wait for input. If
    /// they are too few to share out, `runner` is left to do them alone.
    pub(super) fn shares(
        self,
        runner: &mut Runner,
        request: Request,
        is_quick: bool,
        reading: &Cancel,
    ) -> Result<impl Iterator<Item = Result<Share>> + use<>> {
        let Self { input, wanted, sizes, mut pace, is_numbered, .. } = self;
        let mut batches = batches(runner, input, request, reading)?;
        // Batches that were counted must be cut as they were then.
        if is_quick && sizes.is_empty() && batches.settle_if_tiny()? {
            *runner = runner.alone();
        }
        let mut start = 0;
        let counted = sizes.into_iter().map(move |size| {
            let within = |item: u64| item.saturating_sub(start).min(size.into()) as usize;
            let items = (start < wanted.end).then(|| within(wanted.start)..within(wanted.end));
            start += u64::from(size);
            Some((items?, Some(size)))
        });
        let uncounted =
            std::iter::repeat((wanted.end == u64::MAX).then_some((0..usize::MAX, None)));
        let (mut records, mut so_far) = (Records::default(), 0);
        let mut shares = (counted.chain(uncounted).map_while(|items| items))
            .zip(batches)
            .map(move |((items, counted), batch)| {
                let (batch, first_record) = (batch?, so_far);
                if is_numbered {
                    batch.parse(&mut records);
                    so_far += records.len() as u64;
                }
                Ok(Share { batch: Arc::new(batch), items, first_record, counted })
            })
            .filter(|share| !share.as_ref().is_ok_and(|share: &Share| share.items.is_empty()));
        let mut rest = None;
        Ok(std::iter::from_fn(move || {
            let mut task = rest.take().map(Ok).or_else(|| shares.next())?;
            if let (Ok(share), Some(pace)) = (&mut task, &mut pace) {
                // Only a guess, as the batch is not parsed yet. Its last task takes all that is left.
                let Range { start, end } = share.items;
                let left = end.min(share.batch.bytes_as_lines() / LINE_BYTES).saturating_sub(start);
                let taken = pace.take(left, Instant::now());
                if taken < left {
                    share.items.end = start + taken;
                    let batch = Arc::clone(&share.batch);
                    rest = Some(Share { batch, items: start + taken..end, ..*share });
                }
            }
            Some(task)
        }))
    }
}

/// Counts the items of each batch.
struct Sizing;

struct BatchSize {
    items: u32,
    fraction: Option<f64>,
}

impl Job for Sizing {
    type Task = Batch;
    type Note = BatchSize;
    type Worker = Records;

    fn worker(&self) -> Records {
        Records::default()
    }

    fn work(
        &self,
        records: &mut Records,
        batch: Batch,
        outlet: &mut Outlet<'_, BatchSize>,
    ) -> Result<()> {
        batch.parse(records);
        outlet.send(BatchSize { items: items_of(&batch, records), fraction: batch.fraction() })
    }
}
