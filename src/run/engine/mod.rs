//! Runs tasks on workers and hands their output over, in task order or as it comes.
//!
//! ```text
//! tasks ──▶ worker ──▶ [blocks of task 7] ─┐ in turn ┌─▶ notes and blocks ──▶ caller's thread
//!       └─▶ worker ──▶ [blocks of task 8] ─┴─────────┤
//!              ▲                                     └─▶ or: blocks to the file, by any worker
//!              └───────────── empty blocks
//! ```
//!
//! The tasks under way and the blocks of each are bounded, so memory is flat however slow a task or
//! the reader is.

mod crew;
mod hand;
mod job;
mod window;

use std::time::Duration;

use crossbeam_channel::{Receiver, Select, TryRecvError, unbounded};

use super::{Notice, Runner};
use crate::io::{Block, Codec, Compressor};
use crate::{Error, Result};
use crew::{Crew, Message, OnDrop, Turns, Writer};
use hand::{Tag, Tasks, TypedWork, Work};
pub use job::Flow;
pub(crate) use job::{Job, Outlet, Route};
use window::Order;

/// How often the caller looks for notes while the workers write. Waking it for each would cost a
/// worker's core about 15 µs; a longer wait would show in the bar and in the order of messages.
const LOOK_EVERY: Duration = Duration::from_millis(10);

type Deliver<'a, N> = &'a mut dyn FnMut(&Block, N) -> Result<Flow>;

impl Runner {
    /// Does all `tasks`, and calls `deliver` on this thread with each block and its note, in order.
    ///
    /// An error from `tasks` or from a task ends the run in its place in that order. With a
    /// `codec`, the workers also compress each block. `deliver` may start another job.
    pub(crate) fn run<J: Job>(
        &self,
        job: &J,
        tasks: impl Iterator<Item = Result<J::Task>> + Send,
        codec: Option<Codec>,
        deliver: impl FnMut(&Block, J::Note) -> Result<Flow>,
    ) -> Result<()> {
        self.run_along(job, tasks, codec.into(), deliver)
    }

    /// Like [`run`](Self::run), but the `route` may have the workers write.
    pub(crate) fn run_along<J: Job>(
        &self,
        job: &J,
        tasks: impl Iterator<Item = Result<J::Task>> + Send,
        route: Route,
        mut deliver: impl FnMut(&Block, J::Note) -> Result<Flow>,
    ) -> Result<()> {
        self.run_in(Order::OfTasks, job, &mut { tasks }, route, &mut deliver)
    }

    /// Does all `tasks`, and calls `deliver` on this thread with each note as it comes. A slow task
    /// holds no other back, so this suits sums. The notes of one task stay in order.
    pub(crate) fn run_unordered<J: Job>(
        &self,
        job: &J,
        tasks: impl Iterator<Item = Result<J::Task>> + Send,
        mut deliver: impl FnMut(J::Note) -> Result<Flow>,
    ) -> Result<()> {
        self.run_in(Order::Any, job, &mut { tasks }, Route::default(), &mut |_, note| deliver(note))
    }

    fn run_in<J: Job>(
        &self,
        order: Order,
        job: &J,
        tasks: Tasks<'_, J::Task>,
        route: Route,
        deliver: Deliver<'_, J::Note>,
    ) -> Result<()> {
        let is_shared = self.threads() > 1 && tasks.size_hint().1.is_none_or(|most| most > 1);
        let turns = Turns { order, tasks_ahead: J::TASKS_AHEAD, blocks_ahead: J::BLOCKS_AHEAD };
        let work = TypedWork::new(job, tasks);
        let deliver = &mut |block: &Block, tag| deliver(block, work.take_note(tag));
        if is_shared {
            self.run_shared(&work, turns, route, deliver)
        } else {
            self.run_here(&work, route.codec, deliver)
        }
    }

    fn run_shared(
        &self,
        work: &dyn Work,
        turns: Turns,
        route: Route,
        deliver: Deliver<'_, Tag>,
    ) -> Result<()> {
        let complain = |why: &str| self.notify(Notice::Remark(why));
        let Some(pool) = self.pools.borrow(self.threads(), complain) else {
            return self.run_here(work, route.codec, deliver);
        };
        let (to_caller, messages) = unbounded();
        let (stop, workers_write) = (self.cancel.child(), route.spout.is_some());
        let crew = Crew::new(work, turns, route, pool.threads(), stop, to_caller);
        let mut receive = || {
            let _free_the_workers = OnDrop(|| crew.halt());
            while let Some(message) = next_message(&messages, workers_write) {
                let (tag, writer) = message?;
                self.cancel.check()?;
                let block = match &writer {
                    Writer::Caller(load) => &load.block,
                    Writer::Workers(offsets) => &Block::written(offsets.end),
                };
                if deliver(block, tag)? == Flow::Enough {
                    break;
                }
                crew.release(writer);
            }
            Ok(())
        };
        pool.run(&|seat| crew.serve(seat), &mut receive)
    }

    /// One worker needs no hand-over, and its output is still in the cache when it is written.
    fn run_here(
        &self,
        work: &dyn Work,
        codec: Option<Codec>,
        deliver: Deliver<'_, Tag>,
    ) -> Result<()> {
        let (mut hand, mut compressor, mut enough) =
            (work.hand(), codec.map(Compressor::new), false);
        let mut ship = |block: &mut Block, tag| {
            enough = deliver(block, tag)? == Flow::Enough;
            if enough { Err(Error::Cancelled) } else { Ok(()) }
        };
        let mut outcome = Ok(());
        while outcome.is_ok()
            && let Some(made) = hand.make_task()
        {
            let ready = self.cancel.check().and(made);
            outcome = ready.and_then(|()| hand.do_task(&self.cancel, &mut compressor, &mut ship));
        }
        if enough { Ok(()) } else { outcome }
    }
}

/// Like `recv`, but it sleeps at once. `recv` first yields a few times, and with a worker on every
/// core each yield costs a whole time slice, in which the workers run out of room.
fn next_message(messages: &Receiver<Message>, is_patient: bool) -> Option<Message> {
    if !is_patient {
        let mut select = Select::new();
        select.recv(messages);
        return select.select().recv(messages).ok();
    }
    loop {
        match messages.try_recv() {
            Err(TryRecvError::Empty) => std::thread::park_timeout(LOOK_EVERY),
            outcome => return outcome.ok(),
        }
    }
}

#[cfg(test)]
mod tests;
