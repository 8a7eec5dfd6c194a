//! Runs tasks on workers and hands their output over in task order.
//!
//! ```text
//! tasks ──lock──▶ worker ──▶ [channel of task 7] ─┐   queue of channels,
//!         └─────▶ worker ──▶ [channel of task 8] ─┼─▶ in task order ──▶ caller's thread
//!                    ▲                            ┘                          │
//!                    └──────────────────── empty blocks ◀────────────────────┘
//! ```
//!
//! The queue and each channel are bounded, so memory is flat however slow a task or the reader is.

use std::sync::{Mutex, PoisonError};

use crossbeam_channel::{Receiver, Select, Sender, bounded};

use super::{Cancel, Runner};
use crate::io::{Block, Buffer, Codec, Compressor};
use crate::{Error, Result};

/// Work that splits into independent tasks.
pub(crate) trait Job: Sync {
    type Task: Send;
    /// What comes back with each block of output: a count, verdicts, a place to resume from.
    type Note: Send;
    /// One worker's scratch space.
    type Worker;

    /// Tasks per worker that may be started ahead of the one being written. More rides out uneven
    /// tasks, and holds more output. At least 1.
    const TASKS_AHEAD: usize = 4;
    /// Blocks that a task may send before its turn. With fewer than a task makes, workers wait for
    /// each other. At least 1.
    const BLOCKS_AHEAD: usize = 4;

    fn worker(&self) -> Self::Worker;

    /// Does one task, and calls [`Outlet::send`] as often as it likes. A long task checks
    /// [`Outlet::cancel`] every few milliseconds.
    fn work(
        &self,
        worker: &mut Self::Worker,
        task: Self::Task,
        outlet: &mut Outlet<'_, Self::Note>,
    ) -> Result<()>;
}

/// Whether the receiver of the output wants more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    More,
    Enough,
}

/// Where a task puts its output.
pub(crate) struct Outlet<'a, N> {
    block: &'a mut Block,
    compressor: &'a mut Option<Compressor>,
    cancel: &'a Cancel,
    /// Passes the block on, and leaves one that is free to overwrite.
    ship: &'a mut dyn FnMut(&mut Block, N) -> Result<()>,
}

impl<N> Outlet<'_, N> {
    /// The output since the last [`send`](Self::send).
    pub fn buffer(&mut self) -> &mut Buffer {
        &mut self.block.text
    }

    /// Set once the run is interrupted, has failed or has enough.
    pub fn cancel(&self) -> &Cancel {
        self.cancel
    }

    /// Passes on the buffer, empty or not, with its note. It waits while the task is too far ahead.
    pub fn send(&mut self, note: N) -> Result<()> {
        self.cancel.check()?;
        if let Some(compressor) = self.compressor {
            self.block.compress(compressor)?;
        }
        (self.ship)(self.block, note)?;
        self.block.clear();
        Ok(())
    }
}

/// A block, its note, and the worker that wrote it.
type Parcel<N> = Result<(Block, N, usize)>;

/// Blocks that were written out, each with the worker that filled it.
#[derive(Default)]
struct Spares(Mutex<Vec<(Block, usize)>>);

impl Spares {
    fn give_back(&self, block: Block, worker: usize) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((block, worker));
    }

    /// The worker's own latest, if there is one: that is still in its cache.
    fn take(&self, worker: usize) -> Block {
        let mut spares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = spares.iter().rposition(|spare| spare.1 == worker);
        if spares.is_empty() {
            return Block::default();
        }
        spares.remove(own.unwrap_or(0)).0
    }
}

impl Runner {
    /// Does all `tasks`, and calls `deliver` on this thread with each block and its note, in order.
    ///
    /// An error from `tasks` or from a task ends the run in its place in that order. With a
    /// `codec`, the workers also compress each block.
    pub(crate) fn run<J: Job>(
        &self,
        job: &J,
        tasks: impl Iterator<Item = Result<J::Task>> + Send,
        codec: Option<Codec>,
        mut deliver: impl FnMut(&Block, J::Note) -> Result<Flow>,
    ) -> Result<()> {
        if self.threads() == 1 {
            self.run_here(job, tasks, codec, &mut deliver)
        } else {
            self.run_on_pool(job, tasks, codec, &mut deliver)
        }
    }

    /// One worker needs no hand-over, and its output is still in the cache when it is written.
    fn run_here<J: Job>(
        &self,
        job: &J,
        mut tasks: impl Iterator<Item = Result<J::Task>>,
        codec: Option<Codec>,
        deliver: &mut dyn FnMut(&Block, J::Note) -> Result<Flow>,
    ) -> Result<()> {
        let mut enough = false;
        let mut ship = |block: &mut Block, note| {
            enough = deliver(block, note)? == Flow::Enough;
            if enough { Err(Error::Cancelled) } else { Ok(()) }
        };
        let mut outlet = Outlet {
            block: &mut Block::default(),
            compressor: &mut codec.map(Compressor::new),
            cancel: &self.cancel,
            ship: &mut ship,
        };
        let mut worker = job.worker();
        let outcome = tasks.try_for_each(|task| {
            self.cancel.check()?;
            job.work(&mut worker, task?, &mut outlet)
        });
        if enough { Ok(()) } else { outcome }
    }

    fn run_on_pool<J: Job>(
        &self,
        job: &J,
        tasks: impl Iterator<Item = Result<J::Task>> + Send,
        codec: Option<Codec>,
        deliver: &mut dyn FnMut(&Block, J::Note) -> Result<Flow>,
    ) -> Result<()> {
        let threads = self.threads();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|why| {
            Error::refused(format!("cannot start {threads} threads ({why}); ask for fewer"))
        })?;
        let (queue, channels) = bounded(threads * J::TASKS_AHEAD);
        let spares = Spares::default();
        let feed = Feed(Mutex::new(Some((tasks, queue))));
        let stop = self.cancel.child();
        pool.in_place_scope(|scope| {
            for id in 0..threads {
                let (feed, stop, spares) = (&feed, &stop, &spares);
                scope.spawn(move |_| serve(job, feed, codec, stop, spares, id));
            }
            let _drain = Drain { stop: &stop, channels: &channels };
            for parcel in messages(channels.clone()).flat_map(messages) {
                let (block, note, worker) = parcel?;
                stop.check()?;
                if deliver(&block, note)? == Flow::Enough {
                    break;
                }
                spares.give_back(block, worker);
            }
            Ok(())
        })
    }
}

/// Like `into_iter`, but it sleeps at once. `recv` first yields a few times, and with a worker on
/// every core each yield costs a whole time slice, in which the workers run out of room.
fn messages<T>(channel: Receiver<T>) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let mut select = Select::new();
        select.recv(&channel);
        select.select().recv(&channel).ok()
    })
}

/// The tasks, and the queue in which each takes its place. `None` once there are no more.
struct Feed<I, N>(Mutex<Option<(I, Queue<N>)>>);

type Queue<N> = Sender<Receiver<Parcel<N>>>;

impl<T, I: Iterator<Item = Result<T>>, N> Feed<I, N> {
    /// The next task and its channel. Both are made under one lock, which keeps them in order.
    fn take(&self, depth: usize, stop: &Cancel) -> Option<(Result<T>, Sender<Parcel<N>>)> {
        let mut feed = self.0.lock().unwrap_or_else(|poisoned| {
            // Making a task panicked. Close the queue, so that the panic can reach the caller.
            let mut feed = poisoned.into_inner();
            *feed = None;
            feed
        });
        let (tasks, queue) = feed.as_mut()?;
        let task = if stop.is_cancelled() { Some(Err(Error::Cancelled)) } else { tasks.next() };
        let (sender, receiver) = bounded(depth);
        if task.is_some() {
            queue.send(receiver).ok();
        }
        if !matches!(task, Some(Ok(_))) {
            *feed = None;
        }
        Some((task?, sender))
    }
}

/// One worker's life.
fn serve<J: Job>(
    job: &J,
    feed: &Feed<impl Iterator<Item = Result<J::Task>>, J::Note>,
    codec: Option<Codec>,
    stop: &Cancel,
    spares: &Spares,
    id: usize,
) {
    let _stop_others = StopOnPanic(stop);
    let mut worker = None;
    let (mut block, mut compressor) = (Block::default(), codec.map(Compressor::new));
    while let Some((task, channel)) = feed.take(J::BLOCKS_AHEAD, stop) {
        let mut ship = |block: &mut Block, note| {
            channel.send(Ok((std::mem::take(block), note, id))).map_err(|_| Error::Cancelled)?;
            *block = spares.take(id);
            Ok(())
        };
        let mut outlet = Outlet {
            block: &mut block,
            compressor: &mut compressor,
            cancel: stop,
            ship: &mut ship,
        };
        // Dropped before the channel, so that no later task is written after one that broke off.
        let _stop_first = StopOnPanic(stop);
        let worker = worker.get_or_insert_with(|| job.worker());
        if let Err(error) = task.and_then(|task| job.work(worker, task, &mut outlet)) {
            block.clear();
            channel.send(Err(error)).ok();
        }
    }
}

struct StopOnPanic<'a>(&'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

/// Frees the workers however the writing ends. Dropping the queue would not: the channels in it
/// would live on, and their senders would wait for good.
struct Drain<'a, N> {
    stop: &'a Cancel,
    channels: &'a Receiver<Receiver<Parcel<N>>>,
}

impl<N> Drop for Drain<'_, N> {
    fn drop(&mut self) {
        self.stop.cancel();
        self.channels.iter().for_each(drop);
    }
}

#[cfg(test)]
mod tests;
