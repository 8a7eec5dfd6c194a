//! The workers of one run, and what they share.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};

use crossbeam_channel::Sender;

use super::job::{Job, Outlet, Route};
use super::window::{Load, Order, Ticket, Window};
use crate::io::{Block, Compressor};
use crate::run::pool::Seat;
use crate::{Cancel, Error, Result};

/// Notes that may wait for the caller while the workers write. It bounds memory if the caller is
/// stuck, and is far more than pile up between two of its looks.
const NOTES_AHEAD: usize = 4096;
/// The output that their blocks may come to, so that it cannot outrun a caller who waits for a
/// checkpoint. At half of it the caller is woken.
const BYTES_AHEAD: u64 = 256 << 20;

/// A worker that finds another making a task waits some tens of microseconds awake. Most tasks are
/// made sooner, and sleeping would cost as much; longer would waste a core while input is slow.
const LOOKS_BEFORE_SLEEP: usize = 32;
const PAUSES_PER_LOOK: usize = 32;

/// Says that a note has had its turn. The note goes beside the channel, whose code would otherwise
/// be compiled once for each job.
pub(super) type Message = Result<Writer>;

/// Who writes a note's block.
pub(super) enum Writer {
    Caller(Load),
    /// At these offsets.
    Workers(Range<u64>),
}

pub(super) struct Crew<'a, J: Job, I> {
    job: &'a J,
    route: Route,
    /// Set once the run is interrupted, has failed or has enough.
    stop: Cancel,
    /// The most tasks under way.
    width: usize,
    caller: Thread,
    shared: Mutex<Shared<I, J::Note>>,
}

struct Shared<I, N> {
    feed: Feed<I>,
    window: Window<N>,
    /// `None` once nothing more may follow.
    to_caller: Option<Sender<Message>>,
    /// One for each message that the caller has not taken.
    notes: VecDeque<N>,
    /// The output behind those notes, and the items of all that have had their turn.
    bytes_ahead: u64,
    items: u128,
    /// How many blocks the caller has yet to write.
    with_caller: usize,
    /// Those that the workers have, with their offsets.
    to_write: VecDeque<(Load, u64)>,
    /// A worker writes to an output without offsets, so that no other may.
    is_writing: bool,
    writes_under_way: usize,
    /// Workers that wait for a task.
    idle: Vec<Thread>,
}

impl<I, N> Shared<I, N> {
    fn workers_have_written(&self) -> bool {
        self.to_write.is_empty() && self.writes_under_way == 0
    }
}

enum Feed<I> {
    Ready(I),
    /// A worker is making a task, which may mean waiting for input.
    Taken,
    Ended,
}

type Guard<'a, I, N> = MutexGuard<'a, Shared<I, N>>;

impl<'a, J: Job, I: Iterator<Item = Result<J::Task>>> Crew<'a, J, I> {
    pub fn new(
        job: &'a J,
        tasks: I,
        order: Order,
        route: Route,
        threads: usize,
        stop: Cancel,
        to_caller: Sender<Message>,
    ) -> Self {
        let shared = Mutex::new(Shared {
            feed: Feed::Ready(tasks),
            window: Window::new(order),
            to_caller: Some(to_caller),
            notes: VecDeque::new(),
            bytes_ahead: 0,
            items: 0,
            with_caller: 0,
            to_write: VecDeque::new(),
            is_writing: false,
            writes_under_way: 0,
            idle: Vec::new(),
        });
        let (width, caller) = (threads * J::TASKS_AHEAD, thread::current());
        Self { job, route, stop, width, caller, shared }
    }

    fn lock(&self) -> Guard<'_, I, J::Note> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One worker's life.
    pub fn serve(&self, seat: Seat<'_>) {
        let _stop_others = OnDrop(|| _ = thread::panicking().then(|| self.halt()));
        let (mut worker, mut block) = (None, Block::default());
        let mut compressor = self.route.codec.map(Compressor::new);
        while let Some((ticket, task)) = self.take_task(seat) {
            let mut ship = |block: &mut Block, note| {
                let load = Load { block: mem::take(block), ticket, worker: seat.index };
                self.ship(seat, load, note).map(|spare| *block = spare)
            };
            let (compressor, cancel) = (&mut compressor, &self.stop);
            let mut outlet = Outlet { block: &mut block, compressor, cancel, ship: &mut ship };
            let worker = worker.get_or_insert_with(|| self.job.worker());
            let outcome = task.and_then(|task| self.job.work(worker, task, &mut outlet));
            block.clear();
            let mut shared = self.lock();
            if let Err(error) = outcome {
                shared.window.post(ticket, Err(error));
            }
            shared.window.finish(ticket);
            drop(self.pass_on(shared));
        }
    }

    /// Waits for room in the window. Tasks are made one at a time, which keeps them in order.
    fn take_task(&self, seat: Seat<'_>) -> Option<(Ticket, Result<J::Task>)> {
        let mut looks = 0..LOOKS_BEFORE_SLEEP;
        let mut tasks = loop {
            seat.serve_guest();
            let mut shared = self.lock();
            let has_room = self.has_room(&shared);
            match mem::replace(&mut shared.feed, Feed::Taken) {
                Feed::Ready(tasks) if has_room => break tasks,
                other => shared.feed = other,
            }
            if matches!(shared.feed, Feed::Ended) {
                return None;
            }
            if has_room && looks.next().is_some() {
                drop(shared);
                (0..PAUSES_PER_LOOK).for_each(|_| std::hint::spin_loop());
                continue;
            }
            shared.idle.push(thread::current());
            drop(shared);
            sleep(seat);
            self.lock().idle.retain(|idle| idle.id() != thread::current().id());
        };
        let task =
            if self.stop.is_cancelled() { Some(Err(Error::Cancelled)) } else { tasks.next() };
        let mut shared = self.lock();
        let goes_on = matches!((&task, &shared.feed), (Some(Ok(_)), Feed::Taken));
        shared.feed = if goes_on { Feed::Ready(tasks) } else { Feed::Ended };
        let task = task.map(|task| (shared.window.open(), task));
        self.wake(&mut shared);
        task
    }

    fn has_room(&self, shared: &Shared<I, J::Note>) -> bool {
        shared.window.len() < self.width
            && (self.route.spout.is_none() || shared.notes.len() < NOTES_AHEAD)
            && shared.bytes_ahead < BYTES_AHEAD
    }

    /// Sends a block on its way, and gives an empty one once the task may go on.
    fn ship(&self, seat: Seat<'_>, load: Load, note: J::Note) -> Result<Block> {
        let (ticket, mut shared) = (load.ticket, self.lock());
        shared.window.post(ticket, Ok((load, note)));
        shared = self.pass_on(shared);
        loop {
            self.stop.check()?;
            if shared.window.has_room_or_wakes(ticket, J::BLOCKS_AHEAD + 1) {
                return Ok(shared.window.spare(seat.index));
            }
            drop(shared);
            sleep(seat);
            shared = self.lock();
        }
    }

    /// Hands all that has had its turn to the caller, and writes what is the workers' to write.
    fn pass_on<'g>(&'g self, mut shared: Guard<'g, I, J::Note>) -> Guard<'g, I, J::Note> {
        self.hand_out(&mut shared);
        while let Some(spout) = &self.route.spout
            && !shared.is_writing
            && let Some((load, offset)) = shared.to_write.pop_front()
        {
            shared.is_writing = !spout.has_offsets();
            shared.writes_under_way += 1;
            self.wake(&mut shared);
            drop(shared);
            let written = spout.put(load.block.stored(), offset);
            shared = self.lock();
            shared.is_writing = false;
            shared.writes_under_way -= 1;
            shared.window.release(load);
            if let Err(error) = written {
                shared.to_write.clear();
                self.fail(&mut shared, error);
            }
            self.hand_out(&mut shared);
        }
        self.wake(&mut shared);
        shared
    }

    /// Gives each block that has had its turn to the caller or to the workers. The two never write
    /// at the same time, so a block for one waits until the other has finished.
    fn hand_out(&self, shared: &mut Shared<I, J::Note>) {
        while let Some(parcel) = shared.window.first_due() {
            let spout = self.route.spout.as_ref().filter(|_| {
                parcel.as_ref().is_ok_and(|(load, note)| !self.needs_caller(shared, load, note))
            });
            let may_go = if spout.is_some() {
                shared.with_caller == 0
            } else {
                shared.workers_have_written()
            };
            if !may_go && parcel.is_ok() && shared.to_caller.is_some() {
                return;
            }
            let (load, note) = match shared.window.next_due() {
                Some(Ok(parcel)) if shared.to_caller.is_some() => parcel,
                Some(Err(error)) => {
                    self.fail(shared, error);
                    continue;
                }
                _ => continue,
            };
            shared.items += J::items(&note);
            shared.notes.push_back(note);
            let writer = match spout {
                Some(spout) => {
                    let length = load.block.stored().len();
                    let offset = spout.reserve(length);
                    shared.bytes_ahead += length as u64;
                    shared.to_write.push_back((load, offset));
                    Writer::Workers(offset..offset + length as u64)
                }
                None => {
                    shared.with_caller += 1;
                    Writer::Caller(load)
                }
            };
            shared.to_caller.as_ref().map(|to_caller| to_caller.send(Ok(writer)).ok());
            let is_urgent = spout.is_none() || shared.bytes_ahead >= BYTES_AHEAD / 2;
            if is_urgent && self.route.spout.is_some() {
                self.caller.unpark();
            }
        }
    }

    fn needs_caller(&self, shared: &Shared<I, J::Note>, load: &Load, note: &J::Note) -> bool {
        load.block.has_piece()
            || self.job.needs_caller(note)
            || self.route.limit.is_some_and(|limit| shared.items + J::items(note) >= limit)
    }

    /// Ends the run after all that has had its turn.
    fn fail(&self, shared: &mut Shared<I, J::Note>, error: Error) {
        shared.to_caller.take().map(|to_caller| to_caller.send(Err(error)).ok());
        self.caller.unpark();
    }

    /// Wakes a worker if there is a task for it, and all once there will be none.
    fn wake(&self, shared: &mut Shared<I, J::Note>) {
        match shared.feed {
            Feed::Ready(_) if self.has_room(shared) => _ = shared.idle.pop().map(|at| at.unpark()),
            Feed::Ready(_) | Feed::Taken => {}
            Feed::Ended => {
                shared.idle.drain(..).for_each(|idle| idle.unpark());
                let is_written =
                    shared.workers_have_written() && shared.window.first_due().is_none();
                if is_written && shared.window.all_finished() && shared.to_caller.take().is_some() {
                    self.caller.unpark();
                }
            }
        }
    }

    /// For the caller: the note of the message that it has just got.
    pub fn take_note(&self) -> J::Note {
        self.lock().notes.pop_front().expect("a note for each message")
    }

    /// For the caller: it has dealt with a message.
    pub fn release(&self, writer: Writer) {
        let mut shared = self.lock();
        match writer {
            Writer::Caller(load) => {
                shared.with_caller -= 1;
                shared.window.release(load);
                drop(self.pass_on(shared));
            }
            Writer::Workers(offsets) => {
                shared.bytes_ahead -= offsets.end - offsets.start;
                self.wake(&mut shared);
            }
        }
    }

    /// Frees every worker and the caller. Blocks that have had their turn are still written.
    pub fn halt(&self) {
        self.stop.cancel();
        self.route.reading.iter().for_each(Cancel::cancel);
        let mut shared = self.lock();
        (shared.feed, shared.to_caller) = (Feed::Ended, None);
        shared.window.wake_all();
        self.wake(&mut shared);
        self.caller.unpark();
    }
}

fn sleep(seat: Seat<'_>) {
    if !seat.serve_guest() {
        thread::park();
    }
}

/// Does something however a scope is left.
pub(super) struct OnDrop<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
